"""When two values mean the same, whatever the platform did to their spelling.

Some values are read in the light of others: a record's value by its type, its name by the zone. `context` holds those.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeVar

from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import UUID, as_text, is_empty, lookup
from nubes.common.sentinels import UNKNOWN
from nubes.values import dns
from nubes.values.basics import Context, Values, name_key
from nubes.values.codec import parse

_Key = TypeVar("_Key", bound=str)


def differing(specs: Iterable[AttributeSpec], desired: Values, current: Values) -> list[AttributeSpec]:
    """The attributes that `desired` sets and `current` does not satisfy."""
    context = overlaid(current, desired)
    return [
        spec
        for spec in specs
        if spec.path in desired
        and not satisfies(spec.param, desired[spec.path], current.get(spec.path), context)
        and not has_grown(spec, desired, current)
    ]


def has_grown(spec: AttributeSpec, desired: Values, current: Values) -> bool:
    """Whether autoscaling took the value past the desired one, which is then only a minimum."""
    switch = spec.param.minimum_while
    minimum, actual = desired.get(spec.path), current.get(spec.path)
    if switch is None or not isinstance(minimum, int) or not isinstance(actual, int):
        return False
    return actual > minimum and (desired.get(switch) is True or current.get(switch) is True)


def is_autoscaled(field: Param, entry: Context) -> bool:
    """Whether the platform, and not the configuration, sets this field of the entry."""
    return field.autoscaled_while is not None and entry.get(field.autoscaled_while) is True


def satisfies(param: Param, desired: Any, current: Any, context: Context | None = None) -> bool:
    """Whether `current` is the desired value. Not symmetric: it may have fields that `desired` leaves out."""
    context = context or {}
    if desired is UNKNOWN or current is UNKNOWN:
        return False
    if param.is_password:
        return as_text(desired) == as_text(current)
    if param.is_free_map:
        return (is_empty(desired) and is_empty(current)) or identical(desired, current)
    if param.unmanaged_when_empty and is_empty(desired):
        return True
    if param.empty_means:
        desired, current = _or_empty_meaning(param, desired), _or_empty_meaning(param, current)
    if is_empty(desired) and is_empty(current):
        return True
    if param.ref is not None or param.dns_name or param.dns_type:
        return canonical(param, desired, context) == canonical(param, current, context)
    if param.fields and isinstance(desired, list) and isinstance(current, list):
        return _entries_satisfy(param, desired, current, context)
    return _entry_satisfies(param, desired, current, context) if param.fields else same(desired, current)


def same(one: Any, other: Any) -> bool:
    """Equality of free-form JSON: scalars as text, UUIDs in any case, keys in any order, arrays in theirs."""
    if is_empty(one) or is_empty(other):
        return is_empty(one) and is_empty(other)
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(value, other[key]) for key, value in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    if isinstance(one, float) or isinstance(other, float):
        with suppress(ValueError):
            return float(as_text(one)) == float(as_text(other))  # the version "25.10" can come back as 25.1
    return _plain_text(one) == _plain_text(other)


def identical(one: Any, other: Any) -> bool:
    """Equality inside a free map, where every character counts. Only key order and a scalar's JSON type do not."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(identical(value, other[key]) for key, value in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(identical, one, other))
    if any(value is None or isinstance(value, dict | list) for value in (one, other)):
        return one is other
    return as_text(one) == as_text(other)


def canonical(param: Param, value: Any, context: Context) -> str:
    """One text for all the spellings of a scalar value."""
    text = as_text(value)
    if param.is_password:
        return text
    if param.ref is not None:
        return name_key(text)
    if param.dns_name:
        return dns.canonical_name(text, _text_in(context, param.dns_zone))
    if param.dns_type:
        return dns.canonical_value(_text_in(context, param.dns_type), text)
    return _plain_text(text)


def overlaid(below: dict[_Key, Any], above: dict[_Key, Any]) -> dict[_Key, Any]:
    """`below` with the values that `above` sets and knows."""
    return below | {key: value for key, value in above.items() if value is not None and value is not UNKNOWN}


def is_platform_entry(param: Param, entry: Any) -> bool:
    """Whether the platform adds this entry to the list by itself."""
    return any(_entry_satisfies(param, added, entry, {}) for added in parse(param, param.platform_adds) or ())


def _or_empty_meaning(param: Param, value: Any) -> Any:
    return parse(param, param.empty_means) if is_empty(value) else value


def _entries_satisfy(param: Param, desired: list[Any], current: list[Any], context: Context) -> bool:
    if param.platform_adds:
        added = [entry for entry in current if is_platform_entry(param, entry)]
        current = [entry for entry in current if entry not in added]

        def is_among(entry: Any, others: list[Any]) -> bool:
            return any(_entry_satisfies(param, entry, other, context) for other in others)

        # An entry that leaves a field out may stand for one of the platform's.
        own = [entry for entry in desired if not is_platform_entry(param, entry)]
        desired = [entry for entry in own if is_among(entry, current) or not is_among(entry, added)]
    if key := param.list_key:
        desired, current = (
            sorted(each, key=lambda entry: _plain_text(lookup(entry, key))) for each in (desired, current)
        )
    if len(desired) != len(current):
        return False
    return all(_entry_satisfies(param, one, other, context) for one, other in zip(desired, current, strict=True))


def _entry_satisfies(param: Param, desired: Any, current: Any, context: Context) -> bool:
    if not isinstance(desired, dict) or not isinstance(current, dict):
        return same(desired, current)
    context = {**context, **overlaid(current, desired)}
    return all(
        satisfies(field, desired[field.code], current.get(field.code), context)
        for field in param.fields
        if desired.get(field.code) is not None and not is_autoscaled(field, context)
    )


def _text_in(context: Context, code: str | None) -> str:
    value = lookup(context, code) if code else None
    return value if isinstance(value, str) else ""


def _plain_text(value: Any) -> str:
    return UUID.sub(lambda match: match.group().lower(), as_text(value).strip())
