"""Checks one resource's plan against the others: who owns each cloud object, and what a replacement takes away."""

from dataclasses import dataclass
from typing import Protocol

from nubes.catalog.resource_types import BaseType
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.engine.plan.ownership import Conflict, Intent, explain
from nubes.plugin.schema import Object
from nubes.provider.plan_tracker import Claim, Loaded, PlanTracker, Update
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.unfinished import is_unfinished


class Claimant(Protocol):
    @property
    def resource_type(self) -> BaseType: ...

    def identity(self, resource: Object) -> str | None: ...

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]: ...

    def label(self, resource: Object) -> str: ...


@dataclass(frozen=True)
class Predecessor:
    """The resource that a create replaces."""

    state: Object
    is_tainted: bool
    is_namesake: bool  # it stands for the same object as the new one

    @property
    def is_taken_up(self) -> bool:
        return self.is_namesake and is_unfinished(self.state)


async def are_namesakes(resource: Claimant, state: Object, config: Object) -> bool:
    """Whether a state and a configuration stand for the same object."""
    return bool(await _names(resource, None, config) & await _names(resource, state, None))


async def _names(resource: Claimant, state: Object | None, config: Object | None) -> frozenset[str]:
    identity = resource.identity(state or config or {})
    return await resource.object_keys(state, config) | ({identity} if identity else set())


class Claims:
    def __init__(
        self, tracker: PlanTracker, resource: Claimant, *, replaces_in_place: bool, always_adopts: bool
    ) -> None:
        """`replaces_in_place`: a replacement by a namesake deletes nothing."""
        self._tracker = tracker
        self._resource = resource
        self._replaces_in_place = replaces_in_place
        self._always_adopts = always_adopts

    async def update(self, request: ResourceRequest, prior: Object, config: Object, *, is_import: bool) -> None:
        claim = None
        if not request.requires_replace:
            intent = Intent.IMPORT if is_import else Intent.KEEP
            claim = self._claim(request, intent, await self._resource.object_keys(prior, config), prior)
        request.private.update_ticket = self._tracker.remember_update(Update(prior, claim))

    async def destroy(self, request: ResourceRequest, prior: Object) -> None:
        self._claim(request, self._leaving(prior), await self._resource.object_keys(prior, None), prior)

    async def create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> None:
        keys = await self._resource.object_keys(None, config)
        if predecessor and predecessor.is_namesake:
            old = await self._resource.object_keys(predecessor.state, None)
            stays = (
                predecessor.is_taken_up or self._replaces_in_place or self._leaving(predecessor.state) is Intent.FORGET
            )
            old = old & keys if self._replaces_in_place else old
            self._claim(request, Intent.KEEP if stays else Intent.REPLACE, old, predecessor.state)
            keys -= old
        elif predecessor:
            await self.destroy(request, predecessor.state)
        adopts = self._always_adopts or config.get("adopt_existing_on_create") is True
        self._claim(request, Intent.ADOPT if adopts else Intent.CREATE, keys, config)

    async def replaced(self, ticket: int | None, config: Object) -> Predecessor | None:
        """The predecessor in the second plan of a replacement."""
        state = self._tracker.replaced(ticket)
        if state is None:
            return None
        return Predecessor(state, is_tainted=False, is_namesake=await are_namesakes(self._resource, state, config))

    async def tainted(self, config: Object) -> tuple[Loaded | None, list[Loaded]]:
        """The tainted namesake of a new resource, and the tainted resources that no create has the name of.

        Nothing ties one of the latter to its own create, so each is given once, to the first create that asks.
        """
        names = await _names(self._resource, None, config)
        self._tracker.expect_create(names)
        namesake, renamed = None, []
        for loaded in await self._tracker.tainted(self._resource.resource_type.type_name):
            own = await _names(self._resource, loaded.state, None)
            if own & names:
                namesake = loaded
            elif not loaded.is_reported and not self._tracker.is_created(own):
                loaded.is_reported = True
                renamed.append(loaded)
        return namesake, renamed

    def _leaving(self, prior: Object) -> Intent:
        return (
            Intent.FORGET
            if deletion_policy_of(self._resource.resource_type, prior).action == "keep"
            else Intent.DESTROY
        )

    def _claim(self, request: ResourceRequest, intent: Intent, keys: frozenset[str], resource: Object) -> Claim:
        uid = resource["id"] if "resource_name" in resource else None
        claim = Claim(intent, keys, uid.lower() if isinstance(uid, str) else None)
        if conflict := self._tracker.claim(claim):
            message = explain(conflict, self._resource.resource_type.type_name)
            report = request.diagnostics.add_warning if conflict is Conflict.SHARED else request.diagnostics.add_error
            report(message, subject=self._resource.label(resource))
        return claim
