"""What the account already holds, in a few lines, from the listing alone."""

from collections import defaultdict
from collections.abc import Collection

from nubes.advisor.resources import listed
from nubes.api.models import InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Paragraph, Text, bullets, catalogue_text, tr
from nubes.common.terminal import quoted


def summarize(catalog: Catalog, rows: Collection[InstanceSummary]) -> Paragraph:
    """Gives one line each to the running instances, the suspended ones, the drafts and the rest."""
    if not rows:
        return tr("Before this run, the account has no instances.")
    by_status: defaultdict[Status | None, list[InstanceSummary]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: (_billed(catalog, row) is None, row.name)):
        has_a_line = row.status in (Status.RUNNING, Status.SUSPENDED, Status.NOT_CREATED)
        by_status[row.status if has_a_line else None].append(row)

    lines = []
    if found := by_status[Status.RUNNING]:
        lines.append(tr("Running: {instances}", instances=listed([_label(catalog, row) for row in found])))
    if found := by_status[Status.SUSPENDED]:
        labels = [_frozen(catalog, row) for row in found]
        lines.append(tr("Suspended, and probably still billed: {instances}", instances=listed(labels)))
    if found := by_status[Status.NOT_CREATED]:
        labels = [_label(catalog, row) for row in found]
        lines.append(tr("Drafts, which block their names: {instances}", instances=listed(labels)))
    if found := by_status[None]:
        labels = [f"{_label(catalog, row)} ({row.status})" for row in found]
        lines.append(tr("In other states: {instances}", instances=listed(labels)))
    return bullets(lines)


def _label(catalog: Catalog, row: InstanceSummary) -> Text | str:
    if resource_type := catalog.instances.get(row.service_id or 0):
        return f"{resource_type.type_name} {quoted(row.name)}"
    return tr("{name} of service {service_id}", name=quoted(row.name), service_id=row.service_id)


def _frozen(catalog: Catalog, row: InstanceSummary) -> Text | str:
    label, billed = _label(catalog, row), _billed(catalog, row)
    return tr("{instance} (billed: {billed})", instance=label, billed=catalogue_text(billed)) if billed else label


def _billed(catalog: Catalog, row: InstanceSummary) -> str | None:
    service = catalog.services.get(row.service_id or 0)
    return service.service.billed_when_frozen if service and row.status is Status.SUSPENDED else None
