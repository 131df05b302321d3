"""A resource's parameters: their references, their drift, and the checks of what a change would send."""

from collections.abc import Collection, Iterable

from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.messages import Message, tr
from nubes.engine.apply import references as linking
from nubes.engine.plan.diff import Changes, only_recorded
from nubes.engine.plan.display import comparison
from nubes.engine.plan.drift import drift, observed, readable
from nubes.engine.plan.input_checks import change_problems, create_problems, redeploy_problems
from nubes.engine.plan.references import in_use
from nubes.engine.plan.value_checks import Violation, certain_violations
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
    def __init__(self, session: Session, resource_type: BaseType) -> None:
        self.session = session
        self.resource_type = resource_type

    def values(self, request: ResourceRequest, resource: Object) -> Values:
        """The resource's values, with UUIDs in place of the names that have been resolved."""
        return pinned(self.resource_type, from_attributes(self.resource_type, resource), request.private.refs)

    def planned_changes(self, request: ResourceRequest, planned: Object, prior: Object) -> Values:
        """The planned values that differ from the prior ones. An apply sends no other value as a change."""
        specs = self.resource_type.attributes
        return {
            path: value
            for path, value in self.values(request, planned).items()
            if get_attribute(planned, specs[path]) != get_attribute(prior, specs[path])
        }

    async def resolved(
        self, request: ResourceRequest, resource: Object, only: Collection[AttributeSpec] | None = None
    ) -> Values:
        """The values to send, of all attributes or of `only`, with every name looked up."""
        values = from_attributes(self.resource_type, resource)
        if only is not None:
            values = {spec.path: values[spec.path] for spec in only if spec.path in values}
        pins = await self._living_pins(values, request.private.refs)
        request.private.refs = dict(await linking.resolve(self.session.client, self.resource_type, values, pins))
        return pinned(self.resource_type, values, request.private.refs)

    async def refreshed(self, request: ResourceRequest, state: Object, remote: Values) -> Object:
        """The state with the drift that `remote` shows."""
        written = from_attributes(self.resource_type, state)
        pins = await linking.recognise(
            lambda: self.session.client, self.resource_type, written, remote, request.private.refs, gone_too=True
        )
        by_uid = pinned(self.resource_type, written, pins)
        state = with_values(self.resource_type, state, drift(self.resource_type, remote, by_uid))
        request.private.refs = in_use(self.resource_type, from_attributes(self.resource_type, state), pins)
        shown = {} if self.session.arguments.secrets_in_state else readable(self.resource_type, remote)
        request.private.shown_secrets = {path for path in shown if self.resource_type.attributes[path].sensitive}
        return state

    async def compare(self, request: ResourceRequest, config: Object, prior: Object) -> tuple[Object, Values, Values]:
        """The planned parameters, then the desired and the current values, with equal references spelled alike."""
        desired = from_attributes(self.resource_type, config)
        unequal = differing(
            self.resource_type.attributes.values(), self.values(request, config), self.values(request, prior)
        )
        named = {spec.path: desired[spec.path] for spec in unequal}
        pins = await linking.recognise(
            lambda: self.session.client, self.resource_type, named, self.values(request, prior), request.private.refs
        )
        request.private.refs = dict(pins)
        desired, current = self.values(request, config), self.values(request, prior)
        return plan_existing(self.resource_type, config, prior, differing(unequal, desired, current)), desired, current

    async def names_passed_on(self, request: ResourceRequest, prior: Object) -> list[AttributeSpec]:
        """The changeable references whose instance is gone, while another one has its name."""
        specs = []
        for name in references(self.resource_type, from_attributes(self.resource_type, prior)):
            uid = request.private.refs.get(name.key)
            if uid is None or name.spec.create_only or name.spec in specs:
                continue
            instances = self.session.client.instances
            is_gone = await instances.read_existing(uid, name.service_id) is None
            if is_gone and await instances.named(name.service_id, name.target):
                specs.append(name.spec)
        return specs

    def check_create(self, request: ResourceRequest, config: Object, *, may_exist: bool) -> None:
        """Reports what a create would refuse. If the object may exist, there may be no create: apply checks then."""
        if may_exist:
            return
        desired = from_attributes(self.resource_type, config)
        for spec, problem in create_problems(self.resource_type, desired):
            self.report(request, spec, [problem])
        self._report_violations(request, certain_violations(self.resource_type, desired))
        for spec in self.resource_type.attributes.values():
            if spec.param.if_omitted == "warn" and spec.path not in desired:
                request.add_warning(
                    Message(
                        tr("{name} is not set", name=spec.name),
                        remedies=[tr("Set it.")],
                        doubt=tr("The platform's catalogue asks for it, so the create may fail."),
                    )
                )

    def check_changes(
        self, request: ResourceRequest, config: Object, changes: Changes, current: Values | None = None
    ) -> None:
        """With `held`, an entry of a list must also have the keys that no entry in the cloud can give it."""
        for spec in changes.modified:
            self.report(request, spec, change_problems(spec, get_attribute(config, spec), current))
        for spec in changes.redeployed:
            self.report(request, spec, redeploy_problems(self.resource_type, spec, get_attribute(config, spec)))
        if current is not None and (changed := {spec.path for spec in changes.modified + changes.redeployed}):
            desired = from_attributes(self.resource_type, config)
            self._report_violations(request, certain_violations(self.resource_type, desired, current, changed))
        request.add_warning(only_recorded(changes.state_only))

    def warn_of_differences(self, request: ResourceRequest, desired: Values, remote: Values) -> None:
        current = observed(self.resource_type, remote, desired)
        if unequal := differing(self.resource_type.attributes.values(), desired, current):
            request.add_warning(
                Message(
                    tr("the cloud holds other values than it was sent"),
                    comparison(unequal, desired, current),
                    tr("The next plan shows this as drift."),
                )
            )

    def settle_private(self, request: ResourceRequest, state: Object) -> Object:
        values = from_attributes(self.resource_type, state)
        request.private.refs = in_use(self.resource_type, values, request.private.refs)
        # A name is a value's path or a trigger attribute.
        request.private.unrecorded = {
            name for name in request.private.unrecorded if values.get(ValuePath(name), state.get(name)) is None
        }
        return state

    def report(self, request: ResourceRequest, spec: AttributeSpec, found: list[Problem]) -> None:
        for problem in found:
            request.add_error(
                Message(
                    tr("{where} is not valid", where=problem.where),
                    tr("{where}: {problem}", where=problem.where, problem=problem.text),
                ),
                spec.attribute,
            )

    def _report_violations(self, request: ResourceRequest, found: Iterable[Violation]) -> None:
        # A value that is not valid by itself would only be reported again.
        if request.diagnostics.failed:
            return
        for each in found:
            message = each.message.extended(remedies=[each.remedy], facts={"check": each.check.name})
            request.add_error(message, each.spec.attribute)

    async def _living_pins(self, values: Values, pins: dict[str, str]) -> dict[str, str]:
        """A name whose instance is gone must be looked up again before it is sent, since another may have it now."""
        living = dict(pins)
        for name in references(self.resource_type, values):
            uid = None if name.spec.create_only else living.get(name.key)
            if uid and await self.session.client.instances.read_existing(uid, name.service_id, fresh=True) is None:
                del living[name.key]
        return living
