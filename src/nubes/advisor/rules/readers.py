"""Reads parameter values for the rules, whatever type the platform has given them."""

import ipaddress
import re
from typing import Any

from nubes.common.json_values import as_text


def number(value: Any) -> int:
    """Reads a whole number. Anything else is 0, since the platform's replies are not always of the declared type."""
    text = as_text(value).strip()
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else 0


def magnitude(value: Any) -> tuple[int, ...]:
    """Returns a sort key for a whole number or a dotted version. It is empty for any other value."""
    text = as_text(value).strip()
    if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18})*", text):
        return ()
    parts = [int(part) for part in text.split(".")]
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    return tuple(parts)


def entries(value: Any) -> list[dict[str, Any]]:
    """Returns the objects in a list value."""
    return [entry for entry in value if isinstance(entry, dict) and entry] if isinstance(value, list) else []


def ip_space(value: Any) -> str | None:
    """Returns the IP space of an external address, or None if there is no such address."""
    name = as_text(value).strip()
    return None if name in ("", "no-needed") else name


def networks(value: Any) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network | None]:
    """Parses an access list. An entry that is not an address gives None."""

    def network(entry: Any) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
        try:
            return ipaddress.ip_network(as_text(entry).strip(), strict=False)
        except ValueError:
            return None

    if isinstance(value, list):
        return [network(entry) for entry in value]
    return [network(value)] if value else []
