"""Gets the instance that a new resource stands for: by a create, an adoption, or the end of an unfinished create."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from nubes.api.errors import (
    Cause,
    JobFailedError,
    NoVerdictError,
    NubesError,
    RefusedError,
    StatusError,
    UnreachableError,
    is_final,
)
from nubes.api.models import Instance, Status
from nubes.api.runner import OperationRequest
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.engine.apply.adoption import look_up
from nubes.engine.apply.context import OperationContext
from nubes.engine.apply.instance_update import Goal, converge
from nubes.engine.apply.progress import Progress
from nubes.engine.plan.adoption import Decision
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import comparison
from nubes.engine.plan.drift import hidden, observed
from nubes.engine.plan.input_checks import check_create
from nubes.engine.plan.payload import Sources, nested, payload_for, with_random_defaults
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key

# Ctrl-C should end the run within two seconds.
_LAST_LOOK_SECONDS = 1.0


class Creation:
    """The create of one instance. Each step is recorded, so that the state can keep the instance after any failure."""

    def __init__(
        self, context: OperationContext, resource_type: InstanceType, name: str, desired: Values, status: Status | None
    ) -> None:
        self._progress = context.progress
        self._context = context
        self._resource_type = resource_type
        self._name = name
        self._desired = desired
        self._status = status

    async def start(self, *, adopt: bool, on_adoption: Callable[[str], None]) -> Instance:
        """Creates or adopts the instance. `on_adoption` is given its UUID before anything changes, and may raise."""
        context, resource_type = self._context, self._resource_type
        # Two resources of one run with the same name must not both find it free.
        async with context.client.runner.instance_lock(f"{resource_type.service.id}/{name_key(self._name)}"):
            wake = self._status is not Status.SUSPENDED
            decision = await look_up(
                context.client, resource_type, self._name, adopt=adopt, desired=self._desired, wake=wake
            )
            if decision.verdict == "error":
                raise RefusedError(decision.message)
            if decision.verdict == "create":
                await self._make_draft()
        if self._progress.id is None:
            return await self._adopt(decision, on_adoption)
        async with context.instance_lock(self._progress.id):
            instance = await self._create(Instance(instance_uid=self._progress.id), is_new=True)
            self._announce(decision)
            return await self._settle(instance, self._status)

    async def finish(self, uid: str) -> Instance | None:
        """Takes up a create that an earlier run left, as the progress has it. None if its instance is gone."""
        context = self._context
        progress = self._progress
        async with context.instance_lock(uid):
            if await context.client.instances.read_existing(uid, context.service_id, fresh=True) is None:
                progress.id, progress.exists = None, False
                progress.create_uid, progress.sent = None, {}
                return None
            instance = await self._outcome_of_earlier_job(uid)
            if instance.status is Status.NOT_CREATED:
                check_create(self._resource_type, self._desired)
                self._progress.sent = with_random_defaults(self._resource_type, self._desired, progress.sent)
                instance = await self._create(instance, is_new=False)
            context.notes.append(
                Message(
                    tr("the unfinished create is finished"),
                    tr("No second instance was made."),
                    facts=instance_ids(progress),
                )
            )
            return await self._settle(instance, self._status)

    async def _make_draft(self) -> None:
        check_create(self._resource_type, self._desired)
        self._progress.sent = with_random_defaults(self._resource_type, self._desired, {})
        self._progress.draft_may_exist = True
        try:
            self._progress.id = await self._context.client.writes.create_draft(
                self._resource_type.service.id, self._name
            )
        except NubesError as error:
            self._progress.draft_may_exist = not (is_final(error) or isinstance(error, UnreachableError))
            if isinstance(error, StatusError) and error.cause is Cause.NAME_TAKEN:
                raise await self._name_is_held(error) from None
            raise
        self._progress.exists, self._progress.draft_may_exist = True, False

    async def _name_is_held(self, error: StatusError) -> RefusedError:
        rows = (await self._context.client.instances.listing(fresh=True)).namesakes(None, self._name)
        facts: list[tuple[str, object]] = []
        for row in rows:
            facts += [("instance_uid", row.uid), ("service_id", row.service_id), ("status", row.status)]
        message = Message(
            tr("the name is held by another instance"),
            tr("The platform says: {text}", text=error.text),
            None if rows else tr("The listing shows no holder."),
            remedies=[tr("Change resource_name.")],
            facts=facts,
            doubt=tr("A deleted instance, or one of another service, may hold a name."),
        )
        return RefusedError(message)

    async def _adopt(self, decision: Decision, on_adoption: Callable[[str], None]) -> Instance:
        """Takes over the holder of the name. A failure saves nothing, and the next apply adopts it again."""
        assert decision.holder
        on_adoption(decision.holder.uid)
        self._progress.adopting = decision.holder.uid
        async with self._context.instance_lock(decision.holder.uid):
            instance = await self._context.require(decision.holder.uid)
            instance = await self._settle(instance, self._status or Status.RUNNING)
        self._announce(decision)
        return instance

    async def _create(self, draft: Instance, *, is_new: bool) -> Instance:
        context, operation = self._context, self._resource_type.operations["create"]
        request = OperationRequest(
            operation.name, lambda _, form: payload_for(operation, form, Sources(nested(self._progress.sent)))
        )
        try:
            return await context.run(draft, request, _is_created)
        except NubesError as error:
            if is_final(error) or (is_new and not context.progress.job.may_have_started):
                await self._remove_draft(draft.uid, error)
            raise
        finally:
            self._progress.create_uid = context.progress.job.uid or self._progress.create_uid

    async def _remove_draft(self, uid: str, error: NubesError) -> None:
        """Removes the draft of a failed create, and says so in the error. If the API fails, the state keeps it."""
        client, service_id = self._context.client, self._context.service_id
        with suppress(NubesError):
            instance = await client.instances.read_existing(uid, service_id, fresh=True)
            if instance and _is_created(instance):
                return
            if instance is None or await client.writes.remove_draft(uid, service_id):
                self._progress.id, self._progress.exists = None, False
                error.message = error.message.extended(tr("The draft that this create made has been removed."))
            elif is_final(error) or isinstance(error, NoVerdictError):
                self._progress.id, self._progress.exists = None, False
                error.message = error.message.extended(
                    tr("The draft {uid} remains, and blocks the name.", uid=uid),
                    remedies=[tr("Remove it in the personal cabinet, or change resource_name.")],
                )

    async def _outcome_of_earlier_job(self, uid: str) -> Instance:
        """Waits for the create job of an earlier run, and returns the instance as that leaves it."""
        context = self._context
        last = await context.client.operations.last(uid, context.service_id)
        if last and last[1].operation == "create":
            self._progress.create_uid = last[0]
        try:
            if self._progress.create_uid and await context.rejoin(uid, "create", self._progress.create_uid):
                await context.read_back(uid, _is_created)
        except (JobFailedError, NoVerdictError) as error:
            # Somebody may have fixed the instance since.
            instance = await context.require(uid)
            if instance.status is Status.NOT_CREATED:
                await self._remove_draft(uid, error)
            if instance.status not in (Status.RUNNING, Status.SUSPENDED):
                raise
        instance = await context.require(uid)
        if instance.status is Status.NOT_CREATED and "create" in context.progress.done:
            raise RefusedError(
                tr("the platform contradicts itself about the instance"),
                tr("Its job has succeeded, but it has the status {status}.", status=instance.status),
                remedies=[tr("Look in the personal cabinet.")],
            )
        return instance

    async def _settle(self, instance: Instance, status: Status | None) -> Instance:
        """Sends what the instance still lacks: modify-only values, or those in which an adopted one differs."""
        resource_type = self._resource_type
        remote = from_params(resource_type, instance.params)
        if self._progress.adopting:
            unseen = hidden(resource_type, remote)
            trusted = {path: value for path, value in self._desired.items() if path in unseen}
            current = observed(resource_type, remote, trusted)
        else:
            specs = resource_type.attributes
            sent = {path: value for path, value in self._progress.sent.items() if "create" in specs[path].by_role}
            # What the platform made of a value that it was just sent is drift, and no reason for a second job.
            current = observed(resource_type, remote, sent) | sent
        changes = classify(resource_type, self._desired, current)
        if changes.immutable:
            raise RefusedError(
                tr("the instance does not match"),
                tr("These values cannot change after the create:"),
                comparison(changes.immutable, self._desired, current),
                remedies=[tr("Write the cloud's values, and apply again.")],
            )
        changed = {spec.path: self._desired[spec.path] for spec in changes.modified}
        goal = Goal(changed, current, changes.modified, status=status, may_wake=status is Status.SUSPENDED)
        return await converge(self._context, resource_type, instance, goal)

    def _announce(self, decision: Decision) -> None:
        if not decision.is_silent:
            self._context.notes.append(decision.message)


async def look_for_lost_draft(context: OperationContext, resource_type: InstanceType, name: str) -> None:
    """Finds the draft of a run that ended while its first request was on its way."""
    progress = context.progress
    if progress.id is None and progress.draft_may_exist:
        with suppress(NubesError, TimeoutError):
            async with asyncio.timeout(_LAST_LOOK_SECONDS):
                progress.id = await context.client.writes.find_draft(resource_type.service.id, name)
                progress.exists = progress.id is not None


def instance_ids(progress: Progress) -> dict[str, object]:
    """The facts by which the user can find a create in the personal cabinet."""
    facts: dict[str, object] = {"instance_uid": progress.id}
    if progress.create_uid:
        facts["create_operation_uid"] = progress.create_uid
    return facts


def _is_created(instance: Instance) -> bool:
    return instance.status not in (Status.NOT_CREATED, Status.CREATING, Status.DELETED)
