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
from nubes.api.models import Instance, Status, with_name
from nubes.api.runner import OperationRequest
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message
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
    """Records each step in the context's progress, so that the state can keep the instance after any failure."""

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
        context, resource_type = self._context, self._resource_type
        # Two resources of one run with the same name must not both find it free.
        async with context.client.runner.instance_lock(f"{resource_type.service.id}/{name_key(self._name)}"):
            wake = self._status is not Status.SUSPENDED
            decision = await look_up(
                context.client, resource_type, self._name, adopt=adopt, desired=self._desired, wake=wake
            )
            if decision.verdict == "error":
                raise RefusedError(decision.summary, decision.message)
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
                progress.id, progress.exists, progress.create_uid, progress.sent = None, False, None, {}
                return None
            instance = await self._outcome_of_earlier_job(uid)
            if instance.status is Status.NOT_CREATED:
                check_create(self._resource_type, self._desired)
                self._progress.sent = with_random_defaults(self._resource_type, self._desired, progress.sent)
                instance = await self._create(instance, is_new=False)
            context.notes.append(
                Message(
                    "the unfinished create is finished",
                    f"No second instance was made.\n\n{instance_ids(self._progress)}",
                )
            )
            return await self._settle(instance, self._status)

    async def _make_draft(self) -> None:
        check_create(self._resource_type, self._desired)
        self._progress.sent = with_random_defaults(self._resource_type, self._desired, {})
        self._progress.draft_may_exist = True
        try:
            self._progress.id = await self._context.client.writes.create_draft(self._context.service_id, self._name)
        except NubesError as error:
            self._progress.draft_may_exist = not (is_final(error) or isinstance(error, UnreachableError))
            if isinstance(error, StatusError) and error.cause is Cause.NAME_TAKEN:
                raise await self._name_is_held(error) from None
            raise
        self._progress.exists, self._progress.draft_may_exist = True, False

    async def _name_is_held(self, error: StatusError) -> RefusedError:
        rows = with_name(await self._context.client.instances.with_deleted(fresh=True), self._name)
        holders = [f"  instance_uid: {row.uid}\n  service_id: {row.service_id}\n  status: {row.status}" for row in rows]
        return RefusedError(
            "the name is held by another instance",
            f"The platform says: {error.text}\n\n[UNCERTAINTY] A deleted instance, or one of another service, may hold "
            "a name. Change resource_name.\n\n" + ("\n\n".join(holders) or "The listing shows no holder."),
        )

    async def _adopt(self, decision: Decision, on_adoption: Callable[[str], None]) -> Instance:
        """A failure saves nothing: the instance was there before, and the next apply adopts it again."""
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
        """If the platform cannot be asked, the instance stays in the state."""
        client, service_id = self._context.client, self._context.service_id
        with suppress(NubesError):
            instance = await client.instances.read_existing(uid, service_id, fresh=True)
            if instance and _is_created(instance):
                return
            if instance is None or await client.writes.remove_draft(uid, service_id):
                self._progress.id, self._progress.exists = None, False
                error.add_detail("The draft that this create made has been removed.")
            elif is_final(error) or isinstance(error, NoVerdictError):
                self._progress.id, self._progress.exists = None, False
                error.add_detail(_draft_remains(uid))

    async def _outcome_of_earlier_job(self, uid: str) -> Instance:
        context = self._context
        last = await context.client.operations.last(uid, context.service_id)
        if last and last[1].operation == "create":
            self._progress.create_uid = last[0]
        try:
            if self._progress.create_uid and await context.rejoin(uid, "create", self._progress.create_uid):
                await context.read_back(uid, _is_created)
        except (JobFailedError, NoVerdictError) as error:
            # Somebody may have mended the instance since.
            instance = await context.require(uid)
            if instance.status is Status.NOT_CREATED:
                await self._remove_draft(uid, error)
            if instance.status not in (Status.RUNNING, Status.SUSPENDED):
                raise
        instance = await context.require(uid)
        if instance.status is Status.NOT_CREATED and "create" in context.progress.done:
            detail = f"Its job has succeeded, yet it reads as {instance.status}. Look in the personal cabinet."
            raise RefusedError("the platform contradicts itself about the instance", detail)
        return instance

    async def _settle(self, instance: Instance, status: Status | None) -> Instance:
        """Sends what the instance still lacks: modify-only values, or those in which an adopted one differs."""
        resource_type = self._resource_type
        remote = from_params(resource_type, instance.params)
        created_with = {
            path: value
            for path, value in self._progress.sent.items()
            if "create" in resource_type.attributes[path].by_role
        }
        if self._progress.adopting:
            created_with = {
                path: value for path, value in self._desired.items() if path in hidden(resource_type, remote)
            }
        # What the platform made of a value that it was just sent is drift, and no reason for a second job.
        current = observed(resource_type, remote, created_with) | ({} if self._progress.adopting else created_with)
        changes = classify(resource_type, self._desired, current)
        if changes.immutable:
            detail = (
                f"These values cannot change after the create:\n{comparison(changes.immutable, self._desired, current)}"
            )
            raise RefusedError("the instance does not match", f"{detail}\n\nWrite the cloud's values, and apply again.")
        changed = {spec.path: self._desired[spec.path] for spec in changes.modified}
        goal = Goal(changed, current, changes.modified, status=status, may_wake=status is Status.SUSPENDED)
        return await converge(self._context, resource_type, instance, goal)

    def _announce(self, decision: Decision) -> None:
        if not decision.is_silent:
            self._context.notes.append(Message(decision.summary, decision.message))


async def look_for_lost_draft(context: OperationContext, name: str) -> None:
    """Finds the draft of a run that ended while its first request was on its way."""
    progress = context.progress
    if progress.id is None and progress.draft_may_exist:
        with suppress(NubesError, TimeoutError):
            async with asyncio.timeout(_LAST_LOOK_SECONDS):
                progress.id = await context.client.writes.find_draft(context.service_id, name)
                progress.exists = progress.id is not None


def instance_ids(progress: Progress) -> str:
    operation = f"\ncreate_operation_uid: {progress.create_uid}" if progress.create_uid else ""
    return f"instance_uid: {progress.id}{operation}"


def _is_created(instance: Instance) -> bool:
    return instance.status not in (Status.NOT_CREATED, Status.CREATING, Status.DELETED)


def _draft_remains(uid: str) -> str:
    return f"The draft {uid} remains, and blocks the name. Remove it in the personal cabinet, or change resource_name."
