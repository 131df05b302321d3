"""Takes one operation through its steps: open, parameters, validate, run, wait."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nubes.api.errors import Cause, RefusedError, RequestError, StatusError, WaitTimeoutError, has_status, is_final
from nubes.api.leftovers import Leftovers, named_by
from nubes.api.models import FormParam, Instance, Status
from nubes.api.operations import Form, Operations
from nubes.api.pacing import Deadline
from nubes.api.waiting import Job, Waiter
from nubes.api.writes import Writes
from nubes.values.basics import decode_json, lookup

if TYPE_CHECKING:
    from nubes.api.transport import Transport

# Parameter code to its value on the wire.
Payload = dict[str, str]


@dataclass(frozen=True)
class Order:
    operation: str
    # Given the instance as it is now, and the form as the platform has it. None for an operation with no parameters.
    payload: Callable[[Instance, Form], Payload] | None = None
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
        self._leftovers = Leftovers(transport, operations)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    def turn(self, instance_uid: str) -> asyncio.Lock:
        """An instance runs one operation at a time. Hold this from the read that decides until the last write."""
        return self._turns[instance_uid.lower()]

    async def run(self, instance: Instance, service_id: int, order: Order, job: Job, deadline: Deadline) -> None:
        """`instance` is an idle read made under `turn`. Returns when the job has succeeded."""
        job.operation, job.instance_uid = order.operation, instance.uid
        while True:
            job.uid, job.may_have_started = None, False
            _check_offered(instance, order.operation)
            offer, leftover = instance.offer(order.operation), None
            try:
                job.uid = await self._writes.open_operation(
                    instance.uid, service_id, order.operation, offer.svc_operation_id if offer else None
                )
            except StatusError as error:
                leftover = named_by(error)
                if not (leftover and await self._leftovers.is_abandoned(leftover, order.operation)):
                    instance = await self._after_clash(error, job, deadline)
                    continue
                job.uid = leftover
            form = await self._operations.form(service_id, order.operation, job.uid) if order.payload else ()
            payload = order.payload(instance, form) if order.payload else {}
            await self._fill(job, form, payload, is_leftover=leftover is not None)
            changed = await self._submit(order, form, payload, job, deadline)
            if changed is None:
                break
            job.report("another job changed the instance; starting again from its new values")
            instance = changed
        job.report(f"started as operation {job.uid}")
        await self._waiter.finish(job, deadline)

    async def _fill(self, job: Job, form: Form, payload: Payload, *, is_leftover: bool) -> None:
        assert job.uid
        entries = {param.code: param for param in form}
        if missing := [code for code in payload if lookup(entries, code) is None]:
            raise RefusedError(
                f"{job.operation} has no parameter {', '.join(missing)} on this stand",
                "The platform's catalogue differs from the provider's. Leave the value out, or run "
                "`nubes catalog sync` and point NUBES_CATALOG_PATH at the result.",
            )
        if is_leftover:
            payload = await self._leftovers.refill(job.uid, entries, payload)
        step = ""
        try:
            for code, value in payload.items():
                step = f"the parameter {code}"
                await self._set(job.uid, lookup(entries, code), value)
            step = "the parameters"
            await self._operations.validate(job.uid)
        except StatusError as error:
            if not is_final(error) and not has_status(error, 200, 500):
                raise
            detail = f"The platform says: {error.text}\n\nNothing was run. Put that right and apply again."
            # A server error may be its way to say no, or a fault that passes.
            failure = RefusedError if is_final(error) else RequestError
            raise failure(f"the platform refused {step} of {job.operation}", f"{detail}\n\n{job.facts}") from None

    async def _set(self, uid: str, param: FormParam, value: str) -> None:
        try:
            await self._writes.set_param(uid, param.id, param.code, value)
        except StatusError as error:
            # [UNCERTAINTY] Some arrays may be taken only as a,b,c.
            listed = _comma_form(value) if param.data_type == "array" and has_status(error, 400) else None
            if not listed:
                raise
            try:
                await self._writes.set_param(uid, param.id, param.code, listed)
            except StatusError as second:
                raise error if is_final(second) else second from None

    async def _submit(
        self, order: Order, form: Form, payload: Payload, job: Job, deadline: Deadline
    ) -> Instance | None:
        """Starts the job; or, if the payload has gone stale, returns the instance as it is now."""
        assert job.uid
        instance = await self._idle(job, deadline) if order.follows_live else None

        async def is_still_wanted() -> bool:
            """Another job may have come and gone during the pause before a second try."""
            nonlocal instance
            if order.follows_live and order.payload:
                instance = await self._idle(job, deadline)
                return order.payload(instance, form) == payload
            return True

        while True:
            if instance is not None:
                _check_offered(instance, order.operation)
                if order.payload and order.payload(instance, form) != payload:
                    return instance
            job.may_have_started = True
            try:
                return None if await self._writes.run(job.uid, is_still_wanted) else instance
            except StatusError as error:
                # The active job may be ours, if an earlier try got through.
                if has_status(error, 409, 422) and (await self._operations.read(job.uid)).submitted:
                    return None
                job.may_have_started = not is_final(error)
                instance = await self._after_clash(error, job, deadline)

    async def _after_clash(self, error: StatusError, job: Job, deadline: Deadline) -> Instance:
        """Waits out the job that made the platform refuse ours. Any other refusal is raised again."""
        if not (named_by(error) or (has_status(error, 409, 422) and error.cause is Cause.CONCURRENT_OPERATION)):
            raise error
        if not deadline.left:
            detail = f"The platform says: {error.text}\n\nApply again when the personal cabinet shows it idle."
            raise WaitTimeoutError("timed out waiting for another job to end", f"{detail}\n\n{job.facts}")
        job.report("another job is active; waiting for it")
        await self._transport.clock.sleep(self._transport.pace.retry(1))
        return await self._idle(job, deadline)

    async def _idle(self, job: Job, deadline: Deadline) -> Instance:
        assert job.instance_uid
        instance = await self._waiter.idle(job.instance_uid, deadline)
        if instance is None or instance.status is Status.DELETED:
            raise RefusedError(f"{job.operation} cannot run", f"Instance {job.instance_uid} is gone. Plan again.")
        return instance


def _comma_form(value: str) -> str | None:
    with suppress(ValueError):
        items = decode_json(value)
        if isinstance(items, list) and all(isinstance(item, str) and item.isalnum() for item in items):
            return ",".join(items)
    return None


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
