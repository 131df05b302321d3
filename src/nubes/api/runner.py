"""Takes one operation through its steps: open, parameters, validate, run, wait."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nubes.api.backoff import ATTEMPTS, Deadline
from nubes.api.errors import (
    Cause,
    OperationTakenError,
    RefusedError,
    StatusError,
    WaitTimeoutError,
    has_status,
    is_final,
)
from nubes.api.models import Instance, OperationSchema, Payload, Status
from nubes.api.operations import Operations
from nubes.api.orphaned_operations import OrphanedOperations, named_by
from nubes.api.parameter_writer import ParameterWriter
from nubes.api.waiting import Job, Waiter
from nubes.api.writes import Opened, Start, Writes
from nubes.common.messages import tr
from nubes.common.terminal import one_line, quoted

if TYPE_CHECKING:
    from nubes.api.transport import Transport


@dataclass(frozen=True)
class OperationRequest:
    """An operation that the engine wants run."""

    operation: str
    # Given the instance as it is now, and the form as the platform has it. None for an operation with no parameters.
    payload: Callable[[Instance, OperationSchema], Payload] | None = None
    # The payload repeats the instance's remote values, so another job's change makes it stale.
    follows_live: bool = False
    # The operation's id in our catalogue, for where the instance does not give one.
    catalog_id: int | None = None


class Runner:
    """Runs operations, and starts again when another client gets in the way."""

    def __init__(self, transport: "Transport", operations: Operations, writes: Writes, waiter: Waiter) -> None:
        self._transport = transport
        self._operations = operations
        self._writes = writes
        self._waiter = waiter
        self._orphans = OrphanedOperations(transport, operations)
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def instance_lock(self, instance_uid: str) -> asyncio.Lock:
        """The lock that keeps an instance to one operation. Hold it from the deciding read to the last write."""
        return self._locks[instance_uid.lower()]

    async def run(
        self, instance: Instance, service_id: int | None, request: OperationRequest, job: Job, deadline: Deadline
    ) -> None:
        """Runs the operation until its job has succeeded. `instance` was read idle, under `instance_lock`."""
        job.operation, job.instance_uid = request.operation, instance.uid
        job.instance_name = instance.name or job.instance_name
        takeovers = 0
        while True:
            _check_offered(instance, request.operation)
            offer = instance.offer(request.operation)
            # Stands number their operations differently, so only an id from the instance is ever posted.
            offered_id = offer.svc_operation_id if offer else None
            job.uid, job.may_have_started = None, False
            began = self._transport.clock.now()
            opened = await self._open(service_id, offered_id, job, deadline)
            if opened is None:
                instance = await self._idle(job, deadline)
                continue
            job.uid, opened_at = opened.uid, began if opened.is_confirmed else None
            form: OperationSchema = ()
            if request.payload:
                form = await self._operations.form(
                    service_id, request.operation, job.uid, offered_id or request.catalog_id
                )
            payload = request.payload(instance, form) if request.payload else {}
            writer = ParameterWriter(self._transport, self._operations, self._writes, job, form, opened_at)
            try:
                await writer.fill(payload)
                outcome = await self._submit(request, form, payload, writer, job, deadline)
            except OperationTakenError:
                job.uid, job.may_have_started = None, False
                takeovers += 1
                if takeovers == ATTEMPTS:
                    raise
                job.report(tr("another client took over the operation; starting again"))
                instance = await self._idle(job, deadline)
                continue
            if not isinstance(outcome, Instance):
                break
            job.report(tr("another job changed the instance; starting again from its new values"))
            instance = outcome
        if foreign := await writer.foreign_values():
            raise _disown(job, foreign)
        job.report(tr("started as operation {uid}", uid=job.uid))
        await self._waiter.finish(job, deadline)

    async def _open(
        self, service_id: int | None, offered_id: int | None, job: Job, deadline: Deadline
    ) -> Opened | None:
        """A new operation or an abandoned one. None if another client is in the way."""
        assert job.instance_uid
        try:
            opened = await self._writes.open_operation(job.instance_uid, service_id, job.operation, offered_id)
        except StatusError as error:
            orphan = named_by(error)
            if orphan and await self._orphans.is_abandoned(orphan, job.operation):
                return Opened(orphan, is_confirmed=False)
            await self._pause_after_clash(error, job, deadline)
            return None
        is_usable = opened.is_confirmed or await self._orphans.is_abandoned(opened.uid, job.operation)
        return opened if is_usable else None

    async def _submit(
        self,
        request: OperationRequest,
        form: OperationSchema,
        payload: Payload,
        writer: ParameterWriter,
        job: Job,
        deadline: Deadline,
    ) -> Instance | None:
        """Starts the job; or, if the payload has gone stale, returns the instance as it is now."""
        assert job.uid
        instance = await self._idle(job, deadline) if request.follows_live else None

        async def is_still_valid() -> bool:
            """Another job may have come and gone during the pause before a second try."""
            nonlocal instance
            if request.follows_live and request.payload:
                instance = await self._idle(job, deadline)
                if request.payload(instance, form) != payload:
                    return False
            await writer.check()
            return True

        while True:
            if instance is not None:
                _check_offered(instance, request.operation)
                if request.payload and request.payload(instance, form) != payload:
                    return instance
            await writer.check()
            job.may_have_started = True
            try:
                start = await self._writes.run(job.uid, is_still_valid)
            except StatusError as error:
                # The active job may be ours, if an earlier try got through.
                if has_status(error, 409, 422) and (await self._operations.read(job.uid)).submitted:
                    return None
                job.may_have_started = not is_final(error)
                await self._pause_after_clash(error, job, deadline)
                instance = await self._idle(job, deadline)
                continue
            if start is Start.STARTED_ELSEWHERE:
                # With another client's values it is that client's job, and ours is still to be done.
                await writer.check()
            return instance if start is Start.NOT_SENT else None

    async def _pause_after_clash(self, error: StatusError, job: Job, deadline: Deadline) -> None:
        """Gives way to the job that made the platform refuse ours. Any other refusal is raised again."""
        if not (named_by(error) or (has_status(error, 409, 422) and error.cause is Cause.CONCURRENT_OPERATION)):
            raise error
        if not deadline.left:
            raise WaitTimeoutError(
                tr("timed out waiting for another job to end"),
                tr("The platform says: {text}", text=error.text),
                remedies=[tr("Apply again when the personal cabinet shows the instance idle.")],
                facts=job.facts,
            )
        job.report(tr("another job is active; waiting for it"))
        await self._transport.clock.sleep(self._transport.pace.retry(1))

    async def _idle(self, job: Job, deadline: Deadline) -> Instance:
        assert job.instance_uid
        instance = await self._waiter.idle(job.instance_uid, deadline)
        if instance is None or instance.status is Status.DELETED:
            raise RefusedError(
                tr("{operation} cannot run", operation=job.operation),
                tr("Instance {uid} is gone. Plan again.", uid=job.instance_uid),
            )
        return instance


def _disown(job: Job, foreign: list[str]) -> OperationTakenError:
    """Takes a job with another client's values off the record, so that no later apply follows it as its own."""
    error = OperationTakenError(
        tr("{operation} was started with the values of another client", operation=job.operation),
        tr(
            "The job holds values for {codes} that this run did not send, so it does not do what was planned. "
            "It cannot be cancelled.",
            codes=", ".join(foreign),
        ),
        remedies=[tr("Look at the operation in the personal cabinet, and plan again once it has ended.")],
        facts=job.facts,
    )
    # An instance has only one create, whoever filled it in, and the state must keep track of it.
    if job.operation != "create":
        job.uid, job.may_have_started = None, False
    return error


def _check_offered(instance: Instance, operation: str) -> None:
    """Raises RefusedError if the instance says that it does not offer the operation."""
    if operation == "create" or instance.available_operations is None or instance.offer(operation):
        return
    if instance.status is Status.SUSPENDED:
        # Terraform destroys a child before it updates the parent, so a whole apply may never reach the resume.
        remedy = tr(
            'Resume it first: set desired_state = "running" on its resource and apply that alone, with -target. '
            "Or use the cabinet."
        )
    else:
        remedy = tr("Look at it in the personal cabinet.")
    offered = ", ".join(offer.operation for offer in instance.available_operations)
    name = quoted(instance.name or instance.uid)
    if offered:
        cause = tr("Instance {name} offers only these operations: {offered}.", name=name, offered=offered)
    else:
        cause = tr("Instance {name} offers no operation.", name=name)
    raise RefusedError(
        tr("the platform does not offer {operation} now", operation=operation),
        cause,
        remedies=[remedy],
        facts={"instance_uid": instance.uid, "status": instance.status, "status_raw": one_line(instance.status_raw)},
    )
