"""The records of one tenant, with the indexes that keep a large account fast."""

import string
import uuid
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from nubes.catalog.catalog import Catalog
from nubes.catalog.model import Param, Service
from nubes.catalog.resource_types import SubresourceType
from nubes.emulator.platform import Platform

Status: TypeAlias = Literal["running", "suspended", "draft", "deleted", "failed"]
Params: TypeAlias = dict[str, Any]

DAY = 86400
_SECOND_REALM = {"k8s-4-ext-nubes-ru": "k8s-example-2"}


@dataclass(eq=False, slots=True)
class Instance:
    uid: str
    name: str
    service_id: int
    created_at: float
    status: Status = "draft"
    descr: str = ""
    params: Params = field(default_factory=dict)
    subresources: dict[str, dict[str, Params]] = field(default_factory=dict)  # by type, then by key
    passwords: dict[str, str] = field(default_factory=dict)  # of users, by name
    outputs: dict[str, Any] = field(default_factory=dict)  # laid over the generated ones
    vault: dict[str, Any] = field(default_factory=dict)  # likewise
    unreconciled: Params | None = None  # the true parameters, which only reconcile brings into `params`
    status_text: str | None = None
    stale_text: str | None = None  # shown by the next read alone
    suspended_at: float | None = None
    holds_name: bool = False  # although deleted
    last_operation: tuple[str, str] | None = None  # name and uid
    references: frozenset[str] = frozenset()

    @property
    def exists(self) -> bool:
        return self.status not in ("draft", "deleted")

    def get(self, path: str) -> Any:
        return dig(self.params, path)

    def items(self, subresource: str) -> dict[str, Params]:
        return self.subresources.setdefault(subresource, {})


def dig(params: Any, path: str) -> Any:
    for code in path.split("."):
        params = params.get(code) if isinstance(params, dict) else None
    return params


class Account:
    def __init__(self, platform: Platform) -> None:
        self.platform, self.switches = platform, platform.switches
        self.realms: dict[int, list[str]] = {}
        self.instances: dict[str, Instance] = {}
        self.suspended: dict[str, Instance] = {}
        self._by_name: dict[str, list[Instance]] = defaultdict(list)
        self._by_service: dict[int, dict[str, Instance]] = defaultdict(dict)
        self._referrers: dict[str, dict[str, Instance]] = defaultdict(dict)
        self._listings: dict[tuple[object, ...], list[Instance]] = {}

    @property
    def catalog(self) -> Catalog:
        return self.platform.catalog

    def serve(self, catalog: Catalog) -> None:
        self.platform.serve(catalog)

    def now(self) -> float:
        return self.platform.clock() + self.platform.clock_offset

    def new_uid(self) -> str:
        return str(uuid.UUID(int=self.platform.random.getrandbits(128), version=4))

    def letters(self, count: int) -> str:
        return "".join(self.platform.random.choices(string.ascii_lowercase, k=count))

    def service(self, instance: Instance) -> Service:
        return self.catalog.services[instance.service_id]

    def params_by_path(self, service_id: int) -> dict[str, Param]:
        """The parameters and fields of create and modify, by dotted path."""
        return self.platform.params_by_path[service_id]

    def subresource_types(self, service_id: int) -> dict[str, SubresourceType]:
        return self.platform.subresource_types[service_id]

    def offered_realms(self, service_id: int) -> list[str]:
        if service_id in self.realms:
            return self.realms[service_id]
        usual = [param.default or param.example for param in self.params_by_path(service_id).values() if param.realm]
        if not usual or not usual[0]:
            return []
        second = _SECOND_REALM.get(usual[0])
        return [usual[0], second] if second else [usual[0]]

    def find(self, uid: object) -> Instance | None:
        return self.instances.get(str(uid).lower())

    def named(self, name: str) -> list[Instance]:
        return self._by_name.get(name.casefold(), [])

    def existing(self, service_id: int) -> Iterator[Instance]:
        return (instance for instance in self._by_service[service_id].values() if instance.exists)

    def dependants(self, instance: Instance, service_id: int | None = None) -> list[Instance]:
        referrers = self._referrers[instance.uid].values()
        return [other for other in referrers if other.exists and service_id in (None, other.service_id)]

    def listing(self, service_id: int | None, deleted: bool | None, search: str) -> list[Instance]:
        """The instances that match. They are cached until the account changes, so that reading all pages is linear."""
        key = (service_id, deleted, search, self.switches["search"], self.switches["row_order"])
        if key not in self._listings:
            if len(self._listings) > 100:
                self._listings.clear()
            pool = self.instances if service_id is None else self._by_service.get(service_id, {})
            rows = [
                instance
                for instance in pool.values()
                if deleted in (None, instance.status == "deleted") and (not search or self._matches(instance, search))
            ]
            self._listings[key] = rows[::-1] if self.switches["row_order"] == "newest" else rows
        return self._listings[key]

    def _matches(self, instance: Instance, search: str) -> bool:
        rule = self.switches["search"]
        if rule == "substring":
            return search.casefold() in instance.name.casefold()
        return rule == "ignored" or (rule == "exact" and search == instance.name)

    def add(self, instance: Instance) -> None:
        self.instances[instance.uid] = self._by_service[instance.service_id][instance.uid] = instance
        self._by_name[instance.name.casefold()].append(instance)
        self._listings.clear()

    def erase(self, instance: Instance) -> None:
        instance.status = "deleted"
        self.suspended.pop(instance.uid, None)
        if self.instances.pop(instance.uid, None):
            del self._by_service[instance.service_id][instance.uid]
            self._by_name[instance.name.casefold()].remove(instance)
            self._listings.clear()

    def set_status(self, instance: Instance, status: Status) -> None:
        if status != "suspended":
            instance.suspended_at = None
            self.suspended.pop(instance.uid, None)
        elif instance.status != "suspended":
            instance.suspended_at = self.now()
            self.suspended[instance.uid] = instance
        instance.status, instance.status_text = status, None
        self._listings.clear()
        if status == "deleted" and self.switches["deleted_instances"] == "erased":
            self.erase(instance)

    def set_params(self, instance: Instance, params: Params) -> None:
        for uid in instance.references:
            del self._referrers[uid][instance.uid]
        instance.params = params
        values = (dig(params, path) for path, param in self.params_by_path(instance.service_id).items() if param.ref)
        instance.references = frozenset(str(value).lower() for value in values if value)
        for uid in instance.references:
            self._referrers[uid][instance.uid] = instance
