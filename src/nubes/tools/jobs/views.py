"""The jobs for people."""

import textwrap
from collections.abc import Iterator

from nubes.common.durations import format_duration
from nubes.common.messages import Text, tr
from nubes.common.terminal import one_line, quoted
from nubes.tools.jobs.document import JobEntry, Jobs, StageEntry, State

_STATES = {
    State.QUEUED: tr("queued"),
    State.RUNNING: tr("running"),
    State.SUCCEEDED: tr("succeeded"),
    State.FAILED: tr("failed"),
    State.NO_VERDICT: tr("no verdict"),
    State.NOT_STARTED: tr("not started"),
    State.UNREAD: tr("unread"),
}


def report(document: Jobs) -> Iterator[Text | str]:
    """Yields the lines of each job, and then the totals."""
    if not document.jobs:
        yield tr("No instance has had a job.")
        return
    for job in document.jobs:
        yield from job_lines(job)
    yield ""
    active = sum(job.is_active or job.other_job_active for job in document.jobs)
    failed = sum(job.state is State.FAILED for job in document.jobs)
    yield tr("Jobs: {total} ({active} active, {failed} failed)", total=len(document.jobs), active=active, failed=failed)


def job_lines(job: JobEntry) -> Iterator[Text | str]:
    """Yields a job's headline, its stages, and what went wrong."""
    facts = [_with_state(job.operation, job)]
    if job.started_by:
        facts.append(tr("by {user}", user=one_line(job.started_by)))
    if job.started_at:
        facts.append(tr("started {time}", time=one_line(job.started_at)))
    yield f"{job.service} {quoted(job.instance_name)}  {', '.join(map(str, facts))}"
    for detail in _details(job):
        yield textwrap.indent(str(detail), "    ")


def _details(job: JobEntry) -> Iterator[Text]:
    if job.stages:
        stages = (str(_with_state(stage.name, stage)) for stage in job.stages)
        yield tr("stages: {stages}", stages="; ".join(stages))
    if job.error:
        yield tr("error: {text}", text=job.error)
    if job.error_withheld:
        yield tr("error: It may quote a secret that cannot be masked. Read it in the personal cabinet.")
    if job.other_job_active:
        yield tr("Another job is running, which the API does not name. The personal cabinet shows it.")
    if job.read_error:
        yield tr("It could not be read: {error}.", error=job.read_error)
    if job.state is not State.SUCCEEDED:
        yield tr("operation_uid: {uid}", uid=job.id)


def _with_state(name: str, entry: JobEntry | StageEntry) -> Text:
    name, state = one_line(name), _STATES[entry.state]
    if entry.duration_seconds is None:
        return tr("{name} {state}", name=name, state=state)
    duration = format_duration(round(entry.duration_seconds))
    return tr("{name} {state} ({duration})", name=name, state=state, duration=duration)
