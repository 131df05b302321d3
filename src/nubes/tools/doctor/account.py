"""Checks of the account for what would stop an apply: drafts, stuck jobs, failures and twins."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from nubes.api.models import Status
from nubes.tools.doctor.connection import spoken
from nubes.tools.doctor.report import Check, Subject
from nubes.tools.doctor.sample import Job, Sample
from nubes.values.basics import name_key


def check_account(sample: Sample, now: datetime, longest_job: timedelta) -> Iterator[Check]:
    yield _coverage(sample)
    # The listing has no busy flags, so there a create that is under way looks like a draft.
    statuses = {instance.uid: instance.status for instance in sample.instances}
    yield _none_of(
        "account.drafts",
        [(row, "not created") for row in sample.rows if statuses.get(row.uid, row.status) is Status.NOT_CREATED],
        "There is no draft.",
        "Drafts, each of which blocks its name",
        "Remove them in the personal cabinet.",
    )
    yield _none_of(
        "account.stuck_jobs",
        [(job.instance, note) for job in sample.jobs if (note := _why_stuck(job, now, longest_job))],
        "No job is stuck.",
        "Instances whose latest job does not end",
        "The API cannot cancel a job. Give the operation's id to Nubes support.",
    )
    yield _none_of(
        "account.failed_jobs",
        [(job.instance, f"{_named(job)} failed") for job in sample.jobs if job.record.is_successful is False],
        "No instance's latest job has failed.",
        "Instances whose latest job failed",
        "The personal cabinet shows each job's log.",
    )
    holders = Counter((row.service_id, name_key(row.name)) for row in sample.rows)
    yield _none_of(
        "account.twins",
        [(row, "shares its name") for row in sample.rows if holders[row.service_id, name_key(row.name)] > 1],
        "No two instances of a service share a name.",
        "Instances that share a name within their service",
        "Refer to them, and import them, by UUID.",
    )


def _coverage(sample: Sample) -> Check:
    id_ = "account.instances"
    summary = f"Instances: {len(sample.rows)}. Read: {len(sample.instances)}."
    unread = [(row, error.summary) for row, error in sample.unread_instances]
    if unread:
        return Check(
            id_, "warning", summary, "A plan that needs one of these fails. Run again later.", instances=unread
        )
    remedy = "Jobs were checked on those alone. Raise --limit to read more."
    return Check(id_, "ok", summary, remedy if len(sample.instances) < len(sample.rows) else "")


def _none_of(id_: str, found: list[Subject], if_none: str, what: str, remedy: str) -> Check:
    if not found:
        return Check(id_, "ok", if_none)
    return Check(id_, "warning", f"{what}: {len(found)}.", remedy, instances=found)


def _why_stuck(job: Job, now: datetime, longest_job: timedelta) -> str | None:
    record = job.record
    if record.finished or not (record.submitted or job.instance.busy):
        return None
    if record.submission_refused:
        return f"{_named(job)} was refused by the job runner"
    state = "has been running" if record.is_in_progress else "has been queued" if record.submitted else "has lain unrun"
    try:
        age = now - datetime.fromisoformat(record.dt_start or record.dt_created or "")
    except (ValueError, TypeError):
        return f"{_named(job)} {state} since a time that cannot be read"
    return f"{_named(job)} {state} for {spoken(age)}" if age > longest_job else None


def _named(job: Job) -> str:
    return f"{job.record.operation or 'operation'} {job.uid}"
