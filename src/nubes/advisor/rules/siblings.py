"""Items of one instance that name each other, such as a database and its owner, and items that exist already."""

from collections.abc import AsyncIterator, Iterator
from difflib import get_close_matches
from itertools import islice

from nubes.advisor.findings import NotChecked
from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.items import (
    Item,
    Items,
    all_items,
    cloud_uid,
    find_item,
    is_deleted,
    key_of,
    listed_items,
    planned_items,
    subresource_type,
)
from nubes.advisor.rules.operands import current_values, has_check, written_values
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Check, ValuePath
from nubes.catalog.resource_types import AttributeSpec, ResourceType, SubresourceType
from nubes.common.messages import Message, Text, catalogue_text, tr
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.terminal import quoted
from nubes.engine.plan.subresource_lookup import import_key, matches
from nubes.engine.plan.value_checks import Cell, own_readings, subjects
from nubes.values.basics import Values

_NAMED = 5
_SUGGESTION_POOL = 200


def _named(resource_type: ResourceType, check: Check, desired: Values, current: Values | None) -> Iterator[Cell]:
    """Yields the values that name a sibling."""
    for cells in subjects(check, own_readings(resource_type, check, desired, current)):
        yield from (member for member in cells[check.param or ""].members() if member.text)


def _meant(text: str, items: Items) -> tuple[str | None, bool]:
    """Returns the key that is nearest to `text`, and whether no other can have been meant."""
    by_folded = {key.casefold(): key for key in islice(items.present, _SUGGESTION_POOL)}
    if text.casefold() in by_folded:
        return by_folded[text.casefold()], True
    near = get_close_matches(text.casefold(), by_folded, n=2, cutoff=0.6)
    if not near:
        return None, False
    # app1 and app2 are two names, and neither is a typo of the other.
    is_typo = get_close_matches(text.casefold(), near, cutoff=0.8) and _digits(text) == _digits(near[0])
    return by_folded[near[0]], len(near) == 1 and bool(is_typo)


def _digits(text: str) -> list[str]:
    return [character for character in text if character.isdigit()]


