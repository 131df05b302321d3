"""The error that stops an export before it writes anything."""

from nubes.common.messages import MessageError


class ExportError(MessageError):
    """An export cannot go on, and has written nothing."""
