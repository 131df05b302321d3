"""Probes of the listing of instances."""

from nubes.api.models import Status
from nubes.common.messages import tr, trn
from nubes.tools.doctor.assumptions.probe import Evidence, ProbeResult, ok_unless, skipped
from nubes.values.basics import name_key


async def paging(evidence: Evidence) -> ProbeResult:
    count = len(evidence.sample.rows) + len(evidence.sample.deleted)
    if count < 2:
        return skipped(tr("It needs two instances."))
    first, total = await evidence.page(page=1, pageSize=1)
    beyond, _ = await evidence.page(page=count + 100, pageSize=100)
    if beyond and not isinstance(total, int):
        return ProbeResult("failed", tr("The listing has no total, and no empty page at its end."))
    problems = []
    if len(first) != 1:
        problems.append(tr("The listing ignores pageSize."))
    if total != count:
        problems.append(
            trn(
                "The total is {total}, but the listing has {count} row.",
                "The total is {total}, but the listing has {count} rows.",
                count,
                total=total,
            )
        )
    if beyond:
        problems.append(tr("A page past the end is not empty."))
    if problems:
        return ProbeResult("warning", tr("The listing is not paged as expected."), details=tuple(problems))
    return ProbeResult("ok", tr("The listing follows page and pageSize, and total counts all pages."))


async def service_filter(evidence: Evidence) -> ProbeResult:
    rows = evidence.sample.rows
    if unlabelled := [
        (row, tr("It has no serviceId or no displayName.")) for row in rows if not (row.service_id and row.name)
    ]:
        return ProbeResult("failed", tr("Rows of the listing lack what names are looked up by."), tuple(unlabelled))
    if len({row.service_id for row in rows}) < 2:
        return skipped(tr("It needs instances of two services."))
    service_id = rows[-1].service_id or 0
    page, _ = await evidence.page(page=1, pageSize=100, serviceId=service_id)
    if not page:
        return ProbeResult(
            "failed",
            tr("Filtering the listing by service {service_id} hides that service's instances.", service_id=service_id),
        )
    if any(row.service_id != service_id for row in page):
        return ProbeResult(
            "warning", tr("The listing ignores serviceId, so looking up a name reads the whole account.")
        )
    return ProbeResult("ok", tr("The listing can be filtered by serviceId."))


async def statuses(evidence: Evidence) -> ProbeResult:
    rows = evidence.sample.rows
    if not rows:
        return skipped(tr("It needs an instance."))
    shown = evidence.client.transport.shown
    unknown = [(row, f'"{shown(row.status_raw)[:80]}"') for row in rows if row.status is Status.UNKNOWN]
    return ok_unless(list(unknown), tr("Every status text is known."), "failed", tr("Some status texts are not known."))


async def deleted_instance(evidence: Evidence) -> ProbeResult:
    if not evidence.sample.deleted:
        return skipped(tr("It needs a deleted instance in the listing."))
    row = evidence.sample.deleted[0]
    instance = await evidence.client.instances.read(row.uid)
    if instance and instance.status is not Status.DELETED:
        return ProbeResult(
            "failed",
            tr("An instance that is listed as deleted reads as alive."),
            ((row, f"status: {instance.status}"),),
        )
    if instance:
        return ProbeResult("ok", tr("A deleted instance stays listed, and reads as deleted."))
    return ProbeResult("ok", tr("A deleted instance stays listed, and reads as HTTP 404."))


async def deleted_names(evidence: Evidence) -> ProbeResult:
    existing = {(row.service_id, name_key(row.name)) for row in evidence.sample.rows}
    if any((row.service_id, name_key(row.name)) in existing for row in evidence.sample.deleted):
        return ProbeResult("ok", tr("A deleted instance's name has been used again."))
    return skipped(tr("It needs a live instance with the name of a deleted one."))
