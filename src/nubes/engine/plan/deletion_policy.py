"""What destroy does to a resource, and how to say so before and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeGuard

from nubes.catalog.model import Operation, Service, ServiceInfo
from nubes.catalog.resource_types import BaseType, InstanceType, ModifierType, ResourceType, SubresourceType
from nubes.common.messages import Message, Text, catalogue_text, tr, trn

# The attribute that marks a create whose end was not seen. A replacement by a namesake takes that create up.
UNFINISHED_MARK = "unfinished_create"
APPLY_FIRST = tr("Destroy reads the flags from the state, so apply the change first.")
HOW_TO_KEEP = tr(
    "To forget it and leave it in the cloud, set keep_on_destroy = true. {apply_first}", apply_first=APPLY_FIRST
)


@dataclass(frozen=True)
class DeletionPolicy:
    """What destroy does to one resource, and which flag or fact decided that."""

    # For a modifier, "delete" is its inverse, and "refuse" is the strategy "error".
    action: Literal["keep", "suspend", "delete", "refuse"]
    reason: Text


_DELETE = DeletionPolicy("delete", tr("keep_on_destroy is false"))
_MODIFIER_POLICIES = {
    "inverse": _DELETE,
    "noop_warn": DeletionPolicy("keep", tr("the platform has no way to undo it")),
    "error": DeletionPolicy("refuse", tr("the catalogue forbids destroying it (delete_strategy: error)")),
}


def keeps_by_default(suspend_on_destroy: object) -> bool:
    """The default of keep_on_destroy. One flag alone never deletes a service that could be frozen."""
    return suspend_on_destroy is False


def deletion_policy_of(resource_type: BaseType, flags: Mapping[str, Any]) -> DeletionPolicy:
    """Decides what destroy does with these flags. A null flag means its default."""
    keep, suspend = flags.get("keep_on_destroy"), flags.get("suspend_on_destroy")
    if keeps_by_default(suspend) and (keep is True or keep is None):
        reason = tr("keep_on_destroy is true, which is its default with suspend_on_destroy = false")
        return DeletionPolicy("keep", reason)
    if keep is True:
        return DeletionPolicy("keep", tr("keep_on_destroy is true"))
    if isinstance(resource_type, ModifierType):
        return _MODIFIER_POLICIES[resource_type.definition.delete_strategy]
    if _can_suspend(resource_type) and suspend is not False:
        if resource_type.service.service.suspend_broken:
            reason = tr("suspend_on_destroy is true, and this service's suspend is known not to work")
            return DeletionPolicy("keep", reason)
        return DeletionPolicy("suspend", tr("suspend_on_destroy is true"))
    if "delete" not in resource_type.operations:
        return DeletionPolicy("keep", tr("the platform has no operation that deletes it"))
    if _can_suspend(resource_type):
        return DeletionPolicy("delete", tr("suspend_on_destroy and keep_on_destroy are both false"))
    return _DELETE


def holds_data(resource_type: BaseType) -> bool:
    """Whether a delete of such a resource loses data."""
    if isinstance(resource_type, SubresourceType):
        return resource_type.info.holds_data
    return isinstance(resource_type, InstanceType) and resource_type.service.service.holds_data


def operation_loses_data(service: Service, operation: Operation) -> bool:
    """Whether the operation overwrites data, or deletes something that holds data."""
    if operation.action not in ("delete", "remove"):
        return operation.loses_data
    if operation.subresource is None:
        return operation.loses_data or service.service.holds_data
    info = service.subresources.get(operation.subresource)
    return operation.loses_data or (info is not None and info.holds_data)


def destroy_warning(resource_type: ResourceType, policy: DeletionPolicy) -> Message:
    """What a destroy plan says about the resource."""
    if policy.action == "refuse":
        message = Message(tr("it cannot be destroyed"), tr("It stays in the state."), remedies=[HOW_TO_KEEP])
    elif policy.action == "keep":
        message = _kept(tr("will be left as is"), resource_type)
    elif policy.action == "suspend":
        message = _frozen(tr("will be frozen, not deleted"), resource_type.service.service)
    elif isinstance(resource_type, ModifierType):
        message = _undone(resource_type)
    else:
        message = _deleted(resource_type)
    return message.extended(facts={"reason": policy.reason})


def destroy_result(resource_type: ResourceType, policy: DeletionPolicy) -> Message | None:
    """What a destroy says once it is done. A plain delete needs no comment."""
    if policy.action == "suspend":
        message = _frozen(tr("frozen, not deleted"), resource_type.service.service)
    elif policy.action != "keep":
        return None
    elif isinstance(resource_type, ModifierType) and resource_type.definition.keep_warning:
        warning = catalogue_text(resource_type.definition.keep_warning)
        message = _kept(tr("left as is: {warning}", warning=warning), resource_type)
    else:
        message = _kept(tr("left as is"), resource_type)
    return message.extended(facts={"reason": policy.reason})


def with_delete_condition(message: Message, service: ServiceInfo) -> Message:
    """Adds what the platform demands before it deletes an instance of this service, if anything."""
    if not service.delete_needs_suspend:
        return message
    if service.delete_wait_days:
        condition = trn(
            "The platform deletes this service only while it is suspended, and only {count} day after the suspend.",
            "The platform deletes this service only while it is suspended, and only {count} days after the suspend.",
            service.delete_wait_days,
        )
    else:
        condition = tr("The platform deletes this service only while it is suspended.")
    remedy = tr(
        'To delete it, apply desired_state = "suspended" first, and destroy when the platform allows it. '
        "The provider does not suspend it unless you ask."
    )
    return message.extended(remedies=[remedy], doubt=condition)


def _can_suspend(resource_type: BaseType) -> TypeGuard[InstanceType]:
    return isinstance(resource_type, InstanceType) and resource_type.offers("suspend")


def _kept(summary: Text, resource_type: ResourceType) -> Message:
    message = Message(summary, tr("It only leaves the state, with no change in the cloud."))
    can_remove = "delete" in resource_type.operations
    if isinstance(resource_type, InstanceType):
        message = message.extended(tr("The instance goes on being billed."))
    elif isinstance(resource_type, ModifierType):
        message = message.extended(tr("Its values stay in force, and whatever they reserve goes on being billed."))
        can_remove = resource_type.definition.delete_strategy == "inverse"
    if not can_remove:
        return message
    if _can_suspend(resource_type):
        remedy = tr(
            "For destroy to remove it, write suspend_on_destroy = false and keep_on_destroy = false. {apply_first}",
            apply_first=APPLY_FIRST,
        )
    else:
        remedy = tr("For destroy to remove it, write keep_on_destroy = false. {apply_first}", apply_first=APPLY_FIRST)
    return message.extended(remedies=[remedy])


def _frozen(summary: Text, service: ServiceInfo) -> Message:
    if service.billed_when_frozen:
        billing = tr("What goes on being billed: {billed}.", billed=catalogue_text(service.billed_when_frozen))
    else:
        billing = tr("What it still holds, such as disks and addresses, probably goes on being billed.")
    return Message(
        summary,
        tr("The instance is suspended with its data, and leaves the state."),
        billing,
        remedies=[
            tr("To resume it, apply with adopt_existing_on_create = true."),
            tr(
                "To remove it for good, write suspend_on_destroy = false and keep_on_destroy = false, import it if it "
                "has left the state, and destroy. {apply_first}",
                apply_first=APPLY_FIRST,
            ),
        ],
        doubt=tr("The platform may remove a suspended instance after 14 days."),
    )


def _undone(resource_type: ModifierType) -> Message:
    names = [resource_type.attributes[undo.code].name for undo in resource_type.definition.delete_params]
    effect = tr("A modify of its parent resets {attributes}.", attributes=", ".join(names))
    return Message(tr("will be undone"), effect, remedies=[HOW_TO_KEEP])


def _deleted(resource_type: ResourceType) -> Message:
    service = resource_type.service.service
    summary = tr("will be deleted, and its data will be lost") if holds_data(resource_type) else tr("will be deleted")
    message = Message(summary, tr("It is deleted for good."), remedies=[HOW_TO_KEEP])
    if isinstance(resource_type, InstanceType):
        return with_delete_condition(message.extended(tr("Billing for it ends with the delete.")), service)
    return message
