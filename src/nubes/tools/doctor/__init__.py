"""Read-only checks of this machine, the account and the platform, for `nubes doctor`. Start at run.py."""
