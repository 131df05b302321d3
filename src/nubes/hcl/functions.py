"""The functions of Terraform that pass values on, or that decide which value is taken.

Each returns None where it cannot tell, and the result is then unknown.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeAlias

from nubes.common.json_values import as_text
from nubes.hcl.values import Encoded, Site, Value, plain

Function: TypeAlias = Callable[[Sequence[Value]], Value | None]

_LONGEST_RANGE = 1024  # Terraform's own limit
_MOST_LAYERS = 16  # a merge of more objects is a list of entries, not defaults with their overrides
_VERB = re.compile(r"%(?:s|(?:0[0-9]{1,2})?d)")


def to_number(value: Value) -> Value:
    if isinstance(value.data, str) and re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", value.data):
        return replace(value, data=float(value.data) if "." in value.data else int(value.data))
    return value


def to_string(value: Value) -> Value:
    return replace(value, data=as_text(value.data)) if value.is_scalar else value


def to_bool(value: Value) -> Value:
    return replace(value, data=value.data == "true") if value.data in ("true", "false") else value


def to_set(value: Value) -> Value | None:
    if not isinstance(value.data, list) or not all(item.is_scalar for item in value.data):
        return None
    unique = {item.data: item for item in value.data}
    is_text = any(isinstance(key, str) for key in unique)
    return Value(
        [unique[key] for key in sorted(unique, key=as_text if is_text else float)], is_set=True, inputs=(value,)
    )


def _merge(arguments: Sequence[Value]) -> Value | None:
    if not all(one.data is None or isinstance(one.data, dict) for one in arguments):
        return None
    members: dict[str, Value] = {}
    keys: dict[str, tuple[Site, ...]] = {}
    for argument in arguments:
        given = argument.data or {}
        if len(arguments) <= _MOST_LAYERS:
            members = {name: member.instead_of(argument.missing(name)) for name, member in members.items()}
        members |= given
        keys |= {name: (*argument.keys.get(name, ()), *keys.get(name, ())) for name in given}
    containers = tuple(container for argument in reversed(arguments) for container in argument.containers)
    return Value(members, containers=containers, keys=keys, inputs=tuple(arguments))


def _try(arguments: Sequence[Value]) -> Value | None:
    return _first(arguments, lambda one: one.has_error)


def _coalesce(arguments: Sequence[Value]) -> Value | None:
    return _first(arguments, lambda one: one.data in (None, ""))


def _first(arguments: Sequence[Value], is_absent: Callable[[Value], bool]) -> Value | None:
    present = [one for one in arguments if not is_absent(one)]
    if not present or (present[0].is_unknown and not present[0].id_of and len(present) > 1):
        return None
    found = present[0]
    for absent in reversed(arguments[: arguments.index(found)]):
        found = found.instead_of(absent)
    return found


def _flatten(value: Value) -> Value | None:
    if not isinstance(value.data, list):
        return None
    items = []
    for item in value.data:
        inner = _flatten(item) if isinstance(item.data, list) or item.is_unknown else Value([item])
        if inner is None:
            return None
        items += inner.data
    return Value(items, inputs=(value,))


def _concat(arguments: Sequence[Value]) -> Value | None:
    if not all(isinstance(one.data, list) for one in arguments):
        return None
    return Value([item for one in arguments for item in one.data], inputs=tuple(arguments))


def _element(arguments: Sequence[Value]) -> Value | None:
    match [one.data for one in arguments]:
        case [list(items), int(index)] if items:
            found: Value = items[index % len(items)]
            return found
    return None


def _contains(arguments: Sequence[Value]) -> Value | None:
    match [one.data for one in arguments]:
        case [list(items), str() | int() as wanted] if all(item.is_scalar for item in items):
            return Value(wanted in map(plain, items), inputs=tuple(arguments))
    return None


def _on_text(change: Callable[[str], str]) -> Function:
    def changed(value: Value) -> Value | None:
        if value.id_of:
            return value  # it names the same resource
        return Value(change(as_text(value.data)), inputs=(value,)) if value.is_scalar else None

    return _unary(changed)


def _conversion(convert: Callable[[Value], Value], *types: type) -> Function:
    """Makes a function such as `tonumber`. Where it may fail, `try` and `can` must not take it for a success."""

    def converted(value: Value) -> Value | None:
        result = convert(value)
        return result if result.data is None or type(result.data) in types or (result.id_of and str in types) else None

    return _unary(converted)


def _sort(value: Value) -> Value | None:
    if not isinstance(value.data, list) or not all(item.is_scalar for item in value.data):
        return None
    return Value(sorted(map(to_string, value.data), key=plain), inputs=(value,))


def _join(arguments: Sequence[Value]) -> Value | None:
    match [one.data for one in arguments]:
        case [str(separator), list(items)] if all(item.is_scalar for item in items):
            return Value(separator.join(as_text(item.data) for item in items), inputs=tuple(arguments))
    return None


def _format(arguments: Sequence[Value]) -> Value | None:
    """Knows the verbs %s, %d and %0Nd."""
    if not arguments or not all(one.is_scalar for one in arguments):
        return None
    template, values = as_text(arguments[0].data), arguments[1:]
    verbs = _VERB.findall(template)
    if not len(verbs) == template.count("%") == len(values):
        return None
    data = [(to_string if verb == "%s" else to_number)(one).data for verb, one in zip(verbs, values, strict=True)]
    if any(verb != "%s" and type(one) is not int for verb, one in zip(verbs, data, strict=True)):
        return None
    return Value(template % tuple(data), inputs=tuple(arguments))


def _zipmap(arguments: Sequence[Value]) -> Value | None:
    match [one.data for one in arguments]:
        case [list(keys), list(members)] if len(keys) == len(members) and all(key.is_scalar for key in keys):
            return Value(dict(zip((as_text(key.data) for key in keys), members, strict=True)), inputs=tuple(arguments))
    return None


def _range(arguments: Sequence[Value]) -> Value | None:
    bounds = [one.data for one in arguments]
    if len(bounds) not in (1, 2) or not all(type(bound) is int and 0 <= bound <= _LONGEST_RANGE for bound in bounds):
        return None
    numbers = [Value(number, inputs=tuple(arguments)) for number in range(*bounds)]
    return Value(numbers, inputs=tuple(arguments)) if bounds == sorted(bounds) else None


def _length(value: Value) -> Value | None:
    return Value(len(value.data), inputs=(value,)) if isinstance(value.data, list | dict) else None


def _keys(value: Value) -> Value | None:
    return Value([Value(key) for key in sorted(value.data)], inputs=(value,)) if isinstance(value.data, dict) else None


def _values(value: Value) -> Value | None:
    if not isinstance(value.data, dict):
        return None
    return Value([value.data[key] for key in sorted(value.data)], inputs=(value,))


def _one(value: Value) -> Value | None:
    return next(iter(value.data), Value(None)) if isinstance(value.data, list) and len(value.data) < 2 else None


def _unary(function: Callable[[Value], Value | None]) -> Function:
    return lambda arguments: function(arguments[0]) if len(arguments) == 1 else None


FUNCTIONS: dict[str, Function] = {
    **dict.fromkeys(("sensitive", "nonsensitive"), _unary(lambda value: value)),
    "can": _unary(lambda value: Value(not value.has_error) if value.has_error or not value.is_unknown else None),
    "coalesce": _coalesce,
    "concat": _concat,
    "contains": _contains,
    "element": _element,
    "flatten": _unary(_flatten),
    "jsondecode": _unary(lambda value: value.data.value if isinstance(value.data, Encoded) else None),
    "jsonencode": _unary(lambda value: Value(Encoded(value), inputs=(value,))),
    "format": _format,
    "join": _join,
    "lower": _on_text(str.lower),
    "upper": _on_text(str.upper),
    "zipmap": _zipmap,
    "keys": _unary(_keys),
    "length": _unary(_length),
    "merge": _merge,
    "one": _unary(_one),
    "range": _range,
    "sort": _unary(_sort),
    "tobool": _conversion(to_bool, bool),
    "tolist": _conversion(lambda value: replace(value, is_set=False), list),
    "tomap": _conversion(lambda value: value, dict),
    "tonumber": _conversion(to_number, int, float),
    "toset": _unary(to_set),
    "tostring": _conversion(to_string, str),
    "trimspace": _on_text(str.strip),
    "try": _try,
    "values": _unary(_values),
}
