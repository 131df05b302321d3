"""The vCPU, memory, disk and addresses that each instance holds before and after a plan, and the room in each vDC."""

from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import TypeAlias

from nubes.advisor.findings import NotChecked
from nubes.advisor.reports.summary import Action, Headroom, Room, Unit
from nubes.advisor.resources import Resource
from nubes.advisor.rules.addresses import ALLOCATION, allocation_of
from nubes.advisor.rules.limits import VDC_CAPACITY, vdc_capacity, vdc_demand, vdc_load
from nubes.advisor.rules.readers import entries, ip_space, number
from nubes.advisor.rules.services import CLUSTER, MANAGEMENT_CLUSTER, ORG, VDC, VM
from nubes.advisor.rules.topology import ancestors
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import users_of
from nubes.api.models import Status
from nubes.api.pool import for_each
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ModifierType
from nubes.common.messages import Text, tr
from nubes.tools.advise.changes import continues_create, is_being_suspended, removal_of

Amounts: TypeAlias = dict[Unit, Decimal]
_Measure: TypeAlias = Callable[[Snapshot, Resource], Awaitable[Amounts]]

_VDC_UNITS: tuple[Unit, ...] = ("vdc_cpu", "vdc_memory_gb", "vdc_disk_gb")
_VM_UNITS: tuple[Unit, ...] = ("vm_cpu", "vm_memory_gb", "vm_disk_gb")
# A vDC's quota is not among these: its machines keep running.
_RELEASED_BY_SUSPEND: tuple[Unit, ...] = ("vm_cpu", "vm_memory_gb", "service_cpu", "service_memory_gb")
# The unit, the size of one replica, the number of replicas, and how many of the platform's units make one of ours.
_SERVICE_SIZES: tuple[tuple[Unit, str, str, int], ...] = (
    ("service_cpu", "clusterConfiguration.cpu", "clusterConfiguration.replicas", 1000),
    ("service_memory_gb", "clusterConfiguration.memory", "clusterConfiguration.replicas", 1024),
    ("service_disk_gb", "clusterConfiguration.disk", "clusterConfiguration.replicas", 1),
    ("service_cpu", "clickhouseKeeperConfiguration.cpu", "clickhouseKeeperConfiguration.replicas", 1000),
    ("service_memory_gb", "clickhouseKeeperConfiguration.memory", "clickhouseKeeperConfiguration.replicas", 1024),
    ("service_cpu", "resourceCPU", "resourceInstances", 1000),
    ("service_memory_gb", "resourceMemory", "resourceInstances", 1024),
    ("service_disk_gb", "resourceDisk", "resourceInstances", 1),
)
_SERVICE_ADDRESSES = (ValuePath("accessConfiguration.masterIpSpace"), ValuePath("accessConfiguration.slaveIpSpace"))
_NODE_SIZES = tr("A sizing policy does not say its vCPU and memory, so a node counts as the documented minimum.")


@dataclass
class Holding:
    """What one instance holds before and after the apply."""

    instance: Resource
    before: Amounts = field(default_factory=dict)
    after: Amounts = field(default_factory=dict)  # with the old instance of a replacement, if that stays
    existed: bool = False
    instances_after: int = 0
    removal: Action | None = None  # "frozen" or "left", if the plan makes it so and the instance is still billed
    remaining: Amounts = field(default_factory=dict)  # what the frozen or left instance holds
    unknown: dict[Unit, Text | str] = field(default_factory=dict)  # the units that are not fully known, and why

    @property
    def is_measured(self) -> bool:
        """Whether the instance's type has any size that is counted."""
        return bool(_measures(self.instance))

    @property
    def change(self) -> Amounts:
        units = dict.fromkeys([*self.before, *self.after])
        differences = {unit: self.after.get(unit, Decimal()) - self.before.get(unit, Decimal()) for unit in units}
        return {unit: amount for unit, amount in differences.items() if amount}


def total(many: Iterable[Amounts]) -> Amounts:
    sums: defaultdict[Unit, Decimal] = defaultdict(Decimal)
    for amounts in many:
        for unit, amount in amounts.items():
            sums[unit] += amount
    return dict(sums)


