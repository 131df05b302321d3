"""What the resources of one plan know of each other.

Terraform sends no addresses, and never says that a resource is tainted. A tainted resource is one whose state is
loaded, and for which Terraform then asks neither an update nor a destroy. No answer here depends on which of two
resources Terraform takes first: each conflict is found by whichever comes second.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from nubes.api.backoff import Clock
from nubes.engine.plan.ownership import Conflict, Intent, conflict_between
from nubes.plugin.schema import Object
from nubes.provider.private import Private

# Terraform plans a resource right after it has loaded or read it. This is how long we wait for that plan.
_PLAN_WAIT_SECONDS = 2.0
_PAUSE_SECONDS = 0.02


@dataclass(eq=False)
class Loaded:
    """A resource that Terraform has taken from the state, or is importing."""

    state: Object
    private: Private | None = None
    is_import: bool = False
    was_read: bool = False
    is_being_read: bool = False
    waits_until: float = 0.0  # for its plan
    is_reported: bool = False


@dataclass(frozen=True, eq=False)
class Claim:
    """What one resource means to do with the cloud objects that have these keys."""

    intent: Intent
    keys: frozenset[str]
    uid: str | None = None  # of an instance that exists, since two of those can share a name


@dataclass(frozen=True)
class Update:
    """The first plan of a resource. If a second follows, the resource is being replaced."""

    state: Object
    claim: Claim | None


class PlanTracker:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        # By type, then by id.
        self._loaded: defaultdict[str, dict[str, list[Loaded]]] = defaultdict(dict)
        self._refreshes = False
        self._claims: defaultdict[str, list[Claim]] = defaultdict(list)
        self._updates: list[Update] = []
        self._created: set[str] = set()
        self._deletion_policies: defaultdict[int, dict[str, str]] = defaultdict(dict)

    def load(self, type_name: str, state: Object, *, is_import: bool = False) -> None:
        loaded = Loaded(state, is_import=is_import, waits_until=self._clock.now() + _PLAN_WAIT_SECONDS)
        self._loaded[type_name].setdefault(str(state["id"]), []).append(loaded)

    @contextmanager
    def reading(self, type_name: str, state: Object) -> Iterator[Loaded]:
        """Marks the resource as being read. The caller puts the result into what it is given."""
        candidates = self._loaded[type_name].get(str(state["id"]), [])
        unread = [each for each in candidates if not (each.was_read or each.is_being_read)]
        # The last of equals, since Terraform reads a resource right after it has loaded it.
        loaded = max(reversed(unread), key=lambda each: each.state == state, default=Loaded(state))
        self._refreshes = self._refreshes or not loaded.is_import
        loaded.is_being_read = True
        try:
            yield loaded
        finally:
            loaded.is_being_read, loaded.was_read = False, True
            loaded.waits_until = self._clock.now() + _PLAN_WAIT_SECONDS

    def take(self, type_name: str, state: Object, *, is_import: bool = False) -> Loaded | None:
        """Notes that the resource has got its plan, or is gone, and so is not tainted."""
        by_id, id_ = self._loaded[type_name], str(state["id"])
        if id_ not in by_id:
            return None
        loaded = max(by_id[id_], key=lambda each: (each.was_read, each.state == state, each.is_import == is_import))
        by_id[id_].remove(loaded)
        if not by_id[id_]:
            del by_id[id_]
        return loaded

    async def tainted(self, type_name: str) -> list[Loaded]:
        """The loaded resources of this type that get no plan of their own.

        Terraform does not refresh what a `removed` block forgets. Under -refresh=false the two cannot be told apart.
        """
        return [each for each in await self._left_unplanned(type_name) if each.was_read or not self._refreshes]

    async def wait_for_plans(self) -> None:
        """Waits until each resource that is loaded by now has got its plan, or is taken to get none."""
        for type_name in list(self._loaded):
            await self._left_unplanned(type_name)

    async def _left_unplanned(self, type_name: str) -> list[Loaded]:
        waiting = [each for same_id in self._loaded[type_name].values() for each in same_id]
        while any(each.waits_until > self._clock.now() or each.is_being_read for each in waiting):
            await self._clock.sleep(_PAUSE_SECONDS)
            waiting = [each for each in waiting if each in self._loaded[type_name].get(str(each.state["id"]), ())]
        return waiting

    def expect_create(self, names: Collection[str]) -> None:
        self._created.update(names)

    def is_created(self, names: Collection[str]) -> bool:
        """Whether some resource has been planned as a create under one of these names."""
        return not self._created.isdisjoint(names)

    def claim(self, claim: Claim) -> Conflict | None:
        """Records the claim, and returns its gravest conflict with an earlier one."""
        rivals = {other for key in claim.keys for other in self._claims[key]}
        rivals = {other for other in rivals if None in (claim.uid, other.uid) or claim.uid == other.uid}
        for key in claim.keys:
            self._claims[key].append(claim)
        conflicts = filter(None, (conflict_between(claim.intent, other.intent) for other in rivals))
        return min(conflicts, key=lambda conflict: conflict.value, default=None)

    def remember_update(self, update: Update) -> int:
        """Returns a ticket, which the second plan of a replacement brings back in its private bytes."""
        self._updates.append(update)
        return len(self._updates) - 1

    def replaced(self, ticket: int | None) -> Object | None:
        """The state of the resource whose update has turned out to be a replacement."""
        if ticket is None or ticket >= len(self._updates):
            return None
        update = self._updates[ticket]
        if update.claim:
            for key in update.claim.keys:
                self._claims[key].remove(update.claim)
        self._updates[ticket] = Update(update.state, None)
        return update.state

    async def will_leave(self, type_name: str, instance_uid: str) -> bool:
        """Whether this plan has been seen to destroy or replace the instance."""
        # If Terraform has loaded the instance's resource, its plan is about to come.
        await self._left_unplanned(type_name)
        leaving = (Intent.DESTROY, Intent.FORGET, Intent.REPLACE)
        return any(claim.intent in leaving for claim in self._claims.get(instance_uid, ()))

    def note_deletion_policy(self, service_id: int, instance: str, action: str) -> None:
        """`instance` is its UUID, or its name until it has one."""
        self._deletion_policies[service_id][instance] = action

    def deletion_policies(self, service_id: int, instance: object) -> list[str]:
        """What destroy does to the instance. Where it cannot be told, any of its service in this plan may be it."""
        policies = self._deletion_policies[service_id]
        own = policies.get(instance.lower()) if isinstance(instance, str) else None
        return [own] if own else list(policies.values())
