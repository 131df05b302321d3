"""One cloud object has one owner: which intentions of two resources go together, and what to say if they do not."""

from enum import Enum, auto

from nubes.common.messages import Message, Text, tr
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
    """How two resources can clash over one object, in order of precedence. All but the last are errors."""

    DESTROYED_AND_ADOPTED = auto()
    DESTROYED_AND_CREATED = auto()
    DESTROYED_AND_KEPT = auto()
    ADOPTED_FROM_OWNER = auto()
    SHARED = auto()


ADOPTS_UNKNOWN_NAME = Message(
    tr("it may adopt what another resource manages"),
    tr("Its name is not known until apply, and an apply does not see the resources that it leaves unchanged."),
    remedies=[tr("Leave out adopt_existing_on_create, or first apply what gives the name, with -target.")],
)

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
    """The message for a conflict.

    Terraform sends no addresses, and a deposed object looks like any other. So every possible remedy is given.
    """
    if conflict is Conflict.SHARED:
        return Message(
            tr("two resources manage it"),
            tr("Two resources in the state stand for this one object, so each can undo the other's changes."),
            remedies=[tr("Remove one of the two blocks, and forget it with `terraform state rm`.")],
        )
    if conflict is Conflict.ADOPTED_FROM_OWNER:
        return Message(
            tr("another resource manages it"),
            tr(
                "This plan adopts or imports an object that another resource manages or creates. One object can have "
                "only one owner."
            ),
            remedies=[
                tr("If they are meant to be two objects, give one of them another name."),
                tr("If they are meant to be one, keep one block, and write all its values there."),
            ],
        )
    if conflict is Conflict.DESTROYED_AND_KEPT:
        only_forget = tr(
            "To make the destroy only forget it, set keep_on_destroy = true. {apply_first}", apply_first=APPLY_FIRST
        )
        return Message(
            tr("it is both destroyed and kept"),
            tr(
                "This plan destroys or replaces one resource, while another keeps, imports or takes the same object. "
                "The other resource would lose its object."
            ),
            remedies=[*_instead_of_destroy(type_name), only_forget],
        )
    if conflict is Conflict.DESTROYED_AND_ADOPTED:
        summary = tr("it is both destroyed and adopted")
    else:
        summary = tr("it is both destroyed and created again")
    return Message(
        summary,
        tr("This plan destroys one resource, and creates another for the same object."),
        remedies=[
            *_instead_of_destroy(type_name),
            tr("If you do want a new, empty one, first destroy the old one in a separate apply."),
        ],
    )


def _instead_of_destroy(type_name: str) -> list[Text]:
    moved = tr("  moved {{\n    from = {type}.<old name>\n    to   = {type}.<new name>\n  }}", type=type_name)
    return [
        tr(
            "If its address was renamed, or its index or key has changed, add this block. Then nothing needs to be "
            "destroyed, imported or adopted:\n{block}",
            block=moved,
        ),
        tr(
            "If the plan destroys a deposed object, or the state holds the object twice, run `terraform state rm` on "
            "the address that is destroyed. That changes nothing in the cloud. If the address is still in the "
            "configuration, import the object there again."
        ),
    ]
