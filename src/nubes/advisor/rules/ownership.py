"""Resources that undo each other, and destroys that pull the ground from under others."""

from collections.abc import AsyncIterator

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.rules.services import EDGE, VAPP, VDC, entries, instances
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.resource_types import AttributeSpec, ModifierType, ResourceType, SubresourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.sentinels import is_known
from nubes.values.equality import same

# The platform documents that it refuses these deletes. Others may go through, and break the dependants.
_GUARDED = (EDGE, VDC)


def _may_share_fields(resource_type: ResourceType) -> bool:
    if isinstance(resource_type, SubresourceType):
        modify = resource_type.service.operation("modify")
        return bool(modify and modify.param(resource_type.collection))
    return any(operation.kind == "modifier" for operation in resource_type.service.operations)


def _overlap(spec: AttributeSpec, one: Resource, other: Resource) -> bool:
    """Modifiers keep the entries of a keyed list that they do not name."""
    key, values = spec.param.list_key, (one.values.get(spec.path), other.values.get(spec.path))
    if not key or one.is_instance or other.is_instance:
        return True
    mine, theirs = ({as_text(entry.get(key)) for entry in entries(value)} for value in values)
    return bool(mine & theirs)


def _writes(resource: Resource, path: str) -> bool:
    if resource.change_type not in PLANNED:
        return False
    if resource.written is None and not resource.resource_type.attributes[path].required:
        raise NotChecked("The plan does not show which attributes the configuration sets.")
    return resource.written is None or path in resource.written


@rule(
    "field-owned-twice",
    "error",
    95,
    "Two resources set the same field of one instance.",
    on=_may_share_fields,
    change_types=("create", "update", "unchanged"),
)
async def field_owned_twice(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    resource_type = resource.resource_type
    if not (resource.is_instance or isinstance(resource_type, ModifierType | SubresourceType)):
        return
    if not (instance := await snapshot.instance_of(resource)):
        return
    if isinstance(resource_type, SubresourceType):
        whole = instance.resource_type.attributes.get(resource_type.collection)
        if whole and _writes(instance, whole.path) and not is_empty(instance.values.get(whole.path)):
            yield Problem(
                f"{whole.name} has two owners",
                f"{whole.name} on {instance.label} is the whole set, so each apply of it removes this one.",
                f"Take {whole.name} out of {instance.label}, or move this item into it.",
                chain=(instance,),
                severity="warning",
                about=await snapshot.instance_key(instance),
            )
        return
    for path, spec in resource_type.attributes.items():
        owners = [instance, *await snapshot.modifiers(instance, path)]
        others = (one for one in owners if one is not resource and _overlap(spec, resource, one))
        other = next((one for one in others if _writes(one, path)), None)
        if other is None or not _writes(resource, path):
            continue
        mine, theirs = resource.values.get(path), other.values.get(path)
        differ = is_known(mine) and is_known(theirs) and not same(mine, theirs)
        effect = (
            "Their values differ, so each apply undoes the last." if differ else "Once they differ, they will fight."
        )
        yield Problem(
            f"{spec.name} has two owners",
            f"{other.label} sets the same field. {effect}",
            f"Take {spec.name} out of one of them. Where it is left out, it keeps its live value.",
            spec.attribute,
            (other,),
            severity=None if differ else "warning",
            about=(await snapshot.instance_key(instance), path),
        )


@rule(
    "destroy-under-dependants",
    "error",
    90,
    "An instance is deleted while others refer to it.",
    on=instances(),
    change_types=("destroy",),
)
async def destroy_under_dependants(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if snapshot.status(resource) is not Status.DELETED:
        return
    users, usage = await dependants(snapshot, resource)
    if not users.members:
        usage.require_complete()
        return
    service_id = resource.resource_type.service.id
    effect = "The platform refuses the delete, or they stop working."
    if service_id in _GUARDED:
        effect = "The platform refuses the delete while they exist, even suspended."
    elif service_id == VAPP:
        effect = "The delete takes them with it."
    # One that has not been seen may be deleted by this same plan.
    is_certain = snapshot.complete or users.totals["planned"] > 0
    yield Problem(
        "it is deleted while other instances depend on it",
        f"After this plan, these still refer to it: {users.named()}. {effect}",
        "Set keep_on_destroy = true on it and apply that first, or delete those instances before it.",
        chain=tuple(users.first()),
        severity="error" if is_certain and service_id in _GUARDED else "warning",
    )


RULES = (field_owned_twice, destroy_under_dependants)
