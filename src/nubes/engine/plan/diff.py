"""Sorts the differences between a configuration and a state by what it takes to make them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from nubes.catalog.model import Operation
from nubes.catalog.resource_types import Kind, Leaf
from nubes.engine.plan.display import Note
from nubes.engine.plan.drift import is_pending_modify
from nubes.values.basics import Values, is_known
from nubes.values.equality import differing

# Trigger attribute to the operation that a new value runs.
TRIGGERS = {"git_revision": "redeploy", "reconcile_trigger": "reconcile"}


@dataclass
class Changes:
    modified: list[Leaf] = field(default_factory=list)
    recorded: list[Leaf] = field(default_factory=list)  # the cloud hides them, so the first value is taken on trust
    redeployed: list[Leaf] = field(default_factory=list)
    fixed: list[Leaf] = field(default_factory=list)  # create-only
    doubtful: list[Leaf] = field(default_factory=list)  # create-only, and not known until apply


def classify(
    kind: Kind, wanted: Values, held: Values, unrecorded: Collection[str] = (), redeploy: Operation | None = None
) -> Changes:
    """`redeploy` is that operation, if this change runs it."""
    changes = Changes()
    accepted = {path for path, _ in redeploy.walk()} if redeploy else set()
    for leaf in differing(kind.leaves.values(), wanted, held):
        value, is_first = wanted[leaf.path], leaf.path not in held
        if is_first and leaf.path in unrecorded:
            changes.recorded.append(leaf)
        elif not leaf.create_only:
            if not is_first or "create" in leaf.specs or is_pending_modify(leaf, value):
                changes.modified.append(leaf)
        elif leaf.path in accepted:
            changes.redeployed.append(leaf)
        else:
            (changes.fixed if is_known(value) else changes.doubtful).append(leaf)
    return changes


def is_restore(operation: Operation) -> bool:
    """Whether the operation puts earlier data in place of the present data."""
    return operation.loses_data and operation.name not in TRIGGERS.values()


def fires(trigger: str, before: object, after: object, unrecorded: Collection[str]) -> bool:
    if before == after or (before is None and trigger in unrecorded):
        return False
    return after is not None or trigger == "reconcile_trigger"


def only_recorded(leaves: Sequence[Leaf]) -> Note | None:
    detail = (
        "The platform does not show these values, so the first ones after an import or an adoption are stored in the "
        f"state, and not sent: {', '.join(leaf.name for leaf in leaves)}. A later change is compared with them."
    )
    return Note("some values are only recorded", detail) if leaves else None
