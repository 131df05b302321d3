"""Compares the catalogue with the platform's and updates it, for `nubes catalog sync` and `nubes doctor`."""
