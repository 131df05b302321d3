"""Operations and the jobs that run them. Nothing ticks: `settle` catches up with the clock before each request."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from nubes.catalog.model import Operation
from nubes.emulator import effects, services
from nubes.emulator.account import DAY, Account, Instance, Params
from nubes.emulator.errors import JobFailed

JobOutcome: TypeAlias = Literal["hold", "fail", "stall", "refuse", "unknown"]
Phase: TypeAlias = Literal["queued", "running", "succeeded", "failed", "refused"]

STAGES = ("Prepare", "Apply", "Finish")
_QUEUED_SHARE = 0.1


@dataclass(eq=False, slots=True)
class InstanceOperation:
    """One use of an operation on an instance: a form that is filled in, and then run as a job."""

    uid: str
    instance: Instance
    spec: Operation
    created_at: float
    texts: dict[str, str] = field(default_factory=dict)  # by code, as posted
    values: Params = field(default_factory=dict)  # the same, decoded
    foreign: bool = False
    job: "Job | None" = None


@dataclass(eq=False, slots=True)
class Job:
    operation: InstanceOperation
    submitted_at: float
    seconds: float
    outcome: JobOutcome | None = None
    error_log: str | None = None
    submit_result: str = "201"
    last_stage: int = 1  # where a job that is held or fails gets to
    finished_at: float | None = None
    succeeded: bool | None = None  # the truth, which `reported` may hide
    reported: bool | None = None
    late_reads: int = 0

    @property
    def starts_at(self) -> float:
        return math.inf if self.outcome in ("stall", "refuse") else self.submitted_at + self.seconds * _QUEUED_SHARE

    @property
    def ends_at(self) -> float:
        return math.inf if self.outcome in ("hold", "stall", "refuse") else self.submitted_at + self.seconds

    def phase(self, now: float) -> Phase:
        if self.outcome == "refuse":
            return "refused"
        if self.finished_at is not None:
            return "succeeded" if self.succeeded else "failed"
        return "running" if now >= self.starts_at else "queued"


@dataclass(slots=True)
class JobScript:
    """Decides the outcome of the next jobs that match."""

    outcome: JobOutcome
    operation: str | None = None
    instance: str | None = None  # a name or a uid, since the instance may not exist yet
    service_id: int | None = None
    times: int | None = 1
    text: str | None = None  # the errorLog, or the submitResult

    def matches(self, operation: InstanceOperation) -> bool:
        return (
            self.times != 0
            and self.operation in (None, operation.spec.name)
            and self.service_id in (None, operation.instance.service_id)
            and (
                not self.instance
                or self.instance.casefold() in (operation.instance.uid, operation.instance.name.casefold())
            )
        )


class Jobs:
    def __init__(self, account: Account) -> None:
        self.operations: dict[str, InstanceOperation] = {}
        self.drafts: dict[str, InstanceOperation] = {}  # by instance: its latest operation, if that was never run
        self.active: dict[str, Job] = {}  # by instance
        self.history: list[Job] = []
        self.scripts: list[JobScript] = []
        self._account = account

    def open(self, instance: Instance, spec: Operation) -> InstanceOperation:
        operation = InstanceOperation(self._account.new_uid(), instance, spec, self._account.now())
        self.operations[operation.uid] = self.drafts[instance.uid] = operation
        if instance.uid not in self.active:
            instance.last_operation = (spec.name, operation.uid)
        return operation

    def submit(
        self, operation: InstanceOperation, *, seconds: float | None = None, outcome: JobOutcome | None = None
    ) -> Job:
        if seconds is None:
            seconds = self._account.platform.job_seconds
        job = operation.job = Job(operation, self._account.now(), seconds, outcome)
        if operation.instance.service_id == services.DUMMY:
            _obey_dummy(job)
        script = next((each for each in self.scripts if each.matches(operation)), None)
        if script and not operation.foreign:
            _follow(script, job)
        if self.drafts.get(operation.instance.uid) is operation:
            del self.drafts[operation.instance.uid]
        operation.instance.last_operation = (operation.spec.name, operation.uid)
        self.history.append(job)
        if job.outcome != "refuse":
            self.active[operation.instance.uid] = job
        self.settle()
        return job

    def settle(self) -> None:
        """Ends the jobs, and the suspensions, whose time has come."""
        now = self._account.now()
        for job in sorted((job for job in self.active.values() if job.ends_at <= now), key=lambda job: job.ends_at):
            self._finish(job, job.ends_at)
        if self._account.switches["suspended_expiry"] == "deleted":
            for instance in list(self._account.suspended.values()):
                if now - (instance.suspended_at or 0) > 14 * DAY:
                    self._account.set_status(instance, "deleted")

    def end_now(self, job: Job, error_log: str | None = None) -> None:
        if error_log is not None:
            job.outcome, job.error_log = "fail", error_log
        elif job.outcome in ("hold", "stall"):
            job.outcome = None
        job.seconds = self._account.now() - job.submitted_at
        self._finish(job, self._account.now())

    def _finish(self, job: Job, at: float) -> None:
        account, instance, name = self._account, job.operation.instance, job.operation.spec.name
        del self.active[instance.uid]
        if account.switches["status_text"] == "lagging":
            instance.stale_text = status_text(instance)
        job.finished_at = at
        try:
            if job.outcome == "fail":
                raise JobFailed(job.error_log or "The job failed")
            effects.perform(account, instance, job.operation.spec, job.operation.values)
        except JobFailed as failure:
            job.succeeded, job.error_log = False, str(failure)
            if name == "modify" and instance.status == "running" and account.switches["failed_modify"] == "failed":
                account.set_status(instance, "failed")
        else:
            job.succeeded, job.last_stage = True, len(STAGES) - 1
            if name == "suspend":
                instance.suspended_at = at
        job.reported = None if job.outcome == "unknown" else job.succeeded
        job.late_reads = 2 if account.switches["success_flag"] == "late" else 0
        if job.succeeded and name == "delete" and account.switches["delete_outcome"] == "failure":
            job.reported, job.error_log = False, "Услуга удалена"


def status_text(instance: Instance) -> str:
    return instance.status_text or ("not created" if instance.status == "draft" else instance.status)


def _follow(script: JobScript, job: Job) -> None:
    if script.times is not None:
        script.times -= 1
    job.outcome = script.outcome
    if script.outcome == "refuse":
        job.submit_result = script.text or "500"
    elif script.outcome == "fail":
        job.error_log = script.text


def _obey_dummy(job: Job) -> None:
    values = job.operation.values
    job.seconds += values.get("durationMs", 0) / 1000
    if values.get("failAtStart"):
        job.outcome = "stall"
    elif values.get("failInProgress"):
        job.outcome, job.last_stage = "fail", values.get("whereFail", 1) - 1
        job.error_log = f"failInProgress: the job failed on purpose at stage {job.last_stage + 1}"
