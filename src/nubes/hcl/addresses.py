"""Terraform's addresses and references, taken apart and put together."""

import json
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from nubes.hcl.syntax import json_spelling
from nubes.hcl.writing import literal

Key: TypeAlias = int | str | None
Header: TypeAlias = tuple[str, ...]  # the type and the labels of a block

_THREE_WORDS = ("data", "ephemeral", "action")
_STEP = re.compile(r'\.?(?P<name>[^.\[\]"]+)|\[(?P<number>[0-9]+)\]|\[(?P<text>"(?:[^"\\]|\\.)*")\]')
_WRITTEN_STEP = re.compile(
    r'\s*([^\W\d][\w-]*)\s*(?:\[\s*(\d+|"(?:[^"\\]|\\.)*")\s*\]|\[[^\]]*\]|\.(\d+))?\s*(?:\.|\Z)'
)


class Step(NamedTuple):
    """`name`, or `name[key]`."""

    name: str
    key: Key = None


Steps: TypeAlias = tuple[Step, ...]
# The module instances that lead from the root: module.a["x"].module.b is (Step("a", "x"), Step("b")).
ModulePath: TypeAlias = tuple[Step, ...]


class Address(NamedTuple):
    """An instance of a block."""

    module: ModulePath
    header: Header
    key: Key = None

    @classmethod
    def parse(cls, text: str) -> "Address":
        module, block, key = split_address(text)
        return cls(module, header_of(block), key)

    def __str__(self) -> str:
        *words, name = self.header[1:] if self.header[0] == "resource" else self.header
        calls = (step for call in self.module for step in (Step("module"), call))
        return address_text([*calls, *map(Step, words), Step(name, self.key)])


class Ordering(NamedTuple):
    """A `depends_on`, in the module where both of its ends can be named. Across modules, an end is a module's call."""

    module: ModulePath
    holder: Header  # of the block that gets it
    target: Header

    @classmethod
    def of(cls, waiter: Address, awaited: Address) -> "Ordering":
        depth = shared_depth(waiter.module, awaited.module)
        return cls(waiter.module[:depth], header_at(waiter, depth), header_at(awaited, depth))

    @property
    def reference(self) -> str:
        """What to write in the list."""
        return str(Address((), self.target))

    @property
    def call(self) -> str | None:
        """The address of the module's call that gets it. None if the resource's own block does."""
        return str(Address(self.module, self.holder)) if self.holder[0] == "module" else None


def shared_depth(one: ModulePath, other: ModulePath) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((depth for depth, (a, b) in pairs if a != b), min(len(one), len(other)))


def header_at(address: Address, depth: int) -> Header:
    """Returns the block that holds a resource, as a module above it sees it."""
    return ("module", address.module[depth][0]) if depth < len(address.module) else address.header


def address_text(steps: Iterable[Step]) -> str:
    """Writes an address as HCL."""
    return ".".join(name if key is None else f"{name}[{literal(key)}]" for name, key in steps)


def parse_address(text: str) -> Steps:
    """Parses an address as users write it, and leaves a computed index off. Empty if the text is no address."""
    steps, position = [], 0
    while position < len(text):
        if not (step := _WRITTEN_STEP.match(text, position)):
            return ()
        written_key = step[2] or step[3]
        steps.append(Step(step[1], _key(written_key) if written_key else None))
        position = step.end()
    return tuple(steps)


def steps_of(reference: str) -> Steps:
    """Takes apart a reference that Terraform has written. Of several keys after one name, the first is kept."""
    steps: list[Step] = []
    for match in _STEP.finditer(reference):
        if match["name"] and not match["name"].isdecimal():
            steps.append(Step(match["name"]))
        elif steps and steps[-1].key is None:
            steps[-1] = Step(steps[-1].name, _key(match[match.lastgroup or 0]))
    return tuple(steps)


def module_path(address: str) -> ModulePath:
    return steps_of(address)[1::2]


def split_address(address: str) -> tuple[ModulePath, str, Key]:
    """Splits module.a.nubes_vapp.web[0] into its module instance, its block "nubes_vapp.web", and its key."""
    steps, start = steps_of(address), 0
    while len(steps) > start + 2 and steps[start].name == "module":
        start += 2
    return steps[1:start:2], ".".join(step.name for step in steps[start:]), steps[-1].key if steps else None


def calls_of(path: ModulePath) -> tuple[str, ...]:
    return tuple(step.name for step in path)


def block_name(steps: Steps) -> str:
    """Returns the block that a reference starts with: "nubes_vapp.web", "data.nubes_instance.db" or "var.size"."""
    length = 3 if steps and steps[0].name in _THREE_WORDS else 2
    return ".".join(step.name for step in steps[:length])


def header_of(block: str) -> Header:
    """Returns the type and the labels with which a block is written."""
    words = tuple(block.split("."))
    return words if words[0] in ("module", *_THREE_WORDS) else ("resource", *words)


def fullest(references: Sequence[Steps]) -> list[Steps]:
    """Drops the references that only repeat the start of another.

    Terraform lists `a.b[0].id`, then `a.b[0]`, then `a.b`. Only the first says which instance is meant.
    """
    shorter: set[Steps] = set()
    for steps in references:
        for length in range(2, len(steps) + 1):
            unindexed = (*steps[: length - 1], Step(steps[length - 1].name))
            shorter.update(prefix for prefix in (steps[:length], unindexed) if prefix != steps)
    return [steps for steps in dict.fromkeys(references) if len(steps) > 1 and steps not in shorter]


def _key(written: str) -> Key:
    try:
        key: Key = json.loads(json_spelling(written), strict=False)
    except ValueError:
        return written  # an escape that JSON lacks: it still equals itself
    return key
