"""Tells which resources a value is made from."""

from collections.abc import Iterable

from nubes.hcl.addresses import Address
from nubes.hcl.values import Encoded, Instance, Value


def resources_in(value: Value, most: int) -> list[Address] | None:
    """Lists the resource instances that a value is made from. None if the files lack a part of the way to them.

    If there are more than `most`, that tells nothing, and none is listed.
    """
    found: dict[Address, None] = {}
    waiting, seen = [value], set()
    while waiting and len(found) <= most:
        if (current := waiting.pop()) not in seen:
            seen.add(current)
            if current.is_gap:
                return None
            found |= dict.fromkeys(current.read_from)
            waiting += reversed(list(_parts(current)))
    return list(found) if len(found) <= most else []


def _parts(value: Value) -> Iterable[Value]:
    data = value.data
    if data is None or value.is_error:
        return ()
    if isinstance(data, dict | list):
        return value.members
    if isinstance(data, Instance):
        return (data.whole(),)
    if isinstance(data, Encoded):
        return (data.value,)
    if value.is_unknown:
        return value.inputs if value.made_of is None else value.made_of
    # What is known can hold nothing of what is not: `length` only counts it.
    return (one for one in value.inputs if one.is_known)
