"""Converts plain data to the model, and words a mismatch for the person who wrote the file."""

import re
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from nubes.catalog.model import FORMAT

T = TypeVar("T")
Steps = tuple[str | int, ...]

_EXPECTED: dict[type[inspect.Type], str] = {
    inspect.StrType: "it must be text. Put it in quotes, JSON too: '[]'.",
    inspect.BoolType: "it must be true or false.",
    inspect.IntType: "it must be a whole number.",
    inspect.VarTupleType: "it must be a list, such as [a, b].",
    inspect.DictType: "it must be a mapping, such as {key: value}.",
    inspect.StructType: "it must be a mapping, such as {key: value}.",
}


class Mismatch(Exception):
    def __init__(self, steps: Steps, problem: str) -> None:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
        super().__init__(f"{key}: {problem}" if key else problem)
        self.steps = steps


def typed(raw: Any, model: type[T]) -> T:
    """Converts `raw`, reading choices in any case. Raises Mismatch."""
    # Not strict, because files are read with every scalar as text.
    with suppress(msgspec.ValidationError):
        return msgspec.convert(raw, model, strict=False)
    expected = inspect.type_info(model)
    raw = _with_choices_as_listed(raw, expected)
    try:
        return msgspec.convert(raw, model, strict=False)
    except msgspec.ValidationError as error:
        message, _, place = str(error).partition(" - at `$")
    steps: list[str | int] = []
    for name, index in re.findall(r"\.(\w+)|\[(\d+|\.\.\.)\]", place):
        if index == "...":
            # msgspec does not say which entry of a mapping is wrong.
            raise Mismatch(tuple(steps), f"{message}.")
        steps.append(name or int(index))
        raw, expected = raw[steps[-1]], _member(expected, name)
    raise _explain(tuple(steps), raw, _plain(expected), message)


def _with_choices_as_listed(raw: Any, expected: inspect.Type) -> Any:
    """A copy with `warning` in place of `WARNING`, wherever the model lists the choices."""
    expected = _plain(expected)
    if isinstance(expected, inspect.LiteralType) and isinstance(raw, str):
        return next((choice for choice in expected.values if str(choice).lower() == raw.strip().lower()), raw)
    if isinstance(expected, inspect.StructType) and isinstance(raw, dict):
        types = {field.name: field.type for field in expected.fields}
        return {key: _with_choices_as_listed(value, types.get(key, inspect.AnyType())) for key, value in raw.items()}
    if isinstance(expected, inspect.DictType) and isinstance(raw, dict):
        return {key: _with_choices_as_listed(value, expected.value_type) for key, value in raw.items()}
    if isinstance(expected, inspect.CollectionType) and isinstance(raw, list | tuple):
        return [_with_choices_as_listed(item, expected.item_type) for item in raw]
    return raw


def _explain(steps: Steps, raw: Any, expected: inspect.Type, message: str) -> Mismatch:
    if steps == ("format",):
        return Mismatch(steps, f"this release reads format {FORMAT}, not {raw}. Upgrade the provider.")
    if raw is None or raw == "":
        return Mismatch(steps, "it is empty. Give it a value.")
    if isinstance(expected, inspect.LiteralType):
        allowed = [str(value) for value in expected.values]
        return Mismatch(steps, f'"{raw}" is not one of {", ".join(allowed)}.{_nearest(str(raw), allowed)}')
    if isinstance(expected, inspect.StructType) and isinstance(raw, dict):
        keys = [field.name for field in expected.fields]
        for key in raw:
            if key not in keys:
                remedy = _nearest(str(key), keys) or f" The keys here are {', '.join(keys)}."
                return Mismatch((*steps, str(key)), f"there is no such key.{remedy}")
        for field in expected.fields:
            if field.required and field.name not in raw:
                return Mismatch((*steps, field.name), "it is missing. Add it.")
    if isinstance(expected, inspect.IntType | inspect.FloatType) and expected.ge is not None:
        number = "a whole number" if isinstance(expected, inspect.IntType) else "a number"
        bounds = (
            f"of at least {expected.ge:.0f}" if expected.le is None else f"from {expected.ge:.0f} to {expected.le:.0f}"
        )
        return Mismatch(steps, f"it must be {number} {bounds}.")
    return Mismatch(steps, _EXPECTED.get(type(expected), f"{message}."))


def _member(container: inspect.Type, name: str) -> inspect.Type:
    container = _plain(container)
    if isinstance(container, inspect.StructType):
        return next(field.type for field in container.fields if field.name == name)
    return container.item_type if isinstance(container, inspect.VarTupleType) else inspect.AnyType()


def _plain(expected: inspect.Type) -> inspect.Type:
    """The main type of `X | None`."""
    return expected.types[0] if isinstance(expected, inspect.UnionType) else expected


def _nearest(written: str, choices: list[str]) -> str:
    return "".join(f" Did you mean {choice}?" for choice in get_close_matches(written.lower(), choices, n=1))
