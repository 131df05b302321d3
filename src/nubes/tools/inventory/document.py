"""The account as one document. It is public and versioned: docs/reference/json.md says what may change."""

from collections import Counter
from collections.abc import Container, Iterator, Mapping
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from nubes.api.account import Account
from nubes.api.models import Instance, InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType, ResourceType
from nubes.common.json_values import UUID, as_text, is_uuid
from nubes.common.secrets import passwords_in
from nubes.common.sentinels import MASK
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.public_params import public_params
from nubes.values.references import references

# Each total sums products of parameters, in whichever service has them. "a[].b" is the sum of b over a's entries.
_TOTALS: dict[str, list[tuple[str, ...]]] = {
    "vdc_cpu": [("cpuAllocated",)],
    "vdc_memory_gb": [("memAllocated",)],
    "vdc_storage_gb": [("storageConfig[].size",)],
    "vm_cpu": [("vmCpu",)],
    "vm_memory_gb": [("vmRam",)],
    "vm_extra_disk_gb": [("vmDisk",)],
    "allocated_ips": [("vIPConfigure[].count",)],
    "pod_cpu_millicores": [
        ("clusterConfiguration.cpu", "clusterConfiguration.replicas"),
        ("resourceCPU", "resourceInstances"),
    ],
    "pod_memory_mb": [
        ("clusterConfiguration.memory", "clusterConfiguration.replicas"),
        ("resourceMemory", "resourceInstances"),
    ],
}


class Reference(Struct, frozen=True):
    """A parameter that names another instance."""

    attribute: Annotated[str, Meta(description="The Terraform attribute, with a dot before a field.")]
    id: Annotated[str, Meta(description="The UUID that it holds.")]
    name: Annotated[str | None, Meta(description="Null if the account has no such instance.")]


class UsedBy(Struct, frozen=True):
    """What still depends on an unmanaged instance. Only with --unmanaged."""

    instances: Annotated[list[str], Meta(description="The names of the instances that refer to it.")]
    resources: Annotated[list[str], Meta(description="The addresses of its subresources and modifiers in the states.")]


class Entry(Struct, frozen=True, kw_only=True):
    """An instance that is not deleted."""

    id: Annotated[str, Meta(description="The UUID, in lower case.")]
    name: str
    service: Annotated[str, Meta(description="The service's name, or its id if the catalogue lacks it.")]
    service_id: int | None
    resource_type: Annotated[str | None, Meta(description="Null if the catalogue lacks the service.")]
    status: Status
    status_raw: Annotated[str, Meta(description="The platform's own words.")]
    created: Annotated[str | None, Meta(description="As the platform writes it.")]
    realm: str | None
    parent: Annotated[str | None, Meta(description="The UUID of the instance that this one was created on.")]
    references: list[Reference]
    params: Annotated[dict[str, Any], Meta(description=f"By Terraform attribute. A secret reads {MASK}.")]
    error: Annotated[str | None, Meta(description="Why the instance could not be read. Only the listing is shown.")]
    used_by: UsedBy | UnsetType = UNSET


class Counts(Struct, frozen=True):
    """Services and statuses with no instance are left out."""

    instances: int
    by_service: dict[str, int]
    by_status: dict[str, int]


class ComparedState(Struct, frozen=True):
    """A state that the account was compared with."""

    path: Annotated[str, Meta(description="The folder, for all its workspaces, or the file.")]
    managed: Annotated[int, Meta(description="How many of its instances are in the account.")]
    missing: Annotated[int, Meta(description="How many are not: they are deleted, or in another account.")]


class Comparison(Struct, frozen=True):
    """Only with --unmanaged. The instances, counts and totals then leave out what these states manage."""

    managed: Annotated[int, Meta(description="How many instances were left out.")]
    states: list[ComparedState]


class Inventory(Struct, frozen=True, kw_only=True):
    """A Nubes account, without secrets."""

    format_version: Literal[1]
    complete: Annotated[bool, Meta(description="False if an instance could not be read, so that totals are low.")]
    counts: Counts
    totals: Annotated[dict[str, int], Meta(description=f"Ordered capacity: {', '.join(_TOTALS)}.")]
    instances: Annotated[list[Entry], Meta(description="By service, then name.")]
    compared_with: Comparison | UnsetType = UNSET


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(Inventory)


