"""The users, databases, topics and the like that an instance has: in the plan, and in the cloud."""

from dataclasses import dataclass, field
from typing import NamedTuple

from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Service
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import SubresourceType
from nubes.common.sentinels import is_known
from nubes.common.terminal import quoted
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.engine.plan.subresource_lookup import import_key, items_of
from nubes.values.basics import Values


class Item(NamedTuple):
    """One item of an instance."""

    resource_type: SubresourceType
    key: str
    values: Values
    resource: Resource | None = None  # None for one that only the cloud has

    @property
    def label(self) -> str:
        return self.resource.label if self.resource else f"{self.resource_type.type_name} {quoted(self.key)}"


@dataclass
class Items:
    """The items of one type on an instance after the apply, by key."""

    present: dict[str, Item] = field(default_factory=dict)
    deleted: dict[str, Resource] = field(default_factory=dict)
    is_whole: bool = True  # False if there may be others


def subresource_type(snapshot: Snapshot, service: Service, name: str) -> SubresourceType:
    found = snapshot.catalog.resource_types[f"{TYPE_PREFIX}{service.name}_{name}"]
    assert isinstance(found, SubresourceType)
    return found


def key_of(resource_type: SubresourceType, values: Values) -> str | None:
    """The key of an item, or None while a part of it is unknown."""
    is_there = all(path in values and is_known(values[path]) for path in resource_type.key)
    return import_key(resource_type, values) if is_there else None


def is_deleted(resource: Resource) -> bool:
    """Whether the plan deletes the item that the resource has now."""
    if resource.change_type not in ("destroy", "replace") or not resource.prior:
        return False
    return deletion_policy_of(resource.resource_type, resource.prior).action == "delete"


async def cloud_uid(snapshot: Snapshot, parent: Resource) -> str | None:
    """The UUID of the instance whose items the parent will have. A replacement starts with none."""
    return None if parent.change_type == "replace" else await snapshot.existing_uid(parent)


async def listed_items(snapshot: Snapshot, parent: Resource, resource_type: SubresourceType) -> dict[str, Item] | None:
    """The items that the cloud has now. None where the parent does not list them."""
    uid = await cloud_uid(snapshot, parent)
    if uid is None:
        return {}
    memo = (Item, uid, resource_type.type_name)
    if memo not in snapshot.memos:
        listed = items_of(resource_type, await snapshot.cloud.instance(uid))
        items = (Item(resource_type, import_key(resource_type, values), values) for values in listed or ())
        snapshot.memos[memo] = None if listed is None else {item.key: item for item in items}
    found: dict[str, Item] | None = snapshot.memos[memo]
    return found


async def planned_items(snapshot: Snapshot, parent: Resource, resource_type: SubresourceType) -> Items:
    """The items that the plan shows. This reads nothing from the cloud."""
    memo = (Items, parent, resource_type.type_name)
    if memo in snapshot.memos:
        known: Items = snapshot.memos[memo]
        return known
    items = Items()
    for child in await snapshot.children(parent, resource_type):
        if is_deleted(child) and (old_key := key_of(resource_type, child.prior_values)):
            items.deleted[old_key] = child
        if child.change_type == "destroy" and is_deleted(child):
            continue
        if (key := key_of(resource_type, child.values)) is not None:
            items.present[key] = Item(resource_type, key, child.values, child)
        elif any(map(child.sets, resource_type.key)):
            items.is_whole = False
    if snapshot.complete:
        snapshot.memos[memo] = items
    return items


async def all_items(snapshot: Snapshot, parent: Resource, resource_type: SubresourceType) -> Items:
    """The items of the plan, and those of the cloud that it leaves alone."""
    planned = await planned_items(snapshot, parent, resource_type)
    listed = await listed_items(snapshot, parent, resource_type)
    untouched = {key: item for key, item in (listed or {}).items() if key not in planned.deleted}
    return Items(untouched | planned.present, planned.deleted, planned.is_whole and listed is not None)


async def find_item(snapshot: Snapshot, parent: Resource, resource_type: SubresourceType, key: str) -> Item | None:
    """The item with this key after the apply. The cloud is read only if the plan does not show it."""
    planned = await planned_items(snapshot, parent, resource_type)
    if key in planned.present or key in planned.deleted:
        return planned.present.get(key)
    return (await listed_items(snapshot, parent, resource_type) or {}).get(key)
