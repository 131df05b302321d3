"""Suspends or deletes an instance, as its deletion policy says."""

from nubes.api.errors import JobFailedError, NubesError, RefusedError, is_final
from nubes.api.models import Instance, Status
from nubes.api.runner import OperationRequest
from nubes.catalog.model import Params
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.deletion_policy import HOW_TO_KEEP, DeletionPolicy, destroy_result, with_delete_condition
from nubes.engine.plan.payload import Sources, payload_for


async def destroy(
    context: OperationContext, resource_type: InstanceType, uid: str, policy: DeletionPolicy, delete_params: Params
) -> None:
    """Suspends or deletes the instance, under its lock. Returns when the resource may leave the state."""
    instance = await context.idle(uid)
    if instance is None:
        return
    if instance.status is Status.NOT_CREATED:
        await _remove_draft(context, uid)
        return
    try:
        if policy.action == "delete":
            await _delete(context, resource_type, instance, delete_params)
        elif instance.status is not Status.SUSPENDED:
            _confirm(await context.run_to_status(instance, "suspend", Status.SUSPENDED), Status.SUSPENDED)
    except NubesError as error:
        if is_final(error):
            if policy.action == "delete":
                error.message = with_delete_condition(error.message, resource_type.service.service)
            error.message = error.message.extended(tr("The resource stays in the state."), remedies=[HOW_TO_KEEP])
        raise
    if note := destroy_result(resource_type, policy):
        context.notes.append(note.extended(facts={"instance_uid": uid}))


async def _delete(context: OperationContext, resource_type: InstanceType, instance: Instance, params: Params) -> None:
    operation = resource_type.operations["delete"]
    request = OperationRequest(operation.name, lambda _, form: payload_for(operation, form, Sources(params)))
    try:
        after = await context.run(instance, request, lambda after: after.status is Status.DELETED)
    except JobFailedError:
        # [UNCERTAINTY] A good delete can end as a failure.
        if await context.idle(instance.uid) is not None:
            raise
    else:
        _confirm(after, Status.DELETED)


def _confirm(instance: Instance, status: Status) -> None:
    if instance.at_rest().status is not status:
        raise RefusedError(
            tr("the instance is not deleted") if status is Status.DELETED else tr("the instance is not suspended"),
            tr(
                "The job has succeeded, but instance {name} has the status {status}.",
                name=quoted(instance.name),
                status=instance.status,
            ),
            remedies=[tr("Destroy again later.")],
            facts={"instance_uid": instance.uid},
        )


async def _remove_draft(context: OperationContext, uid: str) -> None:
    """Removes the draft of our own unfinished create. It holds no data, and no operation can act on it."""
    if not await context.client.writes.remove_draft(uid, context.service_id):
        cause = tr("Instance {uid} was never created, and blocks its name.", uid=uid)
        remedy = tr("Remove it in the personal cabinet.")
        context.notes.append(Message(tr("a draft remains"), cause, remedies=[remedy]))
