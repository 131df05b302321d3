"""The error that stops an export before it writes anything."""


class ExportError(Exception):
    """The text names the cause and the remedy."""