def build_inventory(catalog: Catalog, account: Account, only: Container[str] | None = None) -> Inventory:
    """Builds the inventory of the account, or of `only` these UUIDs.

    It has no time stamp, so that an unchanged account gives the same bytes.
    """
    names = {row.uid: row.name for row in account.listing}
    shown = names if only is None else only
    totals = dict.fromkeys(_TOTALS, 0)
    entries: dict[str, Entry] = {}
    fixed_targets: dict[str, list[str]] = {}
    for row in account.listing:
        resource_type, instance = _type_of(catalog, row), account.instances.get(row.uid)
        values = from_params(resource_type, instance.params) if resource_type and instance else {}
        if row.uid in shown:
            for total, products in _TOTALS.items():
                totals[total] += sum(_product(values, *product) for product in products)
        found = list(references(resource_type, values)) if resource_type else []
        fixed_targets[row.uid] = [one.target.lower() for one in found if one.spec.create_only]
        entries[row.uid] = _entry(row, resource_type, values, account, names)

    placed = [
        msgspec.structs.replace(entry, parent=_parent(uid, fixed_targets, entries))
        for uid, entry in entries.items()
        if uid in shown
    ]
    placed.sort(key=lambda entry: (entry.service, name_key(entry.name), entry.id))
    by_status = Counter(sorted(entry.status.value for entry in placed))
    counts = Counts(len(placed), dict(Counter(entry.service for entry in placed)), dict(by_status))
    return Inventory(format_version=1, complete=not account.failures, counts=counts, totals=totals, instances=placed)


def _type_of(catalog: Catalog, row: InstanceSummary | Instance) -> InstanceType | None:
    return catalog.instances.get(row.service_id or 0)


def _service_name(resource_type: ResourceType | None, row: InstanceSummary | Instance) -> str:
    return resource_type.service.name if resource_type else str(row.service_id or "unknown")


def _realm(resource_type: ResourceType, values: Values) -> str | None:
    return next(
        (as_text(value) for path, value in values.items() if value and resource_type.attributes[path].param.realm), None
    )


def _entry(
    row: InstanceSummary, resource_type: InstanceType | None, values: Values, account: Account, names: Mapping[str, str]
) -> Entry:
    instance, failure = account.instances.get(row.uid), account.failures.get(row.uid)
    passwords = passwords_in([*values.items(), *instance.out.items()]) if instance else set()
    return Entry(
        id=row.uid,
        name=row.name,
        service=_service_name(resource_type, row),
        service_id=row.service_id,
        resource_type=resource_type.type_name if resource_type else None,
        status=(instance or row).status,
        status_raw=(instance or row).status_raw,
        created=row.instance_config_dt_created,
        realm=_realm(resource_type, values) if resource_type else None,
        parent=None,
        references=list(dict.fromkeys(_references(row, resource_type, values, names))) if resource_type else [],
        params=public_params(resource_type, values, passwords) if resource_type else {},
        error=failure.summary if failure else None,
    )


def _references(
    row: InstanceSummary, resource_type: ResourceType, values: Values, names: Mapping[str, str]
) -> Iterator[Reference]:
    for found in references(resource_type, values):
        if is_uuid(found.target):
            yield Reference(found.spec.name, found.target.lower(), names.get(found.target.lower()))
    # Some parameters hold an instance's UUID though the platform does not declare them as references.
    for path, value in values.items():
        if not isinstance(value, str | list | dict):
            continue
        for uid in UUID.findall(as_text(value).lower()):
            if uid in names and uid != row.uid:
                yield Reference(resource_type.attributes[path].name, uid, names[uid])


def _parent(uid: str, fixed_targets: Mapping[str, list[str]], entries: Mapping[str, Entry]) -> str | None:
    """Returns the nearest reference that cannot change: a cluster's Edge, rather than the vDC under both."""
    candidates = [other for other in fixed_targets[uid] if other in entries and other != uid]
    further = {beneath for other in candidates for beneath in fixed_targets[other]}
    return next((other for other in candidates if other not in further), None)


def _product(values: Values, amount: str, times: str | None = None) -> int:
    """Returns one term of a total: the parameter `amount`, multiplied by the parameter `times`."""
    path, _, field = amount.partition("[].")
    value = values.get(ValuePath(path))
    parts = [entry.get(field) for entry in value if isinstance(entry, dict)] if isinstance(value, list) else [value]
    factor = values.get(ValuePath(times)) if times else None
    return sum(part for part in parts if type(part) is int) * (factor if type(factor) is int else 1)
