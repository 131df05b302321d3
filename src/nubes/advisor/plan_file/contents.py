"""A plan as the rules want it: this provider's resources, linked to one another."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nubes.advisor.invocations import ACTION, SERVICE_OPERATION, Invocation
from nubes.advisor.plan_file.dependencies import BlockOrder
from nubes.advisor.plan_file.document import ConfiguredResource, PlanDocument, PlanError, ResourceChange
from nubes.advisor.plan_file.extent import is_partial, is_refresh_only
from nubes.advisor.plan_file.graph import Graph, staying
from nubes.advisor.plan_file.links import Linker
from nubes.advisor.plan_file.providers import ProviderBlock, provider_blocks
from nubes.advisor.plan_file.secrets import hidden_paths, marked_values, secrets_of, secrets_of_invocation
from nubes.advisor.resources import Resource, listed
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import AttributeSpec, ResourceType
from nubes.common.messages import Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import one_line
from nubes.hcl.addresses import Address, calls_of, split_address
from nubes.hcl.configuration import Configuration
from nubes.hcl.planned_keys import PlannedKeys
from nubes.hcl.sources import Sources
from nubes.hcl.variable_files import find_inputs
from nubes.values.attributes import get_attribute

_SAME_CATALOG = tr("Run the review with the NUBES_CATALOG_PATH and the provider version that made the plan.")


class Block(NamedTuple):
    """A resource block. With count or for_each, several resources share one."""

    calls: tuple[str, ...]  # the names of the module calls that lead to it
    type: str
    name: str


@dataclass
class Plan:
    """This provider's resources in a plan, and what the plan says about them."""

    resources: list[Resource] = field(default_factory=list)
    forgotten: list[Resource] = field(default_factory=list)  # they leave the state, and stay in the cloud as they are
    invocations: list[Invocation] = field(default_factory=list)
    provider_blocks: dict[str, ProviderBlock] = field(default_factory=dict)  # by key
    # None where the resource's block is gone and there are several provider blocks: the plan does not tell which.
    providers: dict[Resource, ProviderBlock | None] = field(default_factory=dict)
    document: PlanDocument = field(default_factory=PlanDocument, repr=False)
    changes: dict[Resource, ResourceChange] = field(default_factory=dict, repr=False)
    variables: dict[str, Any] = field(default_factory=dict, repr=False)  # of the root module
    blocks: dict[Resource, Block] = field(default_factory=dict)
    secrets: dict[Resource, list[Any]] = field(default_factory=dict)  # what Terraform would not print
    hidden: dict[Resource, set[ValuePath]] = field(default_factory=dict)  # the paths of the attributes that hold those
    marked: dict[Resource, list[Any]] = field(default_factory=dict)  # the secrets that a rule may quote
    complete: bool = True  # False if the configuration has resources that the plan leaves out
    notes: list[Text] = field(default_factory=list)  # on what limits the review
    _configuration: Configuration | None = field(default=None, init=False, repr=False)

    def configuration(self, sources: Sources) -> Configuration:
        """Returns the values of the files, with this plan's variables and instances. May raise RecursionError.

        All parts of a review share it, so that nothing is evaluated twice.
        """
        if self._configuration is None or self._configuration.sources is not sources:
            own = (one.address for one in self.resources if one.address and one.change_type != "destroy")
            addresses = dict.fromkeys([*own, *(change.address for change in staying(self.document))])
            keys = PlannedKeys.of(map(Address.parse, addresses), is_complete=self.complete)
            self._configuration = Configuration(sources, find_inputs(sources, self.variables), keys)
        return self._configuration


def read_plan(document: PlanDocument, catalog: Catalog, sources: Sources | None = None) -> Plan:
    """Builds the resources of a plan, and links each to those that its expressions refer to. Raises PlanError."""
    unknown = _of_unknown_types(document, catalog)
    graph, plan = Graph(document, sources), Plan(document=document, provider_blocks=provider_blocks(document))
    plan.variables = {name: variable.value for name, variable in document.variables.items()}
    for change in document.resource_changes:
        if change.mode == "managed" and (resource_type := catalog.resource_types.get(change.type)):
            _add_change(plan, resource_type, change, graph.configured(change.address))
    by_address = {one.address: one for one in plan.resources if one.address and one.change_type != "destroy"}
    for invocation, marks in _invocations(document, by_address):
        plan.invocations.append(invocation)
        plan.secrets[invocation] = secrets_of_invocation(invocation, marks)
        plan.marked[invocation], plan.hidden[invocation] = plan.secrets[invocation], set()

    only_provider = next(iter(plan.provider_blocks.values())) if len(plan.provider_blocks) == 1 else None
    for resource in (*plan.resources, *plan.forgotten, *plan.invocations):
        assert resource.address
        module, name, _ = split_address(resource.address)
        plan.blocks[resource] = Block(calls_of(module), resource.resource_type.type_name, name.rpartition(".")[2])
        block = graph.configured(resource.address)
        plan.providers[resource] = plan.provider_blocks.get(block.provider_config_key) if block else only_provider
    plan.complete = not document.errored and not is_partial(document, sources)
    configuration = None
    with suppress(RecursionError):
        configuration = plan.configuration(sources) if sources else None
    linker, order = Linker(graph, configuration, by_address), BlockOrder(document, sources)
    for resource in (*by_address.values(), *plan.invocations):
        linker.link(resource)
        resource.order = order.of(resource.address or "")

    plan.notes = list(_notes(document, plan, sources, unknown))
    return plan


