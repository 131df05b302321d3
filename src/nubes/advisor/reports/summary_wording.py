"""The summary of a plan in words, which the text and the Markdown share."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Final

from nubes.advisor.reports.summary import Action, Change, Cost, Headroom, Summary, Unit, Unknown
from nubes.common.messages import Text, decimal, tr, trn

# In the order in which they are shown.
_HEADINGS: Final[dict[Action, Text]] = {
    "created": tr("Created"),
    "adopted": tr("Adopted"),
    "imported": tr("Imported"),
    "moved": tr("Moved"),
    "changed": tr("Changed"),
    "run": tr("Operations that run"),
    "replaced": tr("Replaced"),
    "frozen": tr("Frozen: suspended with the data, and still billed"),
    "left": tr("Left in the cloud: only forgotten"),
    "undone": tr("Undone"),
    "deleted": tr("Deleted"),
}
HARMLESS: Final = ("created", "adopted", "imported", "moved")
_NAMED = 5
_CENT = Decimal("0.01")

NO_CHANGES: Final = tr("No changes.")
FROZEN_DOUBT: Final = tr("[UNCERTAINTY] The platform may remove a suspended instance after 14 days.")


def by_action(changes: Sequence[Change]) -> Iterator[tuple[Text, list[Change]]]:
    """Yields a heading and the changes under it, for each action that occurs."""
    for action, heading in _HEADINGS.items():
        if group := [change for change in changes if change.action == action]:
            yield tr("{heading} ({number})", heading=heading, number=len(group)), group


def remark(change: Change) -> str:
    """Returns what follows the address of a change."""
    return "; ".join(filter(None, (", ".join(change.attributes), change.detail)))


def more(count: int) -> Text:
    return trn("and {count} more", "and {count} more", count)


def others(summary: Summary) -> Iterator[Text]:
    """Counts the changes that are not this provider's, and names all but the harmless ones."""
    for heading, group in by_action(summary.other_changes):
        if group[0].action in HARMLESS:
            yield tr("Other providers. {heading}", heading=heading)
        else:
            names = _names(change.resource for change in group)
            yield tr("Other providers. {heading}: {names}", heading=heading, names=names)
    if summary.changed_outputs:
        yield tr("Outputs that change: {names}", names=_names(summary.changed_outputs))


def totals(summary: Summary) -> Iterator[Text]:
    """Yields the lines on amounts, on headroom and on cost."""
    yield from _amounts(summary)
    for names, reason in _by_reason(summary.unknown_amounts):
        yield tr("Amounts not fully known for {names}. {reason}", names=names, reason=reason)
    yield from map(_headroom, summary.headroom)
    if summary.cost:
        yield from _cost(summary.cost)


def _amounts(summary: Summary) -> Iterator[Text]:
    def change(unit: Unit) -> Text:
        amount = summary.amounts.get(unit, 0)
        return decimal(f"{amount:+.3f}".rstrip("0").rstrip(".") if amount else "0")

    groups: list[tuple[Text, Unit, Unit, Unit]] = [
        (tr("vDC quotas"), "vdc_cpu", "vdc_memory_gb", "vdc_disk_gb"),
        (tr("VMs and cluster nodes"), "vm_cpu", "vm_memory_gb", "vm_disk_gb"),
        (tr("Databases and applications"), "service_cpu", "service_memory_gb", "service_disk_gb"),
    ]
    for label, cpu, memory, disk in groups:
        if summary.amounts.keys() & {cpu, memory, disk}:
            yield tr(
                "{label}: {cpu} vCPU, {memory} GB of memory, {disk} GB of disk",
                label=label,
                cpu=change(cpu),
                memory=change(memory),
                disk=change(disk),
            )
    if "org_address" in summary.amounts:
        yield tr("External addresses of organizations: {change}", change=change("org_address"))
    if "service_address" in summary.amounts:
        yield tr("External addresses of databases: {change}", change=change("service_address"))
    if summary.changes and not summary.amounts and not summary.unknown_amounts:
        yield tr("The totals of vCPU, memory, disk and addresses stay the same.")


def _headroom(vdc: Headroom) -> Text:
    if not (vdc.cpu or vdc.memory_gb or vdc.disk_gb):
        return tr("The room left in {vdc} is unknown. {reason}", vdc=vdc.vdc, reason=vdc.reason)
    cpu = tr("an unknown number of vCPU")
    memory, disk = tr("an unknown number of GB of memory"), tr("an unknown number of GB of disk")
    if room := vdc.cpu:
        cpu = tr("{free} of {total} vCPU", free=room.free, total=room.total)
    if room := vdc.memory_gb:
        memory = tr("{free} of {total} GB of memory", free=room.free, total=room.total)
    if room := vdc.disk_gb:
        disk = tr("{free} of {total} GB of disk", free=room.free, total=room.total)
    if vdc.at_most:
        return tr(
            "Room left in {vdc}, at most: {cpu}, {memory}, {disk}", vdc=vdc.vdc, cpu=cpu, memory=memory, disk=disk
        )
    return tr("Room left in {vdc}: {cpu}, {memory}, {disk}", vdc=vdc.vdc, cpu=cpu, memory=memory, disk=disk)


def _cost(cost: Cost) -> Iterator[Text]:
    def money(amount: Decimal, sign: str = "") -> str:
        # The precision is raised, since the default would refuse to round a very large sum.
        rounded = amount.quantize(_CENT, ROUND_HALF_UP, Context(prec=100))
        return f"{decimal(format(rounded, f'{sign}f') if rounded else '0.00')} {cost.currency}"

    if cost.unpriced:
        yield tr("Monthly cost, without what is unpriced: {change}", change=money(cost.change, "+"))
    else:
        yield tr("Monthly cost: {change}", change=money(cost.change, "+"))
    if cost.frozen:
        yield tr("Still billed each month for what is frozen: {amount}", amount=money(cost.frozen))
    if cost.left:
        yield tr("Still billed each month for what is left in the cloud: {amount}", amount=money(cost.left))
    for names, reason in _by_reason(cost.unpriced):
        yield tr("Unpriced: {names}. {reason}", names=names, reason=reason)


def _by_reason(gaps: Iterable[Unknown]) -> list[tuple[Text | str, str]]:
    resources: dict[str, list[str]] = {}
    for gap in gaps:
        resources.setdefault(gap.reason, []).append(gap.resource)
    return [(_names(names), reason) for reason, names in resources.items()]


def _names(names: Iterable[str]) -> Text | str:
    listed = list(dict.fromkeys(names))
    first = ", ".join(listed[:_NAMED])
    if len(listed) <= _NAMED:
        return first
    return trn("{names} and {count} more", "{names} and {count} more", len(listed) - _NAMED, names=first)
