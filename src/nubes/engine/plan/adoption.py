"""What to do about a name before a create: make the instance, adopt or resume its holder, or refuse."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from nubes.api.models import Instance, InstanceSummary, Status
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.messages import Message, in_english, tr, trn
from nubes.common.terminal import one_line
from nubes.engine.plan.display import comparison
from nubes.engine.plan.drift import readable
from nubes.values.attributes import from_params
from nubes.values.basics import Values
from nubes.values.equality import differing

Verdict: TypeAlias = Literal["create", "adopt", "resume", "error"]
Cause: TypeAlias = Literal[
    "absent", "deleted", "exists", "suspended", "draft", "busy", "failed", "several", "mismatch", "adoptable"
]
Namesake: TypeAlias = InstanceSummary | Instance

_NEW_NAME = tr("For a new instance, change resource_name.")


@dataclass(frozen=True)
class Decision:
    """What a create does about its name, and how to tell the user."""

    verdict: Verdict
    cause: Cause
    message: Message
    # The instance with this name, if there is exactly one.
    holder: Namesake | None = None

    @property
    def is_silent(self) -> bool:
        """Whether this is a plain create, which needs no message."""
        return self.cause == "absent"


def decide(
    resource_type: InstanceType,
    name: str,
    namesakes: Sequence[Namesake],
    *,
    adopt: bool,
    desired: Values | None = None,
    wake: bool = True,
) -> Decision:
    """Decides what a create does, given the instances that have its name.

    `desired` is what the configuration sets, with references as UUIDs. Without `wake`, it is to be suspended.
    """
    existing = [namesake for namesake in namesakes if namesake.status is not Status.DELETED]
    if not existing:
        decision = _create(was_used=bool(namesakes))
    elif len(existing) > 1:
        decision = _refuse_several(len(existing))
    elif existing[0].status not in (Status.RUNNING, Status.SUSPENDED):
        decision = _refuse_unusable(existing[0].status)
    elif not adopt:
        decision = _refuse_without_flag(existing[0].status)
    else:
        decision = _refuse_mismatch(resource_type, existing[0], desired or {}) or _adopt(existing[0].status, wake=wake)

    holders = existing or list(namesakes[-1:])
    facts: list[tuple[str, object]] = [
        ("decision", decision.verdict),
        # Scripts read these fields. The summary says the same in the user's language.
        ("reason", in_english(decision.message.headline)),
        ("adopt_existing_on_create", str(adopt).lower()),
        ("resource_name", one_line(name)),
        ("service_id", resource_type.service.id),
    ]
    for holder in holders:
        facts += _facts(holder).items()
    told = decision.message
    return replace(
        decision,
        message=Message(told.headline, *told.body, remedies=told.remedies, facts=facts, doubt=told.doubt),
        holder=holders[0] if len(holders) == 1 else None,
    )


def _create(*, was_used: bool) -> Decision:
    if not was_used:
        return Decision("create", "absent", Message(tr("the name is free"), tr("No instance has this name.")))
    message = Message(
        tr("a deleted instance had this name"),
        tr("Only a deleted instance has this name."),
        doubt=tr("The platform may still hold the name for it."),
    )
    return Decision("create", "deleted", message)


def _adopt(status: Status, *, wake: bool) -> Decision:
    if status is Status.RUNNING:
        reason = tr("A running instance has this name, and adopt_existing_on_create is true.")
        return Decision("adopt", "adoptable", Message(tr("the existing instance is adopted"), reason))
    reason = tr("A suspended instance has this name, and adopt_existing_on_create is true.")
    if wake:
        return Decision("resume", "adoptable", Message(tr("the suspended instance is resumed and adopted"), reason))
    return Decision("adopt", "adoptable", Message(tr("the suspended instance is adopted, and stays suspended"), reason))


def _refuse_several(count: int) -> Decision:
    message = Message(
        tr("several instances have this name"),
        trn(
            "{count} instance has this name, and the provider does not choose for you.",
            "{count} instances have this name, and the provider does not choose for you.",
            count,
        ),
        remedies=[_NEW_NAME, tr("To take one over, import its UUID.")],
    )
    return Decision("error", "several", message)


def _refuse_mismatch(resource_type: InstanceType, holder: Namesake, desired: Values) -> Decision | None:
    """Refuses an instance that is not the one in the configuration. A row of the listing has no values to compare."""
    if not isinstance(holder, Instance):
        return None
    current = readable(resource_type, from_params(resource_type, holder.params))
    compared = [
        spec
        for spec in resource_type.attributes.values()
        if spec.path in current and _must_match(resource_type, spec, holder.status)
    ]
    unequal = differing(compared, desired, current)
    if not unequal:
        return None
    if holder.status is Status.SUSPENDED:
        reason = tr("A suspended instance has this name, but it is not the one that the configuration describes:")
    else:
        reason = tr("A running instance has this name, but it is not the one that the configuration describes:")
    message = Message(
        tr("the existing instance does not match"),
        reason,
        comparison(unequal, desired, current),
        tr("Nothing was changed."),
        remedies=[
            tr("To take it over, write the cloud's values and apply. After that you can change the mutable ones."),
            _NEW_NAME,
        ],
    )
    return Decision("error", "mismatch", message)


def _must_match(resource_type: InstanceType, spec: AttributeSpec, status: Status) -> bool:
    """Whether an instance that differs in this attribute is another instance, and is not adopted."""
    if spec.create_only or spec.param.ref is not None:
        return True
    # A wrong resume wakes somebody else's data, so it asks for more proof.
    param = resource_type.operations["create"].param(spec.code)
    return status is Status.SUSPENDED and "create" in spec.by_role and param is not None and param.required


def _refuse_without_flag(status: Status) -> Decision:
    if status is Status.SUSPENDED:
        message = Message(
            tr("resource already exists, and is suspended"),
            tr("A suspended instance has this name, and adopt_existing_on_create is false."),
            remedies=[
                tr("To resume this one with its data, set adopt_existing_on_create = true and apply again."),
                _NEW_NAME,
            ],
        )
        return Decision("error", "suspended", message)
    message = Message(
        tr("resource already exists"),
        tr("A running instance has this name, and adopt_existing_on_create is false."),
        remedies=[_NEW_NAME, tr("To take this one over, set adopt_existing_on_create = true and apply again.")],
    )
    return Decision("error", "exists", message)


def _refuse_unusable(status: Status) -> Decision:
    cause: Cause
    if status is Status.NOT_CREATED:
        cause, summary = "draft", tr("a draft holds this name")
        reason = tr("An instance that was never created holds this name: its create did not run, or failed.")
        remedy = tr("Check the resource in the personal cabinet, remove it there, and apply again.")
    elif status in (Status.CREATING, Status.PENDING):
        cause, summary = "busy", tr("an instance with this name is busy")
        reason = tr("An instance with this name is in the middle of a job.")
        remedy = tr(
            "To take it over, wait until the personal cabinet shows it idle, then set adopt_existing_on_create = true "
            "and apply again."
        )
    else:
        cause, summary = "failed", tr("an instance with this name has the status {status}", status=status)
        reason = tr("An instance with this name is neither running nor suspended, so it is not adopted.")
        remedy = tr("Check the resource in the personal cabinet, fix or delete it there, and apply again.")
    return Decision("error", cause, Message(summary, reason, remedies=[remedy, _NEW_NAME]))


def _facts(holder: Namesake) -> dict[str, object]:
    if isinstance(holder, Instance):
        pending = str(bool(holder.operation_is_pending)).lower()
        in_progress = str(bool(holder.operation_is_in_progress)).lower()
    else:
        # The listing has no busy flags.
        pending = in_progress = "false" if holder.status is Status.DELETED else "unknown"
    return {
        "instance_uid": holder.uid,
        "status": holder.status,
        "status_raw": one_line(holder.status_raw),
        "operation_pending": pending,
        "operation_in_progress": in_progress,
    }
