"""Values that remember where they are written."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from nubes.hcl import syntax
from nubes.hcl.addresses import Address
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
    id_of: Address | None = None  # the resource whose id it is


@dataclass(frozen=True, slots=True)
class Encoded:
    """The result of jsonencode."""

    value: "Value"


class Instance(ABC):
    """An instance of a resource or a module, whose attributes are worked out on demand."""

    @abstractmethod
    def attribute(self, name: str) -> "Value": ...

    @abstractmethod
    def whole(self) -> "Value":
        """Returns the unknown value that stands for all of its attributes."""


@dataclass(frozen=True, eq=False)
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
    read_from: tuple[Address, ...] = ()  # the resources whose attribute it is
    # Of an unknown value:
    made_of: tuple["Value", ...] | None = None  # what it may hold, where that is not just its `inputs`
    certain: Mapping[str, "Value"] = field(default_factory=dict)  # the members that it surely has
    is_gap: bool = False  # Terraform knows where it comes from, but these files do not tell

    @property
    def members(self) -> Iterable["Value"]:
        """The values that it holds."""
        data = self.data
        if isinstance(data, Encoded):
            return (data.value,)
        return data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()

    @cached_property
    def size(self) -> int:
        """About how many words it takes to write it out."""
        return 1 + (len(self.data) // 16 if isinstance(self.data, str) else sum(one.size for one in self.members))

    @cached_property
    def digest(self) -> str:
        """What is equal for values whose data is."""
        data = self.data
        if isinstance(data, Instance | Encoded):
            return (data.whole() if isinstance(data, Instance) else data.value).digest
        if isinstance(data, dict | list):
            return _digest((list(data) if isinstance(data, dict) else None, [one.digest for one in self.members]))
        return data.digest if isinstance(data, Unknown) else _digest(data)

    @cached_property
    def is_known(self) -> bool:
        """Whether all of it is."""
        return not isinstance(self.data, Unknown | Instance) and all(one.is_known for one in self.members)

    @cached_property
    def has_error(self) -> bool:
        """Whether any part of it is an error."""
        return self.is_error or any(one.has_error for one in self.members)

    @property
    def id_of(self) -> Address | None:
        return self.data.id_of if isinstance(self.data, Unknown) else None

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
    return data.whole().data if isinstance(data, Instance) else data


def unknown(how: object, inputs: Iterable[Value] = ()) -> Value:
    """Makes the value that Terraform works out from `inputs` in a way that `how` names."""
    inputs = tuple(inputs)
    digest = _digest((how, [one.digest for one in inputs]))
    return Value(Unknown(digest, any(one.is_error for one in inputs)), inputs=inputs)


def gap(how: object, inputs: Iterable[Value] = ()) -> Value:
    """Makes the value of what the files lack."""
    return replace(unknown(how, inputs), is_gap=True)


def without_error(value: Value) -> Value:
    """Returns an unknown value whose failing part Terraform may never use."""
    return replace(value, data=replace(value.data, is_error=False))


def _digest(data: object) -> str:
    return hashlib.blake2b(ascii(data).encode(), digest_size=12).hexdigest()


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
