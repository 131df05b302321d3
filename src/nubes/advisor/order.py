"""The order in which Terraform applies the blocks of a configuration."""

from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

_Node = TypeVar("_Node", bound=Hashable)


class Dependencies(Generic[_Node]):
    """What each part of a configuration waits for, directly or through others."""

    def __init__(self, direct: Callable[[_Node], Iterable[_Node] | None]) -> None:
        """`direct` gives None for a part whose references are not known."""
        self._direct = direct
        self._reached: dict[_Node, tuple[set[_Node], bool]] = {}

    def leads(self, start: _Node, end: _Node) -> bool | None:
        """Whether `start` waits for `end`. None if only a part that is not known could make it wait."""
        if start not in self._reached:
            self._reached[start] = self._walk(start)
        reached, is_whole = self._reached[start]
        return end in reached or (False if is_whole else None)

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


class Order:
    """The place of a block among the dependencies. The resources of one block share it."""

    def __init__(self, dependencies: Dependencies[_Node], node: _Node) -> None:
        self._node = node
        self._leads: Callable[..., bool | None] = dependencies.leads

    def follows(self, other: "Order") -> bool | None:
        return self._leads(self._node, other._node)
