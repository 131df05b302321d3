"""Controls of time and jobs."""

import copy

from nubes.common.messages import tr
from nubes.emulator.account import DAY, Params
from nubes.emulator.control.base import Controls, Days, checked, control
from nubes.emulator.errors import ControlError
from nubes.emulator.faults import Positive, Seconds
from nubes.emulator.jobs import Job, JobOutcome, JobScript
from nubes.emulator.records import JobRecord


class JobControls(Controls):
    @control
    def now(self) -> float:
        return self._account.now()

    @control
    def advance(self, seconds: Seconds = 0, *, days: Days = 0) -> None:
        if self._platform.clock_offset + seconds + days * DAY > 1000 * 365 * DAY:
            raise ControlError(tr("The clock cannot move more than 1000 years. Give a shorter time."))
        self._platform.clock_offset += seconds + days * DAY
        self._jobs.settle()

    @control
    def configure(
        self,
        *,
        job_seconds: Seconds | None = None,
        latency: Seconds | None = None,
        max_page_size: Positive | None = None,
    ) -> None:
        if job_seconds is not None:
            self._platform.job_seconds = job_seconds
        if latency is not None:
            self._state.latency = latency
        if max_page_size is not None:
            self._platform.max_page_size = max_page_size

    @control
    def next_job(
        self,
        fate: JobOutcome,
        text: str | None = None,
        *,
        operation: str | None = None,
        instance: str | None = None,
        service: str | int | None = None,
        times: Positive | None = 1,
    ) -> None:
        """Decides how the next matching jobs of API clients go. `text` is the errorLog or the submitResult."""
        checked(fate, JobOutcome)  # type: ignore[arg-type]
        self._jobs.scripts.append(JobScript(fate, operation, instance, self._service_id(service), times, text))

    @control
    def finish_jobs(self, instance: str | None = None, *, error_log: str | None = None) -> int:
        """Ends the active jobs now, held and stalled ones too, and gives their number. `error_log` fails them."""
        uid = instance and self.cabinet.instance(instance).uid
        chosen = [job for owner, job in self._jobs.active.items() if uid in (None, owner)]
        for job in chosen:
            self._jobs.end_now(job, error_log)
        return len(chosen)

    @control
    def start_job(
        self,
        instance: str,
        operation: str = "modify",
        params: Params | None = None,
        *,
        seconds: Seconds | None = None,
        hold: bool = False,
    ) -> str:
        """Starts somebody else's job, which obeys the rules and changes `params` when it ends."""
        return self.cabinet.start_job(
            self.cabinet.instance(instance), operation, params or {}, seconds, hold
        ).operation.uid

    @control
    def jobs(self, instance: str | None = None, *, operation: str | None = None) -> list[JobRecord]:
        """Every job that was submitted, oldest first."""
        selector = JobScript("hold", operation, instance)
        return [self._describe_job(job) for job in self._jobs.history if selector.matches(job.operation)]

    def _describe_job(self, job: Job) -> JobRecord:
        operation = job.operation
        return JobRecord(
            uid=operation.uid,
            instance=operation.instance.name,
            instance_uid=operation.instance.uid,
            service=self._account.service(operation.instance).name,
            operation=operation.spec.name,
            params=copy.deepcopy(operation.values),
            texts=dict(operation.texts),
            phase=job.phase(self._account.now()),
            error_log=job.error_log if job.finished_at is not None else None,
            foreign=operation.foreign,
        )
