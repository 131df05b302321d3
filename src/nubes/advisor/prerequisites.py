"""Finds the changes of a plan that a resource needs, but that nothing makes it wait for."""

from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Param, ValuePath
from nubes.catalog.resource_types import ChildType, ModifierType, SubresourceType
from nubes.common.json_values import as_text, is_uuid, lookup
from nubes.common.messages import Text, tr
from nubes.common.sentinels import is_known
from nubes.common.terminal import quoted
from nubes.engine.plan.subresource_lookup import items_of
from nubes.values.basics import name_key
from nubes.values.references import references


class Prerequisite(NamedTuple):
    """A resource that must be applied first, and why."""

    resource: Resource
    evidence: Text
    attribute: tuple[str, ...] = ()
    is_certain: bool = True


@dataclass
class Surroundings:
    """The instances that a resource refers to, directly or through others."""

    instances: list[Resource] = field(default_factory=list)
    gap: NotChecked | None = None  # why there may be more


def may_run_first(resource: Resource, other: Resource) -> bool:
    """Whether Terraform may start `resource` before `other` is applied."""
    return other is not resource and not resource.waits_for(other)


async def named_instances(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Prerequisite]:
    """Yields the new instances that a resource refers to by their display names."""
    resource_type = resource.resource_type
    named = [
        (one.spec.attribute, one.service_id, one.target)
        for one in references(resource_type, resource.values)
        if resource.changes(one.spec.path)
    ]
    if isinstance(resource_type, ChildType) and resource.is_new:
        parent = resource.attributes.get(resource_type.parent_attribute)
        if isinstance(parent, str):
            named.append(((resource_type.parent_attribute,), resource_type.service.id, parent))
    for attribute, service_id, name in named:
        for target in () if is_uuid(name) else snapshot.planned_namesakes(service_id, name):
            if target.is_new and may_run_first(resource, target) and not await exists_already(snapshot, target):
                evidence = tr(
                    "{attribute} is the name {name}, and this plan creates that instance.",
                    attribute=".".join(attribute),
                    name=quoted(name),
                )
                yield Prerequisite(target, evidence, attribute)


async def exists_already(snapshot: Snapshot, instance: Resource) -> bool:
    """Whether the cloud has the instance all through the apply."""
    return instance.change_type != "replace" and await snapshot.existing_uid(instance) is not None


async def named_items(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Prerequisite]:
    """Yields the new subresources that a subresource names, such as the owner of a database."""
    resource_type = resource.resource_type
    if not isinstance(resource_type, SubresourceType):
        return
    for path, spec in resource_type.attributes.items():
        for kind, name in _item_names(spec.param, resource.values.get(path)) if resource.changes(path) else ():
            type_name = resource_type.type_name.removesuffix(resource_type.name) + kind
            namesakes = _new_items(snapshot).get((type_name, name_key(name)), [])
            item = await _on_same_parent(snapshot, resource, namesakes)
            if item and may_run_first(resource, item) and not await _is_listed(snapshot, item, name):
                evidence = tr(
                    "{attribute} names {name}, which this plan creates.", attribute=spec.name, name=quoted(name)
                )
                yield Prerequisite(item, evidence, spec.attribute)


async def earlier_changes(snapshot: Snapshot, resource: Resource, around: Surroundings) -> AsyncIterator[Prerequisite]:
    """Yields the changes of its surroundings without which, as the other rules say, the resource would fail.

    So each rule about a chain also gives its order: a cluster after SNAT, or a bucket after a higher quota.
    """
    assert snapshot.predictor
    unordered = [one async for one in changes_of(snapshot, around.instances) if may_run_first(resource, one)]
    fails_anyway = await snapshot.predictor(snapshot, resource) if unordered else {}
    for change in unordered:
        reasons = await snapshot.predictor(_before(snapshot, change), resource)
        if reason := next((message for rule, message in reasons.items() if rule not in fails_anyway), None):
            yield Prerequisite(change, tr("Until that is applied, this holds: {problem}.", problem=reason.headline))


async def changes_of(snapshot: Snapshot, instances: Iterable[Resource]) -> AsyncIterator[Resource]:
    """Yields the resources that modify or resume these instances."""
    for instance in instances:
        if instance.change_type == "update" or (instance.adopts and await snapshot.existing_uid(instance)):
            yield instance
        for resource_type in snapshot.modifier_types(instance.resource_type.service.id):
            for modifier in await snapshot.children(instance, resource_type):
                if modifier.is_changing and modifier.change_type != "destroy":
                    yield modifier


