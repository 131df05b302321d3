"""Running totals over many instances, so that the thousandth resource of a plan costs what the first did."""

import asyncio
from collections import ChainMap, Counter, defaultdict
from collections.abc import Awaitable, Callable, Collection, Hashable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import combinations, islice
from operator import and_
from typing import Any, NamedTuple, TypeAlias

from nubes.advisor.candidates import SEVERAL, Outcome, Question, assumptions, explore
from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.api.errors import StoppedError
from nubes.api.models import Status
from nubes.api.pool import for_each
from nubes.catalog.resource_types import ModifierType
from nubes.common.messages import Text, trn

_NAMED = 5

# To which groups an instance belongs, and what it adds to each.
Usage: TypeAlias = Mapping[Hashable, Mapping[str, int]]
Measure: TypeAlias = Callable[[Snapshot, Resource], Awaitable[Usage]]
# What must be assumed of unknown references for an amount to count.
_Condition: TypeAlias = frozenset[tuple[Question, Any]]
_ALWAYS: _Condition = frozenset()


class _Entry(NamedTuple):
    """What an instance uses, for each candidate of its unknown references."""

    key: Hashable
    instance: Resource
    outcomes: Sequence[Outcome[Usage]] | NotChecked


@dataclass
class Group:
    """The instances that share something, such as a vDC, and the sums of what they use."""

    members: MutableMapping[Hashable, Resource] = field(default_factory=dict)  # by instance_key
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
        self._usage: dict[Hashable, dict[_Condition, Usage]] = {}
        self._skipped: dict[Hashable, NotChecked] = {}
        self._uncertain: dict[Hashable, list[_Condition]] = {}  # the instances whose use depends on an unknown id
        self._groups: defaultdict[_Condition, dict[Hashable, Group]] = defaultdict(lambda: defaultdict(Group))

    @property
    def groups(self) -> Mapping[Hashable, Group]:
        """The groups by their keys. An instance with an unknown reference counts where the running check assumes it."""
        assumed = assumptions().items()
        subsets = (frozenset(some) for size in range(len(assumed)) for some in combinations(assumed, size + 1))
        met = [self._groups[condition] for condition in subsets if condition in self._groups]
        return _MergedGroups([self._groups[_ALWAYS], *met]) if met else self._groups[_ALWAYS]

    def require_complete(self) -> None:
        """Raises NotChecked if an instance could not be measured.

        Call it before saying that a total is within its limit.
        """
        if self._skipped:
            raise next(iter(self._skipped.values())).copy()
        # While Terraform plans, another instance's unknown reference is taken to lead elsewhere.
        if self._snapshot.complete:
            assumed = frozenset(assumptions().items())
            if not all(any(one <= assumed for one in conditions) for conditions in self._uncertain.values()):
                raise NotChecked(SEVERAL)

    async def refresh(self) -> None:
        """Measures what the plan has added since the last call."""
        async with self._lock:
            added = self._snapshot.resources[self._position :]
            self._position += len(added)
            due = [resource for resource in added if resource.resource_type.service.id in self._service_ids]
            if self._must_read_cloud:
                self._must_read_cloud = False
                due = await self._unmanaged() + due
            for entries in await for_each(due, self._measured):
                for entry in entries:
                    self._record(entry)

    async def _unmanaged(self) -> list[Resource]:
        try:
            listing = await self._snapshot.cloud.listing()
        except NotChecked as reason:
            self._skipped[None] = reason
            return []
        known = (service_id for service_id in self._service_ids if service_id in self._snapshot.catalog.instances)
        rows = (row for service_id in known for row in listing.of(service_id) if row.status is not Status.NOT_CREATED)
        return [instance for instance in map(self._snapshot.resource_for, rows) if instance.change_type == "remote"]

    async def _measured(self, resource: Resource) -> list[_Entry]:
        """Measures an instance, or each that a modifier can belong to."""
        if resource.is_instance:
            return [await self._entry(resource)]
        if not isinstance(resource.resource_type, ModifierType):
            return []
        try:
            parents = await explore(lambda: self._snapshot.parent(resource))
        except NotChecked as reason:
            return [_Entry(resource, resource, reason)]
        return [await self._entry(parent.result) for parent in parents if parent.result]

    async def _entry(self, instance: Resource) -> _Entry:
        key: Hashable = instance
        try:
            key = await self._snapshot.instance_key(instance)
            return _Entry(key, instance, await explore(lambda: self._usage_of(instance)))
        except NotChecked as reason:
            return _Entry(key, instance, reason)
        except StoppedError:
            raise
        except Exception as error:
            # Other rules share this index, and must not take a part of a total for all of it.
            return _Entry(key, instance, NotChecked.from_bug(error))

    async def _usage_of(self, instance: Resource) -> Usage:
        is_gone = self._snapshot.status(instance) is Status.DELETED
        usage = {} if is_gone else await self._measure(self._snapshot, instance)
        if self._at_peak and instance.change_type in ("update", "destroy"):
            before = await _measured_now(self._snapshot, instance, self._measure)
            usage = {key: Counter(usage.get(key)) | Counter(before.get(key)) for key in (*usage, *before)}
        return usage

    def _record(self, entry: _Entry) -> None:
        self._skipped.pop(entry.key, None)
        self._uncertain.pop(entry.key, None)
        for condition, usage in self._usage.pop(entry.key, {}).items():
            for key, amounts in usage.items():
                del self._groups[condition][key].members[entry.key]
                self._groups[condition][key].totals.subtract(amounts)
        if isinstance(entry.outcomes, NotChecked):
            self._skipped[entry.key] = entry.outcomes
            return
        self._usage[entry.key] = _by_condition(entry.outcomes)
        if any(outcome.result != entry.outcomes[0].result for outcome in entry.outcomes):
            self._uncertain[entry.key] = [frozenset(outcome.assumed.items()) for outcome in entry.outcomes]
        for condition, usage in self._usage[entry.key].items():
            for key, amounts in usage.items():
                self._groups[condition][key].members[entry.key] = entry.instance
                self._groups[condition][key].totals.update(amounts)


def _by_condition(outcomes: Sequence[Outcome[Usage]]) -> dict[_Condition, Usage]:
    """Splits what an instance uses whatever its unknown references mean from what it uses for some candidates."""
    first = outcomes[0].result
    if len(outcomes) == 1:
        return {_ALWAYS: first}
    common: Usage = {
        key: reduce(and_, (Counter(outcome.result[key]) for outcome in outcomes))
        for key in first
        if all(key in outcome.result for outcome in outcomes)
    }
    conditional: dict[_Condition, Usage] = {
        frozenset(outcome.assumed.items()): rest
        for outcome in outcomes
        if (rest := {key: amounts for key, amounts in outcome.result.items() if key not in common})
    }
    return {_ALWAYS: common} | conditional


class _MergedGroups(dict[Hashable, Group]):
    """Several sets of groups, read as one."""

    def __init__(self, parts: Sequence[Mapping[Hashable, Group]]) -> None:
        self._parts = parts

    def __missing__(self, key: Hashable) -> Group:
        found = [groups[key] for groups in self._parts if key in groups]
        totals: Counter[str] = Counter()
        for group in found:
            totals.update(group.totals)
        return Group(ChainMap(*(group.members for group in reversed(found))), totals)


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
    if key not in snapshot.indexes:
        snapshot.indexes[key] = UsageIndex(snapshot, measure, service_ids, with_cloud=with_cloud, at_peak=at_peak)
    usage: UsageIndex = snapshot.indexes[key]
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
