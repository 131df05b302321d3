"""Makes text that others wrote safe to show in a terminal."""

import re

from nubes.common.json_values import as_text

_ESCAPE_SEQUENCE = re.compile(r"\x1b\[[0-9;?]{0,32}[A-Za-z]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """The text without anything that a terminal would act on."""
    return _CONTROL.sub("", _ESCAPE_SEQUENCE.sub("", text))


def one_line(text: str) -> str:
    """The printable text on one line, so that a name cannot pose as further lines of a message."""
    return " ".join(printable(text).split())


def quoted(value: object) -> str:
    """The value on one line, in double quotes."""
    return f'"{one_line(as_text(value))}"'
