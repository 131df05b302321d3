"""Reads and writes JSON data as the platform does."""

import re
from typing import Any, Final

import msgspec

from nubes.common.messages import tr

MAX_DEPTH: Final = 64
UUID: Final = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}", re.IGNORECASE)


class TooDeepError(ValueError):
    """JSON that is nested deeper than MAX_DEPTH."""

    def __init__(self) -> None:
        super().__init__(tr("it is nested more than {limit} levels deep, which is the limit", limit=MAX_DEPTH))


def is_uuid(value: object) -> bool:
    return isinstance(value, str) and UUID.fullmatch(value.strip()) is not None


def is_empty(value: object) -> bool:
    """Whether the value is null, blank or an empty container. The platform swaps these for one another."""
    if isinstance(value, str):
        return not value.strip()
    if isinstance(value, list):
        return value.count({}) == len(value)
    return value is None or value == {}


def as_text(value: object) -> str:
    """A scalar as the platform would write it, and a container as compact JSON with sorted keys."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return msgspec.json.encode(value, order="sorted").decode()


def decode_json(text: str | bytes) -> Any:
    """Parses JSON, or raises ValueError. The depth limit keeps every recursive walk over the result safe."""
    try:
        value = msgspec.json.decode(text)
    except RecursionError:
        raise TooDeepError from None
    except msgspec.DecodeError as error:
        raise ValueError(str(error)) from None
    # Each level opens with a bracket, so most texts need no walk.
    brackets = text.count("[") + text.count("{") if isinstance(text, str) else text.count(b"[") + text.count(b"{")
    if brackets <= MAX_DEPTH:
        return value
    containers = [[value]]
    for _ in range(MAX_DEPTH + 1):
        containers = [
            item.values() if kind is dict else item
            for container in containers
            for item in container
            if (kind := type(item)) is dict or kind is list
        ]
        if not containers:
            return value
    raise TooDeepError


def lookup(mapping: object, key: str, default: Any = None) -> Any:
    """The value of a key, ignoring case, since the platform does not keep the case of keys."""
    if not isinstance(mapping, dict):
        return default
    if key in mapping:
        return mapping[key]
    folded = key.casefold()
    return next((value for name, value in mapping.items() if name.casefold() == folded), default)
