"""Which parts of a resource's parameters the catalogue calls sensitive."""

from collections.abc import Iterator
from typing import Any

from nubes.catalog.model import Code, Param, Params, Service
from nubes.catalog.resource_types import AttributeSpec, BaseType, SubresourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.secrets import (
    MaybeSecret,
    Redactor,
    credential_urls_in,
    holds_credential,
    looks_secret,
    masked,
    passwords_in,
)
from nubes.common.sentinels import MASK, is_masked
from nubes.values.basics import Values
from nubes.values.codec import parse


def learn_values(redactor: Redactor, resource_type: BaseType, values: Values) -> None:
    """Teaches the redactor the secrets and the names among a resource's parameters."""
    redactor.add(secrets_in(resource_type, values))
    for name in resource_names(resource_type, values):
        redactor.keep_visible(name)


def secrets_in(resource_type: BaseType, values: Values) -> list[Any]:
    """What a redactor must learn from a resource's parameters."""
    found: list[Any] = []
    for param, value in sensitive_parts(resource_type, values):
        is_environment = param.type == "map" and not looks_secret(param.code)
        found.append(MaybeSecret(value) if is_environment else value)
    return found + [MaybeSecret(text) for text in credential_urls_in(values)]


def secrets_of_params(service: Service, params: Params) -> list[Any]:
    """What a redactor must learn from parameters by their codes, whichever operation of the service takes them."""
    found: list[Any] = [*passwords_in(params.items()), *map(MaybeSecret, credential_urls_in(dict(params)))]
    for key, param in _holding_secrets(service, params):
        found += _secrets_of(param, parse(param, params[key]))
    return found


def sensitive_parts(resource_type: BaseType, values: Values) -> Iterator[tuple[Param, Any]]:
    """Each sensitive value with its parameter. Of a list with a sensitive field, only that field."""
    for path, value in values.items():
        spec = resource_type.attributes[path]
        if not spec.sensitive:
            continue
        if spec.param.sensitive or not spec.param.fields:
            yield spec.param, value
            continue
        for entry in value if isinstance(value, list) else [value]:
            if isinstance(entry, dict):
                yield from ((field, entry.get(field.code)) for field in spec.param.fields if field.holds_secret)


def is_secret(spec: AttributeSpec, value: Any) -> bool:
    """Whether the value must stay out of the files, and out of messages."""
    if spec.sensitive or is_masked(value) or holds_credential(as_text(value)):
        return True
    return bool(masked(value, name=spec.param.code) != value)


def resource_names(resource_type: BaseType, values: Values) -> Iterator[Any]:
    """The values that name a resource: a subresource's key, and references."""
    key = resource_type.key if isinstance(resource_type, SubresourceType) else ()
    for path, value in values.items():
        spec = resource_type.attributes[path]
        if not spec.sensitive and (path in key or spec.param.ref is not None):
            yield value


def parsed_params(service: Service | None, params: Params) -> Params:
    """An instance's parameters, with the JSON text of those that hold a secret decoded."""
    parsed = dict(params)
    for key, param in _holding_secrets(service, params):
        if param.is_json and not is_empty(parsed[key]):
            parsed[key] = parse(param, parsed[key])
    return parsed


def masked_params(service: Service | None, params: Params) -> Params:
    """An instance's parameters without any that an operation of its service calls sensitive."""
    shown = dict(params)
    for key, param in _holding_secrets(service, params):
        shown[key] = _masked_param(param, shown[key])
    return shown


def masked_echoes(service: Service | None, out: Any) -> Any:
    """An instance's outputs without its sensitive parameters, which they can repeat at any depth."""
    operations = service.operations if service else ()
    codes = {param.code.casefold() for operation in operations for _, param in operation.walk() if param.sensitive}
    return _without(codes, out)


def _holding_secrets(service: Service | None, params: Params) -> Iterator[tuple[Code, Param]]:
    if service is None:
        return
    for operation in service.operations:
        for param in operation.params:
            if param.holds_secret:
                yield from ((key, param) for key in params if key.casefold() == param.code.casefold())


def _secrets_of(param: Param, value: Any) -> Iterator[Any]:
    if param.sensitive:
        is_environment = param.type == "map" and not looks_secret(param.code)
        yield MaybeSecret(value) if is_environment else value
        return
    for entry in value if isinstance(value, list) else [value]:
        for field in param.fields:
            if field.holds_secret and isinstance(entry, dict):
                yield from _secrets_of(field, entry.get(field.code))


def _masked_param(param: Param, raw: Any) -> Any:
    if is_empty(raw) or not param.holds_secret:
        return raw
    value = parse(param, raw)
    if not param.sensitive and isinstance(value, list):
        return [_masked_param(param, entry) for entry in value]
    if not param.sensitive and isinstance(value, dict):
        fields = {key: param.field(key) for key in value}
        return {key: _masked_param(field, value[key]) if field else value[key] for key, field in fields.items()}
    return MASK


def _without(codes: set[str], value: Any) -> Any:
    if isinstance(value, list):
        return [_without(codes, member) for member in value]
    if not isinstance(value, dict):
        return value
    return {
        key: MASK if key.casefold() in codes and not is_empty(member) else _without(codes, member)
        for key, member in value.items()
    }
