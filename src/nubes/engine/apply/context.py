"""Runs jobs on one instance within a time limit, and records how far they got."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from nubes.api.backoff import Deadline
from nubes.api.errors import JobFailedError, NoVerdictError, RefusedError, RequestError
from nubes.api.models import Instance, OperationSchema, Payload, Status
from nubes.api.runner import OperationRequest
from nubes.api.waiting import Job
from nubes.catalog.model import Operation, Params
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.engine.apply.hidden_values import HiddenValues, hidden_attributes
from nubes.engine.apply.progress import Progress
from nubes.engine.plan.diff import is_restore
from nubes.engine.plan.payload import Sources, nested, payload_for
from nubes.engine.plan.resets import reset_warnings
from nubes.values.attributes import from_params
from nubes.values.basics import Values

if TYPE_CHECKING:
    from nubes.api.client import Client

# The instance can lag a little behind its finished job. [CONFIDENCE: 40%]
_READ_BACKS = 5

Check = Callable[[Instance], bool]


@dataclass
class RunMemory:
    """What the resources of one run have learned about instances, for each other."""

    hidden: HiddenValues = field(default_factory=HiddenValues)
    # By instance UUID: its latest job before this run's first. Kept only where an operation can lose data.
    earlier_jobs: dict[str, str | None] = field(default_factory=dict)


class OperationContext:
    """Runs the jobs of one resource's apply, and collects its warnings in `notes`."""

    def __init__(
        self,
        client: "Client",
        service_id: int | None,
        seconds: float,
        resource_type: InstanceType | None = None,
        progress: Progress | None = None,
        memory: RunMemory | None = None,
    ) -> None:
        """`resource_type` is that of the instance, or None if its service is not known or not in the catalogue."""
        self.client = client
        self.service_id = service_id
        self.progress = progress or Progress()
        self.notes: list[Message] = []
        self._resource_type = resource_type
        self._memory = memory or RunMemory()
        self._deadline = Deadline(client.clock, seconds)

    @asynccontextmanager
    async def instance_lock(self, uid: str) -> AsyncIterator[None]:
        """Holds the instance's lock. Time spent in the queue behind our own jobs does not count against the limit."""
        async with self.client.runner.instance_lock(uid):
            self._deadline = Deadline(self.client.clock, self._deadline.seconds)
            yield

    async def idle(self, uid: str) -> Instance | None:
        """The instance once no job is active on it. None only if it is gone for certain."""
        instance = await self.client.waiter.idle(uid, self._deadline, self.progress.job)
        instance = instance or await self.client.instances.read_existing(uid, self.service_id, fresh=True)
        self.progress.instance = instance
        return instance if instance and instance.status is not Status.DELETED else None

    async def require(self, uid: str) -> Instance:
        """The instance once no job is active on it. Raises if it is gone."""
        instance = await self.idle(uid)
        if instance is None:
            raise RefusedError(
                tr("the instance is gone"),
                tr("Instance {uid} has been deleted since the plan.", uid=uid),
                remedies=[tr("Plan again.")],
            )
        return instance

    async def run(self, instance: Instance, request: OperationRequest, shows_success: Check | None = None) -> Instance:
        """Runs one job, and returns the instance as it reads afterwards.

        `shows_success` decides where the job gives no verdict.
        """
        if instance.status is Status.PENDING:
            instance = await self.require(instance.uid)
        return await self._run(instance, request, shows_success, await self._recall(instance, request.operation))

    async def run_to_status(self, instance: Instance, operation: str, status: Status) -> Instance:
        """Runs a job with no parameters, such as a suspend, that should end in this status."""
        return await self.run(instance, OperationRequest(operation), lambda after: after.at_rest().status is status)

    async def run_whole_form(
        self,
        instance: Instance,
        operation: Operation,
        changes: Callable[[Instance], Params],
        prior: Values,
        shows_success: Check | None = None,
    ) -> Instance:
        """Runs a job that keeps every value which `changes` does not name. `prior` is the resource's own state."""
        if instance.status is Status.PENDING:
            instance = await self.require(instance.uid)
        is_current = await self._recall(instance, operation.name)
        known = prior | self._memory.hidden.of(instance.uid).values
        known_params = nested({path: value for path, value in known.items() if value is not None})
        sources = Sources(changes(instance), instance.params, known_params)
        self.notes += reset_warnings(operation, sources, copy_is_current=is_current)

        def payload(now: Instance, form: OperationSchema) -> Payload:
            return payload_for(operation, form, Sources(changes(now), now.params, known_params))

        return await self._run(
            instance, OperationRequest(operation.name, payload, follows_live=True), shows_success, is_current
        )

    async def job_before_this_run(self, uid: str) -> str | None:
        """The UUID of the instance's latest job, leaving out those of this run."""
        if uid not in self._memory.earlier_jobs:
            listing = await self.client.instances.listing(self.service_id, fresh=True)
            self._memory.earlier_jobs[uid] = listing.last_operation_uid(uid)
        return self._memory.earlier_jobs[uid]

    async def rejoin(self, instance_uid: str, operation: str, uid: str) -> bool:
        """Waits for a job that an earlier run left behind. False if it never started. Raises if it failed."""
        job = self.progress.job
        job.instance_uid, job.operation, job.uid = instance_uid, operation, uid
        job.may_have_started = True
        record = await self.client.operations.read_existing(uid, instance_uid, self.service_id)
        job.may_have_started = record is not None and record.submitted
        if job.may_have_started:
            job.report(tr("picking up operation {uid}", uid=uid))
            try:
                await self.client.waiter.finish(job, self._deadline)
            except JobFailedError:
                job.may_have_started = False
                raise
            self.progress.done.append(operation)
        return job.may_have_started

    async def has_succeeded(
        self, instance_uid: str, operation: str, uid: str | None, shows_success: Check | None = None
    ) -> bool:
        """Whether the job of an earlier run has succeeded. For jobs that may simply run again after a failure."""
        try:
            return uid is not None and await self.rejoin(instance_uid, operation, uid)
        except JobFailedError:
            return False
        except NoVerdictError:
            # The verdict will never come, and an error here would come back with every apply.
            if shows_success is None:
                self.notes.append(_taken_as_done(self.progress.job))
            elif not shows_success(await self.require(instance_uid)):
                return False
            self.progress.done.append(operation)
            return True

    async def read_back(self, uid: str, is_current: Check | None = None) -> Instance:
        """Reads the instance after a job, a few times if `is_current` fails. An erased one reads as deleted."""
        for attempt in range(_READ_BACKS):
            if attempt:
                await self.client.clock.sleep(self.client.transport.pace.retry(attempt - 1))
            instance = await self.client.instances.read(uid, fresh=True)
            if instance is None and is_current and not await self.client.instances.is_listed(uid, self.service_id):
                instance = Instance(instance_uid=uid, is_deleted=True)
            self.progress.instance = instance or self.progress.instance
            if instance and (is_current is None or is_current(instance)):
                break
        if instance is None or (instance.status is Status.DELETED and not (is_current and is_current(instance))):
            raise RequestError(
                Message(
                    tr("the instance cannot be read back"),
                    tr("Instance {uid} reads as gone, right after its job.", uid=uid),
                    remedies=[tr("Look in the personal cabinet, and apply again.")],
                )
            )
        return instance

    async def _run(
        self, instance: Instance, request: OperationRequest, shows_success: Check | None, is_current: bool
    ) -> Instance:
        """Runs the job, and records what it was sent. `is_current` says that the hidden values were known before it."""
        operation = self._resource_type.service.operation(request.operation) if self._resource_type else None
        sent: Payload = {}

        def payload(now: Instance, form: OperationSchema) -> Payload:
            nonlocal sent
            sent = request.payload(now, form) if request.payload else {}
            return sent

        job = self.progress.job
        watched = replace(
            request, payload=payload if request.payload else None, catalog_id=operation.id if operation else None
        )
        try:
            await self.client.runner.run(instance, self.service_id, watched, job, self._deadline)
        except NoVerdictError:
            if shows_success is None or not shows_success(await self.read_back(instance.uid, shows_success)):
                raise
        self.progress.done.append(request.operation)
        if is_current:
            self._memory.hidden.still_holds(instance.uid, job.uid)
        if self._resource_type and operation and hidden_attributes(self._resource_type):
            self._memory.hidden.record(
                self._resource_type, instance.uid, operation, job.uid, from_params(self._resource_type, sent)
            )
        return await self.read_back(instance.uid, shows_success)

    async def _recall(self, instance: Instance, operation: str) -> bool:
        """Reads what the next job would hide. Returns whether the copy of the hidden values is current."""
        if self._resource_type is None or operation in ("create", "delete"):
            return False
        if any(map(is_restore, self._resource_type.service.operations)):
            await self.job_before_this_run(instance.uid)
        if not hidden_attributes(self._resource_type):
            return False
        return await self._memory.hidden.recall(self.client, self._resource_type, instance.uid, fresh=True)


def _taken_as_done(job: Job) -> Message:
    return Message(
        tr("the earlier {operation} ended with no verdict", operation=job.operation),
        tr("It is taken as done, and not run again."),
        facts=job.facts,
        remedies=[tr("If the personal cabinet shows that it failed, change the value that started it.")],
    )
