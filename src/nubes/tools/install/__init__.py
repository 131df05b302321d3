"""Getting Terraform and the provider to find each other on this machine."""


class InstallError(Exception):
    """Its message names the cause and the remedy."""
