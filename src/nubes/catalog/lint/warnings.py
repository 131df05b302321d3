"""What is doubtful in files that load, for `nubes catalog check`."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from nubes.catalog.catalog import Catalog
from nubes.catalog.constraints import violation
from nubes.catalog.lint.slow_patterns import slow_input
from nubes.catalog.lint.values import value_problem
from nubes.catalog.loading.checks import operations_by_key
from nubes.catalog.loading.files import read_file
from nubes.catalog.loading.loader import Sources, with_user_sources
from nubes.catalog.loading.paths import DATA
from nubes.catalog.loading.shipped import shipped_services
from nubes.catalog.model import CatalogError, Param, Service
from nubes.catalog.names import attribute_name
from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType, resource_types_of
from nubes.catalog.typed import located
from nubes.common.messages import Paragraph, Text, tr

_SECRET_WORD = re.compile(
    r"pass(word|wd|phrase)|secret|token|credential|(^|_)(pass|pwd)(_|$)|(private|api|access)_?key"
)
_ABOUT_A_SECRET = re.compile(r"_(name|path|uid|id|version|type|url)$")


@dataclass(frozen=True)
class Remark:
    """One line of the report of `nubes catalog check`."""

    severity: Literal["error", "warning"]
    message: Paragraph

    @property
    def text(self) -> str:
        return str(self.message)


def looks_secret(param: Param) -> bool:
    name = attribute_name(param.code)
    can_hold_one = param.type not in ("boolean", "uuid") and not (param.is_integer or param.ref or param.fields)
    return can_hold_one and bool(_SECRET_WORD.search(name)) and not _ABOUT_A_SECRET.search(name)


def check_files(files: list[Path]) -> Iterator[Remark]:
    """Yields the remarks on `files`. Unlike a load, this goes on after a bad file, and after a bad service."""
    sources = Sources({}, [])
    for path in files:
        try:
            content = read_file(path)
        except CatalogError as error:
            yield Remark("error", error.message)
            continue
        if not isinstance(content, Service):
            sources.corrections.append((path, content))
            continue
        if earlier := sources.services.get(content.id):
            problem = tr("{file} has the id {id} too, and is not used.", file=earlier[0], id=content.id)
            yield Remark("warning", located(f"{path}: service.id", problem))
        sources.services[content.id] = (path, content)
    # A fault in corrections for every service would be told once for each.
    yield from dict.fromkeys(_check_sources(sources))


def _check_sources(sources: Sources) -> Iterator[Remark]:
    services = {service.id: service for service in shipped_services()}
    known = {*services, *sources.services}
    file_of = {overlay.service: path for path, overlay in sources.corrections}
    if for_all := file_of.pop(None, None):
        file_of = dict.fromkeys(services, for_all) | file_of
    file_of |= {service_id: path for service_id, (path, _) in sources.services.items()}
    for service_id, path in file_of.items():
        assert service_id is not None
        try:
            service = corrected_with(services, sources, service_id)
        except CatalogError as error:
            yield Remark("error", error.message)
            continue
        services[service_id] = service
        for remark in lint(service, known):
            yield Remark(remark.severity, located(path, remark.message))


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
        raise CatalogError(located(paths[0], error.message)) from None
    return service


def lint(service: Service, known_services: Collection[int]) -> Iterator[Remark]:
    """Yields the remarks on one service that loads."""
    slow_patterns = list(_slow_patterns(service))
    if slow_patterns:
        # The other checks match values against the patterns, and could stall too.
        yield from slow_patterns
        return
    for operation in service.platform_operations:
        for path, param in operation.walk():
            yield from _param_remarks(param, f"operations[{operation.name}].params.{path}", known_services)
    for resource_type in resource_types_of(service):
        for problem in _keys_without_effect(resource_type):
            yield Remark("warning", problem)
        if isinstance(resource_type, InstanceType):
            yield from _hidden_outputs(resource_type)
    yield from _checks_without_effect(service)


def _hidden_outputs(resource_type: InstanceType) -> Iterator[Remark]:
    for output in resource_type.service.named_outputs:
        if output not in resource_type.named_outputs:
            problem = tr("a parameter has this name, so the resource lacks the output. Give the output another name.")
            yield Remark("warning", located(f"named_outputs[{output.name}]", problem))


def _slow_patterns(service: Service) -> Iterator[Remark]:
    patterns = [
        (f"{key}.params.{path}", param.regex)
        for key, operation in operations_by_key(service)
        for path, param in operation.walk()
    ]
    for key, pattern in [*patterns, *((f"checks[{check.name}]", check.regex) for check in service.checks)]:
        text = slow_input(pattern) if pattern else None
        if text is None:
            continue
        problem = tr(
            'it backtracks so badly that a value like "{value}" would stall Terraform. '
            "Rewrite it so that a text can match in one way only, or take it out.",
            value=text[:40],
        )
        yield Remark("error", located(f"{key}.regex", problem))


def _checks_without_effect(service: Service) -> Iterator[Remark]:
    """Yields the values in `when` and `unless` that their parameter can never have."""
    for resource_type in resource_types_of(service):
        for check in () if isinstance(resource_type, ModifierType) else resource_type.checks:
            for key, conditions in (("when", check.when), ("unless", check.unless)):
                for operand, texts in conditions.items():
                    found = resource_type.locate(operand)
                    param = found and (found[1] or found[0].param)
                    for text in texts if param and not param.is_json else ():
                        if param and (problem := violation(param, text)):
                            yield Remark("warning", located(f"checks[{check.name}].{key}.{operand}", problem))


def _param_remarks(param: Param, key: str, known_services: Collection[int]) -> Iterator[Remark]:
    for name, text in (("default", param.default), ("example", param.example)):
        if text and (reason := value_problem(param, text)):
            yield Remark("error", located(f"{key}.{name}", reason))
    if param.ref is not None and param.ref not in known_services:
        problem = tr("no service file has the id {id}. Check the number.", id=param.ref)
        yield Remark("warning", located(f"{key}.ref", problem))
    if looks_secret(param) and not param.sensitive:
        problem = tr("it looks like a secret. Set sensitive: true to keep it out of plans.")
        yield Remark("warning", located(key, problem))


def _keys_without_effect(resource_type: ResourceType) -> Iterator[Text]:
    """Yields the keys that name a value which is not there.

    They do not stop a load, since a shipped correction may meet a platform whose form lacks that value.
    """
    if isinstance(resource_type, ModifierType):
        return  # it has only some of its parent's parameters
    for spec in resource_type.attributes.values():
        fields = spec.param.fields
        switches = {field.code for field in fields if field.type == "boolean"}
        codes = {*resource_type.attributes, *(field.code for field in fields)}
        for param in (spec.param, *fields):
            is_field = param is not spec.param
            path = f"{spec.path}.{param.code}" if is_field else spec.path
            key = f"{resource_type.type_name}: {path}"
            if param.autoscaled_while and not (is_field and param.autoscaled_while in switches):
                problem = tr('"{code}" is not a boolean field of the same entry.', code=param.autoscaled_while)
                yield located(f"{key}.autoscaled_while", problem)
            if param.dns_zone and not param.dns_name:
                yield located(f"{key}.dns_zone", tr("only a DNS name has a zone. Set dns_name: true."))
            for name, code in (("dns_zone", param.dns_zone), ("dns_type", param.dns_type)):
                if code and code not in codes:
                    problem = tr('"{code}" is neither a field of the same entry nor a parameter.', code=code)
                    yield located(f"{key}.{name}", problem)
