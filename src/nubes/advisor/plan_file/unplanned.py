"""Rebuilds what a plan that ended with an error lacks, as far as the advice on `moved` blocks needs it.

The provider refuses a plan that destroys an object and creates it again, and Terraform leaves the refused change out.
So the plan of a rename has only one of its two ends. The other is in the prior state, or in the configuration's files.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from nubes.advisor.plan_file.contents import Block, Plan
from nubes.advisor.plan_file.document import Change
from nubes.advisor.plan_file.graph import modules_of
from nubes.advisor.plan_file.secrets import marked_values, secrets_of
from nubes.advisor.resources import Resource
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import ChildType, InstanceType, OperationType, ResourceType, SubresourceType
from nubes.common.json_values import as_text
from nubes.common.sentinels import UNKNOWN
from nubes.hcl.addresses import Address, Step, calls_of, header_of, split_address, steps_of
from nubes.hcl.configuration import Configuration
from nubes.hcl.sources import Sources
from nubes.hcl.values import Value

_Steps = tuple[Step, ...]


class _Saved(Struct, frozen=True):
    address: str
    mode: str
    type: str
    values: dict[str, Any] = {}
    sensitive_values: Any = None
    deposed_key: str | None = None


class _SavedModule(Struct, frozen=True):
    resources: list[_Saved] = []
    child_modules: list["_SavedModule"] = []


class _Written(NamedTuple):
    """A resource instance of the configuration, with the arguments that tell which object it stands for."""

    address: str
    resource_type: ResourceType
    attributes: dict[str, Any]
    parent: _Steps | None


def add_unplanned(plan: Plan, catalog: Catalog, sources: Sources) -> None:
    """Gives each resource of a plan with an error the list of those that the plan lacks."""
    if not plan.document.errored:
        return
    saved = {steps_of(one.address): one for one in _saved(plan) if one.type in catalog.resource_types}
    written, unread = _written(plan, catalog, sources)
    known = {steps_of(one.address or ""): one for one in (*plan.resources, *plan.forgotten) if not one.deposed}
    unplanned = []
    for steps in dict.fromkeys([*saved, *written]):
        if steps in known:
            continue
        before, after = saved.get(steps), written.get(steps)
        address = (before or written[steps]).address
        module, name, _ = split_address(address)
        block = Block(calls_of(module), *name.split(".", 1))
        prior = before.values if before else None
        attributes = after.attributes if after else prior if block in unread else None
        resource = known[steps] = Resource.planned(
            catalog.resource_types[block.type], prior, attributes, address=address
        )
        marks = Change([], before_sensitive=before.sensitive_values if before else None)
        plan.blocks[resource], plan.hidden[resource] = block, set()
        plan.secrets[resource], plan.marked[resource] = secrets_of(resource, marks), marked_values(resource, marks)
        unplanned.append(resource)
    for steps, declared in written.items():
        resource_type, parent = declared.resource_type, known.get(declared.parent or ())
        if parent and isinstance(resource_type, ChildType):
            known[steps].links.setdefault(resource_type.parent_attribute, [parent])
    for resource in plan.resources:
        resource.unplanned = unplanned


def _saved(plan: Plan) -> Iterator[_Saved]:
    values = (plan.document.prior_state or {}).get("values")
    try:
        waiting = [msgspec.convert(values["root_module"], _SavedModule)] if isinstance(values, dict) else []
    except (KeyError, msgspec.ValidationError):
        return
    while waiting:
        module = waiting.pop()
        waiting += module.child_modules
        yield from (one for one in module.resources if one.mode == "managed" and not one.deposed_key)


def _written(plan: Plan, catalog: Catalog, sources: Sources) -> tuple[dict[_Steps, _Written], set[Block]]:
    """Returns the resource instances of the configuration, and the blocks whose instances cannot be told."""
    found, unread = {}, set()
    for calls, module in modules_of(plan.document.configuration.root_module):
        for block in module.resources:
            if block.mode != "managed" or (resource_type := catalog.resource_types.get(block.type)) is None:
                continue
            try:
                addresses = plan.configuration(sources).instances(calls, header_of(block.address))
            except RecursionError:
                addresses = None
            if addresses is None:
                unread.add(Block(calls, block.type, block.address.partition(".")[2]))
            for address in addresses or ():
                found[steps_of(str(address))] = _naming_arguments(resource_type, plan.configuration(sources), address)
    return found, unread


def _naming_arguments(resource_type: ResourceType, configuration: Configuration, address: Address) -> _Written:
    names = ["resource_name"] if isinstance(resource_type, InstanceType) else [resource_type.parent_attribute]
    if isinstance(resource_type, SubresourceType):
        names += [resource_type.attributes[path].name for path in resource_type.key]
    elif isinstance(resource_type, OperationType):
        names += ["run_id", *(spec.name for spec in resource_type.attributes.values())]
    values = {name: _argument(configuration, address, name) for name in names}
    parent = values[names[0]].id_of if isinstance(resource_type, ChildType) else None
    return _Written(
        str(address),
        resource_type,
        {name: as_text(one.data) if one.is_scalar else UNKNOWN for name, one in values.items()},
        steps_of(str(parent)) if parent else None,
    )


def _argument(configuration: Configuration, address: Address, name: str) -> Value:
    try:
        return configuration.argument(address, name) or Value(None)
    except RecursionError:
        return Value(None)
