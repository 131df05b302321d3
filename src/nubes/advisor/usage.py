"""Running totals over many instances, so that the thousandth resource of a plan costs what the first did."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.api.pool import for_each
from nubes.catalog.resource_types import ModifierType
from nubes.common.messages import Text, trn

_NAMED = 5

# To which groups an instance belongs, and what it adds to each.
Usage: TypeAlias = Mapping[Hashable, Mapping[str, int]]
Measure: TypeAlias = Callable[[Snapshot, Resource], Awaitable[Usage]]


@dataclass
class Group:
    """The instances that share something, such as a vDC, and the sums of what they use."""

    members: dict[Hashable, Resource] = field(default_factory=dict)  # by instance_key
    totals: Counter[str] = field(default_factory=Counter)

    def first(self, without: Hashable = None) -> list[Resource]:
        return list(islice((member for key, member in self.members.items() if key != without), _NAMED))

    def names(self) -> Text | str:
        """Lists the first few members, and counts the rest."""
        labels = ", ".join(member.label for member in self.first())
        rest = len(self.members) - _NAMED
        if rest <= 0:
            return labels
        return trn("{names} and {count} more", "{names} and {count} more", rest, names=labels)


class UsageIndex:
    """Measures each instance of some services once, and again when the plan changes it."""

    def __init__(
        self, snapshot: Snapshot, measure: Measure, service_ids: Collection[int], *, with_cloud: bool, at_peak: bool
    ) -> None:
        self._snapshot = snapshot
        self._measure = measure
        self._service_ids = service_ids
        self._must_read_cloud = with_cloud
        self._at_peak = at_peak
        self._lock = asyncio.Lock()
        self._position = 0
        self._usage: dict[Hashable, Usage] = {}
        self._skipped: dict[Hashable, NotChecked] = {}
        self.groups: defaultdict[Hashable, Group] = defaultdict(Group)

    def require_complete(self) -> None:
        """Raises NotChecked if an instance could not be measured.

        Call it before saying that a total is within its limit.
        """
        if self._skipped:
            raise next(iter(self._skipped.values())).copy()

    async def refresh(self) -> None:
        """Measures what the plan has added since the last call."""
        async with self._lock:
            added = self._snapshot.resources[self._position :]
            self._position += len(added)
            due = [resource for resource in added if resource.resource_type.service.id in self._service_ids]
            if self._must_read_cloud:
                self._must_read_cloud = False
                due = await self._unmanaged() + due
            for entry in await for_each(due, self._measured):
                if entry:
                    self._record(*entry)

    async def _unmanaged(self) -> list[Resource]:
        try:
            listing = await self._snapshot.cloud.listing()
        except NotChecked as reason:
            self._skipped[None] = reason
            return []
        known = (service_id for service_id in self._service_ids if service_id in self._snapshot.catalog.instances)
        rows = (row for service_id in known for row in listing.of(service_id) if row.status is not Status.NOT_CREATED)
        return [instance for instance in map(self._snapshot.resource_for, rows) if instance.change_type == "remote"]

    async def _measured(self, resource: Resource) -> tuple[Hashable, Resource, Usage | NotChecked] | None:
        instance, instance_key = resource, None
        try:
            if not resource.is_instance:
                parent = (
                    await self._snapshot.parent(resource) if isinstance(resource.resource_type, ModifierType) else None
                )
                if parent is None:
                    return None
                instance = parent
            instance_key = await self._snapshot.instance_key(instance)
            is_gone = self._snapshot.status(instance) is Status.DELETED
            usage = {} if is_gone else await self._measure(self._snapshot, instance)
            if self._at_peak and instance.change_type in ("update", "destroy"):
                before = await _measured_now(self._snapshot, instance, self._measure)
                usage = {key: Counter(usage.get(key)) | Counter(before.get(key)) for key in (*usage, *before)}
            return instance_key, instance, usage
        except NotChecked as reason:
            return instance_key or resource, instance, reason

    def _record(self, instance_key: Hashable, instance: Resource, usage: Usage | NotChecked) -> None:
        self._skipped.pop(instance_key, None)
        for key, amounts in self._usage.pop(instance_key, {}).items():
            del self.groups[key].members[instance_key]
            self.groups[key].totals.subtract(amounts)
        if isinstance(usage, NotChecked):
            self._skipped[instance_key] = usage
            return
        self._usage[instance_key] = usage
        for key, amounts in usage.items():
            self.groups[key].members[instance_key] = instance
            self.groups[key].totals.update(amounts)


async def usage_index(
    snapshot: Snapshot, measure: Measure, service_ids: Collection[int], *, with_cloud: bool = True, adding: bool = False
) -> UsageIndex:
    """Returns the up-to-date index for `measure`, which is also its cache key.

    Without `with_cloud`, only the plan is counted.

    For a resource that is `adding` to a total while Terraform plans, what others give up still counts. Terraform plans
    and applies them in any order, and the verdict must be the same in each.
    """
    at_peak = adding and not snapshot.complete
    key = (measure, with_cloud, at_peak)
    if key not in snapshot.memos:
        snapshot.memos[key] = UsageIndex(snapshot, measure, service_ids, with_cloud=with_cloud, at_peak=at_peak)
    usage: UsageIndex = snapshot.memos[key]
    await usage.refresh()
    return usage


async def users_of(
    snapshot: Snapshot, target: Resource, measure: Measure, service_ids: Collection[int], *, adding: bool = False
) -> tuple[Group, UsageIndex]:
    """Returns the instances that use `target`, for a measure whose groups are instance keys."""
    with_cloud = bool(service_ids) and await snapshot.existing_uid(target) is not None
    usage = await usage_index(snapshot, measure, service_ids, with_cloud=with_cloud, adding=adding)
    return usage.groups[await snapshot.instance_key(target)], usage


async def takes_no_more(snapshot: Snapshot, instance: Resource, measure: Measure) -> bool:
    """Whether this is a change that raises no total. It may be the one that fixes an excess."""
    if not instance.is_changing or not await snapshot.existing_uid(instance):
        return False
    before, after = await _measured_now(snapshot, instance, measure), await measure(snapshot, instance)
    return all(key in before and Counter(after[key]) <= Counter(before[key]) for key in after)


async def _measured_now(snapshot: Snapshot, instance: Resource, measure: Measure) -> Usage:
    now = await snapshot.before_apply(instance)
    return await measure(snapshot, now) if now else {}
