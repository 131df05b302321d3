"""Adds the `checks` of a corrections file to a service, and finds what is wrong with them."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from msgspec.structs import replace

from nubes.catalog.model import CHECK_KINDS, CatalogError, Check, Param, Service
from nubes.catalog.resource_types import (
    ChildType,
    InstanceType,
    ResourceType,
    SubresourceType,
    operation_type,
    resource_types_of,
)
from nubes.catalog.typed import located
from nubes.common.messages import Text, tr

_NEED_NO_PARAM = ("only_one", "parent_status")
# A key that only refines another, and those that it can refine.
_REFINES = {"record_type": ("format",), "within": ("unique", "only_one"), "protects": ("names",)}
_ONLY_FOR_INSTANCES = ("only_one", "makes", "within")
_ONLY_FOR_CHILDREN = ("names", "parent_status")


def with_checks(service: Service, added: tuple[Check, ...], source: str, *, must_match: bool) -> Service:
    """Adds checks, each in place of the one with its name. Without `must_match`, one that has no target is left out."""
    checks = {check.name: check for check in service.checks}
    for check in added:
        if problem := next(_form_problems(check), None):
            raise CatalogError(located(f"{source}: checks[{check.name}]", problem))
        if check.kinds:
            checks[check.name] = check
        elif check.name in checks:
            checks[check.name] = replace(checks[check.name], severity=check.severity)
        elif must_match:
            problem = tr(
                "service {service} has no check of this name. Its checks are {names}.",
                service=service.name,
                names=", ".join(checks) or "-",
            )
            raise CatalogError(located(f"{source}: checks[{check.name}]", problem))
    if not must_match:
        targets = _Targets(replace(service, checks=tuple(checks.values())))
        lost = {check.name for check in added if check.kinds and any(targets.problems(check))}
        checks = {name: check for name, check in checks.items() if name not in lost}
        checks |= {check.name: check for check in service.checks if check.name in lost}
    return replace(service, checks=tuple(checks.values()))


def check_problems(service: Service) -> Iterator[Text]:
    """Yields what is wrong with the checks of a service."""
    if not service.checks:
        return
    targets = _Targets(service)
    for check in service.checks:
        problems = list(_form_problems(check)) or ([*targets.problems(check)] if check.kinds else [_no_kind()])
        yield from (located(f"checks[{check.name}]", problem) for problem in problems)


def _no_kind() -> Text:
    return tr("give exactly one of these keys: {keys}.", keys=", ".join(CHECK_KINDS))


def _form_problems(check: Check) -> Iterator[Text]:
    """What is wrong with a check in any service. One with only a name and a severity changes that of an earlier one."""
    if check == Check(name=check.name, severity=check.severity):
        return
    if len(check.kinds) != 1:
        yield _no_kind()
        return
    if not check.explanation.strip():
        yield located("explanation", tr("it is missing. Say in a whole sentence what the platform wants."))
    if check.subresource and check.operation:
        yield tr("give either subresource or operation.")
    if not check.param and check.kind not in _NEED_NO_PARAM:
        yield located("param", tr("it is missing. Add it."))
    for key, kinds in _REFINES.items():
        if getattr(check, key) and check.kind not in kinds:
            yield located(key, tr("it has a meaning only beside one of these keys: {keys}.", keys=", ".join(kinds)))
    if (check.format == "dns_record") != bool(check.record_type):
        yield located("record_type", tr("it must be set for format: dns_record, and for no other format."))
    is_child = bool(check.subresource or check.operation)
    for key in _ONLY_FOR_INSTANCES if is_child else _ONLY_FOR_CHILDREN:
        if getattr(check, key) and is_child:
            yield located(key, tr("only an instance can have it. Take subresource or operation out."))
        elif getattr(check, key):
            yield located(key, tr("only a subresource or an operation can have it. Name one."))
    for key in ("when", "unless"):
        for operand, values in getattr(check, key).items():
            if not values:
                yield located(f"{key}.{operand}", tr("it is empty. Give it a value."))
    try:
        re.compile(check.regex or "")
    except (re.error, OverflowError) as error:
        yield located("regex", tr("it is not a valid pattern: {error}.", error=error))


class _Targets:
    """Finds the types and the values that the checks of one service name."""

    def __init__(self, service: Service) -> None:
        self._service = service
        # A modifier has no checks of its own, and may not have been checked yet.
        types = list(resource_types_of(replace(service, operations=service.platform_operations)))
        self._instance = types[0]
        self._subresources = {each.name: each for each in types if isinstance(each, SubresourceType)}

    def problems(self, check: Check) -> Iterator[Text]:
        target: ResourceType = self._instance
        for key, name in (("subresource", check.subresource), ("names", check.names)):
            if name and name not in self._subresources:
                yield located(key, tr('the service has no subresource "{name}".', name=name))
                return
        if check.subresource:
            target = self._subresources[check.subresource]
        elif check.operation:
            operation = self._service.operation(check.operation)
            if operation is None or operation.kind != "action":
                yield located("operation", tr('the service has no action "{name}".', name=check.operation))
                return
            target = operation_type(self._service, operation)
        problems = [problem for operand in check.operands for problem in self._operand_problems(check, target, operand)]
        yield from problems or self._type_problems(check, target)

    def _owner(self, check: Check, target: ResourceType, link: str) -> ResourceType | None:
        if link in ("", "before"):
            return target
        if link == "parent":
            return self._instance if isinstance(target, ChildType) else None
        siblings = (
            other.names
            for other in self._service.checks
            if (other.subresource, other.operation, other.param) == (check.subresource, check.operation, link)
        )
        return self._subresources.get(next(filter(None, siblings), ""))

    def _operand_problems(self, check: Check, target: ResourceType, operand: str) -> Iterator[Text]:
        link, _, path = operand.rpartition(":")
        owner = self._owner(check, target, link)
        if owner is None:
            yield tr(
                '"{link}" leads nowhere. Before the colon, write before, parent, or a parameter that has a check '
                "with the key names.",
                link=link,
            )
            return
        found = owner.locate(path)
        if found is None:
            nearest = get_close_matches(path, owner.attributes, n=1, cutoff=0)
            yield tr(
                '"{code}" is not a parameter of {name}. The nearest is {nearest}.',
                code=path,
                name=owner.type_name,
                nearest=nearest[0] if nearest else "-",
            )
        elif found[0].param.is_list and found[1] and (link or not (check.param or "").startswith(f"{found[0].path}.")):
            yield tr('"{code}" is a field of a list, so param must be a field of the same list.', code=operand)

    def _param(self, check: Check, target: ResourceType, operand: str) -> Param:
        link, _, path = operand.rpartition(":")
        owner = self._owner(check, target, link)
        found = owner.locate(path) if owner else None
        assert found, "the operands have been checked"
        return found[1] or found[0].param

    def _type_problems(self, check: Check, target: ResourceType) -> Iterator[Text]:
        if check.at_most or check.at_least:
            for operand in filter(None, (check.param, check.other)):
                if not self._param(check, target, operand).is_integer:
                    yield tr('"{code}" is not a whole number, so it cannot be compared by size.', code=operand)
        if check.kind in ("unique", "names", "makes") and ":" in (check.param or ""):
            yield located("param", tr("with the key {key}, it must be a value of the resource itself.", key=check.kind))
            return
        for path in (*check.within[:1], *([check.param] if check.makes and check.param else [])):
            spec = next((spec for spec in target.attributes.values() if spec.path == path), None)
            if spec is None or spec.param.ref is None:
                yield tr('"{code}" is not a reference of {name}.', code=path, name=target.type_name)
        if check.unique and check.param not in target.attributes:
            if check.within:
                yield located("within", tr("a field is unique within its list. Take this key out."))
        elif check.unique and not isinstance(target, InstanceType):
            yield located("unique", tr("only a value of an instance, or a field of a list, can have it."))
        if check.names and len(self._subresources[check.names].key) != 1:
            yield located("names", tr('the key of "{name}" must be one parameter.', name=check.names))
