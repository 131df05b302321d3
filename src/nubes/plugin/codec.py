"""Terraform's values, between msgpack or stored JSON and plain Python."""

import json
import math
import re
from collections.abc import Mapping
from typing import Any

import msgpack  # type: ignore[import-untyped]

from nubes.common.sentinels import UNKNOWN
from nubes.plugin.diagnostics import AttributePath
from nubes.plugin.schema import Attribute, Nested, Object, Schema, Type

_PACKED_UNKNOWN = msgpack.ExtType(0, b"\0")
_INT64_LIMIT = 2**63
_DECIMAL = re.compile(r"-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_BOOLS = {"true": True, "false": False}


class _LongFloat(float):
    """A number with more digits than a float holds. Terraform rejects a plan that hands back fewer."""

    digits: str


def decode(packed: bytes, schema: Schema) -> Object | None:
    if not packed:
        return None
    # Every extension is an unknown: 0 is the plain one, and 12 carries hints that we have no use for.
    value: Object | None = msgpack.unpackb(packed, ext_hook=lambda _code, _hints: UNKNOWN)
    if value is not None:
        _restore_object(value, schema.attributes)
    return value


def decode_json(stored: bytes) -> Object:
    state: Object = json.loads(stored, parse_float=_parse_number)
    return state


def encode(value: Object | None, schema: Schema, *, keep_unknown: bool = False) -> tuple[bytes, list[AttributePath]]:
    """Packs `value` in the shape of `schema`, and lists the values that had to become null to fit.

    Terraform throws a whole object away over one misfit, and with it the record of a live resource. It does the same
    over a write-only value, so those become null too.
    """
    shaper = _Shaper(keep_unknown)
    shaped = shaper.shape(value, Nested(schema.attributes), ())
    return msgpack.packb(shaped, unicode_errors="replace"), shaper.misfits


def _parse_number(text: str) -> int | float:
    whole, _, fraction = text.partition(".")
    if whole.lstrip("-").isdigit() and not fraction.strip("0"):
        return int(whole)
    number = float(text)
    if repr(number) == text:
        return number
    long = _LongFloat(number)
    long.digits = text
    return long


def _restore_object(value: Object, attributes: Mapping[str, Attribute]) -> None:
    for name, item in value.items():
        if item is not None and (type_ := attributes[name].type) != "string":
            value[name] = _restore_numbers(item, type_)


def _restore_numbers(value: Any, type_: Type | Nested) -> Any:
    """Parses the numbers that Terraform sent as strings, since neither an int64 nor a float64 holds them exactly."""
    if value is None or value is UNKNOWN:
        return value
    if type_ == "number":
        if isinstance(value, str):
            return _parse_number(value)
        return int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(type_, Nested):
        items = value if type_.nesting == "list" else [value]
        for item in items:
            if isinstance(item, dict):
                _restore_object(item, type_.attributes)
    elif isinstance(type_, tuple) and type_[1] != "string":
        if type_[0] == "map":
            return {key: _restore_numbers(item, type_[1]) for key, item in value.items()}
        return [_restore_numbers(item, type_[1]) for item in value]
    return value


class _Shaper:
    """Converts a value to the type in its schema. What does not fit becomes null, and is listed in `misfits`."""

    def __init__(self, keep_unknown: bool) -> None:
        self._unknown = _PACKED_UNKNOWN if keep_unknown else None
        self.misfits: list[AttributePath] = []

    def shape(self, value: Any, type_: Type | Nested, path: AttributePath) -> Any:
        if value is None:
            return None
        if value is UNKNOWN:
            return self._unknown
        shaped: Any
        if isinstance(type_, str):
            shaped = _PRIMITIVES[type_](value)
        elif isinstance(type_, tuple):
            shaped = self._collection(value, type_[0], type_[1], path)
        elif type_.nesting == "list":
            shaped = self._collection(value, "list", Nested(type_.attributes), path)
        else:
            shaped = self._object(value, type_.attributes, path)
        if shaped is None:
            self.misfits.append(path)
        return shaped

    def _object(self, value: Any, attributes: Mapping[str, Attribute], path: AttributePath) -> Object | None:
        if not isinstance(value, (dict, Mapping)):
            return None
        shaped = {}
        for name, attribute in attributes.items():
            item = None if attribute.write_only else value.get(name)
            # Most values are null or text, and this is the plugin's hottest loop.
            fits = item is None or (type(item) is str and attribute.type == "string")
            shaped[name] = item if fits else self.shape(item, attribute.type, (*path, name))
        return shaped

    def _collection(self, value: Any, collection: str, element: Type | Nested, path: AttributePath) -> Any:
        if collection == "map" and isinstance(value, (dict, Mapping)):
            # The outputs of every instance are such maps, and need no conversion.
            if element == "string" and type(value) is dict and _is_all_text((*value, *value.values())):
                return value
            return {str(key): self.shape(item, element, path) for key, item in value.items()}
        if collection != "map" and isinstance(value, list | tuple | set | frozenset):
            return [self.shape(item, element, (*path, index)) for index, item in enumerate(value)]
        return None


def _is_all_text(values: tuple[object, ...]) -> bool:
    return {str}.issuperset(map(type, values))


# Primitives convert as they do in Terraform, so a state outlives a change of type. None means that it does not fit.
def _as_string(value: Any) -> str | None:
    if isinstance(value, str):
        return value
    return json.dumps(value) if isinstance(value, int | float) else None


def _as_bool(value: Any) -> bool | None:
    if isinstance(value, bool):
        return value
    return _BOOLS.get(value) if isinstance(value, str) else None


def _as_number(value: Any) -> int | float | str | None:
    match value:
        case bool():
            return None
        case int():
            return value if -_INT64_LIMIT <= value < _INT64_LIMIT else str(value)
        case _LongFloat():
            return value.digits
        case float() if math.isfinite(value):
            return repr(value)
        case float() if math.isinf(value):
            return value
        case str() if _DECIMAL.fullmatch(value):
            return value
    return None


_PRIMITIVES = {"string": _as_string, "number": _as_number, "bool": _as_bool}
