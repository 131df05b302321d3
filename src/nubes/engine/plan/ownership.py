"""One cloud object has one owner: which intentions of two resources go together, and what to say if they do not."""

from enum import Enum, auto

from nubes.common.messages import Message
from nubes.engine.plan.deletion_policy import APPLY_FIRST


class Intent(Enum):
    """What a resource's plan does with a cloud object."""

    KEEP = auto()
    IMPORT = auto()
    CREATE = auto()
    ADOPT = auto()  # a create that takes the object over if it exists
    REPLACE = auto()  # deletes it, and creates its namesake
    DESTROY = auto()  # deletes, suspends or undoes it
    FORGET = auto()  # a destroy that changes nothing in the cloud


class Conflict(Enum):
    """In order of precedence. All but the last are errors."""

    DESTROYED_AND_ADOPTED = auto()
    DESTROYED_AND_CREATED = auto()
    DESTROYED_AND_KEPT = auto()
    ADOPTED_FROM_OWNER = auto()
    SHARED = auto()


_LEAVING = {Intent.DESTROY, Intent.FORGET}
_TAKING = {Intent.ADOPT, Intent.IMPORT}


def conflict_between(one: Intent, other: Intent) -> Conflict | None:
    """The conflict of two resources that mean the same object. The order of the two does not matter."""
    both = {one, other}
    if both <= _LEAVING:
        return None
    if both & _LEAVING and Intent.ADOPT in both:
        return Conflict.DESTROYED_AND_ADOPTED
    if both & _LEAVING and Intent.CREATE in both:
        return Conflict.DESTROYED_AND_CREATED
    if Intent.FORGET in both:
        return None
    if both & {Intent.DESTROY, Intent.REPLACE}:
        return Conflict.DESTROYED_AND_KEPT
    if both & _TAKING:
        return Conflict.ADOPTED_FROM_OWNER
    # A plain create of a name that is in use fails by itself, and changes nothing.
    return Conflict.SHARED if both == {Intent.KEEP} else None


def explain(conflict: Conflict, type_name: str) -> Message:
    """Terraform sends no addresses, and a deposed object looks like any other. So each way out is given."""
    if conflict is Conflict.SHARED:
        return Message(
            "two resources manage it",
            "Two resources in the state stand for this one object, so each can undo the other's changes. "
            "Remove one of the two blocks, and forget it with `terraform state rm`.",
        )
    if conflict is Conflict.ADOPTED_FROM_OWNER:
        return Message(
            "another resource manages it",
            "This plan adopts or imports an object that another resource manages or creates. One object can have "
            "only one owner.\n"
            "  - If they are meant to be two objects, give one of them another name.\n"
            "  - If they are meant to be one, keep one block, and write all its values there.",
        )
    moved = f"      moved {{\n        from = {type_name}.<old name>\n        to   = {type_name}.<new name>\n      }}"
    ways_out = (
        "  - If its address was renamed, or its index or key has shifted, tell Terraform so. Nothing then needs to be "
        f"destroyed, imported or adopted:\n\n{moved}\n\n"
        "  - If the plan destroys a deposed object, or the state holds the object twice, run `terraform state rm` on "
        "the address that is destroyed. That changes nothing in the cloud. If the address is still in the "
        "configuration, import the object there again.\n"
    )
    if conflict is Conflict.DESTROYED_AND_KEPT:
        return Message(
            "it is both destroyed and kept",
            "This plan destroys or replaces one resource, while another keeps, imports or takes the same object. That "
            f"would take the object from the other.\n{ways_out}"
            f"  - To have the destroy only forget it, set keep_on_destroy = true. {APPLY_FIRST}",
        )
    summary = {
        Conflict.DESTROYED_AND_ADOPTED: "it is both destroyed and adopted",
        Conflict.DESTROYED_AND_CREATED: "it is both destroyed and created again",
    }[conflict]
    return Message(
        summary,
        f"This plan destroys one resource, and creates another for the same object.\n{ways_out}"
        "  - If you do want a new, empty one, destroy the old one in an apply of its own first.",
    )