async def holdings_of(snapshot: Snapshot, forgotten: Iterable[Resource]) -> list[Holding]:
    """Measures each instance that the plan changes, itself or through a modifier, and each that it forgets."""
    instances: dict[Resource, None] = {}
    holdings = []
    for resource in snapshot.resources:
        if resource.is_changing and resource.is_instance:
            instances[resource] = None
        elif resource.is_changing and _allocates(resource):
            try:
                if parent := await snapshot.parent(resource):
                    instances[parent] = None
                    if resource.change_type == "destroy" and parent.change_type != "destroy":
                        holdings += _kept_allocation(resource)
            except NotChecked as reason:
                holdings.append(Holding(resource, unknown={"org_address": reason.message.headline}))
    # It has no resource of the plan, so no modifier counts in it.
    now = Snapshot(snapshot.catalog, snapshot.cloud, complete=True)
    holdings += await for_each(list(instances), partial(_holding, snapshot, now))
    return holdings + [await _forgotten(now, resource) for resource in forgotten if resource.is_instance]


async def headroom_of(snapshot: Snapshot) -> AsyncIterator[Headroom]:
    """Yields the room in each vDC that the plan manages, or in which it manages a VM or a cluster."""
    vdcs: dict[Hashable, Resource] = {}
    for resource in snapshot.resources:
        if not resource.is_instance or resource.resource_type.service.id not in (VDC, VM, CLUSTER):
            continue
        try:
            chain = await ancestors(snapshot, resource, VDC)
        except NotChecked as reason:
            if resource.is_changing:
                vdc = tr("the vDC of {resource}", resource=resource.label)
                yield Headroom(vdc=str(vdc), reason=reason.summary)
            continue
        if chain and chain[-1].change_type != "destroy":
            vdcs.setdefault(await snapshot.instance_key(chain[-1]), chain[-1])
    for found in vdcs.values():
        yield await _headroom(snapshot, found)


async def _headroom(snapshot: Snapshot, vdc: Resource) -> Headroom:
    reason = ""
    try:
        users, usage = await users_of(snapshot, vdc, vdc_load, (VM, CLUSTER))
    except NotChecked as failure:
        return Headroom(vdc=vdc.label, reason=failure.summary)
    try:
        usage.require_complete()
    except NotChecked as failure:
        reason = failure.summary
    if not reason and any(member.resource_type.service.id == CLUSTER for member in users.members.values()):
        reason = str(_NODE_SIZES)
    at_most = bool(reason)
    rooms: list[Room | None] = []
    for path in VDC_CAPACITY:
        try:
            size = await vdc_capacity(snapshot, vdc, path)
        except NotChecked as failure:
            size, reason = 0, reason or failure.summary
        rooms.append(Room(total=size, free=size - users.totals[path]) if size else None)
    cpu, memory, disk = rooms
    return Headroom(vdc=vdc.label, cpu=cpu, memory_gb=memory, disk_gb=disk, at_most=at_most, reason=reason)


def _allocates(resource: Resource) -> bool:
    return isinstance(resource.resource_type, ModifierType) and resource.resource_type.service.id == ORG


def _kept_allocation(modifier: Resource) -> list[Holding]:
    """Returns the addresses that a destroyed modifier leaves allocated, if it does."""
    if removal_of(modifier) != "left":
        return []
    count = sum(number(entry.get("count")) for entry in entries(modifier.values.get(ALLOCATION)))
    return [Holding(modifier, removal="left", remaining={"org_address": Decimal(count)})]


async def _holding(snapshot: Snapshot, now: Snapshot, instance: Resource) -> Holding:
    holding = Holding(instance)
    is_continued = continues_create(snapshot, instance)
    is_removed = instance.change_type in ("destroy", "replace") and not is_continued
    try:
        old = None if is_continued else await _as_it_is(snapshot, instance)
    except NotChecked as reason:
        holding.unknown = {unit: reason.message.headline for units, _ in _measures(instance) for unit in units}
        return holding
    holding.existed = old is not None
    holding.instances_after = int(instance.change_type != "destroy")
    if is_removed and removal_of(instance) != "deleted":
        holding.removal = removal_of(instance)
        holding.instances_after += 1
    elif is_being_suspended(instance):
        holding.removal = "frozen"

    for units, measure in _measures(instance):
        try:
            before = await _held(now, old, measure) if old else {}
            after = {} if instance.change_type == "destroy" else await _held(snapshot, instance, measure)
            if instance.resource_type.service.id == ORG and instance.change_type == "destroy" and holding.removal:
                # Its modifiers are undone before it is frozen or left.
                remaining = await measure(snapshot, instance)
            elif is_removed and holding.removal:
                remaining = _suspended(before) if holding.removal == "frozen" else before
            else:
                remaining = {}
        except NotChecked as reason:
            holding.unknown |= dict.fromkeys(units, reason.message.headline)
            continue
        holding.before = total([holding.before, before])
        holding.after = total([holding.after, after, remaining])
        holding.remaining = total([holding.remaining, remaining if is_removed else after])
    if instance.resource_type.service.id == CLUSTER and not holding.unknown and _nodes_change(holding):
        holding.unknown = {"vm_cpu": _NODE_SIZES, "vm_memory_gb": _NODE_SIZES}
    return holding


