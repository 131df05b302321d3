"""Running totals over many instances, so that the thousandth resource of a plan costs what the first did."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeAlias, TypeVar

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.resource_types import ModifierType

_T = TypeVar("_T")
_R = TypeVar("_R")
_READS_AT_ONCE = 16
_NAMED = 5

# To which groups an instance belongs, and what it adds to each.
Shares: TypeAlias = Mapping[Hashable, Mapping[str, int]]
Measure: TypeAlias = Callable[[Snapshot, Resource], Awaitable[Shares]]


@dataclass
class Group:
    members: dict[Hashable, Resource] = field(default_factory=dict)  # by identity
    totals: Counter[str] = field(default_factory=Counter)

    def first(self, without: Hashable = None) -> list[Resource]:
        return list(islice((member for key, member in self.members.items() if key != without), _NAMED))

    def named(self) -> str:
        rest = len(self.members) - _NAMED
        return ", ".join(member.label for member in self.first()) + (f" and {rest} more" if rest > 0 else "")


class UsageIndex:
    """Measures each instance of some services once, and again when the plan brings news of it."""

    def __init__(
        self, snapshot: Snapshot, measure: Measure, service_ids: Collection[int], *, live: bool, at_peak: bool
    ) -> None:
        self._snapshot = snapshot
        self._measure = measure
        self._service_ids = service_ids
        self._cloud_is_due = live
        self._at_peak = at_peak
        self._turn = asyncio.Lock()
        self._position = 0
        self._shares: dict[Hashable, Shares] = {}
        self._gaps: dict[Hashable, NotChecked] = {}
        self.objects: defaultdict[Hashable, Group] = defaultdict(Group)

    def require_whole(self) -> None:
        """A total that is over a limit holds with gaps too. One that is under it does not."""
        if self._gaps:
            raise next(iter(self._gaps.values())).again()

    async def catch_up(self) -> None:
        async with self._turn:
            news = self._snapshot.resources[self._position :]
            self._position += len(news)
            due = [resource for resource in news if resource.resource_type.service.id in self._service_ids]
            if self._cloud_is_due:
                self._cloud_is_due = False
                due = await self._unmanaged() + due
            for entry in await for_each(due, self._measured):
                if entry:
                    self._enter(*entry)

    async def _unmanaged(self) -> list[Resource]:
        try:
            listing = await self._snapshot.cloud.listing()
        except NotChecked as reason:
            self._gaps[None] = reason
            return []
        known = (service_id for service_id in self._service_ids if service_id in self._snapshot.catalog.instances)
        rows = (row for service_id in known for row in listing.of(service_id) if row.status is not Status.NOT_CREATED)
        return [instance for instance in map(self._snapshot.standing_for, rows) if instance.action == "live"]

    async def _measured(self, resource: Resource) -> tuple[Hashable, Resource, Shares | NotChecked] | None:
        instance, identity = resource, None
        try:
            if not resource.is_instance:
                parent = (
                    await self._snapshot.parent(resource) if isinstance(resource.resource_type, ModifierType) else None
                )
                if parent is None:
                    return None
                instance = parent
            identity = await self._snapshot.identity(instance)
            is_gone = self._snapshot.status(instance) is Status.DELETED
            shares = {} if is_gone else await self._measure(self._snapshot, instance)
            if self._at_peak and instance.action in ("update", "destroy"):
                before = await _measured_now(self._snapshot, instance, self._measure)
                shares = {key: Counter(shares.get(key)) | Counter(before.get(key)) for key in (*shares, *before)}
            return identity, instance, shares
        except NotChecked as reason:
            return identity or resource, instance, reason

    def _enter(self, identity: Hashable, instance: Resource, shares: Shares | NotChecked) -> None:
        self._gaps.pop(identity, None)
        for key, amounts in self._shares.pop(identity, {}).items():
            del self.objects[key].members[identity]
            self.objects[key].totals.subtract(amounts)
        if isinstance(shares, NotChecked):
            self._gaps[identity] = shares
            return
        self._shares[identity] = shares
        for key, amounts in shares.items():
            self.objects[key].members[identity] = instance
            self.objects[key].totals.update(amounts)


async def tally(
    snapshot: Snapshot, measure: Measure, service_ids: Collection[int], *, live: bool = True, adding: bool = False
) -> UsageIndex:
    """With `live` false, only the plan is counted. `measure` is the key to the ledger: pass the same one.

    For a resource that is `adding` to a total while Terraform plans, what others give up still counts. Terraform
    plans and applies them in any order, and the verdict must be the same in each.
    """
    at_peak = adding and not snapshot.complete
    key = (measure, live, at_peak)
    if key not in snapshot.memos:
        snapshot.memos[key] = UsageIndex(snapshot, measure, service_ids, live=live, at_peak=at_peak)
    ledger: UsageIndex = snapshot.memos[key]
    await ledger.catch_up()
    return ledger


async def users_of(
    snapshot: Snapshot, target: Resource, measure: Measure, service_ids: Collection[int], *, adding: bool = False
) -> tuple[Group, UsageIndex]:
    """For a measure whose groups are identities. Nothing in the cloud can use what is not there yet."""
    live = bool(service_ids) and await snapshot.existing_uid(target) is not None
    ledger = await tally(snapshot, measure, service_ids, live=live, adding=adding)
    return ledger.objects[await snapshot.identity(target)], ledger


async def takes_no_more(snapshot: Snapshot, instance: Resource, measure: Measure) -> bool:
    """Whether this is a change that raises no total. It may be the very one that mends an excess."""
    if not instance.is_changing or not await snapshot.existing_uid(instance):
        return False
    before, after = await _measured_now(snapshot, instance, measure), await measure(snapshot, instance)
    return all(key in before and Counter(after[key]) <= Counter(before[key]) for key in after)


async def _measured_now(snapshot: Snapshot, instance: Resource, measure: Measure) -> Shares:
    now = await snapshot.as_it_is(instance)
    return await measure(snapshot, now) if now else {}


async def for_each(items: Sequence[_T], work: Callable[[_T], Awaitable[_R]]) -> Iterable[_R]:
    """Several at a time, with the results in order."""
    if len(items) <= 1:
        return [await work(item) for item in items]
    results: dict[int, _R] = {}
    queue = enumerate(items)

    async def worker() -> None:
        for position, item in queue:
            results[position] = await work(item)

    await asyncio.gather(*(worker() for _ in range(min(len(items), _READS_AT_ONCE))))
    return (results[position] for position in range(len(items)))
