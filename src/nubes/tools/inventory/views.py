"""The inventory for people: as a tree, and as a Mermaid diagram."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from nubes.api.models import Status
from nubes.common.messages import Text, tr, trn
from nubes.common.terminal import one_line, quoted
from nubes.tools.inventory.document import Comparison, Entry, Inventory, UsedBy

# Mermaid takes "direction TB" for a statement even inside quotes.
_MERMAID_SYNTAX = re.compile(r"[^\w .-]|(?<=direction) |(?<![^\W_])_|_(?![^\W_])")
_USERS_SHOWN = 3
_MARKS = {Status.NOT_CREATED: tr("[draft]"), Status.SUSPENDED: tr("[suspended]")}


def tree(inventory: Inventory) -> Iterator[Text | str]:
    """Yields the lines of a tree of instances, each under its parent, and then the totals."""
    if not inventory.instances:
        if inventory.compared_with and inventory.compared_with.managed:
            yield tr("Every instance of the account is managed.")
        else:
            yield tr("The account has no instances.")
        return
    listed = {entry.id for entry in inventory.instances}
    children: defaultdict[str | None, list[Entry]] = defaultdict(list)
    for entry in inventory.instances:
        children[entry.parent if entry.parent in listed else None].append(entry)
    shown: set[str] = set()
    # Instances that name each other as parents are under no root, and come last.
    for root in (*children[None], *inventory.instances):
        yield from _branch(root, children, shown)
    yield ""
    yield from _summary(inventory)
    if inventory.compared_with:
        yield from _comparison(inventory, inventory.compared_with)


def mermaid(inventory: Inventory) -> Iterator[str]:
    """Yields the lines of a flowchart. A solid arrow leads to a parent, and a dotted one to any other reference."""
    nodes = {entry.id: f"n{number}" for number, entry in enumerate(inventory.instances, 1)}
    yield "flowchart RL"
    yield "  classDef idle stroke-dasharray: 5 5"
    for entry in inventory.instances:
        running = entry.status is Status.RUNNING
        caption = _mermaid_text(entry.service) + ("" if running else f", {entry.status}")
        yield f'  {nodes[entry.id]}["{_mermaid_text(entry.name)}<br/>{caption}"]' + ("" if running else ":::idle")
    for entry in inventory.instances:
        for target in dict.fromkeys(reference.id for reference in entry.references if reference.id in nodes):
            yield f"  {nodes[entry.id]} {'-->' if target == entry.parent else '-.->'} {nodes[target]}"


def _summary(inventory: Inventory) -> Iterator[Text]:
    counts = inventory.counts
    if inventory.compared_with:
        yield tr("Unmanaged: {total} ({figures})", total=counts.instances, figures=_figures(counts.by_status))
    else:
        yield tr("Instances: {total} ({figures})", total=counts.instances, figures=_figures(counts.by_status))
    yield tr("Services:  {figures}", figures=_figures(counts.by_service))
    if not any(inventory.totals.values()):
        return
    if inventory.complete:
        yield tr("Totals:    {figures}", figures=_figures(inventory.totals))
    else:
        yield tr("Totals:    {figures} (some instances unread)", figures=_figures(inventory.totals))


def _comparison(inventory: Inventory, comparison: Comparison) -> Iterator[Text | str]:
    yield trn(
        "Managed:   {managed}, in {count} state",
        "Managed:   {managed}, in {count} states",
        len(comparison.states),
        managed=comparison.managed,
    )
    yield ""
    yield tr("Another configuration may manage these. Add its state with --state before you remove one.")
    if Status.NOT_CREATED in inventory.counts.by_status:
        yield tr("A draft was never created, but it blocks its name. Remove it in the personal cabinet.")
    if Status.SUSPENDED in inventory.counts.by_status:
        yield tr("A suspended instance may be what `terraform destroy` has left, with its data, for the next apply.")


def _branch(root: Entry, children: Mapping[str | None, list[Entry]], shown: set[str]) -> Iterator[str]:
    waiting = [(root, "", "")]
    while waiting:
        entry, lead, indent = waiting.pop()
        if entry.id in shown:
            continue
        shown.add(entry.id)
        yield lead + _line(entry, under_parent=entry is not root)
        for from_end, child in enumerate(reversed(children.get(entry.id, []))):
            connector, continuation = ("├── ", "│   ") if from_end else ("└── ", "    ")
            waiting.append((child, indent + connector, indent + continuation))


def _line(entry: Entry, *, under_parent: bool) -> str:
    mark = _MARKS.get(entry.status) if entry.used_by else None
    facts: list[Text | str] = [mark or entry.status.value]
    if entry.realm:
        facts.append(one_line(entry.realm))
    others = [reference for reference in entry.references if not under_parent or reference.id != entry.parent]
    facts += dict.fromkeys(
        tr("uses missing {id}", id=one.id) if one.name is None else tr("uses {name}", name=quoted(one.name))
        for one in others
    )
    if entry.error:
        facts.append(tr("could not be read"))
    if entry.used_by:
        facts += _users(entry.used_by)
        facts.append(tr("id {id}", id=one_line(entry.id)))
    service = entry.service if entry.resource_type else tr("service {id}", id=entry.service)
    return f"{service} {quoted(entry.name)}  {', '.join(map(str, facts))}"


def _users(used_by: UsedBy) -> Iterator[Text]:
    users = [*map(quoted, used_by.instances), *map(one_line, used_by.resources)]
    for user in users[:_USERS_SHOWN]:
        yield tr("used by {user}", user=user)
    if len(users) > _USERS_SHOWN:
        yield tr("used by {count} more", count=len(users) - _USERS_SHOWN)


def _figures(figures: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in figures.items() if figure)


def _mermaid_text(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", one_line(text))
