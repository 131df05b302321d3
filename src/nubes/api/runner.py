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
from nubes.api.operation_params import Filling
from nubes.api.operations import Operations
from nubes.api.orphaned_operations import OrphanedOperations, named_by
from nubes.api.waiting import Job, Waiter
from nubes.api.writes import Opened, Start, Writes

if TYPE_CHECKING:
    from nubes.api.transport import Transport


@dataclass(frozen=True)
class OperationRequest:
    operation: str
    # Given the instance as it is now, and the form as the platform has it. None for an operation with no parameters.
    payload: Callable[[Instance, OperationSchema], Payload] | None = None
    # The payload carries live values, so another job's change makes it stale.
    follows_live: bool = False
    # The operation's id in our catalogue, for where the instance does not give one.
    catalog_id: int | None = None


class Runner:
    def __init__(self, transport: "Transport", operations: Operations, writes: Writes, waiter: Waiter) -> None:
        self._transport = transport
        self._operations = operations
        self._writes = writes
        self._waiter = waiter
        self._leftovers = OrphanedOperations(transport, operations)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def instance_lock(self, instance_uid: str) -> asyncio.Lock:
        """An instance runs one operation at a time. Hold this from the read that decides until the last write."""
        return self._turns[instance_uid.lower()]

    async def run(
        self, instance: Instance, service_id: int, order: OperationRequest, job: Job, deadline: Deadline
    ) -> None:
        """`instance` is an idle read made under `turn`. Returns when the job has succeeded."""
        job.operation, job.instance_uid = order.operation, instance.uid
        takeovers = 0
        while True:
            _check_offered(instance, order.operation)
            offer = instance.offer(order.operation)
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
            if order.payload:
                form = await self._operations.form(service_id, order.operation, job.uid, offered_id or order.catalog_id)
            payload = order.payload(instance, form) if order.payload else {}
            filling = Filling(self._transport, self._operations, self._writes, job, form, opened_at)
            try:
                await filling.fill(payload)
                outcome = await self._submit(order, form, payload, filling, job, deadline)
            except OperationTakenError:
                job.uid, job.may_have_started = None, False
                takeovers += 1
                if takeovers == ATTEMPTS:
                    raise
                job.report("another client took over the operation; starting again")
                instance = await self._idle(job, deadline)
                continue
            if not isinstance(outcome, Instance):
                break
            job.report("another job changed the instance; starting again from its new values")
            instance = outcome
        if foreign := await filling.foreign_values():
            raise _disown(job, foreign)
        job.report(f"started as operation {job.uid}")
        await self._waiter.finish(job, deadline)

    async def _open(self, service_id: int, offered_id: int | None, job: Job, deadline: Deadline) -> Opened | None:
        """A new operation or an abandoned one. None if another client is in the way."""
        assert job.instance_uid
        try:
            opened = await self._writes.open_operation(job.instance_uid, service_id, job.operation, offered_id)
        except StatusError as error:
            leftover = named_by(error)
            if leftover and await self._leftovers.is_abandoned(leftover, job.operation):
                return Opened(leftover, is_confirmed=False)
            await self._pause_after_clash(error, job, deadline)
            return None
        is_usable = opened.is_confirmed or await self._leftovers.is_abandoned(opened.uid, job.operation)
        return opened if is_usable else None

    async def _submit(
        self,
        order: OperationRequest,
        form: OperationSchema,
        payload: Payload,
        filling: Filling,
        job: Job,
        deadline: Deadline,
    ) -> Instance | None:
        """Starts the job; or, if the payload has gone stale, returns the instance as it is now."""
        assert job.uid
        instance = await self._idle(job, deadline) if order.follows_live else None

        async def is_still_wanted() -> bool:
            """Another job may have come and gone during the pause before a second try."""
            nonlocal instance
            if order.follows_live and order.payload:
                instance = await self._idle(job, deadline)
                if order.payload(instance, form) != payload:
                    return False
            await filling.check()
            return True

        while True:
            if instance is not None:
                _check_offered(instance, order.operation)
                if order.payload and order.payload(instance, form) != payload:
                    return instance
            await filling.check()
            job.may_have_started = True
            try:
                start = await self._writes.run(job.uid, is_still_wanted)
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
                await filling.check()
            return instance if start is Start.NOT_SENT else None

    async def _pause_after_clash(self, error: StatusError, job: Job, deadline: Deadline) -> None:
        """Gives way to the job that made the platform refuse ours. Any other refusal is raised again."""
        if not (named_by(error) or (has_status(error, 409, 422) and error.cause is Cause.CONCURRENT_OPERATION)):
            raise error
        if not deadline.left:
            detail = f"The platform says: {error.text}\n\nApply again when the personal cabinet shows it idle."
            raise WaitTimeoutError("timed out waiting for another job to end", f"{detail}\n\n{job.facts}")
        job.report("another job is active; waiting for it")
        await self._transport.clock.sleep(self._transport.pace.retry(1))

    async def _idle(self, job: Job, deadline: Deadline) -> Instance:
        assert job.instance_uid
        instance = await self._waiter.idle(job.instance_uid, deadline)
        if instance is None or instance.status is Status.DELETED:
            raise RefusedError(f"{job.operation} cannot run", f"Instance {job.instance_uid} is gone. Plan again.")
        return instance


def _disown(job: Job, foreign: list[str]) -> OperationTakenError:
    """Takes a job with another client's values off the record, so that no later apply follows it as its own."""
    error = OperationTakenError(
        f"{job.operation} was started with the values of another client",
        f"The job holds values for {', '.join(foreign)} that this run did not send, so it does not do what was "
        "planned. It cannot be cancelled. Look at the operation in the personal cabinet, and plan again once it has "
        f"ended.\n\n{job.facts}",
    )
    # An instance has only one create, whoever filled it in, and the state must keep track of it.
    if job.operation != "create":
        job.uid, job.may_have_started = None, False
    return error


def _check_offered(instance: Instance, operation: str) -> None:
    if operation == "create" or instance.available_operations is None or instance.offer(operation):
        return
    offered = ", ".join(offer.operation for offer in instance.available_operations) or "none"
    remedy = "Look at it in the personal cabinet."
    if instance.status is Status.SUSPENDED:
        remedy = 'Resume it first: set desired_state = "running" on its resource and apply, or use the cabinet.'
    raise RefusedError(
        f"the platform does not offer {operation} now",
        f"Instance {instance.uid} is {instance.status} ({instance.status_raw}), and offers: {offered}. {remedy}",
    )
