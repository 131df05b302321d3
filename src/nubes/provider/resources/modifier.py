"""A modifier, as a Terraform resource."""

from functools import cached_property

from nubes.api.errors import NubesError, RefusedError, is_final
from nubes.api.models import Status
from nubes.catalog.resource_types import ModifierType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.apply.modifiers import reconcile
from nubes.engine.plan import modifiers
from nubes.engine.plan.deletion_policy import deletion_policy_of, destroy_result, destroy_warning
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import listing
from nubes.engine.plan.drift import hidden, observed
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.planning import plan_new, with_unknowns_filled, with_values
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Predecessor, are_namesakes
from nubes.provider.resources.parent import LEFT_ON_SUSPENDED_PARENT, Parent
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.write_only.translation import in_use
from nubes.values.attributes import from_attributes
from nubes.values.basics import Values
from nubes.values.equality import differing


class ModifierResource(BaseResource[ModifierType]):
    replaces_in_place = True
    always_adopts = True

    @cached_property
    def parent(self) -> Parent:
        return Parent(self.session, self.resource_type)

    def identity(self, resource: Object) -> str | None:
        return self.parent.identity(resource, "")

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        """A modifier owns the fields that it sets, and of a keyed list only its own entries."""
        fields = modifiers.claims(self.resource_type, from_attributes(self.resource_type, config or state or {}))
        fields |= {(spec.secret.path, None) for spec in in_use(self.write_only, config or state)}
        parents = await self.parent.spellings(state, config)
        return frozenset(
            f"{self.resource_type.service.id}/{parent}/{path}/{entry}" for parent in parents for path, entry in fields
        )

    def instance_uid(self, state: Object) -> str:
        return self.parent.uid(state)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        self.parent.validate(config, diagnostics)

    async def find(self, request: ResourceRequest, import_id: str) -> Object:
        parent = await self.parent.find(
            import_id.removesuffix(f":{self.resource_type.name}"), tr("the import id"), fresh=False
        )
        request.private.unrecorded = set(hidden(self.resource_type, modifiers.view(self.resource_type, parent, {})))
        return {"id": self._id(parent.uid), self.resource_type.parent_attribute: parent.uid}

    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        parent = await self.instance.read(request, state)
        if parent is None:
            return None
        remote = modifiers.view(self.resource_type, parent, self.parameters.values(request, state))
        state = await self.parameters.refreshed(request, state, remote)
        if await self.instance.recall_hidden_values(parent.uid):
            state = self._with_hidden_drift(request, state, parent.uid)
        return self.parameters.settle_private(request, state)

    async def plan_create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> Object:
        self.parameters.check_create(request, config, may_exist=False)
        return plan_new(self.resource_type, config, with_defaults=False) | {"id": UNKNOWN}

    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        planned, desired, current = await self.parameters.compare(request, config, prior)
        changes = classify(self.resource_type, desired, current, request.private.unrecorded)
        self.parameters.check_changes(request, config, changes, current)
        planned |= await self.parent.plan(request, config, prior)
        if not request.requires_replace:
            request.add_warning(self._dropped(desired, current, are_undone=self._undoes(request, config)))
        return planned

    async def warn_on_replace(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        if await are_namesakes(self, prior, config):
            desired, current = (from_attributes(self.resource_type, each) for each in (config, prior))
            request.add_warning(self._dropped(desired, current, are_undone=False))
        else:
            self.warn_on_destroy(request, prior)

    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        uid = (await self.parent.find(planned[self.resource_type.parent_attribute])).uid
        desired = await self.parameters.resolved(request, written)
        context, tracker = self.start_context(request, planned), self.session.apply_tracker
        async with context.instance_lock(uid):
            parent = await reconcile(context, self.resource_type, await context.require(uid), desired, {})
            tracker.set_fields(uid, modifiers.claims(self.resource_type, desired))
        tracker.note_created(self.resource_type.type_name, None)
        remote = modifiers.view(self.resource_type, parent, desired)
        self.parameters.warn_of_differences(request, desired, remote)
        state = with_unknowns_filled(self.resource_type, planned, observed(self.resource_type, remote, desired))
        return self.parameters.settle_private(request, state | {"id": self._id(uid)})

    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object:
        resource_type, uid, tracker = self.resource_type, self.instance_uid(prior), self.session.apply_tracker
        before, values = (
            self.parameters.values(request, prior),
            self.parameters.planned_changes(request, planned, prior),
        )
        changes = classify(resource_type, values, before, request.private.unrecorded)
        if not changes.modified:
            return self.parameters.settle_private(request, planned)
        earlier = request.earlier_job("modify", {spec.path: values[spec.path] for spec in changes.modified})
        desired = await self.parameters.resolved(request, planned, only=changes.modified)
        before |= {spec.path: values[spec.path] for spec in changes.state_only}
        sent = modifiers.changed_entries(resource_type, desired, before)
        context = self.start_context(request, planned)
        async with context.instance_lock(uid):
            if self._undoes(request, planned):
                dropped = modifiers.dropped_entries(resource_type, desired, before)
                sent = modifiers.with_dropped_undone(
                    resource_type, sent, modifiers.unclaimed(resource_type, dropped, tracker.fields_set(uid))
                )
            if await context.has_succeeded(uid, "modify", earlier):
                before |= {
                    path: value for path, value in desired.items() if resource_type.attributes[path].param.unreadable
                }
            parent = await reconcile(context, resource_type, await context.require(uid), sent, before)
            tracker.set_fields(uid, modifiers.claims(resource_type, desired))
        self.parameters.warn_of_differences(request, desired, modifiers.view(resource_type, parent, desired))
        return self.parameters.settle_private(request, planned)

    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        if is_replaced:
            return  # the create that follows sets the same fields, and undoing them first would be an outage
        policy = deletion_policy_of(self.resource_type, prior)
        if policy.action == "refuse":
            message = destroy_warning(self.resource_type, policy)
            raise RefusedError(message)
        if policy.action != "delete":
            request.add_warning(destroy_result(self.resource_type, policy))
            return
        try:
            await self._undo(request, prior)
        except NubesError as error:
            if not is_final(error):
                raise
            raise RefusedError(
                tr("it cannot be undone"),
                error.message,
                remedies=[
                    tr("To forget it and leave the values in place, set keep_on_destroy = true, and apply that first.")
                ],
            ) from None

    async def _undo(self, request: ResourceRequest, prior: Object) -> None:
        uid, before, tracker = (
            self.instance_uid(prior),
            self.parameters.values(request, prior),
            self.session.apply_tracker,
        )
        context = self.start_context(request, prior)
        async with context.instance_lock(uid):
            undone = modifiers.unclaimed(
                self.resource_type, modifiers.inverse(self.resource_type, before), tracker.fields_set(uid)
            )
            parent = await context.idle(uid) if undone else None
            if parent is None:
                return
            has_moved = request.private.is_replaced or tracker.was_created(self.resource_type.type_name, None)
            if has_moved and parent.status is Status.SUSPENDED:
                request.add_warning(LEFT_ON_SUSPENDED_PARENT)
            else:
                await reconcile(context, self.resource_type, parent, undone, before)

    def _with_hidden_drift(self, request: ResourceRequest, state: Object, uid: str) -> Object:
        """The state, with each hidden value that the parent's latest job is known to have changed."""
        own, known = self.parameters.values(request, state), self.session.memory.hidden.of(uid).values
        changed = differing([spec for path, spec in self.resource_type.attributes.items() if path in known], own, known)
        if changed:
            request.private.left_running = {}
        return with_values(self.resource_type, state, {spec.path: known[spec.path] for spec in changed})

    def _dropped(self, desired: Values, current: Values, *, are_undone: bool) -> Message | None:
        """The warning about the entries that the configuration no longer names, if there are any."""
        dropped = modifiers.dropped_entries(self.resource_type, desired, current)
        if not dropped:
            return None
        entries = listing([self.resource_type.attributes[path] for path in dropped], dropped)
        if not are_undone:
            return Message(tr("some entries are left as is"), tr("These are no longer managed, and stay:"), entries)
        return Message(
            tr("some entries will be undone"),
            tr("These are no longer managed, and are reset, even if another resource takes them over:"),
            entries,
            remedies=[tr("To leave them in place, set keep_on_destroy = true in this same change.")],
        )

    def _undoes(self, request: ResourceRequest, flags: Object) -> bool:
        """Whether a dropped entry is undone. An import takes in all entries, though only some may be meant."""
        return deletion_policy_of(self.resource_type, flags).action == "delete" and not request.private.imported

    def _id(self, parent_uid: str) -> str:
        return f"{parent_uid}:{self.resource_type.name}"
