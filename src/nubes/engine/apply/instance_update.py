"""Brings an existing instance to what the configuration says: resume, modify, redeploy, reconcile, suspend."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from nubes.api.errors import RefusedError
from nubes.api.models import Instance, Status
from nubes.catalog.model import Params
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.messages import tr
from nubes.common.terminal import one_line, quoted
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.drift import hidden, observed
from nubes.engine.plan.outputs import status_of
from nubes.engine.plan.payload import nested
from nubes.values.attributes import from_params
from nubes.values.basics import Values
from nubes.values.equality import differing, has_grown


@dataclass(frozen=True)
class Goal:
    """What the plan changes about an instance. References in the values are UUIDs."""

    # The new values, of the attributes that change and of no others.
    desired: Values
    prior: Values = field(default_factory=dict)
    modified: Sequence[AttributeSpec] = ()
    triggered: Sequence[str] = ()  # operations
    # The status to bring it to, if the plan changes that.
    status: Status | None = None
    # It is meant to stay suspended, and may be resumed for the time of the jobs.
    may_wake: bool = False
    # By operation, the job that an earlier run started for this same change.
    left_running: Mapping[str, str] = field(default_factory=dict)


async def converge(context: OperationContext, resource_type: InstanceType, instance: Instance, goal: Goal) -> Instance:
    """Runs the jobs that the goal still needs. `instance` is an idle read, made under the instance's lock."""
    if await context.has_succeeded(instance.uid, "modify", goal.left_running.get("modify")):
        # Only that job can tell that a hidden value has arrived. The cloud still decides about the others.
        sent = {spec.path: goal.desired[spec.path] for spec in goal.modified if spec.param.unreadable}
        goal = replace(goal, prior=goal.prior | sent)
        instance = await context.require(instance.uid)
    status = goal.status
    wakes_for_jobs = goal.may_wake and bool(_unmet(resource_type, instance, goal) or goal.triggered)
    if instance.status is Status.SUSPENDED and (status is Status.RUNNING or wakes_for_jobs):
        instance = await context.run_to_status(instance, "resume", Status.RUNNING)
        status = status or Status.SUSPENDED
    if _unmet(resource_type, instance, goal):
        instance = await _run(context, resource_type, instance, "modify", goal)
    for operation in goal.triggered:
        if await context.has_succeeded(instance.uid, operation, goal.left_running.get(operation)):
            instance = await context.require(instance.uid)
        else:
            instance = await _run(context, resource_type, instance, operation, goal)
    if status is Status.SUSPENDED and status_of(instance) is not Status.SUSPENDED:
        instance = await context.run_to_status(instance, "suspend", Status.SUSPENDED)
    if status and status_of(instance) not in (status, Status.PENDING):
        raise RefusedError(
            tr("the instance is not running") if status is Status.RUNNING else tr("the instance is not suspended"),
            tr("Instance {name} has the status {status}.", name=quoted(instance.name), status=instance.status),
            remedies=[tr("Look in the personal cabinet.")],
            facts={"instance_uid": instance.uid, "status_raw": one_line(instance.status_raw)},
        )
    return instance


def _unmet(resource_type: InstanceType, instance: Instance, goal: Goal) -> list[AttributeSpec]:
    """The attributes that a modify has still to change."""
    remote = from_params(resource_type, instance.params)
    # Where the cloud shows a value it decides alone: the prior one may be a mere minimum, or a part.
    shown = observed(resource_type, remote, {})
    return differing(goal.modified, goal.desired, observed(resource_type, remote, goal.prior) | shown)


async def _run(
    context: OperationContext, resource_type: InstanceType, instance: Instance, name: str, goal: Goal
) -> Instance:
    def desired(now: Instance) -> Params:
        remote = from_params(resource_type, now.params)
        kept = (path for path in goal.desired if not has_grown(resource_type.attributes[path], goal.desired, remote))
        return nested({path: goal.desired[path] for path in kept})

    def shows_success(after: Instance) -> bool:
        return not _unmet(resource_type, after, goal)

    operation = resource_type.service.operation(name)
    assert operation, "the schema has a trigger or a mutable attribute only where the operation exists"
    unseen = hidden(resource_type, from_params(resource_type, instance.params))
    can_tell = name == "modify" and not any(spec.path in unseen for spec in goal.modified)
    return await context.run_whole_form(instance, operation, desired, goal.prior, shows_success if can_tell else None)
