"""The Destroy and Import sections of a page. The provider's own deletion policy decides what the first says."""

from nubes.catalog.resource_types import InstanceType, ModifierType, OperationType, ResourceType, SubresourceType
from nubes.engine.plan.deletion_policy import deletion_policy_of
from scripts.docgen.markdown import code, fenced, text

_BOTH_FALSE = "`suspend_on_destroy = false` and `keep_on_destroy = false`"
_KEEP = "`keep_on_destroy = true` leaves it in the cloud."
NOTHING_TO_UNDO = "It is only removed from the state. An operation cannot be undone."
NOTHING_TO_IMPORT = "It is one run of an operation, so there is nothing to import."


def destroy(resource_type: ResourceType) -> str:
    if isinstance(resource_type, OperationType):
        return NOTHING_TO_UNDO
    policy = deletion_policy_of(resource_type, {})
    if policy.action == "refuse":
        return "It is refused, unless `keep_on_destroy = true`."
    if policy.action == "keep":
        reason = text(str(policy.reason))
        return f"It is only removed from the state, because {reason}. {_real_delete(resource_type)}".strip()
    if policy.action == "suspend":
        billed = resource_type.service.service.billed_when_frozen
        billing = f" Still billed: {text(billed).rstrip('.')}." if billed else ""
        return f"It is [suspended](../index.md#destroy), not deleted.{billing} {_real_delete(resource_type)}".strip()
    if isinstance(resource_type, ModifierType):
        return f"It sets {_inverse(resource_type)}. `keep_on_destroy = true` leaves the values."
    info = resource_type.info if isinstance(resource_type, SubresourceType) else resource_type.service.service
    order = ", also when its parent is only suspended" if _parent_is_suspended_on_destroy(resource_type) else ""
    return f"It is deleted{' **with its data**' if info.holds_data else ''}{order}. {_KEEP}"


def import_(resource_type: ResourceType, instance_name: str) -> str:
    """`instance_name` is that of the example, or of its parent."""
    if isinstance(resource_type, OperationType):
        return NOTHING_TO_IMPORT
    import_id, note = instance_name, ""
    if isinstance(resource_type, SubresourceType):
        if not resource_type.key:
            note = "\n\nThe platform gives it no key, so the import cannot tell whether it exists."
        specs = [resource_type.attributes[path] for path in resource_type.key]
        import_id = "'" + "/".join([instance_name, *(f"<{spec.name}>" for spec in specs)]) + "'"
        for spec in (spec for spec in specs if spec.param.is_list):
            entry = code(spec.param.fields[0].code) if spec.param.fields else "text"
            note = f"\n\nFor {code(spec.name)}, give each entry's {entry}, comma-separated."
    if isinstance(resource_type, InstanceType):
        note = (
            '\n\nAn `import` block also takes `identity = { id = "<UUID>" }`. To find instances, use '
            f'`list "{resource_type.type_name}"` with [`terraform query`](../guides/query.md).'
        )
    whose = "its" if isinstance(resource_type, InstanceType) else "the parent's"
    return (
        fenced("sh", f"terraform import {resource_type.type_name}.example {import_id}  # {whose} name or UUID") + note
    )


def _parent_is_suspended_on_destroy(resource_type: ResourceType) -> bool:
    service = resource_type.service
    return (
        isinstance(resource_type, SubresourceType)
        and bool(service.operation("suspend"))
        and not service.service.suspend_broken
    )


def _real_delete(resource_type: ResourceType) -> str:
    if deletion_policy_of(resource_type, {"suspend_on_destroy": False, "keep_on_destroy": False}).action != "delete":
        return ""
    info = resource_type.service.service
    how = f"To delete it{' with its data' if info.holds_data else ''}, apply {_BOTH_FALSE} first."
    if not info.delete_needs_suspend:
        return how
    wait = f", {info.delete_wait_days} days after the suspend" if info.delete_wait_days else ""
    return f"{how} [UNCERTAINTY] The platform deletes it only while it is suspended{wait}."


def _inverse(resource_type: ModifierType) -> str:
    changes = []
    for each in resource_type.definition.delete_params:
        name = code(resource_type.attributes[each.code].name)
        changes += [
            f"{code(key)} to {code(value)} in its own entries of {name}" for key, value in (each.each or {}).items()
        ]
        changes += [] if each.each else [f"{name} to {code(each.value)}"]
    return " and ".join(changes)
