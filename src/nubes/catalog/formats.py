"""The formats that a check can ask of a value."""

import ipaddress
import re
from collections.abc import Callable
from typing import NamedTuple

from nubes.catalog.model import Format
from nubes.common.messages import Text, tr

_LABEL = r"[^\W_](?:[\w-]{0,61}[^\W_])?"
_SSH_KEY = re.compile(r"(?:^|\s)(?:ssh|ecdsa|sk)-\S+ +[A-Za-z0-9+/]")
_GIT_REMOTE = re.compile(
    r"(?:https?://|git://|ssh://git@|git@)?([a-z0-9-]+(?:\.[a-z0-9-]+)+)[:/](?!\d+/)([\w./-]+)", re.I
)


class Shape(NamedTuple):
    """A test of a text, and how to write one that passes."""

    fits: Callable[[str], object]
    remedy: Text


def _parses(parser: Callable[[str], object]) -> Callable[[str], bool]:
    def parses(text: str) -> bool:
        try:
            parser(text)
        except ValueError:
            return False
        return True

    return parses


def _is_port(text: str) -> bool:
    """Whether it is a port, or a range of ports."""
    found = re.fullmatch(r"([0-9]{1,5})(?:[-:]([0-9]{1,5}))?", text)
    return found is not None and 1 <= int(found[1]) <= int(found[2] or found[1]) <= 65535


_is_address = _parses(ipaddress.ip_address)
_HOST = Shape(re.compile(r"\S+").fullmatch, tr("Write one host name, such as www.example.com."))

_SHAPES: dict[Format, Shape] = {
    "ip_address": Shape(_is_address, tr("Write an IP address, such as 192.0.2.1.")),
    "ip_addresses": Shape(
        lambda text: all(map(_is_address, text.split())),
        tr("Write IP addresses with spaces between them, such as 192.0.2.1 192.0.2.2."),
    ),
    "ip_network": Shape(
        _parses(lambda text: ipaddress.ip_network(text, strict=False)),
        tr("Write an IP address or a network, such as 192.0.2.0/24. Each part of an IPv4 address is from 0 to 255."),
    ),
    "port": Shape(_is_port, tr("Write a port from 1 to 65535.")),
    "ports": Shape(
        lambda text: text == "all" or all(map(_is_port, text.split())),
        tr("Write ports from 1 to 65535 with spaces between them, or the word all."),
    ),
    "https_url": Shape(re.compile(r"https://\S+").fullmatch, tr("Write a URL that starts with https://.")),
    "domain": Shape(
        lambda text: "_" not in text and all(re.fullmatch(_LABEL, label) for label in text.split(".")),
        tr("Write a DNS name with no scheme and no path, such as shop or shop.example.com."),
    ),
    "email": Shape(re.compile(r"[^\s@]+@[^\s@]+").fullmatch, tr("Write an e-mail address.")),
    "ssh_public_key": Shape(
        _SSH_KEY.search, tr('Write the content of the .pub file, as in file("~/.ssh/id_ed25519.pub").')
    ),
}
_RECORDS = {
    "A": Shape(_parses(ipaddress.IPv4Address), tr("Write an IPv4 address. For a host name, use the type CNAME.")),
    "AAAA": Shape(_parses(ipaddress.IPv6Address), tr("Write an IPv6 address. For an IPv4 address, use the type A.")),
    "CNAME": _HOST,
    "NS": _HOST,
    "PTR": _HOST,
    "MX": Shape(re.compile(r"\d+ +\S+").fullmatch, tr("Write a priority and a host, such as 10 mail.example.com.")),
    "SRV": Shape(
        re.compile(r"\d+ +\d+ +\d+ +\S+").fullmatch,
        tr("Write a priority, a weight, a port and a host, such as 10 5 5060 sip.example.com."),
    ),
    "SSHFP": Shape(
        re.compile(r"\d+ +\d+ +[0-9a-fA-F]+").fullmatch,
        tr("Write the number of the algorithm, the number of the hash, and the fingerprint in hexadecimal digits."),
    ),
}


def shape_of(name: Format, record_type: str = "") -> Shape | None:
    """The shape of a format. None for a type of record that takes any text."""
    return _RECORDS.get(record_type.upper()) if name == "dns_record" else _SHAPES[name]


def respelled(name: Format, text: str) -> str | None:
    """The same value in the format, where it is certain what was meant."""
    if name == "https_url" and (remote := _GIT_REMOTE.fullmatch(text)):
        return f"https://{remote[1]}/{remote[2]}"
    if name == "domain" and (url := re.fullmatch(r"https?://([a-z0-9.-]+)/?", text)):
        return url[1]
    if name in ("ip_addresses", "ports"):
        spaced = " ".join(text.replace(",", " ").split())
        return spaced if spaced and _SHAPES[name].fits(spaced) else None
    return None
