"""Terraform's addresses and references, taken apart."""

import json
import re
from typing import NamedTuple, TypeAlias

Key: TypeAlias = int | str | None

_STEP = re.compile(r'\.?(?P<name>[^.\[\]"]+)|\[(?P<number>[0-9]+)\]|\[(?P<text>"(?:[^"\\]|\\.)*")\]')


class Step(NamedTuple):
    """`name`, or `name[key]`."""

    name: str
    key: Key = None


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


def _key(written: str) -> Key:
    try:
        key: Key = json.loads(written, strict=False)
    except ValueError:
        return written  # an escape that JSON lacks: it still equals itself
    return key
