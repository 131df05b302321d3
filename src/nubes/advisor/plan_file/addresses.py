"""Terraform's addresses and references, taken apart."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

Key: TypeAlias = int | str | None

_THREE_WORDS = ("data", "ephemeral", "action")
_STEP = re.compile(r'\.?(?P<name>[^.\[\]"]+)|\[(?P<number>[0-9]+)\]|\[(?P<text>"(?:[^"\\]|\\.)*")\]')


class Step(NamedTuple):
    """`name`, or `name[key]`."""

    name: str
    key: Key = None


Steps: TypeAlias = tuple[Step, ...]
# The module instances that lead from the root: module.a["x"].module.b is (Step("a", "x"), Step("b")).
ModulePath: TypeAlias = tuple[Step, ...]


def steps_of(reference: str) -> tuple[Step, ...]:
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


def header_of(block: str) -> tuple[str, ...]:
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
        key: Key = json.loads(written, strict=False)
    except ValueError:
        return written  # an escape that JSON lacks: it still equals itself
    return key
