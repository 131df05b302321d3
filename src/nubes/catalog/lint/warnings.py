"""What is doubtful in files that load, for `nubes catalog check`."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from nubes.catalog.catalog import Catalog
from nubes.catalog.constraints import violation
from nubes.catalog.loading.checks import is_json
from nubes.catalog.loading.files import read_file
from nubes.catalog.loading.loader import Sources, with_user_sources
from nubes.catalog.loading.shipped import DATA, shipped_services
from nubes.catalog.model import CatalogError, Param, Service
from nubes.catalog.names import attribute_name
from nubes.catalog.resource_types import ModifierType, ResourceType, resource_types_of

_SECRET_WORD = re.compile(
    r"pass(word|wd|phrase)|secret|token|credential|(^|_)(pass|pwd)(_|$)|(private|api|access)_?key"
)
_ABOUT_A_SECRET = re.compile(r"_(name|path|uid|id|version|type|url)$")


@dataclass(frozen=True)
class Remark:
    severity: Literal["error", "warning"]
    text: str


def looks_secret(param: Param) -> bool:
    name = attribute_name(param.code)
    can_hold_one = param.type not in ("boolean", "uuid") and not (param.is_integer or param.ref or param.fields)
    return can_hold_one and bool(_SECRET_WORD.search(name)) and not _ABOUT_A_SECRET.search(name)


def check_files(files: list[Path]) -> Iterator[Remark]:
    """Unlike a load, this goes on after a bad file, and after a bad service."""
    sources = Sources({}, [])
    for path in files:
        try:
            content = read_file(path)
        except CatalogError as error:
            yield Remark("error", str(error))
            continue
        if not isinstance(content, Service):
            sources.corrections.append((path, content))
            continue
        if earlier := sources.services.get(content.id):
            yield Remark("warning", f"{path}: service.id: {earlier[0]} has the id {content.id} too, and is not used.")
        sources.services[content.id] = (path, content)
    # A fault in corrections for every service would be told once for each.
    yield from dict.fromkeys(_check_sources(sources))


def _check_sources(sources: Sources) -> Iterator[Remark]:
    services = {service.id: service for service in shipped_services()}
    known = {*services, *sources.services}
    blamed = {overlay.service: path for path, overlay in sources.corrections}
    if for_all := blamed.pop(None, None):
        blamed = dict.fromkeys(services, for_all) | blamed
    blamed |= {service_id: path for service_id, (path, _) in sources.services.items()}
    for service_id, path in blamed.items():
        assert service_id is not None
        try:
            service = corrected_with(services, sources, service_id)
        except CatalogError as error:
            yield Remark("error", str(error))
            continue
        services[service_id] = service
        yield from (Remark(remark.severity, f"{path}: {remark.text}") for remark in lint(service, known))


def corrected_with(services: dict[int, Service], sources: Sources, service_id: int) -> Service:
    """One service as the plugin would load it from `sources`, beside the other `services`."""
    own = Sources(
        {key: entry for key, entry in sources.services.items() if key == service_id},
        [(path, overlay) for path, overlay in sources.corrections if overlay.service in (None, service_id)],
    )
    before = [services[service_id]] if service_id in services else []
    service = next(service for service in with_user_sources(before, own) if service.id == service_id)
    try:
        Catalog((services | {service_id: service}).values())
    except CatalogError as error:
        paths = [path for path, _ in (*own.services.values(), *own.corrections)] or [DATA]
        raise CatalogError(f"{paths[0]}: {error}") from None
    return service


def lint(service: Service, known_services: Collection[int]) -> Iterator[Remark]:
    for operation in service.platform_operations:
        for path, param in operation.walk():
            key = f"operations[{operation.name}].params.{path}"
            for name, text in (("default", param.default), ("example", param.example)):
                if text and (problem := value_problem(param, text)):
                    yield Remark("error", f"{key}.{name}: {problem}")
            if param.ref is not None and param.ref not in known_services:
                yield Remark("warning", f"{key}.ref: no service file has the id {param.ref}. Check the number.")
            if looks_secret(param) and not param.sensitive:
                yield Remark("warning", f"{key}: it looks like a secret. Set sensitive: true to keep it out of plans.")
    yield from (
        Remark("warning", text)
        for resource_type in resource_types_of(service)
        for text in _keys_without_effect(resource_type)
    )


def _keys_without_effect(resource_type: ResourceType) -> Iterator[str]:
    """These stop no load, since a shipped correction may meet a stand whose form lacks the other value."""
    if isinstance(resource_type, ModifierType):
        return  # it has only some of its parent's parameters
    for spec in resource_type.attributes.values():
        fields = spec.param.fields
        switches = {field.code for field in fields if field.type == "boolean"}
        codes = {*resource_type.attributes, *(field.code for field in fields)}
        for param in (spec.param, *fields):
            key = f"{resource_type.type_name}: {spec.path}" + ("" if param is spec.param else f".{param.code}")
            if param.autoscaled_while and (param is spec.param or param.autoscaled_while not in switches):
                yield f'{key}.autoscaled_while: "{param.autoscaled_while}" is not a boolean field of the same entry.'
            if param.dns_zone and not param.dns_name:
                yield f"{key}.dns_zone: only a DNS name has a zone. Set dns_name: true."
            for name, code in (("dns_zone", param.dns_zone), ("dns_type", param.dns_type)):
                if code and code not in codes:
                    yield f'{key}.{name}: "{code}" is neither a field of the same entry nor a parameter.'


def value_problem(param: Param, text: str) -> str | None:
    """Why `text` would not do as a value of `param`, which may be of a JSON type."""
    if not param.is_json:
        return violation(param, text)
    if not is_json(text):
        return "it is not valid JSON."
    value = json.loads(text)
    if param.type != "json" and not isinstance(value, list if param.is_list else dict):
        return f"it must be a JSON {'array' if param.is_list else 'object'}."
    if param.regex and not re.search(param.regex, json.dumps(value, separators=(",", ":"))):
        return f"it does not match the pattern {param.regex}"
    entries = value if isinstance(value, list) else [value]
    return next(filter(None, (_entry_problem(param, entry) for entry in entries)), None)


def _entry_problem(param: Param, entry: Any) -> str | None:
    if not param.fields:
        return violation(Param(code=param.code, values=param.values), _text(entry))
    if not isinstance(entry, dict):
        return "each entry must be a JSON object."
    for code, value in entry.items():
        field = param.field(code)
        if problem := (value_problem(field, _text(value)) if field else "there is no such field."):
            return f"{code}: {problem}"
    return None


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
