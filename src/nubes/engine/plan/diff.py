"""Sorts the differences between a configuration and a state by what it takes to make them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from nubes.catalog.model import Operation
from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import is_known
from nubes.engine.plan.drift import is_pending_modify
from nubes.values.basics import Values
from nubes.values.equality import differing

# Trigger attribute to the operation that a new value runs.
TRIGGERS = {"git_revision": "redeploy", "reconcile_trigger": "reconcile"}


@dataclass
class Changes:
    """The attributes that differ, by the way in which each can be changed."""

    modified: list[AttributeSpec] = field(default_factory=list)
    # The cloud hides them, so the first value is taken on trust.
    state_only: list[AttributeSpec] = field(default_factory=list)
    redeployed: list[AttributeSpec] = field(default_factory=list)
    immutable: list[AttributeSpec] = field(default_factory=list)  # create-only
    immutable_unknown: list[AttributeSpec] = field(default_factory=list)  # create-only, and not known until apply


def classify(
    resource_type: BaseType,
    desired: Values,
    current: Values,
    unrecorded: Collection[str] = (),
    redeploy: Operation | None = None,
) -> Changes:
    """Sorts the attributes in which `desired` differs from `current`.

    `unrecorded` are those with no value since an import or adoption. `redeploy` is given if this change runs one.
    """
    changes = Changes()
    accepted = {path for path, _ in redeploy.walk()} if redeploy else set()
    for spec in differing(resource_type.attributes.values(), desired, current):
        value, is_first = desired[spec.path], spec.path not in current
        if is_first and spec.path in unrecorded:
            changes.state_only.append(spec)
        elif not spec.create_only:
            if not is_first or "create" in spec.by_role or is_pending_modify(spec, value):
                changes.modified.append(spec)
        elif spec.path in accepted:
            changes.redeployed.append(spec)
        elif is_known(value):
            changes.immutable.append(spec)
        else:
            changes.immutable_unknown.append(spec)
    return changes


def is_restore(operation: Operation) -> bool:
    """Whether the operation puts earlier data in place of the present data."""
    return operation.loses_data and operation.name not in TRIGGERS.values()


def fires(trigger: str, before: object, after: object, unrecorded: Collection[str]) -> bool:
    """Whether this change of a trigger attribute runs its operation."""
    if before == after or (before is None and trigger in unrecorded):
        return False
    return after is not None or trigger == "reconcile_trigger"


def only_recorded(specs: Sequence[AttributeSpec]) -> Message | None:
    """The warning about values that go into the state without being sent, if there are any."""
    if not specs:
        return None
    return Message(
        tr("some values are only recorded"),
        tr(
            "The platform does not show these values, so the first ones after an import or an adoption are stored in "
            "the state, and not sent: {attributes}. A later change is compared with them.",
            attributes=", ".join(spec.name for spec in specs),
        ),
    )
