"""A resource's parameters: their references, their drift, and the checks of what a change would send."""

from collections.abc import Collection

from nubes.catalog.resource_types import Kind, Leaf
from nubes.engine.apply import references as linking
from nubes.engine.plan.diff import Changes, only_recorded
from nubes.engine.plan.display import Note, comparison
from nubes.engine.plan.drift import drift, observed
from nubes.engine.plan.input_checks import change_problems, create_problems, redeploy_problems
from nubes.plugin.schema import Object
from nubes.provider.planning import plan_existing, with_values
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.session import Session
from nubes.values.attributes import from_attributes, get_attribute
from nubes.values.basics import Values
from nubes.values.equality import differing
from nubes.values.references import pinned, references
from nubes.values.validation import Problem


class Parameters:
    def __init__(self, session: Session, kind: Kind) -> None:
        self.session = session
        self.kind = kind

    def values(self, request: ResourceRequest, resource: Object) -> Values:
        """The resource's values, with UUIDs in place of the names that have been resolved."""
        return pinned(self.kind, from_attributes(self.kind, resource), request.private.refs)

    def planned_changes(self, request: ResourceRequest, planned: Object, prior: Object) -> Values:
        """The planned values that differ from the prior ones. An apply sends no other value as a change."""
        leaves = self.kind.leaves
        return {
            path: value
            for path, value in self.values(request, planned).items()
            if get_attribute(planned, leaves[path]) != get_attribute(prior, leaves[path])
        }

    async def resolved(
        self, request: ResourceRequest, resource: Object, only: Collection[Leaf] | None = None
    ) -> Values:
        """The values to send, of all leaves or of `only`, with every name looked up."""
        values = from_attributes(self.kind, resource)
        if only is not None:
            values = {leaf.path: values[leaf.path] for leaf in only if leaf.path in values}
        pins = await self._living_pins(values, request.private.refs)
        request.private.refs = dict(await linking.resolve(self.session.client, self.kind, values, pins))
        return pinned(self.kind, values, request.private.refs)

    async def refreshed(self, request: ResourceRequest, state: Object, live: Values) -> Object:
        remembered = from_attributes(self.kind, state)
        pins = await linking.recognise(
            lambda: self.session.client, self.kind, remembered, live, request.private.refs, gone_too=True
        )
        state = with_values(self.kind, state, drift(self.kind, live, pinned(self.kind, remembered, pins)))
        request.private.refs = linking.in_use(self.kind, from_attributes(self.kind, state), pins)
        return state

    async def compare(self, request: ResourceRequest, config: Object, prior: Object) -> tuple[Object, Values, Values]:
        """The planned parameters, then what is wanted and what is held, with equal references spelled alike."""
        wanted = from_attributes(self.kind, config)
        unequal = differing(self.kind.leaves.values(), self.values(request, config), self.values(request, prior))
        named = {leaf.path: wanted[leaf.path] for leaf in unequal}
        pins = await linking.recognise(
            lambda: self.session.client, self.kind, named, self.values(request, prior), request.private.refs
        )
        request.private.refs = dict(pins)
        wanted, held = self.values(request, config), self.values(request, prior)
        return plan_existing(self.kind, config, prior, differing(unequal, wanted, held)), wanted, held

    def check_create(self, request: ResourceRequest, config: Object, *, may_exist: bool) -> None:
        """If the thing may exist already there may be no create, so that is checked at apply."""
        wanted = from_attributes(self.kind, config)
        for leaf, problem in () if may_exist else create_problems(self.kind, wanted):
            self.report(request, leaf, [problem])
        for leaf in () if may_exist else self.kind.leaves.values():
            if leaf.param.if_omitted == "warn" and leaf.path not in wanted:
                detail = "[UNCERTAINTY] The platform's catalogue asks for it, so the create may fail. Set it."
                request.add_warning(Note(f"{leaf.name} is not set", detail))

    def check_changes(
        self, request: ResourceRequest, config: Object, changes: Changes, held: Values | None = None
    ) -> None:
        """With `held`, an entry of a list must also have the keys that no entry in the cloud can give it."""
        for leaf in changes.modified:
            self.report(request, leaf, change_problems(leaf, get_attribute(config, leaf), held))
        for leaf in changes.redeployed:
            self.report(request, leaf, redeploy_problems(self.kind, leaf, get_attribute(config, leaf)))
        request.add_warning(only_recorded(changes.recorded))

    def warn_of_differences(self, request: ResourceRequest, wanted: Values, live: Values) -> None:
        held = observed(self.kind, live, wanted)
        if unequal := differing(self.kind.leaves.values(), wanted, held):
            detail = f"{comparison(unequal, wanted, held)}\n\nThe next plan shows this as drift."
            request.add_warning(Note("the cloud holds other values than it was sent", detail))

    def settle_private(self, request: ResourceRequest, state: Object) -> Object:
        values = from_attributes(self.kind, state)
        request.private.refs = linking.in_use(self.kind, values, request.private.refs)
        request.private.unrecorded = {
            name for name in request.private.unrecorded if values.get(name, state.get(name)) is None
        }
        return state

    def report(self, request: ResourceRequest, leaf: Leaf, found: list[Problem]) -> None:
        for problem in found:
            request.add_error(Note(f"{problem.where} is not valid", f"{problem.where}: {problem.text}"), leaf.attribute)

    async def _living_pins(self, values: Values, pins: dict[str, str]) -> dict[str, str]:
        """A name whose instance is gone must be looked up again before it is sent, since another may have it now."""
        living = dict(pins)
        for name in references(self.kind, values):
            uid = None if name.leaf.create_only else living.get(name.key)
            if uid and await self.session.client.instances.read_existing(uid, name.service_id, fresh=True) is None:
                del living[name.key]
        return living
