"""What the account already holds, in a few lines, from the listing alone."""

from collections import Counter, defaultdict
from collections.abc import Collection

from nubes.api.models import InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Paragraph, bullets, tr, trn
from nubes.common.terminal import quoted

_NAMED = 5
_HEADINGS = {Status.SUSPENDED: tr("Suspended:"), Status.NOT_CREATED: tr("Drafts, which block their names:")}


def summarize(catalog: Catalog, rows: Collection[InstanceSummary]) -> list[Paragraph]:
    """Counts the instances by type and status, and names those that are suspended or drafts."""

    def type_of(row: InstanceSummary) -> str:
        resource_type = catalog.instances.get(row.service_id or 0)
        return resource_type.type_name if resource_type else f"service {row.service_id}"

    if not rows:
        return [tr("Before this run, the account has no instances.")]
    counts: defaultdict[str, Counter[Status]] = defaultdict(Counter)
    for row in rows:
        counts[type_of(row)][row.status] += 1
    paragraphs: list[Paragraph] = [
        trn(
            "Before this run, the account has {count} instance:",
            "Before this run, the account has {count} instances:",
            len(rows),
        ),
        bullets(f"{name}: {_figures(statuses)}" for name, statuses in sorted(counts.items())),
    ]
    for status, heading in _HEADINGS.items():
        names = sorted(f"{type_of(row)} {quoted(row.name)}" for row in rows if row.status is status)
        if not names:
            continue
        shown: list[Paragraph] = [*names[:_NAMED]]
        if len(names) > _NAMED:
            shown.append(trn("and {count} more", "and {count} more", len(names) - _NAMED))
        paragraphs += [heading, bullets(shown)]
    return paragraphs


def _figures(statuses: Counter[Status]) -> str:
    return ", ".join(f"{count} {status}" for status, count in statuses.most_common())
