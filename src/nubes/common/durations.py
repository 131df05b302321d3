"""Durations as Go and Terraform write them: 90s, 1h30m, 1.5h."""

import re

from nubes.common.messages import MessageError, tr

_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1.0, "m": 60.0, "h": 3600.0}
_PART = re.compile(rf"([0-9]{{1,12}}(?:\.[0-9]{{0,12}})?|\.[0-9]{{1,12}})({'|'.join(_SECONDS)})")


class DurationError(MessageError, ValueError):
    """The text is not a positive duration."""


def parse_duration(text: str) -> float:
    """The duration in seconds. Raises DurationError."""
    compact = text.strip().removeprefix("+")
    parts = _PART.findall(compact)
    seconds: float = sum(float(number) * _SECONDS[unit] for number, unit in parts)
    if "".join(number + unit for number, unit in parts) != compact or seconds <= 0:
        raise DurationError(
            tr('"{text}" is not a positive duration. Write a number and a unit, as in "90s" or "1h30m".', text=text)
        )
    return seconds


def format_duration(seconds: float) -> str:
    """Seconds as a duration that `parse_duration` reads."""
    minutes, rest = divmod(round(seconds, 3), 60)
    if not minutes:
        return f"{rest:g}s"
    return f"{minutes:g}m{rest:.0f}s" if rest else f"{minutes:g}m"
