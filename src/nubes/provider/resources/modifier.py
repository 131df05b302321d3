"""A modifier, as a Terraform resource."""

from functools import cached_property

from nubes.api.errors import NubesError, RefusedError, is_final
from nubes.api.models import Status
from nubes.catalog.resource_types import ModifierKind
from nubes.engine.apply import modifiers
from nubes.engine.plan.deletion_policy import APPLY_FIRST, fate_of, forecast, outcome
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import Note, listing
from nubes.engine.plan.drift import hidden, observed
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import UNKNOWN, Object
from nubes.provider.planning import plan_new, with_unknowns_filled, with_values
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Predecessor
from nubes.provider.resources.parent import LEFT_ON_SUSPENDED_PARENT, Parent
from nubes.provider.resources.request import ResourceRequest
from nubes.values.attributes import from_attributes
from nubes.values.equality import differing


class ModifierResource(BaseResource[ModifierKind]):
    replaces_in_place = True
    always_adopts = True

    @cached_property
    def parent(self) -> Parent:
        return Parent(self.session, self.kind)

    def identity(self, resource: Object) -> str | None:
        return self.parent.identity(resource, "")

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        """A modifier owns the fields that it sets, and of a keyed list only its own entries."""
        fields = modifiers.claims(self.kind, from_attributes(self.kind, config or state or {}))
        parents = await self.parent.spellings(state, config)
        return frozenset(
            f"{self.kind.service.id}/{parent}/{path}/{entry}" for parent in parents for path, entry in fields
        )

    def instance_uid(self, state: Object) -> str:
        return self.parent.uid(state)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        self.parent.validate(config, diagnostics)

    async def find(self, request: ResourceRequest, import_id: str) -> Object:
        parent = await self.parent.find(import_id.removesuffix(f":{self.kind.name}"), "the import id", fresh=False)
        request.private.unrecorded = hidden(self.kind, modifiers.view(self.kind, parent, {}))
        return {"id": self._id(parent.uid), self.kind.parent_attribute: parent.uid}

    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        parent = await self.read_instance(request, state)
        if parent is None:
            return None
        live = modifiers.view(self.kind, parent, self.parameters.values(request, state))
        state = await self.parameters.refreshed(request, state, live)
        if await self.recall_hidden_values(parent.uid):
            state = self._with_hidden_drift(request, state, parent.uid)
        return self.parameters.settle_private(request, state)

    async def plan_create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> Object:
        self.parameters.check_create(request, config, may_exist=False)
        return plan_new(self.kind, config, with_defaults=False) | {"id": UNKNOWN}

    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        planned, wanted, held = await self.parameters.compare(request, config, prior)
        changes = classify(self.kind, wanted, held, request.private.unrecorded)
        self.parameters.check_changes(request, config, changes, held)
        planned |= await self.parent.plan(request, config, prior)
        dropped = modifiers.dropped_entries(self.kind, wanted, held)
        if dropped and not (request.requires_replace or self._undoes(request, config)):
            entries = listing([self.kind.leaves[path] for path in dropped], dropped)
            detail = f"These are no longer managed, and stay:\n{entries}"
            request.add_warning(Note("some entries are left as is", detail))
        return planned

    async def warn_on_replace(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        if self.identity(prior) != self.identity(config):
            self.warn_on_destroy(request, prior)

    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        uid = (await self.parent.find(planned[self.kind.parent_attribute])).uid
        wanted = await self.parameters.resolved(request, written)
        context, tracker = self.start_context(request, planned), self.session.apply_tracker
        async with context.instance_lock(uid):
            parent = await modifiers.reconcile(context, self.kind, await context.require(uid), wanted, {})
            tracker.set_fields(uid, modifiers.claims(self.kind, wanted))
        tracker.note_created(self.kind.type_name, None)
        live = modifiers.view(self.kind, parent, wanted)
        self.parameters.warn_of_differences(request, wanted, live)
        state = with_unknowns_filled(self.kind, planned, observed(self.kind, live, wanted))
        return self.parameters.settle_private(request, state | {"id": self._id(uid)})

    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object:
        kind, uid, tracker = self.kind, self.instance_uid(prior), self.session.apply_tracker
        before, values = (
            self.parameters.values(request, prior),
            self.parameters.planned_changes(request, planned, prior),
        )
        changes = classify(kind, values, before, request.private.unrecorded)
        if not changes.modified:
            return self.parameters.settle_private(request, planned)
        earlier = request.earlier_job("modify", {leaf.path: values[leaf.path] for leaf in changes.modified})
        wanted = await self.parameters.resolved(request, planned, only=changes.modified)
        before |= {leaf.path: values[leaf.path] for leaf in changes.recorded}
        sent = modifiers.changed_entries(kind, wanted, before)
        context = self.start_context(request, planned)
        async with context.instance_lock(uid):
            if self._undoes(request, planned):
                dropped = modifiers.dropped_entries(kind, wanted, before)
                sent = modifiers.with_dropped_undone(
                    kind, sent, modifiers.unclaimed(kind, dropped, tracker.fields_set(uid))
                )
            if await context.has_succeeded(uid, "modify", earlier):
                before |= {path: value for path, value in wanted.items() if kind.leaves[path].param.unreadable}
            parent = await modifiers.reconcile(context, kind, await context.require(uid), sent, before)
            tracker.set_fields(uid, modifiers.claims(kind, wanted))
        self.parameters.warn_of_differences(request, wanted, modifiers.view(kind, parent, wanted))
        return self.parameters.settle_private(request, planned)

    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        if is_replaced:
            return  # the create that follows sets the same fields, and undoing them first would be an outage
        fate = fate_of(self.kind, prior)
        if fate.action == "refuse":
            note = forecast(self.kind, fate)
            raise RefusedError(note.summary, note.detail)
        if fate.action != "delete":
            request.add_warning(outcome(self.kind, fate))
            return
        try:
            await self._undo(request, prior)
        except NubesError as error:
            if not is_final(error):
                raise
            way_out = f"To forget it and leave the values in place, set keep_on_destroy = true. {APPLY_FIRST}"
            raise RefusedError("it cannot be undone", f"{error}\n\n{way_out}") from None

    async def _undo(self, request: ResourceRequest, prior: Object) -> None:
        uid, before, tracker = (
            self.instance_uid(prior),
            self.parameters.values(request, prior),
            self.session.apply_tracker,
        )
        context = self.start_context(request, prior)
        async with context.instance_lock(uid):
            undone = modifiers.unclaimed(self.kind, modifiers.inverse(self.kind, before), tracker.fields_set(uid))
            parent = await context.idle(uid) if undone else None
            if parent is None:
                return
            has_moved = request.private.is_replaced or tracker.was_created(self.kind.type_name, None)
            if has_moved and parent.status is Status.SUSPENDED:
                request.add_warning(LEFT_ON_SUSPENDED_PARENT)
            else:
                await modifiers.reconcile(context, self.kind, parent, undone, before)

    def _with_hidden_drift(self, request: ResourceRequest, state: Object, uid: str) -> Object:
        """The state, with each hidden value that the parent's latest job is known to have changed."""
        own, known = self.parameters.values(request, state), self.session.memory.hidden.of(uid).values
        changed = differing([leaf for path, leaf in self.kind.leaves.items() if path in known], own, known)
        if changed:
            request.private.left_running = {}
        return with_values(self.kind, state, {leaf.path: known[leaf.path] for leaf in changed})

    def _undoes(self, request: ResourceRequest, flags: Object) -> bool:
        """Whether a dropped entry is undone. An import takes in all entries, though only some may be meant."""
        return fate_of(self.kind, flags).action == "delete" and not request.private.imported

    def _id(self, parent_uid: str) -> str:
        return f"{parent_uid}:{self.kind.name}"
