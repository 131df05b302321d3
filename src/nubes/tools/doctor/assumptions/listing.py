"""Probes of the listing of instances."""

from nubes.api.models import Status
from nubes.tools.doctor.assumptions.evidence import Evidence, Found, needs, unless
from nubes.values.basics import name_key


async def paging(evidence: Evidence) -> Found:
    count = len(evidence.sample.rows) + len(evidence.sample.deleted)
    if count < 2:
        return needs("two instances")
    first, total = await evidence.page(page=1, pageSize=1)
    beyond, _ = await evidence.page(page=count + 100, pageSize=100)
    if beyond and not isinstance(total, int):
        return Found("failed", "The listing has no total, and no empty page at its end.")
    quirks = {
        "pageSize is ignored": len(first) != 1,
        f"total is {total}, for {count} rows": total != count,
        "a page past the end is not empty": bool(beyond),
    }
    if noticed := [quirk for quirk, holds in quirks.items() if holds]:
        return Found("warning", f"In the listing, {'; '.join(noticed)}.")
    return Found("ok", "The listing heeds page and pageSize, and total counts all pages.")


async def service_filter(evidence: Evidence) -> Found:
    rows = evidence.sample.rows
    if unlabelled := [(row, "no serviceId or no displayName") for row in rows if not (row.service_id and row.name)]:
        return Found("failed", "Rows of the listing lack what names are looked up by.", tuple(unlabelled))
    if len({row.service_id for row in rows}) < 2:
        return needs("instances of two services")
    service_id = rows[-1].service_id or 0
    page, _ = await evidence.page(page=1, pageSize=100, serviceId=service_id)
    if not page:
        return Found("failed", f"Filtering the listing by service {service_id} hides that service's instances.")
    if any(row.service_id != service_id for row in page):
        return Found("warning", "The listing ignores serviceId, so looking up a name reads the whole account.")
    return Found("ok", "The listing can be filtered by serviceId.")


async def statuses(evidence: Evidence) -> Found:
    rows = evidence.sample.rows
    if not rows:
        return needs("an instance")
    shown = evidence.client.transport.shown
    strange = [(row, f'"{shown(row.status_raw)[:80]}"') for row in rows if row.status is Status.UNKNOWN]
    return unless(list(strange), "Every status text is known.", "failed", "Some status texts are not known.")


async def deleted_instance(evidence: Evidence) -> Found:
    if not evidence.sample.deleted:
        return needs("a deleted instance in the listing")
    row = evidence.sample.deleted[0]
    instance = await evidence.client.instances.read(row.uid)
    if instance and instance.status is not Status.DELETED:
        return Found("failed", "An instance that is listed as deleted reads as alive.", ((row, instance.status),))
    return Found("ok", f"A deleted instance stays listed, and reads {'as deleted' if instance else 'as HTTP 404'}.")


async def deleted_names(evidence: Evidence) -> Found:
    live = {(row.service_id, name_key(row.name)) for row in evidence.sample.rows}
    if any((row.service_id, name_key(row.name)) in live for row in evidence.sample.deleted):
        return Found("ok", "A deleted instance's name has been used again.")
    return needs("a live instance with the name of a deleted one")
