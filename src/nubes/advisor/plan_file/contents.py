"""A plan as the rules want it: this provider's resources, linked to one another."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nubes.advisor.plan_file.addresses import calls_of, module_path
from nubes.advisor.plan_file.document import Body, ConfiguredResource, Module, PlanDocument, ResourceChange
from nubes.advisor.plan_file.graph import Graph, LocalReferences
from nubes.advisor.plan_file.secrets import hidden_paths, marked_values, secrets_of
from nubes.advisor.resources import Resource
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import AttributeSpec, ResourceType
from nubes.common.messages import Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.values.attributes import get_attribute

PROVIDER = "nubes"


class Block(NamedTuple):
    """A resource block. With count or for_each, several resources share one."""

    calls: tuple[str, ...]  # the names of the module calls that lead to it
    type: str
    name: str


@dataclass
class Plan:
    """This provider's resources in a plan, and what the plan says about them."""

    resources: list[Resource] = field(default_factory=list)
    blocks: dict[Resource, Block] = field(default_factory=dict)
    secrets: dict[Resource, list[Any]] = field(default_factory=dict)  # what Terraform would not print
    hidden: dict[Resource, set[ValuePath]] = field(default_factory=dict)  # the paths of the attributes that hold those
    marked: dict[Resource, list[Any]] = field(default_factory=dict)  # the secrets that a rule may quote
    complete: bool = True  # False if the configuration has resources that the plan leaves out
    provider_arguments: dict[str, Any] = field(default_factory=dict)  # UNKNOWN unless written as a constant
    notes: list[Text] = field(default_factory=list)  # on what limits the review


def read_plan(document: PlanDocument, catalog: Catalog, local_references: LocalReferences = lambda *_: None) -> Plan:
    """Builds the resources of a plan, and links each to those that its expressions refer to."""
    graph, plan = Graph(document, local_references), Plan()
    changes: dict[Resource, ResourceChange] = {}
    for change in filter(_is_reviewed, document.resource_changes):
        if resource_type := catalog.resource_types.get(change.type):
            resource = _resource(resource_type, change, graph.configured(change))
            changes[resource] = change
            plan.resources.append(resource)
            plan.blocks[resource] = Block(calls_of(module_path(change.module_address)), change.type, change.name)
            plan.secrets[resource] = secrets_of(resource, change.change)
            plan.marked[resource] = marked_values(resource, change.change)
            plan.hidden[resource] = hidden_paths(
                resource_type, change.change.after_sensitive or change.change.before_sensitive
            )

    by_address = {change.address: resource for resource, change in changes.items()}
    for resource, change in changes.items():
        configured = graph.configured(change) if resource.change_type != "destroy" else None
        if configured is None:
            continue
        for name, expression in configured.arguments().items():
            targets = graph.targets(change, expression.references) if expression.references else []
            if linked := [by_address[address] for address in targets if address in by_address]:
                resource.links[name] = linked

    plan.complete = document.complete and not document.errored and not _leaves_out(document, plan)
    plan.provider_arguments = _provider_arguments(document)
    plan.notes = list(_notes(document, plan, graph))
    return plan


def _is_reviewed(change: ResourceChange) -> bool:
    """Whether a change is reviewed. A deposed object is not, nor one that a `removed` block only forgets."""
    is_ours = change.mode == "managed" and change.type.startswith(TYPE_PREFIX)
    return is_ours and not change.deposed and change.change.actions != ["forget"]


def _resource(resource_type: ResourceType, change: ResourceChange, block: ConfiguredResource | None) -> Resource:
    facts = change.change
    after = None if facts.after is None else _with_unknowns(facts.after, facts.after_unknown)
    written = None
    if block and after:
        written = frozenset(path for path, spec in resource_type.attributes.items() if _is_written(spec, after, block))
    replacing = len(facts.actions) > 1
    return Resource.planned(
        resource_type, facts.before, after, written=written, address=change.address, replacing=replacing
    )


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
    # The plan does not say which fields a computed object sets. One that is unknown and no reference was left out.
    return len(spec.attribute) == 1 or planned is not UNKNOWN or spec.param.ref is not None


def _leaves_out(document: PlanDocument, plan: Plan) -> bool:
    """Whether the plan was made with -target. OpenTofu does not say so, but then a plain block has no change."""
    changed = {(calls_of(module_path(one.module_address)), one.type, one.name) for one in document.resource_changes}
    destroying = plan.resources and all(resource.change_type == "destroy" for resource in plan.resources)
    return not destroying and any(block not in changed for block in _plain_blocks(document.configuration.root_module))


def _plain_blocks(module: Module, calls: tuple[str, ...] = ()) -> Iterator[Block]:
    for resource in module.resources:
        if resource.mode == "managed" and resource.type.startswith(TYPE_PREFIX) and not resource.repeats:
            yield Block(calls, resource.type, resource.address.partition(".")[2])
    for name, call in module.module_calls.items():
        if not call.repeats:
            yield from _plain_blocks(call.module, (*calls, name))


def _provider_arguments(document: PlanDocument) -> dict[str, Any]:
    block = document.configuration.provider_config.get(PROVIDER, Body())
    return {name: expression.constant_value for name, expression in block.arguments().items()}


def _notes(document: PlanDocument, plan: Plan, graph: Graph) -> Iterator[Text]:
    if document.errored:
        yield tr("The plan ended with an error, so it lacks the resources that Terraform did not get to.")
    elif not plan.complete:
        yield tr("The plan covers only a part of the configuration, as with -target.")
    if not plan.resources:
        yield tr("The plan has no resource of this provider.")
    used = (graph.configured(change) for change in document.resource_changes if _is_reviewed(change))
    if len({block.provider_config_key for block in used if block}) > 1:
        yield tr("The plan uses several provider blocks. All of its resources are reviewed as if in one account.")
