"""When two values mean the same, whatever the platform did to their spelling.

Some values are read in the light of others: a record's value by its type, its name by the zone. `context` holds those.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec
from nubes.common.json_values import UUID, as_text, is_empty, lookup
from nubes.common.sentinels import UNKNOWN
from nubes.values import dns
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse


def differing(specs: Iterable[AttributeSpec], wanted: Values, held: Values) -> list[AttributeSpec]:
    """The leaves that `wanted` sets and `held` does not satisfy."""
    context = overlaid(held, wanted)
    return [
        spec
        for spec in specs
        if spec.path in wanted
        and not satisfies(spec.param, wanted[spec.path], held.get(spec.path), context)
        and not has_grown(spec, wanted, held)
    ]


def has_grown(spec: AttributeSpec, wanted: Values, held: Values) -> bool:
    """Whether autoscaling took the value past the wanted one, which is then only a minimum."""
    switch, minimum, actual = spec.param.minimum_while, wanted.get(spec.path), held.get(spec.path)
    if switch is None or not isinstance(minimum, int) or not isinstance(actual, int):
        return False
    return actual > minimum and (wanted.get(switch) is True or held.get(switch) is True)


def is_autoscaled(field: Param, entry: Values) -> bool:
    """Whether the platform, and not the configuration, sets this field of the entry."""
    return field.autoscaled_while is not None and entry.get(field.autoscaled_while) is True


def satisfies(param: Param, wanted: Any, held: Any, context: Values | None = None) -> bool:
    """Whether `held` is the wanted value. Not symmetric: it may have fields that `wanted` leaves out."""
    context = context or {}
    if wanted is UNKNOWN or held is UNKNOWN:
        return False
    if param.is_password:
        return as_text(wanted) == as_text(held)
    if param.is_free_map:
        return (is_empty(wanted) and is_empty(held)) or identical(wanted, held)
    if param.unmanaged_when_empty and is_empty(wanted):
        return True
    if param.empty_means:
        wanted, held = (parse(param, param.empty_means) if is_empty(value) else value for value in (wanted, held))
    if is_empty(wanted) and is_empty(held):
        return True
    if param.ref is not None or param.dns_name or param.dns_type:
        return canonical(param, wanted, context) == canonical(param, held, context)
    if param.fields and isinstance(wanted, list) and isinstance(held, list):
        return _entries_satisfy(param, wanted, held, context)
    return _entry_satisfies(param, wanted, held, context) if param.fields else same(wanted, held)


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


def canonical(param: Param, value: Any, context: Values) -> str:
    """Return one text for all the spellings of a scalar value."""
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


def overlaid(below: Values, above: Values) -> Values:
    """Return `below` with the values that `above` sets and knows."""
    return below | {key: value for key, value in above.items() if value is not None and value is not UNKNOWN}


def is_platform_entry(param: Param, entry: Any) -> bool:
    """Whether the platform adds this entry to the list by itself."""
    return any(_entry_satisfies(param, added, entry, {}) for added in parse(param, param.platform_adds) or ())


def _entries_satisfy(param: Param, wanted: list[Any], held: list[Any], context: Values) -> bool:
    if param.platform_adds:
        added = [entry for entry in held if is_platform_entry(param, entry)]
        held = [entry for entry in held if entry not in added]

        def is_among(entry: Any, others: list[Any]) -> bool:
            return any(_entry_satisfies(param, entry, other, context) for other in others)

        # An entry that leaves a field out may stand for one of the platform's.
        own = [entry for entry in wanted if not is_platform_entry(param, entry)]
        wanted = [entry for entry in own if is_among(entry, held) or not is_among(entry, added)]
    if key := param.list_key:
        wanted, held = (sorted(each, key=lambda entry: _plain_text(lookup(entry, key))) for each in (wanted, held))
    if len(wanted) != len(held):
        return False
    return all(_entry_satisfies(param, one, other, context) for one, other in zip(wanted, held, strict=True))


def _entry_satisfies(param: Param, wanted: Any, held: Any, context: Values) -> bool:
    if not isinstance(wanted, dict) or not isinstance(held, dict):
        return same(wanted, held)
    context = context | overlaid(held, wanted)
    return all(
        satisfies(field, wanted[field.code], held.get(field.code), context)
        for field in param.fields
        if wanted.get(field.code) is not None and not is_autoscaled(field, context)
    )


def _text_in(context: Values, code: str | None) -> str:
    value = lookup(context, code) if code else None
    return value if isinstance(value, str) else ""


def _plain_text(value: Any) -> str:
    return UUID.sub(lambda match: match.group().lower(), as_text(value).strip())
