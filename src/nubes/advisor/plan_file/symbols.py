"""The values of expressions evaluated without Terraform: constants, and stand-ins for what comes from resources."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Final, TypeAlias

# A constant, a list or a dict of values, MISSING, or an instance of one of the classes here.
Value: TypeAlias = Any

MISSING: Final = object()  # an error to Terraform, such as a key that a map lacks
ID: Final = object()  # the id of the resource that it is read from


@dataclass(frozen=True, eq=False)
class Computed:
    """A value that is not known here, and the values that it is made of."""

    parts: tuple[Value, ...] = ()


@dataclass(frozen=True, eq=False)
class Entity:
    """An instance of a resource or of a module, whose attributes are evaluated when they are asked for."""

    attribute: Callable[[str], Value]
    whole: Callable[[], Value]  # what a use of all of it is made of


@dataclass(frozen=True, eq=False)
class Read:
    """A value that is read from a managed resource."""

    address: str
    value: Value


def plain(value: Value) -> Value:
    while isinstance(value, Read):
        value = value.value
    return value


def is_scalar(value: Value) -> bool:
    return value is None or isinstance(value, str | int | float)


def member(holder: Value, key: Value) -> Value:
    """Returns `holder[key]`. With a key that is not known, it is made of all the members."""
    key = plain(key)
    if holder is MISSING or holder is None:
        return MISSING
    if isinstance(holder, Read):
        return Read(holder.address, member(holder.value, key))
    if key is None or not is_scalar(key):
        return Computed((holder,))
    if isinstance(holder, Entity):
        return holder.attribute(text(key))
    if isinstance(holder, dict):
        return holder.get(text(key), MISSING)
    if isinstance(holder, list):
        return holder[int(key)] if text(key).isdecimal() and int(key) < len(holder) else MISSING
    return Computed((holder,))


def text(scalar: Value) -> str:
    """Converts a scalar to a string, as Terraform does."""
    return str(scalar).lower() if isinstance(scalar, bool) else str(scalar)


def id_source(value: Value) -> str | None:
    """Returns the address of the resource whose id this value is."""
    while isinstance(value, Read):
        if value.value is ID:
            return value.address
        value = value.value
    return None


def addresses_in(value: Value, most: int) -> list[str]:
    """Lists the resources that a value is made from. If there are more than `most`, it tells nothing and lists none."""
    found: dict[str, None] = {}
    waiting, seen = [value], {}
    while waiting and len(found) <= most:
        one = waiting.pop()
        if id(one) not in seen:
            seen[id(one)] = one
            if isinstance(one, Read):
                found[one.address] = None
            waiting += reversed(list(_parts(one)))
    return list(found) if len(found) <= most else []


def _parts(value: Value) -> Iterable[Value]:
    match value:
        case Read():
            return (value.value,)
        case Computed():
            return value.parts
        case Entity():
            return (value.whole(),)
        case dict():
            return value.values()
        case list():
            return value
    return ()
