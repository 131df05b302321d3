"""Compares a service's facts with what the platform reports, and brings them up to date."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, get_args

from msgspec.structs import replace

from nubes.catalog.lint.warnings import looks_secret
from nubes.catalog.loading.checks import is_attribute_name
from nubes.catalog.model import Code, Operation, Param, ParamType, Service, ServiceInfo, SubresourceInfo
from nubes.catalog.names import attribute_name
from nubes.common.messages import Text, tr
from nubes.tools.sync.reported import ReportedOperation, ReportedParam, ReportedService

_INSTANCE_ACTIONS = ("create", "modify", "delete", "suspend", "resume")
_SUBRESOURCE_OPERATION = re.compile(r"(create|add|modify|update|delete|remove|recovery)_(.+)")


@dataclass(frozen=True)
class Change:
    """One difference between the catalogue and the platform."""

    key: str  # "create" or "create: clusterConfiguration.cpu"
    text: Text
    harmless: bool = False  # a new id: those are looked up at run time

    def __str__(self) -> str:
        return f"{self.key}: {self.text}"


@dataclass
class Comparison:
    facts: Service  # up to date, with no correction applied
    changes: list[Change] = field(default_factory=list)


def compare(reported: ReportedService, facts: Service | None, corrected: Service | None) -> Comparison:
    """Lists the changes and applies them to the facts. What the platform does not report is kept.

    `facts` and `corrected` are None for a new service. The platform does not say what holds data, so all that is new is
    taken to.
    """
    if facts is None or corrected is None:
        info = ServiceInfo(id=reported.id, name=_service_name(reported), title=reported.name or "", holds_data=True)
        facts = corrected = Service(service=info, operations=())
    changes: list[Change] = []
    operations = {operation.name: operation for operation in facts.platform_operations}
    for name in list(operations):
        if reported.offered is not None and name not in reported.offered:
            changes.append(Change(name, tr("the operation is gone")))
            del operations[name]
    names = {*operations, *(remote.name for remote in reported.operations)}
    for remote in reported.operations:
        operations[remote.name] = _merge_operation(remote, operations.get(remote.name), corrected, names, changes)
    modifiers = [operation for operation in facts.operations if operation.kind == "modifier"]
    known = {operation.subresource for operation in corrected.operations}
    added = {each.subresource for each in operations.values() if each.subresource and each.subresource not in known}
    subresources = dict.fromkeys(sorted(added), SubresourceInfo(holds_data=True)) | facts.subresources
    return Comparison(replace(facts, operations=(*operations.values(), *modifiers), subresources=subresources), changes)


def _service_name(reported: ReportedService) -> str:
    name = _snake_case(reported.name or "")
    return name if is_attribute_name(name, nested=True) else f"service_{reported.id}"


def _merge_operation(
    remote: ReportedOperation,
    known: Operation | None,
    corrected: Service,
    names: Collection[str],
    changes: list[Change],
) -> Operation:
    with_corrections = corrected.operation(remote.name)
    merger = _Merger(remote.name, _secret_codes(corrected))
    params = merger.params(
        remote.params, known.params if known else (), with_corrections.params if with_corrections else (), ""
    )
    if known is None:
        if merger.marked:
            text = tr("new operation, with {secrets} marked sensitive", secrets=", ".join(merger.marked))
        else:
            text = tr("new operation")
        changes.append(Change(remote.name, text))
        return replace(_classified(remote.name, names), id=remote.id, params=params)
    if known.id != remote.id:
        changes.append(
            Change(remote.name, tr("{key} {old} -> {new}", key="id", old=known.id, new=remote.id), harmless=True)
        )
    changes += merger.changes
    return replace(known, id=remote.id, params=params)


def _classified(name: str, names: Collection[str]) -> Operation:
    """Makes a new operation. The API gives only its name, so its kind is read from that."""
    if name in _INSTANCE_ACTIONS:
        return Operation(name=name, kind="instance", action=name)
    match = _SUBRESOURCE_OPERATION.fullmatch(name)
    if match and (f"create_{match[2]}" in names or f"add_{match[2]}" in names):
        return Operation(name=name, kind="subresource", action=match[1], subresource=_snake_case(match[2]))
    return Operation(name=name, kind="action", action=name)


def _secret_codes(service: Service) -> set[str]:
    return {path for operation in service.operations for path, param in operation.walk() if param.sensitive}


@dataclass
class _Merger:
    """Merges the parameters of one operation, and notes each change."""

    operation: str
    secrets: Collection[str]  # paths that are sensitive in some operation of the service
    changes: list[Change] = field(default_factory=list)
    marked: list[str] = field(default_factory=list)

    def params(
        self, reported: Iterable[ReportedParam], known: Iterable[Param], corrected: Iterable[Param], prefix: str
    ) -> tuple[Param, ...]:
        remote = {param.code.casefold(): param for param in reported}
        with_corrections = {param.code.casefold(): param for param in corrected}
        merged = []
        for param in known:
            key, path = param.code.casefold(), prefix + param.code
            if key in remote:
                merged.append(self._updated(remote.pop(key), param, with_corrections.get(key, param), path))
            else:
                self._note(path, tr("the parameter is gone"))
        return (*merged, *(self._new(param, prefix) for param in remote.values()))

    def _updated(self, remote: ReportedParam, known: Param, corrected: Param, path: str) -> Param:
        updates = {}
        for key, value in self._usable_facts(remote, path).items():
            if not _has_changed(key, value, known, corrected):
                continue
            updates[key] = value
            if key != "label":
                text = tr("{key} {old} -> {new}", key=key, old=_shown(getattr(known, key)), new=_shown(value))
                self._note(path, text, harmless=key == "id")
        param = replace(known, **updates)
        if updates.get("default") and param.values and not param.is_json and param.default not in param.values:
            param = replace(param, values=(*param.values, param.default))
        if not _takes_fields(param):
            return replace(param, fields=())
        if remote.fields is None:
            return param
        return replace(param, fields=self.params(remote.fields, known.fields, corrected.fields, f"{path}."))

    def _new(self, remote: ReportedParam, prefix: str) -> Param:
        path = prefix + remote.code
        param = Param(code=Code(remote.code), **self._usable_facts(remote, path))
        if _takes_fields(param) and not prefix:
            param = replace(param, fields=tuple(self._new(member, f"{path}.") for member in remote.fields or ()))
        if not is_attribute_name(attribute_name(remote.code), nested=bool(prefix)):
            name = _snake_case(remote.code)
            usable = is_attribute_name(name, nested=bool(prefix))
            param = replace(param, attribute=name if usable else f"param_{name or param.id}")
        if path in self.secrets or looks_secret(param):
            # A secret's default would sit in the file and in the manual for all to read.
            param = replace(param, sensitive=True, default=None, random_default=None)
            self.marked.append(path)
        self._note(path, _describe_new(param))
        return param

    def _usable_facts(self, remote: ReportedParam, path: str) -> dict[str, Any]:
        facts = dict(remote.facts)
        if facts.get("type", "string") not in get_args(ParamType):
            self._note(path, tr("the type {type} is not known here, and is ignored", type=_shown(facts.pop("type"))))
        return facts

    def _note(self, path: str, text: Text, *, harmless: bool = False) -> None:
        self.changes.append(Change(f"{self.operation}: {path}", text, harmless))


def _describe_new(param: Param) -> Text:
    if param.sensitive and param.required:
        return tr("new parameter ({type}, required, marked sensitive)", type=param.type)
    if param.sensitive:
        return tr("new parameter ({type}, optional, marked sensitive)", type=param.type)
    if param.required:
        return tr("new parameter ({type}, required)", type=param.type)
    return tr("new parameter ({type}, optional)", type=param.type)


def _has_changed(key: str, value: object, known: Param, corrected: Param) -> bool:
    is_sample = corrected.random_default is not None or known.default_replaced or corrected.sensitive
    if key == "random_default":
        return not is_sample
    # A value that one of our corrections already gives is not a change.
    is_known = (value or None) in (getattr(known, key) or None, getattr(corrected, key) or None)
    return not is_known and not (key == "default" and is_sample)


def _takes_fields(param: Param) -> bool:
    return param.type in ("map", "map-fixed", "array-map-fixed")


def _snake_case(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", attribute_name(text)).strip("_")


def _shown(value: object) -> Text | str:
    if isinstance(value, str):
        return f'"{value}"'
    return tr("none") if value is None else str(value).lower()
