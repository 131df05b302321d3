"""Checks of host names and HTTP header values."""

import ipaddress


def is_loopback(host: str) -> bool:
    """Whether the host is this machine."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def fits_header(text: str) -> bool:
    """Whether the text is one word of printable ASCII."""
    return text.isascii() and text.isprintable() and " " not in text
