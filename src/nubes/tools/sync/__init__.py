"""Bringing the catalogue in line with the platform's, for `nubes catalog sync` and `nubes doctor`."""
