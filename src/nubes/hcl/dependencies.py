"""Which block of a configuration waits for which, and the order that its text imposes."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from tree_sitter import Node

from nubes.hcl import syntax
from nubes.hcl.addresses import Header, Steps, block_name, header_of, steps_of
from nubes.hcl.sources import Calls, Sources, Written

_Node = TypeVar("_Node", bound=Hashable)

# All of a module waits for this part of it, which stands for the depends_on, count and for_each of its call.
START = ("start",)


class Vertex(NamedTuple):
    """A block or a named value. ("module", name) is all of a module."""

    calls: Calls
    header: Header

    @classmethod
    def named_by(cls, calls: Calls, reference: Steps, *, is_whole: bool = False) -> "Vertex":
        """Returns what a reference waits for. `is_whole` is for depends_on, where any of a module stands for all."""
        match [step.name for step in reference]:
            case ["module", name, output, *_] if not is_whole:
                return cls((*calls, name), ("output", output))
            case ["local", name, *_]:
                return cls(calls, ("local", name))
            case ["var", name, *_]:
                return cls(calls, ("variable", name))
            case [_, _, *_]:
                return cls(calls, header_of(block_name(reference)))
        return cls(calls, START)


class Dependencies(Generic[_Node]):
    """What each part of a configuration waits for, directly or through others."""

    def __init__(self, direct: Callable[[_Node], Iterable[_Node] | None]) -> None:
        """`direct` gives None for a part whose references are not known."""
        self._direct = direct
        self._reached: dict[_Node, tuple[set[_Node], bool]] = {}

    def leads(self, start: _Node, end: _Node) -> bool | None:
        """Whether `start` waits for `end`. None if only a part that is not known could make it wait."""
        return end in self.reached(start) or (False if self._reached[start][1] else None)

    def reached(self, start: _Node) -> set[_Node]:
        """Returns all that `start` is known to wait for."""
        if start not in self._reached:
            self._reached[start] = self._walk(start)
        return self._reached[start][0]

    def _walk(self, start: _Node) -> tuple[set[_Node], bool]:
        reached: set[_Node] = set()
        waiting, is_whole = [start], True
        while waiting:
            direct = self._direct(waiting.pop())
            is_whole = is_whole and direct is not None
            new = set(direct or ()) - reached
            reached |= new
            waiting += new
        return reached, is_whole


def waits_for(sources: Sources, start: Vertex, goal: Vertex) -> bool:
    """Whether `start` comes after `goal`, or after any part of it if it is a module."""
    inside = (*goal.calls, goal.header[1]) if goal.header[0] == "module" else None
    reached = {start, *Dependencies[Vertex](lambda vertex: _needs(sources, vertex)).reached(start)}
    return any(vertex == goal or (inside and vertex.calls[: len(inside)] == inside) for vertex in reached)


def listed(written: Written) -> list[str]:
    """Returns what the `depends_on` of a block names."""
    member = written.attributes.get("depends_on")
    if member is None:
        return []
    names = syntax.constant(member.value)
    return [str(name) for name in names] if isinstance(names, list) else syntax.references(member.value)


def _needs(sources: Sources, vertex: Vertex) -> Iterator[Vertex]:
    calls, (kind, *labels) = vertex
    yield Vertex(calls, START)
    if kind == "module":
        inner = (*calls, labels[0])
        yield from (Vertex(inner, header) for header in (START, *sources.blocks(inner)))
    elif kind == "local":
        yield from _argument(sources, calls, ("locals",), labels[0])
    elif kind == "variable" and calls:
        yield from _argument(sources, calls[:-1], ("module", calls[-1]), labels[0])
    elif kind == "start" and calls:
        yield Vertex(calls[:-1], START)
        for name in ("count", "for_each"):
            yield from _argument(sources, calls[:-1], ("module", calls[-1]), name)
        for call in sources.find_all(calls[:-1], ("module", calls[-1])):
            yield from (Vertex.named_by(calls[:-1], steps_of(name), is_whole=True) for name in listed(call))
    elif kind not in ("moved", "removed", "import"):
        for written in sources.find_all(calls, vertex.header):
            yield from _referred(calls, written.block)
            yield from (Vertex.named_by(calls, steps_of(name), is_whole=True) for name in listed(written))
        if kind in ("resource", "data") and labels:
            provider = ("provider", labels[0].partition("_")[0])
            yield from (Vertex(calls[:depth], provider) for depth in range(len(calls) + 1))


def _argument(sources: Sources, calls: Calls, header: tuple[str, ...], name: str) -> Iterator[Vertex]:
    written = sources.find(calls, header, name)
    if written and name in written.attributes:
        yield from _referred(calls, written.attributes[name].value)


def _referred(calls: Calls, node: Node) -> Iterator[Vertex]:
    return (Vertex.named_by(calls, steps_of(reference)) for reference in syntax.references(node))
