"""The error that stops the demo."""

from nubes.common.messages import MessageError


class DemoError(MessageError):
    """A step did not end as the demo says it does."""
