"""What to do about a name before a create: make the instance, adopt or resume its holder, or refuse."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from nubes.api.models import Instance, InstanceSummary, Status
from nubes.catalog.resource_types import AttributeSpec, InstanceType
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

_NEW_NAME = "  - For a new instance, change resource_name."
_ADOPT = "set adopt_existing_on_create = true and apply again."


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    cause: Cause
    summary: str
    message: str
    holder: Namesake | None

    @property
    def is_silent(self) -> bool:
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
    """`desired` is what the configuration sets, with references as UUIDs. Without `wake`, it is to be suspended."""
    remote = [each for each in namesakes if each.status is not Status.DELETED]
    holders = remote or list(namesakes[-1:])
    verdict, cause, summary, reason = _judge(resource_type, remote, bool(namesakes), adopt, desired or {})
    if verdict == "resume" and not wake:
        verdict, summary = "adopt", "the suspended instance is adopted, and stays suspended"
    facts = [
        f"decision: {verdict}",
        f"reason: {summary}",
        f"adopt_existing_on_create: {str(adopt).lower()}",
        f"resource_name: {one_line(name)}",
        f"service_id: {resource_type.service.id}",
        *(line for holder in holders for line in _facts(holder)),
    ]
    message = f"{reason}\n\n" + "\n".join(f"  {fact}" for fact in facts)
    return Decision(verdict, cause, summary, message, holders[0] if len(holders) == 1 else None)


def _judge(
    resource_type: InstanceType, remote: list[Namesake], was_used: bool, adopt: bool, desired: Values
) -> tuple[Verdict, Cause, str, str]:
    if not remote and was_used:
        reason = "Only a deleted instance has this name. [UNCERTAINTY] The platform may still hold the name for it."
        return "create", "deleted", "a deleted instance had this name", reason
    if not remote:
        return "create", "absent", "the name is free", "No instance has this name."
    if len(remote) > 1:
        reason = f"{len(remote)} instances have this name, and none is picked for you.\n{_NEW_NAME}\n"
        return "error", "several", "several instances have this name", f"{reason}  - To take one over, import its UUID."
    (holder,) = remote
    if holder.status not in (Status.RUNNING, Status.SUSPENDED):
        return "error", *_unusable(holder.status)
    if not adopt:
        return "error", *_not_asked_to_adopt(holder.status)
    current = readable(resource_type, from_params(resource_type, holder.params)) if isinstance(holder, Instance) else {}
    compared = [
        spec
        for spec in resource_type.attributes.values()
        if spec.path in current and _must_match(resource_type, spec, holder.status)
    ]
    if unequal := differing(compared, desired, current):
        reason = (
            f"A {holder.status} instance has this name, but it is not the one that the configuration describes:\n"
            f"{comparison(unequal, desired, current)}\n\nNothing was changed.\n"
            "  - To take it over, write the cloud's values and apply. Those that can change may be changed afterwards."
            f"\n{_NEW_NAME}"
        )
        return "error", "mismatch", "the existing instance does not match", reason
    reason = f"A {holder.status} instance has this name, and adopt_existing_on_create is true."
    if holder.status is Status.SUSPENDED:
        return "resume", "adoptable", "the suspended instance is resumed and adopted", reason
    return "adopt", "adoptable", "the existing instance is adopted", reason


def _must_match(resource_type: InstanceType, spec: AttributeSpec, status: Status) -> bool:
    if spec.create_only or spec.param.ref is not None:
        return True
    # A wrong resume wakes somebody else's data, so it asks for more proof.
    param = resource_type.operations["create"].param(spec.code)
    return status is Status.SUSPENDED and "create" in spec.by_role and param is not None and param.required


def _not_asked_to_adopt(status: Status) -> tuple[Cause, str, str]:
    reason = f"A {status} instance has this name, and adopt_existing_on_create is false.\n{_NEW_NAME}\n"
    if status is Status.SUSPENDED:
        summary = "resource already exists, and is suspended"
        return "suspended", summary, f"{reason}  - To resume this one with its data, {_ADOPT}"
    return "exists", "resource already exists", f"{reason}  - To take this one over, {_ADOPT}"


def _unusable(status: Status) -> tuple[Cause, str, str]:
    if status is Status.NOT_CREATED:
        reason = (
            "An instance that was never created holds this name: its create did not run, or failed.\n"
            "  - Check the resource in the personal cabinet, remove it there, and apply again."
        )
        return "draft", "a draft holds this name", f"{reason}\n{_NEW_NAME}"
    if status in (Status.CREATING, Status.PENDING):
        reason = (
            "An instance with this name is in the middle of a job.\n"
            f"  - To take it over, wait until the personal cabinet shows it idle, then {_ADOPT}"
        )
        return "busy", "an instance with this name is busy", f"{reason}\n{_NEW_NAME}"
    reason = (
        "An instance with this name is neither running nor suspended, so it is not adopted.\n"
        "  - Check the resource in the personal cabinet, mend or delete it there, and apply again."
    )
    return "failed", f"an instance with this name has the status {status}", f"{reason}\n{_NEW_NAME}"


def _facts(holder: Namesake) -> list[str]:
    if isinstance(holder, Instance):
        flags = [str(bool(flag)).lower() for flag in (holder.operation_is_pending, holder.operation_is_in_progress)]
    else:
        flags = ["false" if holder.status is Status.DELETED else "unknown"] * 2
    return [
        f"instance_uid: {holder.uid}",
        f"status: {holder.status}",
        f"status_raw: {one_line(holder.status_raw)}",
        f"operation_pending: {flags[0]}",
        f"operation_in_progress: {flags[1]}",
    ]
