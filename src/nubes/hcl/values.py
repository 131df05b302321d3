"""Values that remember where they are written."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from nubes.hcl import syntax
from nubes.hcl.sources import Place


class Site(NamedTuple):
    """A piece of a file: an expression, a key, or a block."""

    file: Path
    node: Node

    @property
    def place(self) -> Place:
        return Place(self.file, syntax.line_of(self.node))


class Slot(NamedTuple):
    """A member that a block or an object lacks. Adding it would take the place of a default."""

    container: Site
    path: tuple[str, ...]


class Mistyped(NamedTuple):
    """A key that the type of a variable drops, and that was surely meant as `meant`."""

    key: str
    sites: tuple[Site, ...]
    meant: str
    valid: tuple[str, ...]
    variable: str


@dataclass(frozen=True, slots=True)
class Unknown:
    """What only Terraform can work out. Two are equal if they are made in the same way from equal values."""

    digest: str
    is_error: bool = False  # Terraform would fail here, unless `try` catches it


@dataclass(frozen=True, slots=True)
class Encoded:
    """The result of jsonencode."""

    value: "Value"


class Instance(ABC):
    """An instance of a resource or a module, whose attributes are worked out on demand."""

    @abstractmethod
    def attribute(self, name: str) -> "Value": ...

    @abstractmethod
    def as_unknown(self) -> Unknown:
        """Returns what stands for all of its attributes."""


@dataclass(frozen=True, slots=True, eq=False)
class Value:
    """A value, and where it comes from."""

    data: Any  # a scalar, None, a list or a dict of values, Encoded, Instance or Unknown
    site: Site | None = None  # of the literal
    slots: tuple[Slot, ...] = ()
    containers: tuple[Site, ...] = ()  # of an object: where a member can be added
    keys: Mapping[str, tuple[Site, ...]] = field(default_factory=dict)  # of an object: where each key is spelled
    is_set: bool = False  # of a list
    computed: Site | None = None  # the expression that works it out from `inputs`
    inputs: tuple["Value", ...] = ()
    outside: str | None = None  # the variable, if the plan has its value from no file that we know
    mistyped: tuple[Mistyped, ...] = ()  # why it is only a default

    @property
    def is_unknown(self) -> bool:
        return isinstance(self.data, Unknown)

    @property
    def is_error(self) -> bool:
        return isinstance(self.data, Unknown) and self.data.is_error

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.data, str | int | float)

    def instead_of(self, absent: "Value") -> "Value":
        """Returns this value as the default for one that is null or missing."""
        return replace(self, slots=(*absent.slots, *self.slots), mistyped=(*absent.mistyped, *self.mistyped))

    def missing(self, name: str) -> "Value":
        """Returns the null that stands for a member that this value lacks."""
        slots = [Slot(container, (name,)) for container in self.containers]
        if not isinstance(self.data, dict):
            slots += [Slot(slot.container, (*slot.path, name)) for slot in self.slots]
        return Value(None, slots=tuple(slots), outside=self.outside, computed=self.computed, inputs=self.inputs)


def from_data(data: Any, outside: str | None = None) -> Value:
    """Makes a value that is written nowhere from JSON data."""
    if isinstance(data, dict):
        data = {name: from_data(member, outside) for name, member in data.items()}
    elif isinstance(data, list):
        data = [from_data(item, outside) for item in data]
    return Value(data, outside=outside)


def plain(value: Value) -> Any:
    """Returns the data alone, which may hold Unknown. JSON that jsonencode makes is given as its data."""
    data = value.data
    if isinstance(data, dict):
        return {name: plain(member) for name, member in data.items()}
    if isinstance(data, list):
        return [plain(item) for item in data]
    if isinstance(data, Encoded):
        return plain(data.value)
    return data.as_unknown() if isinstance(data, Instance) else data


def unknown(how: object, inputs: Iterable[Value] = ()) -> Value:
    """Makes the value that Terraform works out from `inputs` in a way that `how` names."""
    inputs = tuple(inputs)
    digest = hashlib.blake2b(ascii((how, [plain(one) for one in inputs])).encode(), digest_size=12).hexdigest()
    return Value(Unknown(digest, any(one.is_error for one in inputs)), inputs=inputs)


def origins(value: Value) -> Iterator[Value]:
    """Yields the literals and the outside values that a value is made from."""
    waiting, seen = [value], set()
    while waiting:
        if (current := waiting.pop()) not in seen:
            seen.add(current)
            if current.site or current.outside:
                yield current
            else:
                waiting += reversed(current.inputs)
