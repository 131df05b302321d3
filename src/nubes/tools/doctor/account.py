"""Checks the account for what would stop an apply: drafts, stuck jobs, failed jobs and duplicate names."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta

from nubes.api.models import Status
from nubes.common.messages import Text, tr
from nubes.tools.doctor.check import Check, Subject, duration_text
from nubes.tools.doctor.sample import Job, Sample
from nubes.values.basics import name_key


def check_account(sample: Sample, now: datetime, longest_job: timedelta) -> Iterator[Check]:
    yield _coverage(sample)
    yield _drafts(sample)
    yield _stuck_jobs(sample, now, longest_job)
    yield _failed_jobs(sample)
    yield _duplicate_names(sample)


def _coverage(sample: Sample) -> Check:
    id_ = "account.instances"
    summary = tr("Instances: {listed}. Read: {read}.", listed=len(sample.rows), read=len(sample.instances))
    if unread := [(row, error.message.headline) for row, error in sample.unread_instances]:
        return Check(
            id_, "warning", summary, tr("A plan that needs one of these fails. Run again later."), instances=unread
        )
    if len(sample.instances) < len(sample.rows):
        return Check(
            id_,
            "ok",
            summary,
            tr("Jobs were checked only on the instances that were read. Raise --limit to read more."),
        )
    return Check(id_, "ok", summary)


def _drafts(sample: Sample) -> Check:
    id_ = "account.drafts"
    # The listing has no busy flags, so there a create that is under way looks like a draft.
    statuses = {instance.uid: instance.status for instance in sample.instances}
    drafts = [
        (row, tr("It was never created."))
        for row in sample.rows
        if statuses.get(row.uid, row.status) is Status.NOT_CREATED
    ]
    if not drafts:
        return Check(id_, "ok", tr("There is no draft."))
    summary = tr("Drafts, each of which blocks its name: {count}.", count=len(drafts))
    return Check(id_, "warning", summary, tr("Remove them in the personal cabinet."), instances=drafts)


def _stuck_jobs(sample: Sample, now: datetime, longest_job: timedelta) -> Check:
    id_ = "account.stuck_jobs"
    stuck: list[Subject] = []
    for job in sample.jobs:
        if reason := _why_stuck(job, now, longest_job):
            stuck.append((job.instance, reason))
    if not stuck:
        return Check(id_, "ok", tr("No job is stuck."))
    summary = tr("Instances whose latest job does not end: {count}.", count=len(stuck))
    remedy = tr("Give the operation's id to Nubes support. The API cannot cancel a job.")
    return Check(id_, "warning", summary, remedy, instances=stuck)


def _failed_jobs(sample: Sample) -> Check:
    id_ = "account.failed_jobs"
    failed = [
        (job.instance, tr("{job} failed.", job=_job_name(job)))
        for job in sample.jobs
        if job.record.is_successful is False
    ]
    if not failed:
        return Check(id_, "ok", tr("No instance's latest job has failed."))
    summary = tr("Instances whose latest job failed: {count}.", count=len(failed))
    return Check(id_, "warning", summary, tr("The personal cabinet shows each job's log."), instances=failed)


def _duplicate_names(sample: Sample) -> Check:
    id_ = "account.twins"
    counts = Counter((row.service_id, name_key(row.name)) for row in sample.rows)
    duplicates = [
        (row, tr("Another instance has this name."))
        for row in sample.rows
        if counts[row.service_id, name_key(row.name)] > 1
    ]
    if not duplicates:
        return Check(id_, "ok", tr("No two instances of a service share a name."))
    summary = tr("Instances that share a name within their service: {count}.", count=len(duplicates))
    return Check(id_, "warning", summary, tr("Refer to them, and import them, by UUID."), instances=duplicates)


def _why_stuck(job: Job, now: datetime, longest_job: timedelta) -> Text | None:
    record, name = job.record, _job_name(job)
    if record.finished or not (record.submitted or job.instance.busy):
        return None
    if record.submission_refused:
        return tr("{job} was refused by the job runner.", job=name)
    try:
        age = now - datetime.fromisoformat(record.dt_start or record.dt_created or "")
    except (ValueError, TypeError):
        return tr("{job} has not finished, and its start time cannot be read.", job=name)
    if age <= longest_job:
        return None
    if record.is_in_progress:
        return tr("{job} has been running for {age}.", job=name, age=duration_text(age))
    if record.submitted:
        return tr("{job} has been queued for {age}.", job=name, age=duration_text(age))
    return tr("{job} was created {age} ago, and never run.", job=name, age=duration_text(age))


def _job_name(job: Job) -> str:
    return f"{job.record.operation or ''} {job.uid}".strip()
