"""What destroy does to a resource, and how to say so before and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from nubes.catalog.model import ServiceInfo
from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType, SubresourceType
from nubes.common.messages import Message

APPLY_FIRST = "Destroy reads the flags from the state, so apply the change first."
_BOTH_FALSE = "suspend_on_destroy = false and keep_on_destroy = false"


@dataclass(frozen=True)
class DeletionPolicy:
    # For a modifier, "delete" is its inverse, and "refuse" is the strategy "error".
    action: Literal["keep", "suspend", "delete", "refuse"]
    reason: str


def keeps_by_default(suspend_on_destroy: object) -> bool:
    """One flag alone never deletes a service that could be frozen."""
    return suspend_on_destroy is False


def deletion_policy_of(resource_type: ResourceType, flags: Mapping[str, Any]) -> DeletionPolicy:
    """A null flag means its default."""
    keep, suspend = flags.get("keep_on_destroy"), flags.get("suspend_on_destroy")
    if keep is True or (keep is None and keeps_by_default(suspend)):
        default = ", which is its default with suspend_on_destroy = false" if keeps_by_default(suspend) else ""
        return DeletionPolicy("keep", f"keep_on_destroy is true{default}")
    if isinstance(resource_type, ModifierType):
        return _MODIFIER_POLICIES[resource_type.definition.delete_strategy]
    can_suspend = isinstance(resource_type, InstanceType) and resource_type.offers("suspend")
    if can_suspend and suspend is not False:
        if resource_type.service.service.suspend_broken:
            return DeletionPolicy("keep", "suspend_on_destroy is true, and this service's suspend is known not to work")
        return DeletionPolicy("suspend", "suspend_on_destroy is true")
    if "delete" not in resource_type.operations:
        return DeletionPolicy("keep", "the platform has no operation that deletes it")
    if can_suspend:
        return DeletionPolicy("delete", "suspend_on_destroy and keep_on_destroy are both false")
    return DeletionPolicy("delete", "keep_on_destroy is false")


_MODIFIER_POLICIES = {
    "inverse": DeletionPolicy("delete", "keep_on_destroy is false"),
    "noop_warn": DeletionPolicy("keep", "the platform has no way to undo it"),
    "error": DeletionPolicy("refuse", "the catalogue forbids destroying it (delete_strategy: error)"),
}


def destroy_warning(resource_type: ResourceType, policy: DeletionPolicy) -> Message:
    """For the destroy plan."""
    if policy.action == "refuse":
        way_out = f"To forget it and leave the values in place, set keep_on_destroy = true. {APPLY_FIRST}"
        return Message("it cannot be destroyed", f"It stays in the state, because {policy.reason}. {way_out}")
    if policy.action == "keep":
        return Message("will be left as is", _kept(resource_type, policy))
    if policy.action == "suspend":
        return Message("will be frozen, not deleted", _frozen(resource_type.service.service, policy))
    way_out = f"To leave it in the cloud, set keep_on_destroy = true. {APPLY_FIRST}"
    if isinstance(resource_type, ModifierType):
        undone = ", ".join(resource_type.attributes[each.code].name for each in resource_type.definition.delete_params)
        return Message("will be undone", f"A modify of its parent resets {undone}, because {policy.reason}. {way_out}")
    info = resource_type.info if isinstance(resource_type, SubresourceType) else resource_type.service.service
    summary = "will be deleted, and its data will be lost" if info.holds_data else "will be deleted"
    detail = f"It is deleted for good, because {policy.reason}. {way_out}"
    if isinstance(resource_type, InstanceType):
        detail += f"\n\nBilling for it ends with the delete. {delete_condition(resource_type.service.service)}"
    return Message(summary, detail.strip())


def destroy_result(resource_type: ResourceType, policy: DeletionPolicy) -> Message | None:
    """After the destroy. A plain delete needs no comment."""
    if policy.action == "suspend":
        return Message("frozen, not deleted", _frozen(resource_type.service.service, policy))
    if policy.action != "keep":
        return None
    own_words = resource_type.definition.keep_warning if isinstance(resource_type, ModifierType) else None
    return Message(f"left as is: {own_words}" if own_words else "left as is", _kept(resource_type, policy))


def delete_condition(service: ServiceInfo) -> str:
    if not service.delete_needs_suspend:
        return ""
    wait = f", and only {service.delete_wait_days} days after the suspend" if service.delete_wait_days else ""
    return (
        f"[UNCERTAINTY] The platform deletes this service only while it is suspended{wait}. Nothing is suspended "
        'unasked: apply desired_state = "suspended" first, and destroy when the platform allows it.'
    )


def _kept(resource_type: ResourceType, policy: DeletionPolicy) -> str:
    text = f"It only leaves the state, with no change in the cloud, because {policy.reason}."
    if isinstance(resource_type, InstanceType):
        text += " The instance goes on being billed."
    elif isinstance(resource_type, ModifierType):
        text += " Its values stay in force, and whatever they reserve goes on being billed."
    if "delete" in resource_type.operations or (
        isinstance(resource_type, ModifierType) and resource_type.definition.delete_strategy == "inverse"
    ):
        flags = (
            _BOTH_FALSE
            if isinstance(resource_type, InstanceType) and resource_type.offers("suspend")
            else "keep_on_destroy = false"
        )
        text += f"\n\nFor destroy to remove it, write {flags}. {APPLY_FIRST}"
    return text


def _frozen(service: ServiceInfo, policy: DeletionPolicy) -> str:
    billed = service.billed_when_frozen or "what it still holds, such as disks and addresses [UNCERTAINTY]"
    return (
        f"The instance is suspended with its data, and leaves the state, because {policy.reason}. "
        f"What goes on being billed: {billed.rstrip('.')}.\n\n"
        "[UNCERTAINTY] The platform may remove a suspended instance after 14 days.\n"
        "  - To wake it, apply with adopt_existing_on_create = true.\n"
        f"  - To remove it for good, write {_BOTH_FALSE}, import it if it has left the state, and destroy. "
        f"{APPLY_FIRST}"
    )
