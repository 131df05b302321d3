"""Probes of operations and their forms."""

from nubes.api.errors import RequestError
from nubes.tools.doctor.assumptions.evidence import Evidence, Found, needs, unless
from nubes.tools.doctor.report import Subject
from nubes.tools.doctor.sample import Job


async def job_ends(evidence: Evidence) -> Found:
    if unread := [(row, error.summary) for row, error in evidence.sample.unread_jobs]:
        summary = "Operations that the listing names cannot be read."
        return Found("warning" if evidence.sample.jobs else "failed", summary, tuple(unread))
    if not evidence.finished_jobs:
        return needs("a finished job")
    silent: list[Subject] = [
        (job.instance, job.uid) for job in evidence.finished_jobs if job.record.is_successful is None
    ]
    claim = "The listing names the latest job, which ends with dtFinish and isSuccessful."
    return unless(silent, claim, "warning", "Some jobs ended with no verdict.")


async def unrun_operations(evidence: Evidence) -> Found:
    unrun = [job for job in evidence.sample.jobs if not job.record.submitted]
    if not unrun:
        return needs("an operation that was made and never run")
    busy: list[Subject] = [(job.instance, job.uid) for job in unrun if job.instance.busy]
    claim = "An operation that was never run leaves its instance idle."
    return unless(busy, claim, "warning", "An operation that was never run makes its instance look busy.")


def _job_with_parameters(evidence: Evidence) -> Job | None:
    return next((job for job in evidence.finished_jobs if job.record.operation in ("create", "modify")), None)


async def forms(evidence: Evidence) -> Found:
    job = _job_with_parameters(evidence)
    if job is None:
        return needs("an instance whose latest job was a create or a modify")
    service_id, operation = job.instance.service_id or 0, job.record.operation or ""
    try:
        form = await evidence.client.operations.form(service_id, operation, job.uid, job.record.svc_operation_id)
    except RequestError as error:
        if error.transient:
            raise
        return Found("failed", f"An operation's form cannot be read: {error.summary}.", ((job.instance, job.uid),))
    if not form:
        return Found("warning", "An operation's form is empty.", ((job.instance, job.uid),))
    return Found("ok", "An operation's form gives the ids of its parameters.")


async def sent_parameters(evidence: Evidence) -> Found:
    job = _job_with_parameters(evidence)
    if job is None:
        return needs("an instance whose latest job was a create or a modify")
    if not await evidence.client.operations.sent_params(job.uid):
        summary = "What was sent to an operation cannot be read back, as it must be after a lost reply."
        return Found("warning", summary, ((job.instance, job.uid),))
    return Found("ok", "What was sent to an operation can be read back.")


async def realms(evidence: Evidence) -> Found:
    kinds = [
        resource_type
        for resource_type in evidence.catalog.instances.values()
        if any(spec.param.realm for spec in resource_type.attributes.values())
    ]
    used = {row.service_id for row in evidence.sample.rows}
    if not kinds:
        return needs("a service that has realms")
    service = max(kinds, key=lambda resource_type: resource_type.service.id in used).service
    if not await evidence.client.instances.realms(service.id):
        return Found("warning", f"No realm is offered for {service.name}.")
    return Found("ok", f"The realms of {service.name} can be listed.")
