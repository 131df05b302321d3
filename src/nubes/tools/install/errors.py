"""The error that stops an installation."""

from nubes.common.messages import MessageError


class InstallError(MessageError):
    """The provider or Terraform cannot be found or installed."""
