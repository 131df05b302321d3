"""Carries out an instance's fate."""

from nubes.api.errors import JobFailedError, NubesError, RefusedError, is_final
from nubes.api.models import Instance, Status
from nubes.api.runner import OperationRequest
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.deletion_policy import APPLY_FIRST, DeletionPolicy, delete_condition, destroy_result
from nubes.engine.plan.payload import Sources, payload_for
from nubes.values.basics import Values


async def destroy(
    context: OperationContext, resource_type: InstanceType, uid: str, policy: DeletionPolicy, delete_params: Values
) -> None:
    """For a suspend or a delete, under the instance's lock. Returns when the resource may leave the state."""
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
            condition = delete_condition(resource_type.service.service) if policy.action == "delete" else ""
            error.add_detail(f"The resource stays in the state. {condition}".strip())
            error.add_detail(f"To forget it and leave it in the cloud, set keep_on_destroy = true. {APPLY_FIRST}")
        raise
    if note := destroy_result(resource_type, policy):
        context.notes.append(Message(note.summary, f"{note.detail}\n\ninstance_uid: {uid}"))


async def _delete(context: OperationContext, resource_type: InstanceType, instance: Instance, params: Values) -> None:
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
            f"the instance is not {status}",
            f"The job has succeeded, but instance {instance.uid} reads as {instance.status}. Destroy again later.",
        )


async def _remove_draft(context: OperationContext, uid: str) -> None:
    """Our own unfinished create. It holds no data, and no operation can act on it."""
    if not await context.client.writes.remove_draft(uid, context.service_id):
        detail = f"Instance {uid} was never created, and blocks its name. Remove it in the personal cabinet."
        context.notes.append(Message("a draft remains", detail))
