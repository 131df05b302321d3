"""What a plan makes of a change to an instance: the jobs that it takes, what is forbidden, and what is warned of."""

from typing import Any

from nubes.api.models import Status
from nubes.catalog.resource_types import InstanceType
from nubes.common.json_values import is_empty
from nubes.common.messages import Message
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.deletion_policy import APPLY_FIRST
from nubes.engine.plan.diff import Changes, classify, fires
from nubes.engine.plan.display import comparison
from nubes.plugin.schema import Object
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import triggers
from nubes.values.basics import Values, name_key
from nubes.values.validation import problems

KEPT_BY_DEFAULT = Message(
    "destroy will leave it as is",
    "With suspend_on_destroy = false, keep_on_destroy defaults to true, so destroy only forgets the instance. "
    "The Go provider deletes it in that case. To have it deleted, also write keep_on_destroy = false; "
    f"to silence this, write keep_on_destroy = true. {APPLY_FIRST}",
)
NAME_MAY_BE_HELD = Message(
    "the deleted instance may hold its name",
    "Give the new instance another resource_name. The platform may keep the name of a deleted instance for ever. The "
    "create would then fail, after the delete. [UNCERTAINTY]",
)
NOT_REPLACED = Message(
    "it cannot be replaced",
    "A service that can be suspended is never replaced: that would freeze or delete the instance, and then want its "
    "name again.\n"
    "  - If it is tainted, run `terraform untaint` on it; if you gave -replace, leave that out.\n"
    "  - If its address was renamed, add a moved block.\n"
    "  - For a fresh instance, declare a new resource with another resource_name.",
)


def changes_of(
    resource_type: InstanceType, request: ResourceRequest, config: Object, prior: Object, wanted: Values, held: Values
) -> tuple[Changes, list[str]]:
    """The differing values, and the operations whose triggers fire."""
    unrecorded = request.private.unrecorded
    triggered = [
        operation
        for name, operation in triggers(resource_type).items()
        if fires(name, prior[name], config[name], unrecorded)
    ]
    redeploy = resource_type.service.operation("redeploy") if "redeploy" in triggered else None
    return classify(resource_type, wanted, held, unrecorded, redeploy), triggered


def planned_name(resource_type: InstanceType, request: ResourceRequest, name: Any, before: str | None) -> object:
    if name is UNKNOWN:
        request.add_warning(_may_not_change(["resource_name"]))
    elif before is not None and name_key(name) == name_key(before):
        return before
    elif before is not None:
        request.add_error(_renamed(resource_type, before, name), ("resource_name",))
    return name


def check_create_only(
    resource_type: InstanceType, request: ResourceRequest, changes: Changes, wanted: Values, held: Values
) -> None:
    if changes.immutable:
        request.add_error(_cannot_change(resource_type, changes, wanted, held), changes.immutable[0].attribute)
    if changes.immutable_unknown:
        request.add_warning(_may_not_change([spec.name for spec in changes.immutable_unknown]))


def check_redeploy(
    resource_type: InstanceType,
    request: ResourceRequest,
    changes: Changes,
    triggered: list[str],
    wanted: Values,
    held: Values,
) -> None:
    """Warns of a redeploy that the catalogue marks as losing data, or that changes a create-only value."""
    redeploy = resource_type.service.operation("redeploy") if "redeploy" in triggered else None
    if changes.redeployed:
        detail = f"The redeploy builds the instance anew with these:\n{comparison(changes.redeployed, wanted, held)}"
    elif redeploy and redeploy.loses_data:
        detail = "A new git_revision runs a redeploy, which builds the instance anew."
    else:
        return
    request.add_warning(Message("data may be lost", f"{detail}\n\nSave what it holds before you apply."))


def check_carried(resource_type: InstanceType, request: ResourceRequest, changes: Changes, held: Values) -> None:
    """A modify carries the unchanged values too, and its limits can be narrower than those of the create."""
    carried = (
        spec for spec in resource_type.attributes.values() if "modify" in spec.by_role and spec not in changes.modified
    )
    for spec in carried if changes.modified else ():
        for problem in () if is_empty(held.get(spec.path)) else problems(spec, held[spec.path], "modify"):
            detail = (
                f"The modify has to send it again, and by the catalogue does not take it. {problem.where}: "
                f"{problem.text}\n\nIf the platform refuses it, nothing is changed. Change this value as well."
            )
            request.add_warning(Message(f"the unchanged {problem.where} may be refused", detail), spec.attribute)


def check_suspension(request: ResourceRequest, config: Object, prior: Object, *, needs_jobs: bool) -> None:
    if config.get("desired_state") is None and prior["status"] == Status.SUSPENDED:
        detail = (
            "The instance is suspended, and stays so, because desired_state is not set. [UNCERTAINTY] The platform may "
            'remove it after 14 days. To wake it, set desired_state = "running"; to silence this, set '
            'desired_state = "suspended".'
        )
        if needs_jobs:
            detail += "\n\nThis change needs a running instance, so its apply is likely to fail until you set one."
        request.add_warning(Message("it is suspended", detail))
    elif needs_jobs and config.get("desired_state") == prior["status"] == Status.SUSPENDED:
        detail = "This change needs a running instance. The apply resumes it, changes it, and suspends it again."
        request.add_warning(Message("it will be resumed for this change", detail))


def _renamed(resource_type: InstanceType, before: object, after: object) -> Message:
    change = f"  - resource_name: {quoted(after)} in the configuration, {quoted(before)} in the cloud"
    return Message(
        "resource_name cannot change", f"The platform cannot rename an instance:\n{change}{_ways_out(resource_type)}"
    )


def _cannot_change(resource_type: InstanceType, changes: Changes, wanted: Values, held: Values) -> Message:
    names = ", ".join(spec.name for spec in changes.immutable)
    detail = f"These are create-only, and an instance is never replaced unasked:\n{comparison(changes.immutable, wanted, held)}"
    redeploy = resource_type.service.operation("redeploy")
    if redeploy and {spec.path for spec in changes.immutable} <= {path for path, _ in redeploy.walk()}:
        detail += "\n\nA redeploy can change them, and may lose the instance's data: change git_revision as well."
    return Message(f"{names} cannot change", detail + _ways_out(resource_type))


def _may_not_change(names: list[str]) -> Message:
    detail = (
        f"These are create-only, and not known yet: {', '.join(names)}. If one turns out different, the apply fails."
    )
    return Message("a create-only value is not known until apply", detail)


def _ways_out(resource_type: InstanceType) -> str:
    ways = [
        "Revert the value.",
        "For a new instance beside this one, declare a new resource with another resource_name.",
        "To destroy with the configuration as it is, run `terraform destroy -refresh=false`.",
    ]
    if not resource_type.offers("suspend") and "delete" in resource_type.operations:
        ways.append("To delete this instance with its data and make a new one, run `terraform taint` on it.")
    return "\n\n" + "\n".join(f"  - {way}" for way in ways)
