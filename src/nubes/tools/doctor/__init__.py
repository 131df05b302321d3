"""Read-only checks of this machine, the account and what we assume of the platform, for `nubes doctor`."""
