"""Puts together the summary of a plan, from the snapshot of each of its accounts."""

from collections.abc import Sequence
from typing import get_args

from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.summary import Change, Headroom, Summary, Unit, Unknown
from nubes.advisor.snapshot import Snapshot
from nubes.common.terminal import one_line
from nubes.tools.advise.amounts import Holding, headroom_of, holdings_of, total
from nubes.tools.advise.changes import changes_of, other_changes, plan_changes
from nubes.tools.advise.prices import Prices


async def summarize(plan: Plan, snapshots: Sequence[Snapshot], prices: Prices | None) -> Summary:
    changes: list[Change] = []
    holdings: list[Holding] = []
    headroom: list[Headroom] = []
    for snapshot in snapshots:
        for resource in snapshot.resources:
            changes += await changes_of(snapshot, resource)
        # A forgotten instance is measured from its state alone, so any snapshot will do.
        holdings += await holdings_of(snapshot, plan.forgotten if snapshot is snapshots[0] else ())
        headroom += [room async for room in headroom_of(snapshot)]

    sums = total(holding.change for holding in holdings)
    amounts = {unit: sums[unit] for unit in get_args(Unit) if sums.get(unit)}
    outputs = plan.document.output_changes.items()
    return Summary(
        changes=[*changes, *plan_changes(plan)],
        other_changes=list(other_changes(plan)),
        changed_outputs=[one_line(name) for name, one in outputs if one.actions != ["no-op"]],
        amounts={unit: int(amount) if amount == int(amount) else float(amount) for unit, amount in amounts.items()},
        unknown_amounts=[
            Unknown(resource=holding.instance.label, reason=reason)
            for holding in holdings
            for reason in dict.fromkeys(map(str, holding.unknown.values()))
        ],
        headroom=headroom,
        cost=prices.cost(holdings) if prices else None,
    )
