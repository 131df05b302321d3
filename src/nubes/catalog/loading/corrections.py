"""Corrections: reviewed changes to the platform's facts, kept in files of their own, each with its reason."""

from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from nubes.catalog.loading.service_checks import with_checks
from nubes.catalog.model import CatalogError, Check, Code, NamedOutput, Operation, Param, Service, SubresourceInfo
from nubes.catalog.typed import Mismatch, located, typed
from nubes.common.messages import Text, tr

_Target = TypeVar("_Target", bound=Struct)


class Correction(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Sets keys on parameters, on operations, on a subresource or, with none of these named, on the service."""

    param: str | tuple[str, ...] = ()  # dotted paths; "*" is every path, and "*Uid" each that ends so
    operations: tuple[str, ...] = ()
    subresource: str | None = None
    where: dict[str, Any] = {}  # only parameters that have these keys and values
    set: dict[str, Any]
    if_unset: bool = False  # a key that the target has already keeps its value
    reason: Annotated[str, Meta(min_length=1)]

    @property
    def paths(self) -> tuple[str, ...]:
        return (self.param,) if isinstance(self.param, str) else self.param


class Doc(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Words for the manual. They change no behaviour, so they need no reason."""

    param: str | tuple[str, ...] = ()
    operations: tuple[str, ...] = ()
    subresource: str | None = None
    about: str | None = None
    example: str | None = None

    def as_correction(self) -> Correction:
        texts = {key: text for key, text in (("about", self.about), ("example", self.example)) if text is not None}
        return Correction(
            param=self.param, operations=self.operations, subresource=self.subresource, set=texts, reason="docs"
        )


class Corrections(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1] = 1
    service: int | None = None  # none: every service
    corrections: tuple[Correction, ...] = ()
    docs: tuple[Doc, ...] = ()
    modifiers: tuple[Operation, ...] = ()
    named_outputs: tuple[NamedOutput, ...] = ()  # each adds an output, or replaces the one with its name
    checks: tuple[Check, ...] = ()  # likewise

    def entries(self) -> Iterator[tuple[str, Correction]]:
        """Each change with its key in the file."""
        yield from ((f"corrections[{index}]", entry) for index, entry in enumerate(self.corrections))
        yield from ((f"docs[{index}]", doc.as_correction()) for index, doc in enumerate(self.docs))


def apply_corrections(service: Service, overlay: Corrections, source: str, *, must_match: bool) -> Service:
    """Applies one file of corrections. With `must_match`, a correction that finds no target is an error."""
    for key, correction in overlay.entries():
        edit = _Edit(correction)
        try:
            service = edit.of_service(service)
        except Mismatch as error:
            raise CatalogError(located(source, Mismatch((key, *error.steps), error.problem).message)) from None
        if must_match and (problem := edit.missed_targets(service)):
            raise CatalogError(located(f"{source}: {key}", problem))
    if overlay.named_outputs:
        names = {output.name for output in overlay.named_outputs}
        kept = [output for output in service.named_outputs if output.name not in names]
        service = replace(service, named_outputs=(*kept, *overlay.named_outputs))
    if overlay.checks:
        service = with_checks(service, overlay.checks, source, must_match=must_match)
    if not overlay.modifiers:
        return service
    operations = {operation.modifier or index: operation for index, operation in enumerate(service.operations)}
    for index, modifier in enumerate(overlay.modifiers):
        if modifier.kind != "modifier" or not modifier.modifier:
            problem = tr("it needs kind: modifier, and its name in modifier.")
            raise CatalogError(located(f"{source}: modifiers[{index}]", problem))
        if must_match or (modifier.modifier not in operations and _has_fields(service, modifier)):
            operations[modifier.modifier] = modifier
    return replace(service, operations=tuple(operations.values()))


def _has_fields(service: Service, modifier: Operation) -> bool:
    modify = service.operation(modifier.action)
    return modify is not None and all(modify.param(param.code) for param in modifier.params)


class _Edit:
    """Applies one correction to one service, and records which targets it has found."""

    def __init__(self, correction: Correction) -> None:
        self._correction = correction
        self._hits: set[str] = set()

    def missed_targets(self, service: Service) -> Text | None:
        """Says what the correction has not found in `service`, if anything."""
        missed = [path for path in self._correction.paths if not path.startswith("*") and path not in self._hits]
        if missed:
            return tr(
                "{paths} matches nothing in service {service}. Check its param, operations, subresource and where.",
                paths=", ".join(missed),
                service=service.name,
            )
        if not self._hits:
            return tr(
                "it matches nothing in service {service}. Check its param, operations, subresource and where.",
                service=service.name,
            )
        return None

    def of_service(self, service: Service) -> Service:
        correction = self._correction
        if correction.where and not correction.param:
            raise Mismatch(("where",), tr('it chooses among parameters. Add param, or param: "*" for all.'))
        if correction.param or correction.operations:
            return replace(service, operations=tuple(map(self._of_operation, service.operations)))
        name = correction.subresource
        if name is None:
            return replace(service, service=self._set(service.service, service.name))
        if all(operation.subresource != name for operation in service.operations):
            return service
        info = self._set(service.subresources.get(name, SubresourceInfo()), name)
        return replace(service, subresources=service.subresources | {name: info})

    def _of_operation(self, operation: Operation) -> Operation:
        correction = self._correction
        is_modifier = operation.kind == "modifier"
        name = operation.action if is_modifier else operation.name
        if correction.operations and name not in correction.operations:
            return operation
        if correction.subresource not in (None, operation.subresource):
            return operation
        if correction.param:
            # A modifier's parameters too, since they may be copies of the platform's.
            return replace(operation, params=self._of_params(operation.params, ""))
        return operation if is_modifier else self._set(operation, name)

    def _of_params(self, params: tuple[Param, ...], prefix: str) -> tuple[Param, ...]:
        edited = []
        for param in params:
            path = prefix + param.code
            if param.fields:
                param = replace(param, fields=self._of_params(param.fields, f"{path}."))
            edited.append(self._set(param, path) if self._selects(param, path) else param)
        return tuple(edited)

    def _selects(self, param: Param, path: str) -> bool:
        if not any(_is_match(pattern, path) for pattern in self._correction.paths):
            return False
        return all(getattr(self._where, key) == getattr(param, key) for key in self._correction.where)

    @cached_property
    def _where(self) -> Param:
        return _with_keys(Param(code=Code("")), self._correction.where, "where")

    def _set(self, target: _Target, name: str) -> _Target:
        self._hits.add(name)
        keys = self._correction.set
        if self._correction.if_unset:
            keys = keys | msgspec.to_builtins(target)
        return _with_keys(target, keys, "set")


def _is_match(pattern: str, path: str) -> bool:
    return path.endswith(pattern[1:]) if pattern.startswith("*") else path == pattern


def _with_keys(target: _Target, keys: dict[str, Any], section: str) -> _Target:
    try:
        return typed(msgspec.to_builtins(target) | keys, type(target))
    except Mismatch as error:
        raise Mismatch((section, *error.steps), error.problem) from None
