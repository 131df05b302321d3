"""What a plan makes of a change to an instance: the jobs that it takes, what is forbidden, and what is warned of."""

from nubes.api.models import Status
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.json_values import is_empty
from nubes.common.messages import Message, Text, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.deletion_policy import APPLY_FIRST
from nubes.engine.plan.diff import Changes, classify, fires
from nubes.engine.plan.display import comparison
from nubes.plugin.schema import Object
from nubes.provider.resources import instance_replace
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import offers_replace, triggers
from nubes.values.basics import Values, name_key
from nubes.values.validation import problems

KEPT_BY_DEFAULT = Message(
    tr("destroy will leave it as is"),
    tr(
        "With suspend_on_destroy = false, keep_on_destroy defaults to true, so destroy only forgets the instance. "
        "The Go provider deletes it in that case."
    ),
    APPLY_FIRST,
    remedies=[
        tr("To have it deleted, also write keep_on_destroy = false."),
        tr("To silence this warning, write keep_on_destroy = true."),
    ],
)
NAME_MAY_BE_HELD = Message(
    tr("the deleted instance may hold its name"),
    tr("The create would then fail, after the delete."),
    remedies=[tr("Give the new instance another resource_name.")],
    doubt=tr("The platform may keep the name of a deleted instance for ever."),
)
NOT_REPLACED = Message(
    tr("it cannot be replaced"),
    tr(
        "A service that can be suspended is never replaced: that would freeze or delete the instance, and then want "
        "its name again."
    ),
    remedies=[
        tr("If it is tainted, run `terraform untaint` on it. If you gave -replace, leave that out."),
        tr("If its address was renamed, add a moved block."),
        tr("If a `removed` block forgets it, apply that block first."),
        tr("For a fresh instance, declare a new resource with another resource_name."),
    ],
)


def changes_of(
    resource_type: InstanceType,
    request: ResourceRequest,
    config: Object,
    prior: Object,
    desired: Values,
    current: Values,
) -> tuple[Changes, list[str]]:
    """The differing values, and the operations whose triggers fire."""
    unrecorded = request.private.unrecorded
    triggered = [
        operation
        for name, operation in triggers(resource_type).items()
        if fires(name, prior[name], config[name], unrecorded)
    ]
    redeploy = resource_type.service.operation("redeploy") if "redeploy" in triggered else None
    return classify(resource_type, desired, current, unrecorded, redeploy), triggered


def operations_of(config: Object, prior: Object, changes: Changes, triggered: list[str]) -> list[str]:
    """The operations beside a modify that the change may run."""
    status = config.get("desired_state")
    is_woken = status == Status.SUSPENDED and bool(changes.modified or triggered)
    if status is UNKNOWN or (is_woken and prior["status"] == Status.SUSPENDED):
        return [*triggered, "resume", "suspend"]
    if status in (None, prior["status"]):
        return triggered
    return [*triggered, "suspend" if status == Status.SUSPENDED else "resume"]


def planned_name(resource_type: InstanceType, request: ResourceRequest, config: Object, prior: Object) -> object:
    name, before = config["resource_name"], prior["resource_name"]
    if name is UNKNOWN:
        request.add_warning(_may_not_change(resource_type, config, ["resource_name"]))
    elif before is not None and name_key(name) == name_key(before):
        return before
    elif before is not None:
        request.add_error(_renamed(resource_type, before, name), ("resource_name",))
    return name


def check_create_only(
    resource_type: InstanceType,
    request: ResourceRequest,
    config: Object,
    changes: Changes,
    desired: Values,
    current: Values,
) -> None:
    if changes.immutable:
        request.add_error(_cannot_change(resource_type, changes, desired, current), changes.immutable[0].attribute)
    if changes.immutable_unknown:
        request.add_warning(_may_not_change(resource_type, config, [spec.name for spec in changes.immutable_unknown]))


def check_redeploy(
    resource_type: InstanceType,
    request: ResourceRequest,
    changes: Changes,
    triggered: list[str],
    desired: Values,
    current: Values,
) -> None:
    """Warns of a redeploy that the catalogue marks as losing data, or that changes a create-only value."""
    redeploy = resource_type.service.operation("redeploy") if "redeploy" in triggered else None
    summary, remedies = tr("data may be lost"), [tr("Save what it holds before you apply.")]
    if changes.redeployed:
        cause = tr("The redeploy builds the instance again with these values:")
        request.add_warning(
            Message(
                summary,
                cause,
                comparison(changes.redeployed, desired, current),
                remedies=remedies,
                facts={"loses": "data"},
            )
        )
    elif redeploy and redeploy.loses_data:
        cause = tr("A new git_revision runs a redeploy, which builds the instance again.")
        request.add_warning(Message(summary, cause, remedies=remedies, facts={"loses": "data"}))


