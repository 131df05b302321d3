"""The jobs as one document. It is public and versioned: docs/reference/json.md says what may change."""

import math
from collections.abc import Callable
from enum import StrEnum
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from nubes.api.models import JobDetails, Stage, StageDetails, is_set
from nubes.common.json_values import as_text


class State(StrEnum):
    """How far a job or a stage has got."""

    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    NO_VERDICT = "no verdict"  # it has ended, and the platform does not say how
    NOT_STARTED = "not started"  # the operation was opened, and never run
    UNREAD = "unread"


class StageEntry(Struct, frozen=True, kw_only=True):
    """One step of a job."""

    name: str
    state: State
    duration_seconds: float | None


class JobEntry(Struct, frozen=True, kw_only=True):
    """One job, and the instance that it runs on."""

    id: str
    operation: str
    instance_id: str
    instance_name: str
    service: str
    state: State
    started_by: str | None = None
    started_at: str | None = None
    finished_at: str | None = None
    duration_seconds: float | None = None
    stages: tuple[StageEntry, ...] = ()
    error: str | None = None
    error_withheld: bool = False
    other_job_active: bool = False
    read_error: str | None = None

    @property
    def is_active(self) -> bool:
        return self.state in (State.QUEUED, State.RUNNING)

    def without_durations(self) -> "JobEntry":
        """The job without what grows from one poll to the next."""
        stages = tuple(replace(stage, duration_seconds=None) for stage in self.stages)
        return replace(self, duration_seconds=None, stages=stages)


class Jobs(Struct, frozen=True, kw_only=True):
    """The active jobs first, and then by instance name."""

    format_version: Literal[1] = 1
    complete: bool
    jobs: list[JobEntry]


def with_details(entry: JobEntry, details: JobDetails, shown: Callable[[str], str]) -> JobEntry:
    """Fills in all of a job but its log. `shown` makes the platform's text safe to show."""

    def text(value: object) -> str | None:
        return shown(as_text(value)) if is_set(value) else None

    def stage_entry(stage: StageDetails) -> StageEntry:
        name = text(stage.stage) or ""
        return StageEntry(name=name, state=_stage_state(stage), duration_seconds=_seconds(stage.duration))

    return replace(
        entry,
        operation=text(details.operation) or entry.operation,
        state=state_of(details),
        started_by=text(details.updater_login) or text(details.updater_shortname),
        started_at=text(details.dt_start),
        finished_at=text(details.dt_finish),
        duration_seconds=_seconds(details.duration),
        stages=tuple(map(stage_entry, details.stages or ())),
    )


def state_of(details: JobDetails) -> State:
    """Reads the platform's flags as an apply does: only a finish time or a refusal marks the end."""
    if details.finished and details.is_successful:
        return State.SUCCEEDED
    if details.submission_refused or (details.finished and details.is_successful is False):
        return State.FAILED
    if details.finished:
        return State.NO_VERDICT
    if not details.submitted:
        return State.NOT_STARTED
    return State.RUNNING if details.is_in_progress or is_set(details.dt_start) else State.QUEUED


def _stage_state(stage: Stage) -> State:
    if not stage.finished:
        return State.RUNNING
    return State.FAILED if stage.is_successful is False else State.SUCCEEDED


def _seconds(duration: object) -> float | None:
    try:
        seconds = float(as_text(duration))
    except ValueError:
        return None
    return seconds if math.isfinite(seconds) and seconds >= 0 else None
