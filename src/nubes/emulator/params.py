"""Parameter values on the way in: checks on arrival, defaults, and what a modify resets."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from nubes.catalog.constraints import violation
from nubes.catalog.model import Operation, Param
from nubes.emulator.account import Account, Params
from nubes.emulator.errors import BadValue

UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_DEEPEST = 64


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def decode(param: Param, value: Any, within: str = "") -> Any:
    """The value with native types, from text or from JSON. None means that it counts as not sent."""
    path = within + param.code
    if value is None or (value == "" and within and param.is_json):
        return None
    if not param.is_json:
        return _scalar(param, value, path)
    if isinstance(value, str):
        commas = param.comma_form and value and not value.lstrip().startswith("[")
        value = value.split(",") if commas else _parse(param, value, path)
    if param.type == "json":
        return value
    if not isinstance(value, list if param.is_list else dict):
        raise _invalid(param, path)
    if param.type == "array":
        for entry in value:
            if param.values and as_text(entry) not in param.values:
                raise _invalid(param, path, f'"{as_text(entry)}" is not one of {", ".join(param.values)}.')
        return value
    if param.is_list:
        return [_object(param, entry, path) for entry in value if entry != {}]
    return _object(param, value, path)


def _parse(param: Param, text: str, path: str) -> Any:
    try:
        value = msgspec.json.decode(text)
    except (ValueError, RecursionError):
        raise _invalid(param, path) from None
    level = [value]
    for _ in range(_DEEPEST):
        containers = [node.values() if isinstance(node, dict) else node for node in level if type(node) in (dict, list)]
        level = [member for container in containers for member in container]
        if not level:
            return value
    raise _invalid(param, path, f"it is nested deeper than {_DEEPEST}.")


def _scalar(param: Param, value: Any, path: str) -> Any:
    if isinstance(value, dict | list):
        raise _invalid(param, path)
    text = as_text(value)
    if not text:
        return None if param.is_integer or param.type == "boolean" else ""
    if (param.type == "uuid" or param.ref) and not UUID.fullmatch(text):
        raise BadValue(f"Invalid format uuid {path}:")
    if reason := violation(param, text):
        raise _invalid(param, path, str(reason))
    if param.type == "boolean":
        return text.lower() == "true"
    return int(text) if param.is_integer else text


def _object(param: Param, value: Any, path: str) -> Params:
    if not isinstance(value, dict):
        raise _invalid(param, path)
    fields = {field.code: field for field in param.fields}
    decoded = {}
    for key, member in value.items():
        if key in fields:
            if (member := decode(fields[key], member, f"{path}.")) is not None:
                decoded[key] = member
        elif param.type == "map" or not fields:
            decoded[key] = member
    return decoded


def _invalid(param: Param, path: str, reason: str = "") -> BadValue:
    return BadValue(f"Invalid format {param.type} {path}: {reason}".rstrip())


def default_text(account: Account, param: Param) -> str | None:
    if param.random_default is not None:
        return param.random_default + account.letters(max(6, (param.min_length or 0) - len(param.random_default)))
    return param.default or None


def with_defaults(account: Account, spec: Operation, create: Operation | None, sent: Params) -> Params:
    """`sent` with each gap filled by the default of `spec`, else by that of `create`."""
    return _fill(account, spec.params, create.params if create else (), sent)


def _fill(account: Account, params: tuple[Param, ...], fallbacks: tuple[Param, ...], sent: Params) -> Params:
    filled = dict(sent)
    for param in params:
        fallback = next((other for other in fallbacks if other.code == param.code), param)
        value = sent.get(param.code)
        if value is None:
            source = param if param.has_default else fallback
            value = decode(source, default_text(account, source))
        if param.is_object:
            value = _fill(account, param.fields, fallback.fields, value or {}) or value
        elif param.fields and value:
            value = [_fill(account, param.fields, fallback.fields, entry) for entry in value]
        if value is None:
            filled.pop(param.code, None)
        else:
            filled[param.code] = value
    return filled


def missing(spec: Operation, create: Operation | None, sent: Params, filled: Params, *, demand: bool) -> list[str]:
    """The paths of required values that are not there. With `demand`, a default does not stand in for a parameter."""
    # Where the catalogue only advises a value, nobody has seen the platform insist on it.
    advised = {path for each in (spec, create) if each for path, param in each.walk() if param.if_omitted == "warn"}
    return [path for path in _missing(spec, sent, filled, demand) if path not in advised]


def _missing(spec: Operation, sent: Params, filled: Params, demand: bool) -> Iterator[str]:
    for param in spec.params:
        value = filled.get(param.code)
        if param.required and (value in (None, "") or (demand and param.code not in sent)):
            yield param.code
        elif param.fields and param.code in sent:
            for entry in value if isinstance(value, list) else [value or {}]:
                absent = (field for field in param.fields if field.required and entry.get(field.code) in (None, ""))
                yield from (f"{param.code}.{field.code}" for field in absent)


def unsent_text(spec: Operation, sent: Params) -> Iterator[str]:
    """Gives the codes of optional texts with no default that were left out, also of an object that was sent."""
    for param in spec.params:
        if param.code not in sent:
            if _is_optional_text(param):
                yield param.code
        elif param.is_object and (given := sent[param.code]):  # {} is the platform's own form of "not set"
            yield from (field.code for field in param.fields if _is_optional_text(field) and field.code not in given)


def _is_optional_text(param: Param) -> bool:
    return not (param.required or param.has_default or param.is_json or param.is_integer or param.type == "boolean")


def overwrite(current: Params, spec: Operation, values: Params) -> Params:
    """Applies a modify. All that `spec` takes is replaced, sent or not. The rest stays as it was."""
    result = dict(current)
    for param in spec.params:
        old, new = result.pop(param.code, None), values.get(param.code)
        if param.is_object and isinstance(old, dict):
            untouched = {key: member for key, member in old.items() if not param.field(key)}
            if untouched:
                new = untouched | (new or {})
        if new is not None:
            result[param.code] = _rewritten(param, new)
    return result


def _rewritten(param: Param, value: Any) -> Any:
    if param.empty_means and not value:
        return json.loads(param.empty_means)
    if param.platform_adds:
        return value + [entry for entry in json.loads(param.platform_adds) if entry not in value]
    return value


def merged(current: Params, changes: Params) -> Params:
    """Lays `changes` over `current`, as the cabinet's prefilled form does. None takes a value out."""
    result = dict(current)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict) and isinstance(current.get(key), dict):
            result[key] = merged(current[key], value)
        else:
            result[key] = value
    return result
