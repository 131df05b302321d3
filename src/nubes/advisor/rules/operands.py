"""Reads the values that a check of the catalogue names, as they will be after the apply."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rules.items import cloud_uid, find_item, subresource_type
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Check
from nubes.catalog.resource_types import AttributeSpec, ResourceType, SubresourceType
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.engine.plan.subresource_lookup import matches
from nubes.engine.plan.value_checks import Reading, own_readings
from nubes.values.basics import Values
from nubes.values.codec import default_of


@dataclass
class Operands:
    """What one check reads for one resource."""

    readings: dict[str, Reading]
    current: Values | None  # the resource's values in the cloud; None if the apply creates it
    owners: dict[str, Resource] = field(default_factory=dict)  # for an operand of another resource, that resource


def has_check(*kinds: str) -> Callable[[ResourceType], bool]:
    """Selects the resource types that have a check of one of these kinds."""
    return lambda resource_type: any(check.kind in kinds for check in resource_type.checks)


def written_values(resource: Resource) -> Values:
    """The planned values, without those that are unknown only because the configuration leaves them out."""
    may_be_written = resource.written is None and not resource.adopts
    return {
        path: value
        for path, value in resource.values.items()
        if is_known(value) or may_be_written or resource.sets(path)
    }


async def current_values(snapshot: Snapshot, resource: Resource) -> Values | None:
    """The values of the object that the resource has or adopts. None if the apply creates one."""
    if not resource.is_new:
        return resource.prior_values
    if not (resource.adopts or resource.reattaching):
        return None
    if not isinstance(resource.resource_type, SubresourceType):
        return await snapshot.remote_values(resource) if await snapshot.existing_with_name(resource) else None
    parent = await snapshot.parent(resource)
    uid = await cloud_uid(snapshot, parent) if parent else None
    key = {path: resource.values.get(path, UNKNOWN) for path in resource.resource_type.key}
    if uid is None or not is_known(key):
        return None
    return next(iter(matches(resource.resource_type, await snapshot.cloud.instance(uid), key) or ()), None)


async def operands_of(snapshot: Snapshot, resource: Resource, check: Check) -> Operands:
    """Reads the operands. One that leads to no resource is left out, and the check then does not apply."""
    current = await current_values(snapshot, resource)
    operands = Operands(own_readings(resource.resource_type, check, written_values(resource), current), current)
    for operand in check.operands:
        link, _, path = operand.rpartition(":")
        if link in ("", "before") or not (parent := await snapshot.parent(resource)):
            continue
        if link != "parent":
            await _read_sibling(snapshot, resource, parent, operand, operands)
        elif found := parent.resource_type.locate(path):
            owner, value = await _value_of(snapshot, parent, found[0])
            operands.readings[operand] = Reading(*found, value, owner.label)
            operands.owners[operand] = owner
    return operands


async def _value_of(snapshot: Snapshot, instance: Resource, spec: AttributeSpec) -> tuple[Resource, Any]:
    """The value, and the resource that decides it."""
    try:
        setting = await snapshot.setting(instance, spec.path)
    except NotChecked:
        if instance.change_type == "remote" or instance.values.get(spec.path) is not UNKNOWN:
            raise
        # A value that is unknown until apply is at least set.
        return instance, UNKNOWN
    return setting.owner, setting.value


async def _read_sibling(
    snapshot: Snapshot, resource: Resource, parent: Resource, operand: str, operands: Operands
) -> None:
    link, _, path = operand.rpartition(":")
    own_type = resource.resource_type
    name = next((check.names for check in own_type.checks if check.param == link and check.names), None)
    own = own_type.locate(link)
    key = resource.values.get(own[0].path) if own else None
    if name is None or not isinstance(key, str):
        return
    sibling_type = subresource_type(snapshot, own_type.service, name)
    item, found = await find_item(snapshot, parent, sibling_type, key.strip()), sibling_type.locate(path)
    if item is None or found is None:
        return
    spec, value = found[0], item.values.get(found[0].path, UNKNOWN)
    if item.resource:
        operands.owners[operand] = item.resource
        if spec.path not in written_values(item.resource) and item.resource.is_new:
            current = await current_values(snapshot, item.resource)
            value = default_of(spec.param) if current is None else current.get(spec.path, UNKNOWN)
    operands.readings[operand] = Reading(*found, value, item.label)
