"""Resources that undo each other, and deletes of instances that others depend on."""

from collections.abc import AsyncIterator, Hashable

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rule import PLANNED, Problem, rule
from nubes.advisor.rules.networks import group_members
from nubes.advisor.rules.readers import entries
from nubes.advisor.rules.services import EDGE, VAPP, VDC, VDC_GROUP, instances
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Group
from nubes.api.models import Status
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import AttributeSpec, ModifierType, ResourceType, SubresourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.messages import Message, tr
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
    """Whether two resources write the same part of a field. Modifiers keep list entries that they do not name."""
    key, values = spec.param.list_key, (one.values.get(spec.path), other.values.get(spec.path))
    if not key or one.is_instance or other.is_instance:
        return True
    mine, theirs = ({as_text(entry.get(key)) for entry in entries(value)} for value in values)
    return bool(mine & theirs)


def _writes(resource: Resource, path: ValuePath) -> bool:
    """Whether the configuration of a resource that stays sets this field."""
    if resource.change_type not in PLANNED:
        return False
    if resource.written is None and not resource.resource_type.attributes[path].required:
        raise NotChecked(tr("The plan does not show which attributes the configuration sets."))
    return resource.written is None or path in resource.written


@rule(
    "field-owned-twice",
    "error",
    95,
    tr("Two resources set the same field of one instance."),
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
        whole = instance.resource_type.attributes.get(ValuePath(resource_type.collection))
        if whole and _writes(instance, whole.path) and not is_empty(instance.values.get(whole.path)):
            yield Problem(
                Message(
                    tr("{attribute} has two owners", attribute=whole.name),
                    tr(
                        "{attribute} on {instance} is the whole set, so each apply of it removes this one.",
                        attribute=whole.name,
                        instance=instance.label,
                    ),
                ),
                tr(
                    "Take {attribute} out of {instance}, or move this item into it.",
                    attribute=whole.name,
                    instance=instance.label,
                ),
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
        if differ:
            evidence = tr(
                "{other} sets the same field. Their values differ, so each apply undoes the last.", other=other.label
            )
        else:
            evidence = tr(
                "{other} sets the same field. Once they differ, each apply will undo the last.", other=other.label
            )
        yield Problem(
            Message(tr("{attribute} has two owners", attribute=spec.name), evidence),
            tr(
                "Take {attribute} out of one of them. Where it is left out, it keeps its current value.",
                attribute=spec.name,
            ),
            spec.attribute,
            (other,),
            severity=None if differ else "warning",
            about=(await snapshot.instance_key(instance), path),
        )


async def _groups_of(snapshot: Snapshot, instance: Resource) -> dict[Hashable, Resource]:
    """Returns the groups that keep this vDC as a further member. Only the whole plan tells that it does not leave."""
    if instance.resource_type.service.id != VDC or not snapshot.complete:
        return {}
    groups = {row.uid: snapshot.resource_for(row) for row in (await snapshot.cloud.listing()).of(VDC_GROUP)}
    return {
        uid: group
        for uid, group in groups.items()
        if snapshot.status(group) is not Status.DELETED and instance.uid in (await group_members(snapshot, group))[0]
    }


@rule(
    "destroy-under-dependants",
    "error",
    90,
    tr("An instance is deleted while others refer to it."),
    on=instances(),
    change_types=("destroy",),
)
async def destroy_under_dependants(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if snapshot.status(resource) is not Status.DELETED:
        return
    users, usage = await dependants(snapshot, resource)
    if groups := await _groups_of(snapshot, resource):
        users = Group({**users.members, **groups}, users.totals)
    if not users.members:
        usage.require_complete()
        return
    service_id = resource.resource_type.service.id
    effect = tr("The platform refuses the delete, or they stop working.")
    if service_id in _GUARDED:
        effect = tr("The platform refuses the delete while they exist, even suspended.")
    elif service_id == VAPP:
        effect = tr("They are deleted together with it.")
    # One that has not been seen may be deleted by this same plan.
    is_certain = snapshot.complete or users.totals["planned"] > 0
    yield Problem(
        Message(
            tr("it is deleted while other instances depend on it"),
            tr("After this plan, these still refer to it: {instances}.", instances=users.names()),
            effect,
            None if is_certain else tr("If this plan deletes them too, all is well. `nubes plan` sees the whole plan."),
        ),
        tr("Set keep_on_destroy = true on it and apply that first, or delete those instances before it."),
        chain=tuple(users.first()),
        severity="error" if is_certain and service_id in _GUARDED else "warning",
    )


RULES = (field_owned_twice, destroy_under_dependants)
