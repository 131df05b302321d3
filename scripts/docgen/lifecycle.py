"""What a page says of destroy and import. Destroy is asked of the code that decides it."""

from nubes.catalog.resource_types import ActionKind, InstanceKind, Kind, ModifierKind, SubresourceKind
from nubes.engine.plan.deletion_policy import fate_of
from scripts.docgen.markdown import code, fenced, text

_BOTH_FALSE = "`suspend_on_destroy = false` and `keep_on_destroy = false`"
_KEEP = "`keep_on_destroy = true` leaves it in the cloud."
NOTHING_TO_UNDO = "It only leaves the state: an operation cannot be taken back."
NOTHING_TO_IMPORT = "It stands for one run of an operation, so there is nothing to import."


def destroy(kind: Kind) -> str:
    if isinstance(kind, ActionKind):
        return NOTHING_TO_UNDO
    fate = fate_of(kind, {})
    if fate.action == "refuse":
        return "It is refused, unless `keep_on_destroy = true`."
    if fate.action == "keep":
        return f"It only leaves the state, because {text(fate.reason)}. {_real_delete(kind)}".strip()
    if fate.action == "suspend":
        billed = kind.service.service.billed_when_frozen
        billing = f" Still billed: {text(billed).rstrip('.')}." if billed else ""
        return f"It is [frozen](../index.md#destroy), not deleted.{billing} {_real_delete(kind)}".strip()
    if isinstance(kind, ModifierKind):
        return f"It sets {_inverse(kind)}. `keep_on_destroy = true` leaves the values."
    info = kind.info if isinstance(kind, SubresourceKind) else kind.service.service
    order = ", also when its parent is only frozen" if _parent_freezes(kind) else ""
    return f"It is deleted{' **with its data**' if info.holds_data else ''}{order}. {_KEEP}"


def import_(kind: Kind, instance_name: str) -> str:
    """`instance_name` is that of the example, or of its parent."""
    if isinstance(kind, ActionKind):
        return NOTHING_TO_IMPORT
    import_id, note = instance_name, ""
    if isinstance(kind, SubresourceKind):
        if not kind.key:
            note = "\n\nThe platform gives it no key, so the import cannot tell whether it exists."
        leaves = [kind.leaves[path] for path in kind.key]
        import_id = "'" + "/".join([instance_name, *(f"<{leaf.name}>" for leaf in leaves)]) + "'"
        for leaf in (leaf for leaf in leaves if leaf.param.is_list):
            entry = code(leaf.param.fields[0].code) if leaf.param.fields else "text"
            note = f"\n\nFor {code(leaf.name)}, give each entry's {entry}, with commas between."
    whose = "its" if isinstance(kind, InstanceKind) else "the parent's"
    return fenced("sh", f"terraform import {kind.type_name}.example {import_id}  # {whose} name or UUID") + note


def _parent_freezes(kind: Kind) -> bool:
    service = kind.service
    return (
        isinstance(kind, SubresourceKind) and bool(service.operation("suspend")) and not service.service.suspend_broken
    )


def _real_delete(kind: Kind) -> str:
    if fate_of(kind, {"suspend_on_destroy": False, "keep_on_destroy": False}).action != "delete":
        return ""
    info = kind.service.service
    how = f"To delete it{' with its data' if info.holds_data else ''}, apply {_BOTH_FALSE} first."
    if not info.delete_needs_suspend:
        return how
    wait = f", {info.delete_wait_days} days after the suspend" if info.delete_wait_days else ""
    return f"{how} [UNCERTAINTY] The platform deletes it only while it is suspended{wait}."


def _inverse(kind: ModifierKind) -> str:
    changes = []
    for each in kind.definition.delete_params:
        name = code(kind.leaves[each.code].name)
        changes += [
            f"{code(key)} to {code(value)} in its own entries of {name}" for key, value in (each.each or {}).items()
        ]
        changes += [] if each.each else [f"{name} to {code(each.value)}"]
    return " and ".join(changes)
