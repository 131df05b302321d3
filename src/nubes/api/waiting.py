"""The one place that waits: for a job to end, and for an instance to be idle."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nubes.api.backoff import Deadline
from nubes.api.errors import JobFailedError, NoVerdictError, RequestError, StatusError, WaitTimeoutError, has_status
from nubes.api.instances import Instances
from nubes.api.models import Instance, OperationRecord, Stage, Status
from nubes.api.operations import Operations
from nubes.api.replies import cause_of
from nubes.common.durations import format_duration
from nubes.common.json_values import as_text
from nubes.common.messages import Message, Text, in_english, tr
from nubes.common.terminal import quoted

if TYPE_CHECKING:
    from nubes.api.transport import Transport

log = logging.getLogger(__name__)

# The gateway rejects good tokens now and then. Only a run of refusals this long, and this many, is believed.
_REFUSED_SECONDS = 15.0
_REFUSED_TIMES = 12
_FIRST_POLL_PATIENCE = 5.0
_POLLS_FOR_A_VERDICT = 4
# How long busy flags stand before we ask whether they come from an operation that was never run.
_DOUBT_PENDING_AFTER = 1.0
_DOUBT_RUNNING_AFTER = 30.0
_LOG_WITHHELD = tr(
    "The job's log is not shown, because it may quote a secret and the instance's vault cannot be read to mask it. "
    "Read it in the personal cabinet, under this operation of the instance."
)


@dataclass
class Job:
    """Records how far an operation has got, so that its caller can say what is left behind after any failure."""

    operation: str = ""
    instance_uid: str | None = None
    uid: str | None = None
    may_have_started: bool = False
    log_level: str = "info"
    instance_name: str = ""
    # Shows a line of progress to the user.
    show: Callable[[str], None] | None = None

    @property
    def label(self) -> str:
        return f"{self.operation} on instance {self.instance_uid}"

    @property
    def facts(self) -> dict[str, object]:
        """What a message says of the job, so that the user can find it in the personal cabinet."""
        return {"instance_uid": self.instance_uid, "operation": self.operation, "operation_uid": self.uid}

    def report(self, text: Text) -> None:
        """Writes a line to TF_LOG and shows it, unless log_level is none."""
        self._tell(self.label, f"{quoted(self.instance_name or self.instance_uid)}: {self.operation}", text)

    def report_busy(self, instance: Instance) -> None:
        """Says that this job has to wait for another one."""
        text = tr("waiting for another job to end")
        self._tell(f"instance {instance.uid}", quoted(instance.name or instance.uid), text)

    def report_not_needed(self, instance: Instance, operation: str) -> None:
        """Says that the instance is in the status that the operation would give it."""
        self.operation, self.instance_uid, self.instance_name = operation, instance.uid, instance.name
        self.report(tr("not needed, since it is {status} already", status=instance.status))

    def _tell(self, in_log: str, shown_as: str, text: Text) -> None:
        if self.log_level == "none":
            return
        log.info("%s: %s", in_log, in_english(text))
        if self.show:
            self.show(f"{shown_as}: {text}")


class _Watch:
    """One wait: its pauses, and the failed requests that it tolerates."""

    def __init__(self, transport: "Transport", deadline: Deadline) -> None:
        self._transport = transport
        self._deadline = deadline
        self._began = self._answered = transport.clock.now()
        self.failures = 0
        self._last_error: RequestError | None = None

    @property
    def waited(self) -> float:
        return self._transport.clock.now() - self._began

    def succeeded(self) -> None:
        self.failures, self._last_error, self._answered = 0, None, self._transport.clock.now()

    def failed(self, error: RequestError) -> None:
        """Counts a failed request. Raises it if waiting longer is of no use."""
        self.failures += 1
        self._last_error = error
        if has_status(error, 401, 403, 404):
            silent = self._transport.clock.now() - self._answered
            if has_status(error, 403) or (self.failures >= _REFUSED_TIMES and silent >= _REFUSED_SECONDS):
                raise error
        elif not error.transient and not isinstance(error, StatusError):
            raise error
        log.info("%s; still waiting", in_english(error.message.headline))

    async def pause(self, if_late: Message) -> None:
        """Sleeps until the next poll. Raises WaitTimeoutError with this message once the deadline has passed."""
        error = self._last_error
        if not self._deadline.left:
            trouble = tr("The last request failed: {error}", error=error.message) if error else None
            raise WaitTimeoutError(if_late, trouble)
        seconds = max(self._transport.pace.poll(self.waited), error.retry_after if error else 0.0)
        await self._transport.clock.sleep(min(seconds, self._deadline.left))


class Waiter:
    """Polls until a job ends, or until an instance is idle."""

    def __init__(self, transport: "Transport", instances: Instances, operations: Operations) -> None:
        self._transport = transport
        self._instances = instances
        self._operations = operations

    async def finish(self, job: Job, deadline: Deadline) -> None:
        """Returns when the job has succeeded. Only a finish time marks the end, and failure comes inside HTTP 200."""
        assert job.uid
        watch = _Watch(self._transport, deadline)
        reported: set[tuple[Text, str]] = set()
        polls_without_verdict = 0
        while True:
            try:
                record = await self._operations.poll(job.uid, _FIRST_POLL_PATIENCE * 2 ** min(watch.failures, 8))
            except RequestError as error:
                watch.failed(error)
            else:
                watch.succeeded()
                await self._report_stages(job, record, reported)
                if record.finished and record.is_successful:
                    job.report(tr("done after {duration}", duration=format_duration(watch.waited)))
                    return
                if record.submission_refused or (record.finished and record.is_successful is False):
                    raise await self._failure(job, record)
                polls_without_verdict += record.finished
                if polls_without_verdict == _POLLS_FOR_A_VERDICT:
                    raise NoVerdictError(
                        tr("{operation} ended with no verdict", operation=job.operation),
                        remedies=[tr("Look at the instance in the personal cabinet, then plan again.")],
                        facts=job.facts,
                        doubt=tr("The job has finished, but the platform does not say whether it succeeded."),
                    )
            await watch.pause(_job_timeout(job, deadline))

    async def idle(self, uid: str, deadline: Deadline, job: Job | None = None) -> Instance | None:
        """Waits until no job is active, and returns the instance as it is then. None on a 404.

        `job` is the one that waits. It reports the wait once.
        """
        watch = _Watch(self._transport, deadline)
        doubted_at = 0.0
        seen_busy = False
        name = uid
        while True:
            try:
                instance = await self._instances.read(uid, fresh=True)
                watch.succeeded()
                if instance is None or instance.status not in (Status.PENDING, Status.CREATING):
                    return instance
                if job and not seen_busy:
                    job.report_busy(instance)
                seen_busy, name = True, instance.name or uid
                grace = (
                    _DOUBT_RUNNING_AFTER if instance.operation_is_in_progress or doubted_at else _DOUBT_PENDING_AFTER
                )
                if watch.waited - doubted_at >= grace:
                    doubted_at = watch.waited
                    if await self.only_looks_busy(instance):
                        return instance.at_rest()
            except RequestError as error:
                if not seen_busy:
                    raise
                watch.failed(error)
            await watch.pause(_idle_timeout(name, uid, deadline))

    async def only_looks_busy(self, instance: Instance) -> bool:
        """Whether the busy flags come from an operation that was opened and never run.

        [UNCERTAINTY] Such an operation may set them, and nothing removes it. If a real job hides behind it, `run` is
        refused and we wait on.
        """
        if not instance.busy or instance.service_id is None:
            return False
        last = await self._operations.last(instance.uid, instance.service_id)
        if last and last.record.finished and not instance.operation_is_in_progress:
            # One that was opened during another job may not be listed. Or that job has just ended, so read again.
            return await self._instances.read(instance.uid, fresh=True) == instance
        return last is not None and not last.record.submitted

    async def _masked_log(self, job: Job, text: str) -> str | None:
        """A job's log without the secrets of its instance, or None if they cannot all be read.

        They are read anew each time, since the job may have made one.
        """
        try:
            instance = await self._instances.read(job.instance_uid or "", fresh=True)
        except RequestError:
            return None
        if instance is None:
            return None
        _, failures = await self._instances.readable_secrets(instance, fresh=True)
        return None if failures else self._transport.shown(text)

    async def _report_stages(self, job: Job, record: OperationRecord, reported: set[tuple[Text, str]]) -> None:
        for number, stage in enumerate(record.stages or (), start=1):
            line = _stage_line(number, self._transport.shown(stage.stage or ""), stage)
            raw_log = as_text(stage.stage_msg) if job.log_level == "debug" and stage.stage_msg else ""
            if (line, raw_log) in reported:
                continue
            reported.add((line, raw_log))
            if raw_log:
                stage_log = await self._masked_log(job, raw_log)
                line = tr("{stage}: {log}", stage=line, log=_LOG_WITHHELD if stage_log is None else stage_log)
            job.report(line)

    async def _failure(self, job: Job, record: OperationRecord) -> JobFailedError:
        raw_log = as_text(record.error_log)
        error_log = await self._masked_log(job, raw_log) if raw_log else ""
        if error_log is None:
            reason = _LOG_WITHHELD
        elif error_log:
            reason = tr("The platform says: {text}", text=error_log)
        else:
            reason = tr("The platform gave no reason.")
        refusal = None
        if record.submission_refused:
            refusal = tr("The job runner refused the job (submitResult {result}).", result=record.submit_result)
        facts = job.facts
        if record.stages:
            failed = next((stage for stage in record.stages if stage.is_successful is False), record.stages[-1])
            facts["failed_stage"] = self._transport.shown(failed.stage or "")
        message = Message(
            tr("{operation} failed", operation=job.operation),
            refusal,
            reason,
            remedies=[tr("Fix the cause and apply again.")],
            facts=facts,
        )
        return JobFailedError(message, error_log=error_log or "", cause=cause_of(raw_log))


def _stage_line(number: int, name: str, stage: Stage) -> Text:
    if not stage.finished:
        return tr("stage {number}, {name}: running", number=number, name=name)
    if stage.is_successful is False:
        return tr("stage {number}, {name}: failed", number=number, name=name)
    return tr("stage {number}, {name}: done", number=number, name=name)


def _job_timeout(job: Job, deadline: Deadline) -> Message:
    limit = format_duration(deadline.seconds)
    return Message(
        tr("timed out after {limit} waiting for {operation}", limit=limit, operation=job.operation),
        tr("The job cannot be cancelled, and may still finish."),
        remedies=[
            tr("Apply again to pick it up, with a longer operation_timeout if it needs one."),
            tr("If it stays pending, ask Nubes support to end it."),
        ],
        facts=job.facts,
    )


def _idle_timeout(name: str, uid: str, deadline: Deadline) -> Message:
    return Message(
        tr("timed out after {limit} waiting for another job to end", limit=format_duration(deadline.seconds)),
        tr("Instance {name} runs one operation at a time, and stayed busy.", name=quoted(name)),
        remedies=[
            tr("Apply again when the personal cabinet shows it idle."),
            tr("If its job stays pending, ask Nubes support to end it."),
        ],
        facts={"instance_uid": uid},
    )