def _of_unknown_types(document: PlanDocument, catalog: Catalog) -> list[ResourceChange]:
    """Returns this provider's resources that the catalogue lacks. Raises PlanError if one is deleted."""
    known = catalog.all_types()
    managed = (change for change in document.resource_changes if change.mode == "managed")
    unknown = [change for change in managed if change.type.startswith(TYPE_PREFIX) and change.type not in known]
    if deleted := [one_line(change.address) for change in unknown if "delete" in change.change.actions]:
        raise PlanError(
            tr("The plan deletes {resources}.", resources=listed(deleted)),
            tr("The catalogue has no such type, so the review cannot tell whether data is lost."),
            remedies=[_SAME_CATALOG],
        )
    return unknown


def _add_change(
    plan: Plan, resource_type: ResourceType, change: ResourceChange, block: ConfiguredResource | None
) -> None:
    facts, added = change.change, []
    if "forget" in facts.actions:
        added.append(Resource.planned(resource_type, facts.before, facts.before, address=change.address))
        plan.forgotten.append(added[-1])
    if facts.actions != ["forget"]:
        added.append(_resource(resource_type, change, block))
        plan.resources.append(added[-1])
    for resource in added:
        plan.changes[resource] = change
        plan.secrets[resource] = secrets_of(resource, facts)
        plan.marked[resource] = marked_values(resource, facts)
        plan.hidden[resource] = hidden_paths(resource_type, facts.after_sensitive or facts.before_sensitive)


def _resource(resource_type: ResourceType, change: ResourceChange, block: ConfiguredResource | None) -> Resource:
    facts = change.change
    after = None if facts.after is None else _with_unknowns(facts.after, facts.after_unknown)
    written = None
    if block and after:
        written = frozenset(path for path, spec in resource_type.attributes.items() if _is_written(spec, after, block))
    resource = Resource.planned(
        resource_type,
        None if "forget" in facts.actions else facts.before,
        after,
        written=written,
        address=change.address,
        replacing={"create", "delete"} <= set(facts.actions),
    )
    resource.action_reason = change.action_reason
    resource.replace_paths = facts.replace_paths
    resource.previous_address = change.previous_address
    resource.importing = facts.importing is not None
    resource.creates_first = facts.actions == ["create", "delete"]
    resource.deposed = change.deposed
    return resource


def _invocations(document: PlanDocument, by_address: Mapping[str, Resource]) -> Iterator[tuple[Invocation, Any]]:
    """Yields each operation that the apply runs, with the marks of its sensitive arguments."""
    for action in document.action_invocations:
        if action.type == ACTION.type_name:
            trigger = action.lifecycle_action_trigger
            invocation = Invocation(
                resource_type=ACTION,
                change_type="invoke",
                attributes=_with_unknowns(action.config_values or {}, action.config_unknown),
                address=action.address,
                trigger=by_address.get(trigger.triggering_resource_address) if trigger else None,
            )
            yield invocation, action.config_sensitive
    for change in document.resource_changes:
        facts = change.change
        if change.mode == "managed" and change.type == SERVICE_OPERATION.type_name and facts.after is not None:
            after = _with_unknowns(facts.after, facts.after_unknown)
            # Its id is unknown exactly when it runs again.
            if after.get("id") is UNKNOWN:
                invocation = Invocation(
                    resource_type=SERVICE_OPERATION, change_type="invoke", attributes=after, address=change.address
                )
                yield invocation, facts.after_sensitive


def _with_unknowns(value: Any, unknown: Any) -> Any:
    if unknown is True:
        return UNKNOWN
    if isinstance(value, dict) and isinstance(unknown, dict):
        return value | {key: _with_unknowns(value.get(key), mark) for key, mark in unknown.items() if mark}
    if isinstance(value, list) and isinstance(unknown, list) and len(value) == len(unknown):
        return list(map(_with_unknowns, value, unknown))
    return value


def _is_written(spec: AttributeSpec, after: Mapping[str, Any], block: ConfiguredResource) -> bool:
    expression, planned = block.expression(spec.attribute[0]), get_attribute(after, spec)
    if expression is None or planned is None:
        return False
    if expression.constant_value is not UNKNOWN:
        return get_attribute({spec.attribute[0]: expression.constant_value}, spec) is not None
    if len(spec.attribute) == 1 or planned is not UNKNOWN or spec.param.ref is not None:
        return True
    # Only the files say which fields a computed object sets. But one that is left out is planned as its default,
    # unless the resource may adopt an instance.
    return bool(spec.param.default) and after.get("adopt_existing_on_create") is not True


def _notes(
    document: PlanDocument, plan: Plan, sources: Sources | None, unknown: Sequence[ResourceChange]
) -> Iterator[Text]:
    if unknown:
        types = listed(sorted({one_line(change.type) for change in unknown}))
        yield tr("The catalogue lacks {types}, so no rule checks that. {remedy}", types=types, remedy=_SAME_CATALOG)
    if document.errored:
        yield tr("The plan ended with an error, so it lacks the resources that Terraform did not get to.")
    elif not plan.complete:
        yield tr("The plan covers only a part of the configuration, as with -target.")
    if is_refresh_only(document, sources):
        yield tr("The plan only refreshes the state, as with -refresh-only. It changes nothing in the cloud.")
        if drifted := [one_line(change.address) for change in document.resource_drift]:
            yield tr("It records what has changed outside of Terraform: {resources}.", resources=listed(drifted))
    elif not plan.blocks and not unknown:
        yield tr("The plan has no resource of this provider.")
