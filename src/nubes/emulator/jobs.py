"""Operations and the jobs that run them. Nothing ticks: `settle` catches up with the clock before each request."""

import math
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from nubes.catalog.model import Operation
from nubes.emulator import effects, services
from nubes.emulator.account import DAY, Account, Instance, Params
from nubes.emulator.errors import JobFailed

Fate: TypeAlias = Literal["hold", "fail", "stall", "refuse", "unknown"]
Phase: TypeAlias = Literal["queued", "running", "succeeded", "failed", "refused"]

STAGES = ("Prepare", "Apply", "Finish")
_QUEUED_SHARE = 0.1


@dataclass(eq=False, slots=True)
class Order:
    """An instance operation: the form that is filled in, and then run."""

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
    order: Order
    submitted_at: float
    seconds: float
    fate: Fate | None = None
    error_log: str | None = None
    submit_result: str = "201"
    last_stage: int = 1  # where a job that is held or fails gets to
    finished_at: float | None = None
    succeeded: bool | None = None  # the truth, which `reported` may hide
    reported: bool | None = None
    late_reads: int = 0

    @property
    def starts_at(self) -> float:
        return math.inf if self.fate in ("stall", "refuse") else self.submitted_at + self.seconds * _QUEUED_SHARE

    @property
    def ends_at(self) -> float:
        return math.inf if self.fate in ("hold", "stall", "refuse") else self.submitted_at + self.seconds

    def phase(self, now: float) -> Phase:
        if self.fate == "refuse":
            return "refused"
        if self.finished_at is not None:
            return "succeeded" if self.succeeded else "failed"
        return "running" if now >= self.starts_at else "queued"


@dataclass(slots=True)
class Script:
    """The fate of the next jobs that match."""

    fate: Fate
    operation: str | None = None
    instance: str | None = None  # a name or a uid, since the instance may not exist yet
    service_id: int | None = None
    times: int | None = 1
    text: str | None = None  # the errorLog, or the submitResult

    def matches(self, order: Order) -> bool:
        return (
            self.times != 0
            and self.operation in (None, order.spec.name)
            and self.service_id in (None, order.instance.service_id)
            and (not self.instance or self.instance.casefold() in (order.instance.uid, order.instance.name.casefold()))
        )


class Jobs:
    def __init__(self, account: Account) -> None:
        self.orders: dict[str, Order] = {}
        self.drafts: dict[str, Order] = {}  # by instance: its latest order, if that was never run
        self.active: dict[str, Job] = {}  # by instance
        self.history: list[Job] = []
        self.scripts: list[Script] = []
        self._account = account

    def open(self, instance: Instance, spec: Operation) -> Order:
        order = Order(self._account.new_uid(), instance, spec, self._account.now())
        self.orders[order.uid] = self.drafts[instance.uid] = order
        if instance.uid not in self.active:
            instance.last_operation = (spec.name, order.uid)
        return order

    def submit(self, order: Order, *, seconds: float | None = None, fate: Fate | None = None) -> Job:
        if seconds is None:
            seconds = self._account.platform.job_seconds
        job = order.job = Job(order, self._account.now(), seconds, fate)
        if order.instance.service_id == services.DUMMY:
            _obey_dummy(job)
        if not order.foreign and (script := next((each for each in self.scripts if each.matches(order)), None)):
            _follow(script, job)
        if self.drafts.get(order.instance.uid) is order:
            del self.drafts[order.instance.uid]
        order.instance.last_operation = (order.spec.name, order.uid)
        self.history.append(job)
        if job.fate != "refuse":
            self.active[order.instance.uid] = job
        self.settle()
        return job

    def settle(self) -> None:
        now = self._account.now()
        for job in sorted((job for job in self.active.values() if job.ends_at <= now), key=lambda job: job.ends_at):
            self._finish(job, job.ends_at)
        if self._account.switches["suspended_expiry"] == "deleted":
            for instance in list(self._account.suspended.values()):
                if now - (instance.suspended_at or 0) > 14 * DAY:
                    self._account.set_status(instance, "deleted")

    def end_now(self, job: Job, error_log: str | None = None) -> None:
        if error_log is not None:
            job.fate, job.error_log = "fail", error_log
        elif job.fate in ("hold", "stall"):
            job.fate = None
        job.seconds = self._account.now() - job.submitted_at
        self._finish(job, self._account.now())

    def _finish(self, job: Job, at: float) -> None:
        account, instance, name = self._account, job.order.instance, job.order.spec.name
        del self.active[instance.uid]
        if account.switches["status_text"] == "lagging":
            instance.stale_text = status_text(instance)
        job.finished_at = at
        try:
            if job.fate == "fail":
                raise JobFailed(job.error_log or "The job failed")
            effects.perform(account, instance, job.order.spec, job.order.values)
        except JobFailed as failure:
            job.succeeded, job.error_log = False, str(failure)
            if name == "modify" and instance.status == "running" and account.switches["failed_modify"] == "failed":
                account.set_status(instance, "failed")
        else:
            job.succeeded, job.last_stage = True, len(STAGES) - 1
            if name == "suspend":
                instance.suspended_at = at
        job.reported = None if job.fate == "unknown" else job.succeeded
        job.late_reads = 2 if account.switches["success_flag"] == "late" else 0
        if job.succeeded and name == "delete" and account.switches["delete_outcome"] == "failure":
            job.reported, job.error_log = False, "Услуга удалена"


def status_text(instance: Instance) -> str:
    return instance.status_text or ("not created" if instance.status == "draft" else instance.status)


def _follow(script: Script, job: Job) -> None:
    if script.times is not None:
        script.times -= 1
    job.fate = script.fate
    if script.fate == "refuse":
        job.submit_result = script.text or "500"
    elif script.fate == "fail":
        job.error_log = script.text


def _obey_dummy(job: Job) -> None:
    values = job.order.values
    job.seconds += values.get("durationMs", 0) / 1000
    if values.get("failAtStart"):
        job.fate = "stall"
    elif values.get("failInProgress"):
        job.fate, job.last_stage = "fail", values.get("whereFail", 1) - 1
        job.error_log = f"failInProgress: the job failed on purpose at stage {job.last_stage + 1}"
