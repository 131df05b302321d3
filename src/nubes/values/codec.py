"""One parameter's value in its three forms: as Terraform holds it, as we compare it, and as the API takes it."""

import re
import secrets
import string
from contextlib import suppress
from typing import Any

import msgspec

from nubes.catalog.model import Param
from nubes.common.json_values import as_text, decode_json, is_empty, is_uuid
from nubes.common.sentinels import MASK, UNKNOWN

_WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")
_COMMA_ITEM = re.compile(r"\w+")
_BOOLEANS = {"true": True, "false": False}


def parse(param: Param, raw: Any) -> Any:
    """Reads a value from Terraform, the platform or the catalogue. What does not fit its type stays as it is."""
    if raw is None or raw is UNKNOWN or param.is_text or raw == MASK:
        return raw
    if param.is_json:
        return _parse_structure(param, raw)
    text = as_text(raw).strip()
    if param.type == "boolean":
        return _BOOLEANS.get(text.lower(), raw)
    if param.is_integer and _WHOLE_NUMBER.fullmatch(text):
        return int(text)
    return raw


def parse_json_text(param: Param, text: str) -> Any:
    """Decodes the text of a structured parameter. Raises ValueError."""
    text = text.removeprefix("\ufeff").strip()
    if param.comma_form and not text.startswith("["):
        return [item.strip() for item in text.split(",") if item.strip()]
    return decode_json(text) if text else empty_form(param)


def to_terraform(param: Param, value: Any) -> Any:
    """The value as Terraform holds it. None where the attribute's type cannot hold it."""
    if value is None or value is UNKNOWN:
        return value
    if param.type == "boolean":
        return value if isinstance(value, bool) else None
    if param.is_integer:
        return value if type(value) is int else None
    if isinstance(value, float) and not param.is_json:
        return repr(value)  # a version such as 6.0 keeps its decimal
    return as_text(value)


def to_wire(param: Param, value: Any) -> str:
    """The text that the API takes for the value."""
    return wire_text(param, wire_value(param, value))


def wire_text(param: Param, wire: Any) -> str:
    """The text of a parameter, given its `wire_value`."""
    if not isinstance(wire, dict | list):
        return as_text(wire)
    if param.comma_form and wire and all(isinstance(item, str) and _COMMA_ITEM.fullmatch(item) for item in wire):
        return ",".join(wire)
    return msgspec.json.encode(wire).decode()


def wire_value(param: Param, value: Any, *, verbatim: bool = False) -> Any:
    """The value as the API takes it. `verbatim` is for one that the cloud gave: its text is not tidied."""
    if not param.is_json:
        return _wire_scalar(param, value, verbatim)
    if is_empty(value) and param.empty_means:
        return decode_json(param.empty_means)
    if is_empty(value) and not isinstance(value, dict | list):
        return empty_form(param)
    if param.is_list and not isinstance(value, list):
        value = [value]  # some delete operations take a list of the names that create takes one by one
    if not param.fields:
        return value if verbatim or param.sensitive or param.is_free_map else _lower_uuids(value)
    if isinstance(value, list):
        return [_wire_entry(param, entry, verbatim) for entry in value]
    return _wire_entry(param, value, verbatim)


def writable(param: Param, value: Any) -> Any:
    """The value without the keys that the platform adds to a fixed shape, which a configuration may not have."""
    if param.fields and isinstance(value, list):
        return [writable(param, entry) for entry in value]
    if param.fields and isinstance(value, dict):
        return {field.code: value[field.code] for field in param.fields if not is_empty(value.get(field.code))}
    return value


def default_of(param: Param) -> Any:
    """The fixed default, or None."""
    return parse(param, param.default) if param.default else None


def make_default(param: Param) -> Any:
    """The fixed default, a new random one, or None."""
    if param.random_default is None:
        return default_of(param)
    length = 24 if param.sensitive else 8
    return param.random_default + "".join(secrets.choice(string.ascii_lowercase) for _ in range(length))


def empty_form(param: Param) -> Any:
    """The empty value of the parameter's type. The platform refuses "" for a structured one."""
    if not param.is_json:
        return ""
    is_list = param.is_list or (param.default or param.empty_means or "").startswith("[")
    return [] if is_list or (param.type == "json" and param.json_array) else {}


def _parse_structure(param: Param, raw: Any) -> Any:
    value = raw
    if isinstance(raw, str):
        with suppress(ValueError):
            value = parse_json_text(param, raw)
    if not param.fields:
        return value
    if isinstance(value, list):
        return [_parse_entry(param, entry) for entry in value]
    return _parse_entry(param, value)


def _parse_entry(param: Param, entry: Any) -> Any:
    if not isinstance(entry, dict):
        return entry
    parsed = {}
    for key, value in entry.items():
        field = param.field(key)
        parsed[field.code if field else key] = parse(field, value) if field else value
    return parsed


def _wire_entry(param: Param, entry: Any, verbatim: bool) -> Any:
    if not isinstance(entry, dict):
        return entry
    wire = dict(entry)
    for key, value in entry.items():
        if field := param.field(key):
            wire[key] = wire_value(field, value, verbatim=verbatim)
    return wire


def _wire_scalar(param: Param, value: Any, verbatim: bool) -> Any:
    if not param.is_text and not param.quoted:
        return parse(param, value)
    text = repr(value) if isinstance(value, float) else as_text(value)
    if param.sensitive or param.type == "yaml":
        return text  # whitespace can be part of these
    # Other text that merely looks like a UUID, such as a TXT record, keeps its case.
    names_instance = param.ref is not None or param.type == "uuid" or param.holds_uuid
    if names_instance and is_uuid(text):
        return text.strip().lower()
    return text if verbatim else text.strip()


def _lower_uuids(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _lower_uuids(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_lower_uuids(member) for member in value]
    return value.lower() if is_uuid(value) else value
