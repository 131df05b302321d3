"""What destroy does to a resource, and how to say so before and after."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from nubes.catalog.model import ServiceInfo
from nubes.catalog.resource_types import InstanceKind, Kind, ModifierKind, SubresourceKind
from nubes.engine.plan.display import Note

APPLY_FIRST = "Destroy reads the flags from the state, so apply the change first."
_BOTH_FALSE = "suspend_on_destroy = false and keep_on_destroy = false"


@dataclass(frozen=True)
class Fate:
    # For a modifier, "delete" is its inverse, and "refuse" is the strategy "error".
    action: Literal["keep", "suspend", "delete", "refuse"]
    reason: str


def keeps_by_default(suspend_on_destroy: object) -> bool:
    """One flag alone never deletes a service that could be frozen."""
    return suspend_on_destroy is False


def fate_of(kind: Kind, flags: Mapping[str, Any]) -> Fate:
    """A null flag means its default."""
    keep, suspend = flags.get("keep_on_destroy"), flags.get("suspend_on_destroy")
    if keep is True or (keep is None and keeps_by_default(suspend)):
        default = ", which is its default with suspend_on_destroy = false" if keeps_by_default(suspend) else ""
        return Fate("keep", f"keep_on_destroy is true{default}")
    if isinstance(kind, ModifierKind):
        return _MODIFIER_FATES[kind.definition.delete_strategy]
    can_suspend = isinstance(kind, InstanceKind) and kind.offers("suspend")
    if can_suspend and suspend is not False:
        if kind.service.service.suspend_broken:
            return Fate("keep", "suspend_on_destroy is true, and this service's suspend is known not to work")
        return Fate("suspend", "suspend_on_destroy is true")
    if "delete" not in kind.operations:
        return Fate("keep", "the platform has no operation that deletes it")
    if can_suspend:
        return Fate("delete", "suspend_on_destroy and keep_on_destroy are both false")
    return Fate("delete", "keep_on_destroy is false")


_MODIFIER_FATES = {
    "inverse": Fate("delete", "keep_on_destroy is false"),
    "noop_warn": Fate("keep", "the platform has no way to undo it"),
    "error": Fate("refuse", "the catalogue forbids destroying it (delete_strategy: error)"),
}


def forecast(kind: Kind, fate: Fate) -> Note:
    """For the destroy plan."""
    if fate.action == "refuse":
        way_out = f"To forget it and leave the values in place, set keep_on_destroy = true. {APPLY_FIRST}"
        return Note("it cannot be destroyed", f"It stays in the state, because {fate.reason}. {way_out}")
    if fate.action == "keep":
        return Note("will be left as is", _kept(kind, fate))
    if fate.action == "suspend":
        return Note("will be frozen, not deleted", _frozen(kind.service.service, fate))
    way_out = f"To leave it in the cloud, set keep_on_destroy = true. {APPLY_FIRST}"
    if isinstance(kind, ModifierKind):
        undone = ", ".join(kind.leaves[each.code].name for each in kind.definition.delete_params)
        return Note("will be undone", f"A modify of its parent resets {undone}, because {fate.reason}. {way_out}")
    info = kind.info if isinstance(kind, SubresourceKind) else kind.service.service
    summary = "will be deleted, and its data will be lost" if info.holds_data else "will be deleted"
    detail = f"It is deleted for good, because {fate.reason}. {way_out}"
    if isinstance(kind, InstanceKind):
        detail += f"\n\nBilling for it ends with the delete. {delete_condition(kind.service.service)}"
    return Note(summary, detail.strip())


def outcome(kind: Kind, fate: Fate) -> Note | None:
    """After the destroy. A plain delete needs no comment."""
    if fate.action == "suspend":
        return Note("frozen, not deleted", _frozen(kind.service.service, fate))
    if fate.action != "keep":
        return None
    own_words = kind.definition.keep_warning if isinstance(kind, ModifierKind) else None
    return Note(f"left as is: {own_words}" if own_words else "left as is", _kept(kind, fate))


def delete_condition(service: ServiceInfo) -> str:
    if not service.delete_needs_suspend:
        return ""
    wait = f", and only {service.delete_wait_days} days after the suspend" if service.delete_wait_days else ""
    return (
        f"[UNCERTAINTY] The platform deletes this service only while it is suspended{wait}. Nothing is suspended "
        'unasked: apply desired_state = "suspended" first, and destroy when the platform allows it.'
    )


def _kept(kind: Kind, fate: Fate) -> str:
    text = f"It only leaves the state, with no change in the cloud, because {fate.reason}."
    if isinstance(kind, InstanceKind):
        text += " The instance goes on being billed."
    elif isinstance(kind, ModifierKind):
        text += " Its values stay in force, and whatever they reserve goes on being billed."
    if "delete" in kind.operations or (isinstance(kind, ModifierKind) and kind.definition.delete_strategy == "inverse"):
        flags = _BOTH_FALSE if isinstance(kind, InstanceKind) and kind.offers("suspend") else "keep_on_destroy = false"
        text += f"\n\nFor destroy to remove it, write {flags}. {APPLY_FIRST}"
    return text


def _frozen(service: ServiceInfo, fate: Fate) -> str:
    billed = service.billed_when_frozen or "what it still holds, such as disks and addresses [UNCERTAINTY]"
    return (
        f"The instance is suspended with its data, and leaves the state, because {fate.reason}. "
        f"What goes on being billed: {billed.rstrip('.')}.\n\n"
        "[UNCERTAINTY] The platform may remove a suspended instance after 14 days.\n"
        "  - To wake it, apply with adopt_existing_on_create = true.\n"
        f"  - To remove it for good, write {_BOTH_FALSE}, import it if it has left the state, and destroy. "
        f"{APPLY_FIRST}"
    )
