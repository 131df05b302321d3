"""One spelling for DNS names and record values that a name server takes to be the same."""

import re
from contextlib import suppress
from ipaddress import IPv6Address

APEX = "@"

# Their values are numbers, host names and hexadecimal digits, none of which has a case.
_CASE_BLIND_TYPES = frozenset({"CNAME", "MX", "NS", "PTR", "SOA", "SRV", "SSHFP"})
_QUOTED_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_QUOTED_STRINGS = re.compile(rf"(?:{_QUOTED_STRING.pattern}\s*)+")
_ESCAPED = re.compile(r'\\(["\\])')


def without_zone(name: str, zone: str) -> str:
    """The name relative to the zone, in its own case. The zone itself is "@"."""
    bare, suffix = name.strip().removesuffix("."), zone.strip().removesuffix(".").lower()
    if not bare or bare.lower() == suffix:
        return APEX
    if suffix and bare.lower().endswith(f".{suffix}"):
        return bare[: -len(suffix) - 1]
    return bare


def canonical_name(name: str, zone: str = "") -> str:
    return without_zone(name, zone).lower()


def canonical_value(record_type: str, value: str) -> str:
    """The value of a record of this type. One that does not fit its type is only trimmed."""
    record_type, value = record_type.strip().upper(), value.strip()
    if record_type == "AAAA":
        with suppress(ValueError):
            return IPv6Address(value).compressed
    if record_type in _CASE_BLIND_TYPES:
        return " ".join(word.removesuffix(".") or "." for word in value.lower().split())
    if record_type == "TXT":
        return _unquoted(value)
    if record_type == "CAA" and len(parts := value.split(maxsplit=2)) == 3:
        flags, tag, text = parts
        return f"{flags} {tag.lower()} {_unquoted(text)}"
    return value


def _unquoted(text: str) -> str:
    """Joins quoted strings, since a name server splits a long text into several."""
    if not _QUOTED_STRINGS.fullmatch(text):
        return text
    return _ESCAPED.sub(r"\1", "".join(_QUOTED_STRING.findall(text)))
