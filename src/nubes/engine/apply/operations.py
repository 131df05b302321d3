"""Runs an operation that is not a change of state, such as a restart or a rollback."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import msgspec

from nubes.api.errors import RefusedError
from nubes.api.models import Status
from nubes.api.runner import OperationRequest
from nubes.catalog.model import Code, Operation, Param, Params
from nubes.common.json_values import lookup
from nubes.common.messages import tr
from nubes.common.sentinels import is_masked
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.payload import Sources, payload_for
from nubes.values.codec import parse
from nubes.values.equality import satisfies

if TYPE_CHECKING:
    from nubes.api.client import Client

_STATUS_AFTER = {"suspend": Status.SUSPENDED, "resume": Status.RUNNING}


def unlisted(operation: Operation | str, codes: Iterable[str]) -> Operation:
    """Adds the parameters that our catalogue lacks, as text. The platform's form has the last word on them."""
    if isinstance(operation, str):
        operation = Operation(name=operation, kind="action", action=operation)
    extra = tuple(Param(code=Code(code)) for code in codes if operation.param(code) is None)
    return msgspec.structs.replace(operation, params=operation.params + extra)


def parsed_values(operation: Operation, params: Params) -> Params:
    """The values of these texts, by the operation's own spelling of each code."""
    return {param.code: parse(param, text) for code, text in params.items() if (param := operation.param(code))}


async def run_once(
    context: OperationContext,
    uid: str,
    operation: Operation,
    desired: Params,
    earlier: str | None,
    *,
    may_repeat: bool = True,
    unless_reached: bool = False,
) -> None:
    """Runs the operation, unless `earlier`, the job that a run before this one started for it, has succeeded.

    Without `may_repeat`, it is refused if it was the instance's latest job. With `unless_reached`, a suspend or a
    resume is left out if the instance is in that status already.
    """
    async with context.instance_lock(uid):
        if await context.has_succeeded(uid, operation.name, earlier):
            return
        instance = await context.require(uid)
        status = _STATUS_AFTER.get(operation.name)
        if unless_reached and instance.status is status:
            context.progress.job.report_not_needed(instance, operation.name)
            return
        if not may_repeat:
            await _refuse_repeat(context, uid, operation, desired)
        if operation.name == "delete":
            # As in a destroy, a delete removes nothing more, such as backups, unless it is told to.
            switches = {param.code: False for param in operation.params if param.type == "boolean"}
            request = _plain(operation, {**switches, **desired})
            await context.run(instance, request, lambda after: after.status is Status.DELETED)
        elif operation.kind == "subresource":
            await context.run(instance, _plain(operation, desired))
        else:
            shows_success = (lambda after: after.at_rest().status is status) if status else None
            await context.run_whole_form(instance, operation, lambda _: desired, {}, shows_success)


async def _refuse_repeat(context: OperationContext, uid: str, operation: Operation, desired: Params) -> None:
    """Raises if the instance's latest job was this same one.

    After a kill, and under create_before_destroy, only the cloud can tell that a restore has run.
    """
    job = await context.job_before_this_run(uid)
    if not await is_same_job(context.client, job, operation, desired):
        return
    raise RefusedError(
        tr("this {operation} has already run", operation=operation.name),
        tr(
            "The latest job of the instance is the same {operation}. A second one would discard all that was written "
            "since, so nothing was run.",
            operation=operation.name,
        ),
        remedies=[
            tr("If this resource is tainted, run `terraform untaint` on it, and apply again."),
            tr("If one run is enough, remove this resource from the configuration."),
            tr(
                "To run it again on purpose, change run_id on the resource that ran it, or first run any other "
                "operation on the instance, such as a backup."
            ),
        ],
        facts={"instance_uid": uid, "operation_uid": job},
    )


async def is_same_job(client: "Client", job: str | None, operation: Operation, desired: Params) -> bool:
    """Whether the job is this operation with these values, and has not failed."""
    if job is None:
        return False
    record = await client.operations.read(job)
    has_failed = record.is_successful is False or record.submission_refused
    if record.operation != operation.name or not record.submitted or has_failed:
        return False
    sent = await client.operations.sent_params(job)
    for param in operation.params:
        value, before = lookup(desired, param.code), parse(param, lookup(sent, param.code))
        if value is not None and before is not None and not is_masked(before) and not satisfies(param, value, before):
            return False
    return True


def _plain(operation: Operation, desired: Params) -> OperationRequest:
    return OperationRequest(operation.name, lambda _, form: payload_for(operation, form, Sources(desired)))
