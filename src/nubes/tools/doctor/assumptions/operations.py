"""Probes of operations and their forms."""

from nubes.api.errors import RequestError
from nubes.common.messages import tr
from nubes.tools.doctor.assumptions.probe import Evidence, ProbeResult, ok_unless, skipped
from nubes.tools.doctor.check import Subject
from nubes.tools.doctor.sample import Job


async def job_ends(evidence: Evidence) -> ProbeResult:
    if unread := [(row, error.message.headline) for row, error in evidence.sample.unread_jobs]:
        summary = tr("Operations that the listing names cannot be read.")
        return ProbeResult("warning" if evidence.sample.jobs else "failed", summary, tuple(unread))
    if not evidence.finished_jobs:
        return skipped(tr("It needs a finished job."))
    silent: list[Subject] = [
        (job.instance, job.uid) for job in evidence.finished_jobs if job.record.is_successful is None
    ]
    claim = tr("The listing names the latest job, which ends with dtFinish and isSuccessful.")
    return ok_unless(silent, claim, "warning", tr("Some jobs ended with no verdict."))


async def unrun_operations(evidence: Evidence) -> ProbeResult:
    unrun = [job for job in evidence.sample.jobs if not job.record.submitted]
    if not unrun:
        return skipped(tr("It needs an operation that was created and never run."))
    busy: list[Subject] = [(job.instance, job.uid) for job in unrun if job.instance.busy]
    claim = tr("An operation that was never run leaves its instance idle.")
    return ok_unless(busy, claim, "warning", tr("An operation that was never run makes its instance look busy."))


def _job_with_parameters(evidence: Evidence) -> Job | None:
    return next((job for job in evidence.finished_jobs if job.record.operation in ("create", "modify")), None)


async def forms(evidence: Evidence) -> ProbeResult:
    job = _job_with_parameters(evidence)
    if job is None:
        return skipped(tr("It needs an instance whose latest job was a create or a modify."))
    service_id, operation = job.instance.service_id or 0, job.record.operation or ""
    try:
        form = await evidence.client.operations.form(service_id, operation, job.uid, job.record.svc_operation_id)
    except RequestError as error:
        if error.transient:
            raise
        return ProbeResult(
            "failed",
            tr("An operation's form cannot be read: {error}.", error=error.message.headline),
            ((job.instance, job.uid),),
        )
    if not form:
        return ProbeResult("warning", tr("An operation's form is empty."), ((job.instance, job.uid),))
    return ProbeResult("ok", tr("An operation's form gives the ids of its parameters."))


async def sent_parameters(evidence: Evidence) -> ProbeResult:
    job = _job_with_parameters(evidence)
    if job is None:
        return skipped(tr("It needs an instance whose latest job was a create or a modify."))
    if not await evidence.client.operations.sent_params(job.uid):
        summary = tr("What was sent to an operation cannot be read back, as it must be after a lost reply.")
        return ProbeResult("warning", summary, ((job.instance, job.uid),))
    return ProbeResult("ok", tr("What was sent to an operation can be read back."))


async def realms(evidence: Evidence) -> ProbeResult:
    resource_types = [
        resource_type
        for resource_type in evidence.catalog.instances.values()
        if any(spec.param.realm for spec in resource_type.attributes.values())
    ]
    used = {row.service_id for row in evidence.sample.rows}
    if not resource_types:
        return skipped(tr("It needs a service that has realms."))
    service = max(resource_types, key=lambda resource_type: resource_type.service.id in used).service
    if not await evidence.client.instances.realms(service.id):
        return ProbeResult("warning", tr("No realm is offered for {service}.", service=service.name))
    return ProbeResult("ok", tr("The realms of {service} can be listed.", service=service.name))