async def surroundings(snapshot: Snapshot, resource: Resource) -> Surroundings:
    """Follows every reference, as far as it can be followed."""
    around, waiting = Surroundings(), [resource]
    while waiting:
        one = waiting.pop()
        paths: list[ValuePath | None] = [path for path, spec in one.resource_type.attributes.items() if spec.param.ref]
        for path in [*paths, None] if isinstance(one.resource_type, ChildType) else paths:
            try:
                target = await (snapshot.follow(one, path) if path else snapshot.parent(one))
            except NotChecked as reason:
                around.gap = around.gap or reason
                continue
            if target and target is not resource and target not in around.instances:
                around.instances.append(target)
                waiting.append(target)
    return around


def may_lack_order(snapshot: Snapshot, resource: Resource) -> bool:
    """Whether any change that could concern this resource is not ordered before it. If not, nothing needs reading."""
    key = (may_lack_order, resource.order)
    if key not in snapshot.indexes:
        changes = _modifications(snapshot)
        concerned = (one for service_id in _services_above(snapshot, resource) for one in changes.get(service_id, ()))
        snapshot.indexes[key] = any(may_run_first(resource, one) for one in concerned)
    return bool(snapshot.indexes[key])


def _services_above(snapshot: Snapshot, resource: Resource) -> set[int]:
    found = set() if resource.is_instance else {resource.resource_type.service.id}
    waiting = [resource.resource_type, *(snapshot.catalog.instances[service_id] for service_id in found)]
    while waiting:
        new = {spec.param.ref for spec in waiting.pop().attributes.values() if spec.param.ref} - found
        found |= new
        waiting += filter(None, map(snapshot.catalog.instances.get, new))
    return found


def _modifications(snapshot: Snapshot) -> dict[int, list[Resource]]:
    """Returns, by service, the resources that may modify an instance."""
    if _modifications not in snapshot.indexes:
        found = snapshot.indexes[_modifications] = defaultdict(list)
        for one in snapshot.resources:
            is_modifier = isinstance(one.resource_type, ModifierType)
            modifies = one.change_type == "update" or (one.is_new if is_modifier else one.adopts)
            if modifies and (is_modifier or one.is_instance):
                found[one.resource_type.service.id].append(one)
    by_service: dict[int, list[Resource]] = snapshot.indexes[_modifications]
    return by_service


def _before(snapshot: Snapshot, change: Resource) -> Snapshot:
    """Returns the cloud with all of the plan applied, except one change and what waits for it."""
    key = (_before, change)
    if key not in snapshot.indexes:
        resources = []
        for one in snapshot.resources:
            if one is not change and not (one.is_changing and one.waits_for(change)):
                resources.append(one)
            elif one.prior:
                resources.append(Resource.planned(one.resource_type, one.prior, one.prior, address=one.address))
        snapshot.indexes[key] = Snapshot(snapshot.catalog, snapshot.cloud, resources, complete=snapshot.complete)
    earlier: Snapshot = snapshot.indexes[key]
    return earlier


def _item_names(param: Param, value: Any) -> Iterator[tuple[str, str]]:
    """Yields the kind and the name of each subresource that a value names."""
    if isinstance(value, list):
        for entry in value:
            yield from _item_names(param, entry)
    elif isinstance(value, dict):
        for member in param.fields:
            yield from _item_names(member, lookup(value, member.code))
    elif param.names_item and isinstance(value, str):
        yield param.names_item, value


def _new_items(snapshot: Snapshot) -> dict[tuple[str, str], list[Resource]]:
    """Returns the new subresources by type and name."""
    if _new_items not in snapshot.indexes:
        found = snapshot.indexes[_new_items] = defaultdict(list)
        for one in snapshot.resources:
            if one.is_new and isinstance(one.resource_type, SubresourceType) and one.resource_type.key:
                for name in _names_in_key(one.values.get(one.resource_type.key[0])):
                    found[one.resource_type.type_name, name].append(one)
    by_name: dict[tuple[str, str], list[Resource]] = snapshot.indexes[_new_items]
    return by_name


def _names_in_key(value: Any) -> list[str]:
    """The key of an item is its name, or a list of entries where one resource stands for several items."""
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return [name for member in members for name in _names_in_key(member)]
    return [name_key(as_text(value))] if value is not None and is_known(value) else []


async def _on_same_parent(snapshot: Snapshot, resource: Resource, items: list[Resource]) -> Resource | None:
    if not any(may_run_first(resource, item) for item in items) or not (parent := await snapshot.parent(resource)):
        return None
    assert isinstance(items[0].resource_type, SubresourceType)
    return next((one for one in await snapshot.children(parent, items[0].resource_type) if one in items), None)


async def _is_listed(snapshot: Snapshot, item: Resource, name: str) -> bool:
    """Whether the parent has the item already, so that its create only adopts it."""
    assert isinstance(item.resource_type, SubresourceType)
    parent = await snapshot.parent(item) if item.adopts else None
    if not parent or not (uid := await snapshot.existing_uid(parent)):
        return False
    listed = items_of(item.resource_type, await snapshot.cloud.instance(uid)) or []
    return any(name_key(name) in _names_in_key(one.get(item.resource_type.key[0])) for one in listed)
