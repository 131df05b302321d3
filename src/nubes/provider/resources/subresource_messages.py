"""What plans and applies say about a subresource."""

from nubes.catalog.resource_types import SubresourceType
from nubes.common.messages import Message, Paragraph, tr
from nubes.engine.plan.deletion_policy import APPLY_FIRST

OWN_PREDECESSOR = Message(
    tr("a replacement cannot keep its predecessor"),
    tr("keep_on_destroy leaves the old one in the cloud. The new one has the same name, so it could not be made."),
    APPLY_FIRST,
    remedies=[
        tr("Give the new one another name."),
        tr("To keep the old one as it is, write the values that it has."),
        tr("To delete the old one, set keep_on_destroy = false."),
    ],
)
DELETED_BEFORE_FREEZE = Message(
    tr("its data will be lost on destroy"),
    tr("Destroy deletes it, even where its parent is only frozen."),
    remedies=[
        tr("To freeze it with the parent, set keep_on_destroy = true and adopt_existing_on_create = true."),
        tr("To silence this warning, write keep_on_destroy = false."),
    ],
)
DELETED_BY_REPLACEMENT = Message(
    tr("will be replaced, and its data will be lost"),
    tr("A replacement deletes it first."),
    remedies=[tr("To keep the old one, set keep_on_destroy = true, and apply that change first.")],
    facts={"loses": "data"},
)
NOT_LISTED = Message(
    tr("its parent does not show it"),
    tr("The job has succeeded, but the parent's list lacks it. Its drift and its deletion will not be seen."),
    doubt=tr("It is not known how the platform lists such items."),
)
NO_PASSWORD = Message(
    tr("its password was not found"), tr("The parent's vault did not give it, so `password` is null for now.")
)
IMPORTED_UNCHECKED = Message(
    tr("imported unchecked"), tr("Its parent does not list such items now, so it may not exist.")
)
TAKEN_OVER = Message(tr("left as is"), tr("Another resource of this run has taken it over."))


def moves_from_suspended_parent(*, holds_data: bool) -> Message:
    loss = tr("If that parent is resumed first, the old one is deleted, and its data will be lost.")
    return Message(
        tr("will be left on its suspended parent"),
        tr("The old parent is suspended and runs no jobs, so the old one stays there, and only leaves the state."),
        loss if holds_data else None,
    )


def already_exists(resource_type: SubresourceType) -> Message:
    return Message(
        tr("resource already exists"),
        tr("Its parent has such a {item}, and adopt_existing_on_create is false.", item=resource_type.name),
        remedies=[
            tr("For a new one, change its name."),
            tr("To take this one over, set adopt_existing_on_create = true and apply again."),
        ],
    )


def adoption(unchecked: list[str]) -> Message:
    message = Message(tr("adopted"), tr("It existed already, and adopt_existing_on_create is true."))
    if not unchecked:
        return message
    return message.extended(
        tr(
            "The platform does not show these values, so they are stored in the state, and not sent: {names}.",
            names=", ".join(unchecked),
        ),
        remedies=[tr("If the cloud may hold other values, apply with -replace, without create_before_destroy.")],
    )


def mismatch_at_switch(comparison: Paragraph) -> Message:
    return Message(
        tr("it differs from what the Go provider recorded"),
        tr("Only a replacement could change these values, and the switch of providers replaces nothing:"),
        comparison,
        remedies=[
            tr("Write the cloud's values."),
            tr("To delete it with all that it holds and create it again, apply with -replace."),
        ],
    )