@rule(
    "sibling-missing",
    "error",
    90,
    tr("A value names a user, a database or another item that its instance lacks."),
    on=has_check("names"),
    change_types=(*NEW, "update"),
)
async def sibling_missing(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    own_type = resource.resource_type
    for check in own_type.checks:
        # Where the platform wants no order, a sibling that comes later in the plan is in time.
        if not check.names or (check.severity == "warning" and not snapshot.complete):
            continue
        located = own_type.locate(check.param or "")
        if not located or not _is_sent(resource, located[0], check) or await _adopts_one(snapshot, resource):
            continue
        cells = list(_named(own_type, check, written_values(resource), None if resource.is_new else resource.values))
        if not cells or not (parent := await snapshot.parent(resource)):
            continue
        sibling_type = subresource_type(snapshot, own_type.service, check.names)
        for cell in cells:
            if await find_item(snapshot, parent, sibling_type, cell.text):
                continue
            items = await all_items(snapshot, parent, sibling_type)
            deleter = items.deleted.get(cell.text)
            if not items.is_whole and not deleter:
                raise NotChecked(
                    tr(
                        "Not every {type} of {instance} can be seen.",
                        type=sibling_type.type_name,
                        instance=parent.label,
                    )
                )
            nearest, is_certain = (None, False) if deleter else _meant(cell.text, items)
            is_certain = is_certain and snapshot.complete and check.severity == "error"
            yield Problem(
                Message(
                    tr("{attribute} names no {type}", attribute=cell.where, type=sibling_type.type_name),
                    _absence(cell, sibling_type, parent, deleter),
                    tr("The nearest is {nearest}.", nearest=quoted(nearest)) if nearest else None,
                    catalogue_text(check.explanation),
                    facts={"check": check.name},
                ),
                tr(
                    "Correct {attribute}, or add that {type}. Refer to its resource, so that Terraform makes it first.",
                    attribute=cell.where,
                    type=sibling_type.type_name,
                ),
                located[0].attribute,
                (parent, deleter),
                (Fix(resource, located[0].attribute, nearest, cell.inside),) if nearest and is_certain else (),
                None if check.severity == "error" and snapshot.complete else "warning",
            )


def _is_sent(resource: Resource, spec: AttributeSpec, check: Check) -> bool:
    """Whether the value changes, or a modify of another one carries it to a platform that checks it again."""
    is_carried = check.severity == "error" and "modify" in spec.by_role
    return any(map(resource.changes, resource.resource_type.attributes if is_carried else [spec.path]))


async def _adopts_one(snapshot: Snapshot, resource: Resource) -> bool:
    return resource.is_new and await current_values(snapshot, resource) is not None


def _absence(cell: Cell, sibling_type: SubresourceType, parent: Resource, deleter: Resource | None) -> Text:
    if deleter:
        return tr("It names {value}, and this plan deletes {resource}.", value=cell.shown, resource=deleter.label)
    return tr(
        "{instance} has no {type} {value}, and the plan makes none before this resource.",
        instance=parent.label,
        type=sibling_type.type_name,
        value=cell.shown,
    )


def _checks_naming(resource_type: ResourceType) -> list[Check]:
    """The checks by which other subresources name the items of this type."""
    if not isinstance(resource_type, SubresourceType):
        return []
    checks = resource_type.service.checks
    return [
        check for check in checks if check.names == resource_type.name and check.subresource and check.severity != "off"
    ]


@rule(
    "sibling-in-use",
    "error",
    90,
    tr("A user, a database or another item is deleted while a sibling names it."),
    on=lambda resource_type: bool(_checks_naming(resource_type)),
    change_types=("destroy", "replace"),
)
async def sibling_in_use(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    own_type = resource.resource_type
    assert isinstance(own_type, SubresourceType)
    if not is_deleted(resource) or not (key := key_of(own_type, resource.prior_values)):
        return
    if not (parent := await snapshot.parent(Resource.planned(own_type, resource.prior, None))):
        return
    keeps_key = resource.change_type == "replace" and key == key_of(own_type, resource.values)
    attribute = own_type.parent_attribute
    stays = keeps_key and resource.attributes.get(attribute) == (resource.prior or {}).get(attribute)
    for check in _checks_naming(own_type):
        holder_type = subresource_type(snapshot, own_type.service, check.subresource or "")
        # While Terraform plans, a sibling that has not been seen may be going as well. Nothing asks that of the
        # siblings of an item that comes back under the same name.
        read = all_items if snapshot.complete or stays else planned_items
        items = (await read(snapshot, parent, holder_type)).present.values()
        holders = [item for item in items if _holds(item, check, key)]
        if not holders or (stays and not check.protects):
            continue
        remedy = tr(
            "Keep this resource, or delete what names it as well. To only forget it, apply keep_on_destroy = true."
        )
        if resource.change_type == "replace":
            remedy = tr("Undo the change that replaces it. For the new values, add another resource with a new name.")
        is_certain = snapshot.complete or any(item.resource for item in holders)
        yield Problem(
            Message(
                tr("it is deleted while other items name it"),
                tr("A replacement deletes it first.") if resource.change_type == "replace" else None,
                tr("These name it, and stay: {items}.", items=", ".join(item.label for item in holders[:_NAMED])),
                catalogue_text(check.explanation),
                facts={"check": check.name},
            ),
            remedy,
            chain=(parent, *(item.resource for item in holders[:_NAMED])),
            severity=None if check.protects and check.severity == "error" and is_certain else "warning",
        )


def _holds(item: Item, check: Check, key: str) -> bool:
    """Whether an item that exists, and stays, names this key."""
    if item.resource and item.resource.is_new:
        return False
    return any(cell.text == key for cell in _named(item.resource_type, check, {}, item.values))


@rule(
    "item-exists",
    "error",
    90,
    tr("A user, a database or another item is created where its instance has one already."),
    on=lambda resource_type: isinstance(resource_type, SubresourceType) or has_check("makes")(resource_type),
    change_types=NEW,
)
async def item_exists(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    own_type = resource.resource_type
    if not isinstance(own_type, SubresourceType):
        async for problem in _made_twice(snapshot, resource):
            yield problem
        return
    key = {path: resource.values.get(path, UNKNOWN) for path in own_type.key}
    if not key or not is_known(key) or resource.reattaching or resource.attributes.get("adopt_existing_on_create"):
        return
    if resource.change_type == "replace" and (not resource.prior or _keeps_its_key(resource, own_type)):
        return
    if resource.attributes.get(own_type.parent_attribute) is UNKNOWN and not _may_be_adopted(snapshot, own_type):
        return
    parent = await snapshot.parent(resource)
    if not parent or not await listed_items(snapshot, parent, own_type):
        return
    uid = await cloud_uid(snapshot, parent)
    if not uid or not matches(own_type, await snapshot.cloud.instance(uid), key):
        return
    name = import_key(own_type, key)
    if name in (await planned_items(snapshot, parent, own_type)).deleted:
        return  # the plan itself refuses this, and gives the moved block
    spec = own_type.attributes[own_type.key[-1]]
    yield Problem(
        Message(
            tr("it exists already"),
            tr("{instance} has the {type} {name}.", instance=parent.label, type=own_type.type_name, name=quoted(name)),
        ),
        tr(
            "Choose another {attribute}. To take that one over, set adopt_existing_on_create = true.",
            attribute=spec.name,
        ),
        spec.attribute,
        (parent,),
    )


def _keeps_its_key(resource: Resource, own_type: SubresourceType) -> bool:
    before, after = key_of(own_type, resource.prior_values), key_of(own_type, resource.values)
    return (before or "").casefold() == (after or "").casefold()


def _may_be_adopted(snapshot: Snapshot, own_type: SubresourceType) -> bool:
    """Whether a parent whose id is unknown can have items already."""
    return any(parent.adopts for parent in snapshot.new_instances(own_type.service.id))


async def _made_twice(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    """Yields what the create of an instance makes by itself in another one, where that has it already."""
    for check in resource.resource_type.checks:
        if not check.makes or await snapshot.existing_uid(resource):
            continue
        if not (target := await snapshot.follow(resource, ValuePath(check.param or ""))):
            continue
        for name, key in check.makes.items():
            item_type = snapshot.catalog.resource_types.get(f"{target.resource_type.type_name}_{name}")
            if not isinstance(item_type, SubresourceType):
                raise NotChecked(
                    tr("The catalogue has no {path} in {type}.", path=name, type=target.resource_type.type_name)
                )
            if item := await find_item(snapshot, target, item_type, key):
                yield Problem(
                    Message(
                        tr("its create makes a {type} that exists already", type=item_type.type_name),
                        tr(
                            "{instance} has the {type} {name}.",
                            instance=target.label,
                            type=item_type.type_name,
                            name=quoted(key),
                        ),
                        catalogue_text(check.explanation),
                        facts={"check": check.name},
                    ),
                    tr("Remove {item}, or refer to another instance.", item=item.label),
                    chain=(target, item.resource),
                    severity="warning" if check.severity == "warning" else None,
                    confidence=70 if check.severity == "warning" else None,
                )


RULES = (sibling_missing, sibling_in_use, item_exists)
