"""The inventory for people: as a tree, and as a Mermaid diagram."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from nubes.api.models import Status
from nubes.common.terminal import one_line, quoted
from nubes.tools.inventory.document import Entry, Inventory

# Mermaid takes "direction TB" for a statement even inside quotes.
_MERMAID_SYNTAX = re.compile(r"[^\w .-]|(?<=direction) |(?<![^\W_])_|_(?![^\W_])")


def tree(inventory: Inventory) -> Iterator[str]:
    if not inventory.instances:
        yield "The account has no instances."
        return
    children: defaultdict[str | None, list[Entry]] = defaultdict(list)
    for entry in inventory.instances:
        children[entry.parent].append(entry)
    shown: set[str] = set()
    # Instances that name each other as parents are under no root, and come last.
    for root in (*children[None], *inventory.instances):
        yield from _branch(root, children, shown)
    yield ""
    yield f"Instances: {inventory.counts.instances} ({_figures(inventory.counts.by_status)})"
    yield f"Services:  {_figures(inventory.counts.by_service)}"
    if any(inventory.totals.values()):
        yield f"Totals:    {_figures(inventory.totals)}" + ("" if inventory.complete else " (some instances unread)")


def mermaid(inventory: Inventory) -> Iterator[str]:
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


def _branch(root: Entry, children: Mapping[str | None, list[Entry]], shown: set[str]) -> Iterator[str]:
    waiting = [(root, "", "")]
    while waiting:
        entry, lead, indent = waiting.pop()
        if entry.id in shown:
            continue
        shown.add(entry.id)
        yield lead + _line(entry)
        for from_end, child in enumerate(reversed(children.get(entry.id, []))):
            twig, trunk = ("├── ", "│   ") if from_end else ("└── ", "    ")
            waiting.append((child, indent + twig, indent + trunk))


def _line(entry: Entry) -> str:
    facts = [entry.status.value]
    if entry.realm:
        facts.append(one_line(entry.realm))
    others = [reference for reference in entry.references if reference.id != entry.parent]
    facts += dict.fromkeys(
        f"uses missing {one.id}" if one.name is None else f"uses {quoted(one.name)}" for one in others
    )
    if entry.error:
        facts.append("could not be read")
    service = entry.service if entry.resource_type else f"service {entry.service}"
    return f"{service} {quoted(entry.name)}  {', '.join(facts)}"


def _figures(figures: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {figure}" for name, figure in figures.items() if figure)


def _mermaid_text(text: str) -> str:
    return _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", one_line(text))
