"""The warnings that say what an export has left out, and why."""

from nubes.api.models import Instance
from nubes.catalog.resource_types import InstanceType, SubresourceType
from nubes.common.messages import Message, Text, tr
from nubes.engine.plan.subresource_lookup import import_key
from nubes.tools.export.discovered import DiscoveredResource
from nubes.values.validation import Problem

_SYNC = tr("Run `nubes catalog sync`, then export again.")


def unknown_service(instance: Instance, service_id: int) -> Message:
    summary = tr(
        'Left out "{name}" ({uid}): service {service_id} is not in the catalogue.',
        name=instance.name,
        uid=instance.uid,
        service_id=service_id,
    )
    return Message(summary, remedies=[_SYNC])


def unnamed(instance: Instance) -> Text:
    return tr("Left out {uid}: it has no name, and resource_name needs one.", uid=instance.uid)


def draft(instance: Instance) -> Text:
    return tr('Left out "{name}" ({uid}): it is a draft that was never created.', name=instance.name, uid=instance.uid)


def being_created(instance: Instance) -> Text:
    return tr('Left out "{name}" ({uid}): it is being created.', name=instance.name, uid=instance.uid)


def in_other_workspace(found: DiscoveredResource, workspace: str) -> Text:
    return tr(
        'Left out {type} "{name}" ({uid}), with its subresources: the workspace "{workspace}" manages it.',
        type=found.resource_type.type_name,
        name=found.instance.name,
        uid=found.instance.uid,
        workspace=workspace,
    )


def suspended_parent(parent: Instance) -> Text:
    return tr(
        'Left out the subresources of "{name}" ({uid}): they cannot be read while it is suspended. '
        "Resume it, then export again.",
        name=parent.name,
        uid=parent.uid,
    )


def duplicate_key(resource_type: SubresourceType, parent: Instance, key: str) -> Text:
    return tr(
        'Left out {type} "{key}" of "{parent}": several items have this key.',
        type=resource_type.type_name,
        key=key,
        parent=parent.name,
    )


def secret_key(found: DiscoveredResource) -> Text:
    return tr(
        'Left out an item of {type} of "{parent}": its key holds a credential.',
        type=found.resource_type.type_name,
        parent=found.instance.name,
    )


def invalid_value(found: DiscoveredResource, problem: Problem) -> Message:
    resource_type, instance = found.resource_type, found.instance
    if isinstance(resource_type, InstanceType):
        summary = tr(
            'Left out {type} "{name}" ({uid}): the catalogue refuses its current {attribute}.',
            uid=instance.uid,
            type=resource_type.type_name,
            name=instance.name,
            attribute=problem.where,
        )
    elif isinstance(resource_type, SubresourceType):
        key = import_key(resource_type, found.values)
        summary = tr(
            'Left out {type} "{key}" of "{name}": the catalogue refuses its current {attribute}.',
            key=key,
            type=resource_type.type_name,
            name=instance.name,
            attribute=problem.where,
        )
    else:
        summary = tr(
            'Left out {type} of "{name}": the catalogue refuses its current {attribute}.',
            type=resource_type.type_name,
            name=instance.name,
            attribute=problem.where,
        )
    return Message(summary, problem.text, remedies=[_SYNC])
