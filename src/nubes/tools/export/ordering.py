"""Finds the order that the platform needs where no parameter gives it, from the catalogue's `create_after`."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeVar

from nubes.api.models import Instance
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType
from nubes.common.json_values import is_uuid
from nubes.values.attributes import from_params

_Node = TypeVar("_Node")


def create_after(resource_type: ResourceType) -> tuple[str, ...]:
    """Lists the resource types that the platform needs before this one."""
    if isinstance(resource_type, ModifierType):
        return resource_type.definition.create_after
    return resource_type.service.service.create_after if isinstance(resource_type, InstanceType) else ()


def linking_services(catalog: Catalog, exported: set[int]) -> set[int]:
    """The services whose instances must be read to order those of `exported`: a vDC links an Edge to its org."""
    ordered = [
        resource_type
        for resource_type in catalog.resource_types.values()
        if resource_type.service.id in exported and create_after(resource_type)
    ]
    earlier = {
        catalog.resource_types[name].service.id
        for resource_type in ordered
        for name in create_after(resource_type)
        if name in catalog.resource_types
    }
    refers_to = {
        service_id: {spec.param.ref for spec in resource_type.attributes.values() if spec.param.ref}
        for service_id, resource_type in catalog.instances.items()
    }
    return earlier | reachable(refers_to, earlier | {resource_type.service.id for resource_type in ordered})


def relatives(catalog: Catalog, instances: Mapping[str, Instance]) -> dict[str, set[str]]:
    """Maps each instance to itself, its ancestors and its descendants, by their references."""
    refers_to = {
        uid: set(uuids_in(from_params(resource_type, instance.params)))
        for uid, instance in instances.items()
        if (resource_type := catalog.instances.get(instance.service_id or 0))
    }
    related: dict[str, set[str]] = defaultdict(set)
    for uid in instances:
        for ancestor in reachable(refers_to, [uid]) | {uid}:
            related[uid].add(ancestor)
            related[ancestor].add(uid)
    return related


def reachable(graph: Mapping[_Node, Iterable[_Node]], starts: Iterable[_Node]) -> set[_Node]:
    """The nodes that one or more edges lead to."""
    found: set[_Node] = set()
    waiting = list(starts)
    while waiting:
        new = set(graph.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def uuids_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        yield from uuids_in(list(value.values()))
    elif isinstance(value, list):
        for member in value:
            yield from uuids_in(member)
    elif is_uuid(value):
        yield value.strip().lower()