def _nodes_change(holding: Holding) -> bool:
    cluster = holding.instance
    sizes = (
        path for path in cluster.resource_type.attributes if path.endswith(("sizingPolicy", "workerConfiguration"))
    )
    return "vm_cpu" in holding.change or (cluster.change_type == "update" and any(map(cluster.changes, sizes)))


async def _forgotten(now: Snapshot, instance: Resource) -> Holding:
    holding = Holding(instance, existed=True, instances_after=1, removal="left")
    for _, measure in _measures(instance):
        with suppress(NotChecked):
            holding.remaining = total([holding.remaining, await _held(now, instance, measure)])
    return holding


async def _as_it_is(snapshot: Snapshot, instance: Resource) -> Resource | None:
    """Returns the instance before the apply, or None if there is none."""
    if instance.prior is not None:
        # What was asked for last time may not be what the instance is.
        state = {**instance.prior, "desired_state": None}
        return Resource.planned(instance.resource_type, state, state, address=instance.address)
    if instance.change_type == "create" and not instance.adopts:
        return None
    return await snapshot.before_apply(instance)


async def _held(snapshot: Snapshot, instance: Resource, measure: _Measure) -> Amounts:
    amounts = await measure(snapshot, instance)
    return _suspended(amounts) if snapshot.status(instance) is Status.SUSPENDED else amounts


def _suspended(amounts: Amounts) -> Amounts:
    return {unit: amount for unit, amount in amounts.items() if unit not in _RELEASED_BY_SUSPEND}


def _measures(instance: Resource) -> list[tuple[tuple[Unit, ...], _Measure]]:
    """Returns the ways to measure an instance, each with the units that are unknown if it fails."""
    service_id, attributes = instance.resource_type.service.id, instance.resource_type.attributes
    if service_id == ORG:
        return [(("org_address",), _allocated)]
    if service_id == VDC:
        return [((unit,), partial(_quota, unit, path)) for unit, path in zip(_VDC_UNITS, VDC_CAPACITY, strict=True)]
    if service_id in (VM, CLUSTER):
        return [(_VM_UNITS, _machines)]
    if service_id == MANAGEMENT_CLUSTER:
        return [(_VM_UNITS, _unsized_nodes)]
    found: list[tuple[tuple[Unit, ...], _Measure]] = [
        ((row[0],), partial(_replicated, *row)) for row in _SERVICE_SIZES if row[1] in attributes
    ]
    return found + [
        (("service_address",), partial(_address, path)) for path in _SERVICE_ADDRESSES if path in attributes
    ]


async def _allocated(snapshot: Snapshot, org: Resource) -> Amounts:
    return {"org_address": Decimal((await allocation_of(snapshot, org)).counts.total())}


async def _quota(unit: Unit, path: ValuePath, snapshot: Snapshot, vdc: Resource) -> Amounts:
    return {unit: Decimal(await vdc_capacity(snapshot, vdc, path))}


async def _machines(snapshot: Snapshot, instance: Resource) -> Amounts:
    demand = await vdc_demand(snapshot, instance)
    return {unit: Decimal(demand[path]) for unit, path in zip(_VM_UNITS, VDC_CAPACITY, strict=True)}


async def _unsized_nodes(snapshot: Snapshot, instance: Resource) -> Amounts:
    raise NotChecked(tr("The nodes of a management cluster are not counted."))


async def _replicated(
    unit: Unit, size: str, replicas: str, scale: int, snapshot: Snapshot, instance: Resource
) -> Amounts:
    count = await _number(snapshot, instance, replicas) if replicas in instance.resource_type.attributes else 1
    return {unit: Decimal(count and count * await _number(snapshot, instance, size)) / scale}


async def _number(snapshot: Snapshot, instance: Resource, path: str) -> int:
    setting = await snapshot.setting(instance, ValuePath(path))
    if setting.value is None:
        raise NotChecked(tr("The plan does not hold {attribute}.", attribute=setting.spec.name))
    return number(setting.value)


async def _address(path: ValuePath, snapshot: Snapshot, instance: Resource) -> Amounts:
    return {"service_address": Decimal(bool(ip_space(await snapshot.value(instance, path))))}
