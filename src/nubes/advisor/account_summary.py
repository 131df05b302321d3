"""What the account already holds, in a few lines, from the listing alone."""

from collections import Counter, defaultdict

from nubes.advisor.cloud import Listing
from nubes.api.models import InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.common.terminal import quoted

_NAMED = 5
_WORTH_NAMING = {Status.SUSPENDED: "Suspended", Status.NOT_CREATED: "Drafts, which block their names"}


def summarize(catalog: Catalog, listing: Listing) -> str:
    def type_of(row: InstanceSummary) -> str:
        resource_type = catalog.instances.get(row.service_id or 0)
        return resource_type.type_name if resource_type else f"service {row.service_id}"

    rows = listing.by_uid.values()
    if not rows:
        return "Before this run, the account has no instances."
    counts: defaultdict[str, Counter[Status]] = defaultdict(Counter)
    for row in rows:
        counts[type_of(row)][row.status] += 1
    lines = [f"Before this run, the account has {len(rows)} instance{'s' * (len(rows) != 1)}:"]
    for name, statuses in sorted(counts.items()):
        lines.append(f"  {name}: " + ", ".join(f"{count} {status}" for status, count in statuses.most_common()))
    for status, heading in _WORTH_NAMING.items():
        if names := sorted(f"  {type_of(row)} {quoted(row.name)}" for row in rows if row.status is status):
            rest = [f"  and {len(names) - _NAMED} more"] if len(names) > _NAMED else []
            lines += [f"{heading}:", *names[:_NAMED], *rest]
    return "\n".join(lines)
