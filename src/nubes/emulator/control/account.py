"""Controls that seed, change and dump the account. They run no job and obey no rule."""

import copy
from typing import Any

from nubes.emulator import outputs
from nubes.emulator.account import DAY, Instance, Params, Status
from nubes.emulator.cabinet import as_json
from nubes.emulator.control.base import Controls, Days, checked, control
from nubes.emulator.errors import ControlError
from nubes.emulator.faults import Positive
from nubes.emulator.records import InstanceRecord


class AccountControls(Controls):
    @control
    def seed(
        self,
        service: str | int,
        name: str,
        params: Params | None = None,
        *,
        status: Status = "running",
        subresources: dict[str, list[Params]] | None = None,
        outputs: dict[str, Any] | None = None,
        vault: dict[str, Any] | None = None,
        status_text: str | None = None,
        days_ago: Days = 0,
        uid: str | None = None,
    ) -> str:
        """Adds an instance and gives its uid. `days_ago` dates its creation and its suspension."""
        checked(status, Status)  # type: ignore[arg-type]
        outputs, vault = as_json(outputs or {}), as_json(vault or {})
        instance = self.cabinet.seed(self.cabinet.service(service), name, params or {}, status, uid)
        instance.outputs, instance.vault = outputs, vault
        instance.status_text = status_text
        instance.created_at -= days_ago * DAY
        if instance.suspended_at is not None:
            instance.suspended_at = instance.created_at
        try:
            for kind, items in (subresources or {}).items():
                for item in items:
                    self.cabinet.add_subresource(instance, kind, item)
        except ControlError:
            self._account.erase(instance)
            raise
        return instance.uid

    @control
    def seed_many(self, service: str | int, count: Positive, name: str, params: Params | None = None) -> list[str]:
        """Adds `name`-1, `name`-2 and so on."""
        found = self.cabinet.service(service)
        return [self.cabinet.seed(found, f"{name}-{n + 1}", params or {}, "running", None).uid for n in range(count)]

    @control
    def change(
        self,
        instance: str,
        params: Params | None = None,
        *,
        status: Status | None = None,
        status_text: str | None = None,
        outputs: dict[str, Any] | None = None,
        vault: dict[str, Any] | None = None,
        until_reconcile: bool = False,
    ) -> None:
        """Lays `params` over the current ones; None removes one. `until_reconcile` hides them until that operation."""
        found = self.cabinet.instance(instance)
        patched = self.cabinet.patched(found, params or {})
        if status:
            self._account.set_status(found, checked(status, Status))  # type: ignore[arg-type]
        if until_reconcile:
            found.unreconciled = patched
        else:
            self._account.set_params(found, patched)
        found.status_text = status_text or found.status_text
        found.outputs |= as_json(outputs or {})
        found.vault |= as_json(vault or {})

    @control
    def delete(self, instance: str, *, erase: bool = False) -> None:
        """Deletes an instance. It then reads as isDeleted or, with `erase`, as 404."""
        found = self.cabinet.instance(instance)
        self._jobs.drafts.pop(found.uid, None)
        if erase:
            self._account.erase(found)
        else:
            self._account.set_status(found, "deleted")

    @control
    def add_subresource(self, instance: str, kind: str, params: Params) -> None:
        self.cabinet.add_subresource(self.cabinet.instance(instance), kind, params)

    @control
    def change_subresource(self, instance: str, kind: str, key: str, params: Params) -> None:
        self.cabinet.change_subresource(self.cabinet.instance(instance), kind, key, params)

    @control
    def delete_subresource(self, instance: str, kind: str, key: str) -> None:
        self.cabinet.change_subresource(self.cabinet.instance(instance), kind, key, None)

    @control
    def instance(self, instance: str, service: str | int | None = None) -> InstanceRecord:
        return self._describe(self.cabinet.instance(instance, self._service_id(service)))

    @control
    def instances(self, service: str | int | None = None, *, deleted: bool = False) -> list[InstanceRecord]:
        """The whole account, drafts included; with `deleted`, the deleted instances too."""
        found = self._account.listing(self._service_id(service), None if deleted else False, "")
        return [self._describe(instance) for instance in found]

    def _describe(self, instance: Instance) -> InstanceRecord:
        types = self._account.subresource_types(instance.service_id)
        return InstanceRecord(
            uid=instance.uid,
            name=instance.name,
            service=self._account.service(instance).name,
            service_id=instance.service_id,
            status=instance.status,
            busy=instance.uid in self._jobs.active,
            params=copy.deepcopy(instance.params),
            subresources={name: copy.deepcopy(instance.subresources.get(name, {})) for name in types},
            outputs=copy.deepcopy(outputs.outputs(self._account, instance)) if instance.exists else {},
            vault=copy.deepcopy(outputs.vault(self._account, instance)) if instance.exists else {},
        )
