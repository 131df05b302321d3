"""The order in which Terraform applies the blocks of a configuration."""

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from nubes.hcl.dependencies import Dependencies

_Node = TypeVar("_Node", bound=Hashable)


class Order:
    """The place of a block among the dependencies. The resources of one block share it."""

    def __init__(self, dependencies: "Dependencies[_Node]", node: _Node) -> None:
        self._node = node
        self._leads: Callable[..., bool | None] = dependencies.leads

    def follows(self, other: "Order") -> bool | None:
        return self._leads(self._node, other._node)
