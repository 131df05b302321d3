"""Controls that change the platform itself: its switches, rules and catalogue."""

from collections.abc import Callable
from typing import Any

from nubes.catalog.model import Operation, Param
from nubes.common.messages import tr
from nubes.emulator import catalog_edits, switches
from nubes.emulator.control.base import Controls, checked, control
from nubes.emulator.errors import unknown
from nubes.emulator.faults import Positive
from nubes.emulator.rules import RULES


class PlatformControls(Controls):
    @control
    def switches(self) -> dict[str, str]:
        return dict(self._account.switches)

    @control
    def set_switches(self, /, **settings: str) -> None:
        settings = {name: str(value).lower() for name, value in settings.items()}
        switches.check(settings)
        self._account.switches.update(settings)

    @control
    def disable_rules(self, names: list[str] | None = None) -> None:
        """Turns these rules, or all, off. An empty list brings them back."""
        for name in names or ():
            if name not in RULES:
                raise unknown(tr('There is no rule "{name}".', name=name), name, RULES)
        self._platform.disabled_rules = set(RULES if names is None else names)

    @control
    def set_realms(self, service: str | int, realms: list[str]) -> None:
        self._account.realms[self.cabinet.service(service).id] = list(realms)

    @control
    def renumber(self, service: str | int | None = None, offset: Positive = 10_000) -> None:
        """Gives every operation and parameter of the service, or of all, another id."""
        self._edit(service, lambda operation: catalog_edits.renumbered(operation, offset))

    @control
    def add_param(self, /, service: str | int, code: str, *, operations: list[str] | None = None, **facts: Any) -> None:
        """Adds a parameter, or with a dotted code a field, to create and modify. `facts` are keys of the catalogue."""
        found = self.cabinet.service(service)
        names = [self.cabinet.operation(found, name).name for name in operations or ()] or ["create", "modify"]
        ids = [
            param.id or 0
            for each in self._account.catalog.services.values()
            for operation in each.operations
            for param in operation.params
        ]

        def edit(operation: Operation) -> Operation:
            if operation.name not in names:
                return operation
            own = {"id": max(ids) + 1 + names.index(operation.name), "code": code.split(".")[-1]}
            return catalog_edits.with_param(operation, code, checked(own | facts, Param))

        self._edit(service, edit)

    @control
    def drop_param(self, service: str | int, code: str) -> None:
        """Takes a parameter or field out of every operation of the service."""
        paths = [path for operation in self.cabinet.service(service).operations for path, _ in operation.walk()]
        if code not in paths:
            raise unknown(tr('There is no parameter "{name}".', name=code), code, dict.fromkeys(paths))
        self._edit(service, lambda operation: catalog_edits.with_param(operation, code, None))

    def _edit(self, service: str | int | None, edit: Callable[[Operation], Operation]) -> None:
        found = None if service is None else self.cabinet.service(service)
        self._platform.serve(catalog_edits.edited(self._account.catalog, found, edit))
