"""What plans and applies say about a subresource."""

from nubes.api.errors import RefusedError
from nubes.catalog.resource_types import SubresourceType
from nubes.common.messages import Message
from nubes.engine.plan.deletion_policy import APPLY_FIRST

OWN_PREDECESSOR = Message(
    "a replacement cannot keep its predecessor",
    "keep_on_destroy leaves the old one in the cloud, and the new one has the same name, so it could not be made. "
    "Give the new one another name, write the values that the old one has, or set keep_on_destroy = false to lose "
    f"the old one. {APPLY_FIRST}",
)
DELETED_BEFORE_FREEZE = Message(
    "its data will be lost on destroy",
    "Destroy deletes it, even where its parent is only frozen. To freeze it with the parent, set "
    "keep_on_destroy = true and adopt_existing_on_create = true. To silence this, write keep_on_destroy = false.",
)
DELETED_BY_REPLACEMENT = Message(
    "will be replaced, and its data will be lost",
    f"A replacement deletes it first. To keep the old one, set keep_on_destroy = true. {APPLY_FIRST}",
)
NOT_LISTED = Message(
    "its parent does not show it",
    "[UNCERTAINTY] The job has succeeded, but the parent's list lacks it. Its drift and its deletion will not be seen.",
)
NO_PASSWORD = Message("its password was not found", "The parent's vault lacks it, so `password` is null for now.")
IMPORTED_UNCHECKED = Message("imported unchecked", "Its parent does not list such items now, so it may not exist.")
TAKEN_OVER = Message("left as is", "Another resource of this run has taken it over.")


def moves_from_suspended_parent(*, holds_data: bool) -> Message:
    detail = "The old parent is suspended and runs no jobs, so the old one stays there, and only leaves the state."
    if holds_data:
        detail += " If that parent is resumed first, the old one is deleted, and its data will be lost."
    return Message("will be left on its suspended parent", detail)


def already_exists(resource_type: SubresourceType) -> RefusedError:
    return RefusedError(
        "resource already exists",
        f"Its parent has such a {resource_type.name}, and adopt_existing_on_create is false.\n"
        "  - For a new one, change its name.\n"
        "  - To take this one over, set adopt_existing_on_create = true and apply again.",
    )


def adoption(unchecked: list[str]) -> Message:
    detail = "It existed already, and adopt_existing_on_create is true."
    if unchecked:
        detail += (
            "\n\nThe platform does not show these values, so they are stored in the state, and not sent: "
            f"{', '.join(unchecked)}. If the cloud may hold others, apply with -replace, without create_before_destroy."
        )
    return Message("adopted", detail)


def mismatch_at_switch(comparison: str) -> Message:
    detail = (
        f"Only a replacement could change these values, and the switch of providers replaces nothing:\n{comparison}\n\n"
        "Write the cloud's values. Or, to delete it with all that it holds and make it anew, apply with -replace."
    )
    return Message("it differs from what the Go provider recorded", detail)
