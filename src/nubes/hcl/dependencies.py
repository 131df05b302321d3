"""The order that the text of a configuration imposes: which block waits for which."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from nubes.hcl import syntax
from nubes.hcl.sources import Calls, Sources, Written


class Vertex(NamedTuple):
    """A block or a named value. ("module", name) is all of a module, and ("start",) is what all of it waits for."""

    calls: Calls
    header: tuple[str, ...]


def waits_for(sources: Sources, start: Vertex, goal: Vertex) -> bool:
    """Whether `start` comes after `goal`, or after any part of it if it is a module."""
    inside = (*goal.calls, goal.header[1]) if goal.header[0] == "module" else None
    waiting, seen = [start], {start}
    while waiting:
        vertex = waiting.pop()
        if vertex == goal or (inside and vertex.calls[: len(inside)] == inside):
            return True
        new = set(_needs(sources, vertex)) - seen
        seen |= new
        waiting += new
    return False


def listed(written: Written) -> list[str]:
    """Returns what the `depends_on` of a block names."""
    member = written.attributes.get("depends_on")
    if member is None:
        return []
    names = syntax.constant(member.value)
    return [str(name) for name in names] if isinstance(names, list) else syntax.references(member.value)


def _needs(sources: Sources, vertex: Vertex) -> Iterator[Vertex]:
    calls, (kind, *labels) = vertex
    yield Vertex(calls, ("start",))
    if kind == "module":
        inner = (*calls, labels[0])
        yield from (Vertex(inner, header) for header in (("start",), *sources.blocks(inner)))
    elif kind == "local":
        yield from _argument(sources, calls, ("locals",), labels[0])
    elif kind == "variable" and calls:
        yield from _argument(sources, calls[:-1], ("module", calls[-1]), labels[0])
    elif kind == "start" and calls:
        yield Vertex(calls[:-1], ("start",))
        for name in ("count", "for_each"):
            yield from _argument(sources, calls[:-1], ("module", calls[-1]), name)
        for call in sources.find_all(calls[:-1], ("module", calls[-1])):
            yield from (_vertex(calls[:-1], name, is_whole=True) for name in listed(call))
    elif kind not in ("moved", "removed", "import"):
        for written in sources.find_all(calls, vertex.header):
            yield from _referred(calls, written.block)
            yield from (_vertex(calls, name, is_whole=True) for name in listed(written))
        if kind in ("resource", "data") and labels:
            provider = ("provider", labels[0].partition("_")[0])
            yield from (Vertex(calls[:depth], provider) for depth in range(len(calls) + 1))


def _argument(sources: Sources, calls: Calls, header: tuple[str, ...], name: str) -> Iterator[Vertex]:
    written = sources.find(calls, header, name)
    if written and name in written.attributes:
        yield from _referred(calls, written.attributes[name].value)


def _referred(calls: Calls, node: Node) -> Iterator[Vertex]:
    return (_vertex(calls, reference) for reference in syntax.references(node))


def _vertex(calls: Calls, reference: str, *, is_whole: bool = False) -> Vertex:
    match [name for name, _ in syntax.steps(reference) or ()]:
        case ["module", name, output, *_] if not is_whole:
            return Vertex((*calls, name), ("output", output))
        case ["module" | "local" as kind, name, *_]:
            return Vertex(calls, (kind, name))
        case ["var", name, *_]:
            return Vertex(calls, ("variable", name))
        case ["data" | "ephemeral" as mode, kind, name, *_]:
            return Vertex(calls, (mode, kind, name))
        case [kind, name, *_]:
            return Vertex(calls, ("resource", kind, name))
    return Vertex(calls, ("start",))
