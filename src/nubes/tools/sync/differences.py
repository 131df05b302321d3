"""Compares a service's facts with what the platform reports, and brings them up to date."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from msgspec.structs import replace

from nubes.catalog.lint.warnings import looks_secret
from nubes.catalog.loading.checks import is_attribute_name
from nubes.catalog.model import Operation, Param, ParamType, Service, ServiceInfo
from nubes.catalog.names import attribute_name

_INSTANCE_ACTIONS = ("create", "modify", "delete", "suspend", "resume")
_SUBRESOURCE_OPERATION = re.compile(r"(create|add|modify|update|delete|remove|recovery)_(.+)")


@dataclass(frozen=True)
class ReportedParam:
    code: str
    facts: Mapping[str, Any]  # by the keys of Param; only those that the platform gave
    fields: tuple["ReportedParam", ...] | None = None  # None: not given


@dataclass(frozen=True)
class ReportedOperation:
    id: int
    name: str
    params: tuple[ReportedParam, ...]


@dataclass(frozen=True)
class ReportedService:
    id: int
    name: str | None
    operations: tuple[ReportedOperation, ...]  # those whose form could be read
    unread: tuple[str, ...]  # the names of the others
    offered: frozenset[str] | None  # the names of all its operations; None where the platform gives no list


@dataclass(frozen=True)
class Change:
    key: str  # "create" or "create: clusterConfiguration.cpu"
    text: str
    harmless: bool = False  # a new id: those are looked up at run time

    def __str__(self) -> str:
        return f"{self.key}: {self.text}"


@dataclass
class Comparison:
    facts: Service  # up to date, with no correction applied
    changes: list[Change] = field(default_factory=list)


def compare(reported: ReportedService, facts: Service | None, corrected: Service | None) -> Comparison:
    """`facts` and `corrected` are None for a new service. What the platform does not report is kept."""
    if facts is None or corrected is None:
        info = ServiceInfo(id=reported.id, name=_service_name(reported), title=reported.name or "")
        facts = corrected = Service(service=info, operations=())
    changes: list[Change] = []
    operations = {operation.name: operation for operation in facts.platform_operations}
    for name in list(operations):
        if reported.offered is not None and name not in reported.offered:
            changes.append(Change(name, "the operation is gone"))
            del operations[name]
    names = {*operations, *(live.name for live in reported.operations)}
    for live in reported.operations:
        operations[live.name] = _operation(live, operations.get(live.name), corrected, names, changes)
    modifiers = [operation for operation in facts.operations if operation.kind == "modifier"]
    return Comparison(replace(facts, operations=(*operations.values(), *modifiers)), changes)


def _service_name(reported: ReportedService) -> str:
    name = _snake_case(reported.name or "")
    return name if is_attribute_name(name, nested=True) else f"service_{reported.id}"


def _operation(
    live: ReportedOperation, known: Operation | None, corrected: Service, names: Collection[str], changes: list[Change]
) -> Operation:
    ours = corrected.operation(live.name)
    merger = _Merger(live.name, _secret_codes(corrected))
    params = merger.params(live.params, known.params if known else (), ours.params if ours else (), "")
    if known is None:
        secrets = ", ".join(merger.marked)
        changes.append(Change(live.name, "new operation" + (f", with {secrets} marked sensitive" if secrets else "")))
        return replace(_classified(live.name, names), id=live.id, params=params)
    if known.id != live.id:
        changes.append(Change(live.name, f"id {known.id} -> {live.id}", harmless=True))
    changes += merger.changes
    return replace(known, id=live.id, params=params)


def _classified(name: str, names: Collection[str]) -> Operation:
    """The API gives only an operation's name, so its kind is read from that."""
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
        live = {param.code.casefold(): param for param in reported}
        ours = {param.code.casefold(): param for param in corrected}
        merged = []
        for param in known:
            key, path = param.code.casefold(), prefix + param.code
            if key in live:
                merged.append(self._updated(live.pop(key), param, ours.get(key, param), path))
            else:
                self._note(path, "the parameter is gone")
        return (*merged, *(self._new(param, prefix) for param in live.values()))

    def _updated(self, live: ReportedParam, known: Param, corrected: Param, path: str) -> Param:
        updates = {}
        for key, value in self._usable_facts(live, path).items():
            if not _is_news(key, value, known, corrected):
                continue
            updates[key] = value
            if key != "label":
                self._note(path, f"{key} {_shown(getattr(known, key))} -> {_shown(value)}", harmless=key == "id")
        param = replace(known, **updates)
        if updates.get("default") and param.values and not param.is_json and param.default not in param.values:
            param = replace(param, values=(*param.values, param.default))
        if not _takes_fields(param):
            return replace(param, fields=())
        if live.fields is None:
            return param
        return replace(param, fields=self.params(live.fields, known.fields, corrected.fields, f"{path}."))

    def _new(self, live: ReportedParam, prefix: str) -> Param:
        path = prefix + live.code
        param = Param(code=live.code, **self._usable_facts(live, path))
        if _takes_fields(param) and not prefix:
            param = replace(param, fields=tuple(self._new(member, f"{path}.") for member in live.fields or ()))
        if not is_attribute_name(attribute_name(live.code), nested=bool(prefix)):
            name = _snake_case(live.code)
            usable = is_attribute_name(name, nested=bool(prefix))
            param = replace(param, attribute=name if usable else f"param_{name or param.id}")
        traits = [param.type, "required" if param.required else "optional"]
        if path in self.secrets or looks_secret(param):
            # A secret's default would sit in the file and in the manual for all to read.
            param = replace(param, sensitive=True, default=None, random_default=None)
            traits.append("marked sensitive")
            self.marked.append(path)
        self._note(path, f"new parameter ({', '.join(traits)})")
        return param

    def _usable_facts(self, live: ReportedParam, path: str) -> dict[str, Any]:
        facts = dict(live.facts)
        if facts.get("type", "string") not in get_args(ParamType):
            self._note(path, f"the type {_shown(facts.pop('type'))} is not known here, and is ignored")
        return facts

    def _note(self, path: str, text: str, *, harmless: bool = False) -> None:
        self.changes.append(Change(f"{self.operation}: {path}", text, harmless))


def _is_news(key: str, value: object, known: Param, corrected: Param) -> bool:
    is_sample = corrected.random_default is not None or known.default_replaced or corrected.sensitive
    if key == "random_default":
        return not is_sample
    # A value that one of our corrections already gives is no news.
    is_known = (value or None) in (getattr(known, key) or None, getattr(corrected, key) or None)
    return not is_known and not (key == "default" and is_sample)


def _takes_fields(param: Param) -> bool:
    return param.type in ("map", "map-fixed", "array-map-fixed")


def _snake_case(text: str) -> str:
    return re.sub(r"[^a-z0-9]+", "_", attribute_name(text)).strip("_")


def _shown(value: object) -> str:
    if isinstance(value, str):
        return f'"{value}"'
    return "none" if value is None else str(value).lower()