def check_carried(resource_type: InstanceType, request: ResourceRequest, changes: Changes, current: Values) -> None:
    """Warns of an unchanged value that the modify must carry, and that its narrower limits refuse."""
    if not changes.modified:
        return
    for spec in resource_type.attributes.values():
        if "modify" not in spec.by_role or spec in changes.modified or is_empty(current.get(spec.path)):
            continue
        for problem in problems(spec, current[spec.path], "modify"):
            message = Message(
                tr("the unchanged {where} may be refused", where=problem.where),
                tr("The modify has to send it again, and by the catalogue does not take it."),
                tr("{where}: {problem}", where=problem.where, problem=problem.text),
                tr("If the platform refuses it, nothing is changed."),
                remedies=[tr("Change this value as well.")],
            )
            request.add_warning(message, spec.attribute)


def check_suspension(request: ResourceRequest, config: Object, prior: Object, *, needs_jobs: bool) -> None:
    """Warns of an instance that stays suspended unasked, or that is resumed only for a change."""
    if prior["status"] != Status.SUSPENDED:
        return
    if config.get("desired_state") is None:
        failure = tr("This change needs a running instance, so its apply is likely to fail.")
        message = Message(
            tr("it is suspended"),
            tr("The instance is suspended, and stays so, because desired_state is not set."),
            failure if needs_jobs else None,
            remedies=[
                tr('To resume it, set desired_state = "running".'),
                tr('To silence this warning, set desired_state = "suspended".'),
            ],
            doubt=tr("The platform may remove a suspended instance after 14 days."),
        )
        request.add_warning(message)
    elif needs_jobs and config["desired_state"] == Status.SUSPENDED:
        cause = tr("This change needs a running instance. The apply resumes it, changes it, and suspends it again.")
        request.add_warning(Message(tr("it will be resumed for this change"), cause))


def name_passed_on(spec: AttributeSpec) -> Message:
    return Message(
        tr("{name} now means another instance", name=spec.name),
        tr("The instance that it named is deleted, and another has its name. This modify sends the new UUID."),
        remedies=[tr("If that is not meant, write another name or UUID.")],
    )


def _renamed(resource_type: InstanceType, before: object, after: object) -> Message:
    return Message(
        tr("resource_name cannot change"),
        tr("The platform cannot rename an instance."),
        tr("resource_name: {new} in the configuration, {old} in the cloud.", new=quoted(after), old=quoted(before)),
        remedies=[
            *_ways_out(resource_type),
            tr("If an index under count has shifted, change to for_each, and add a moved block for each instance."),
        ],
    )


def _cannot_change(resource_type: InstanceType, changes: Changes, desired: Values, current: Values) -> Message:
    remedies = _ways_out(resource_type)
    redeploy = resource_type.service.operation("redeploy")
    if redeploy and {spec.path for spec in changes.immutable} <= {path for path, _ in redeploy.walk()}:
        remedies.append(
            tr("A redeploy can change them, and may lose the instance's data: change git_revision as well.")
        )
    return Message(
        tr("{names} cannot change", names=", ".join(spec.name for spec in changes.immutable)),
        tr("These are create-only, and an instance is never replaced unasked:"),
        comparison(changes.immutable, desired, current),
        remedies=remedies,
    )


def _may_not_change(resource_type: InstanceType, config: Object, names: list[str]) -> Message:
    then_replaced = tr(
        "This plan does not replace the instance, even with allow_replace. The failed apply changes nothing, and "
        'Terraform may call it an "inconsistent final plan". The next plan shows the replacement.'
    )
    return Message(
        tr("a create-only value is not known until apply"),
        tr(
            "These are create-only, and not known yet: {names}. If one turns out different, the apply fails.",
            names=", ".join(names),
        ),
        then_replaced if instance_replace.is_allowed(resource_type, config) else None,
    )


def _ways_out(resource_type: InstanceType) -> list[Text]:
    ways = [
        tr("Revert the value."),
        tr("For a new instance beside this one, declare a new resource with another resource_name."),
        tr("To destroy with the configuration as it is, run `terraform destroy -refresh=false`."),
    ]
    if offers_replace(resource_type) and "delete" in resource_type.operations:
        replace = tr(
            "To delete this instance with its data and make a new one, set allow_replace = true, which must be known "
            "at plan. For one time only, run `terraform taint` on it."
        )
        ways.insert(1, replace)
    return ways
