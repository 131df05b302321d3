"""Converts plain data to the model, and words a mismatch for the person who wrote the file."""

import re
from contextlib import suppress
from difflib import get_close_matches
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from nubes.catalog.model import FORMAT
from nubes.common.messages import MessageError, Paragraph, Text, tr

T = TypeVar("T")
Steps = tuple[str | int, ...]

_EXPECTED: dict[type[inspect.Type], Text] = {
    inspect.StrType: tr("it must be text. Put it in quotes, JSON too: '[]'."),
    inspect.BoolType: tr("it must be true or false."),
    inspect.IntType: tr("it must be a whole number."),
    inspect.VarTupleType: tr("it must be a list, such as [a, b]."),
    inspect.DictType: tr("it must be a mapping, such as {{key: value}}."),
    inspect.StructType: tr("it must be a mapping, such as {{key: value}}."),
}


class Mismatch(MessageError):
    """A value that does not fit the model. `steps` are the keys and indexes that lead to it."""

    def __init__(self, steps: Steps, problem: Text | str) -> None:
        key = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps).lstrip(".")
        super().__init__(located(key, problem) if key else problem)
        self.steps = steps
        self.problem = problem


def located(place: object, problem: Paragraph) -> Text:
    """Puts a file or a key before a problem, as compilers do."""
    return tr("{place}: {problem}", place=place, problem=problem)


def typed(raw: Any, model: type[T]) -> T:
    """Converts `raw`, ignoring the case of choices. Raises Mismatch."""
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
    raise _explain(tuple(steps), raw, _without_none(expected), message)


def _with_choices_as_listed(raw: Any, expected: inspect.Type) -> Any:
    """A copy with `warning` in place of `WARNING`, wherever the model lists the choices."""
    expected = _without_none(expected)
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
    """Words why `raw` is not of the `expected` type. `message` is msgspec's own, and the last resort."""
    if steps == ("format",):
        return Mismatch(steps, unknown_format(FORMAT, raw))
    if raw is None or raw == "":
        return Mismatch(steps, tr("it is empty. Give it a value."))
    if isinstance(expected, inspect.LiteralType):
        return Mismatch(steps, _unknown_choice(str(raw), [str(value) for value in expected.values]))
    if isinstance(expected, inspect.StructType) and isinstance(raw, dict):
        keys = [field.name for field in expected.fields]
        for key in raw:
            if key not in keys:
                return Mismatch((*steps, str(key)), _unknown_key(str(key), keys))
        for field in expected.fields:
            if field.required and field.name not in raw:
                return Mismatch((*steps, field.name), tr("it is missing. Add it."))
    if isinstance(expected, inspect.IntType | inspect.FloatType) and expected.ge is not None:
        return Mismatch(steps, _out_of_range(expected))
    return Mismatch(steps, _EXPECTED.get(type(expected), f"{message}."))


def unknown_format(supported: int, written: object) -> Text:
    return tr(
        "this release reads format {supported}, not {written}. Upgrade the provider.",
        supported=supported,
        written=written,
    )


def _unknown_choice(written: str, choices: list[str]) -> Text:
    listed = ", ".join(choices)
    if nearest := _nearest(written, choices):
        return tr(
            '"{value}" is not one of {choices}. Did you mean {nearest}?', value=written, choices=listed, nearest=nearest
        )
    return tr('"{value}" is not one of {choices}.', value=written, choices=listed)


def _unknown_key(written: str, keys: list[str]) -> Text:
    if nearest := _nearest(written, keys):
        return tr("there is no such key. Did you mean {nearest}?", nearest=nearest)
    return tr("there is no such key. The keys here are {keys}.", keys=", ".join(keys))


def _out_of_range(expected: inspect.IntType | inspect.FloatType) -> Text:
    is_whole = isinstance(expected, inspect.IntType)
    least = f"{expected.ge:.0f}"
    if expected.le is None:
        if is_whole:
            return tr("it must be a whole number of at least {least}.", least=least)
        return tr("it must be a number of at least {least}.", least=least)
    most = f"{expected.le:.0f}"
    if is_whole:
        return tr("it must be a whole number from {least} to {most}.", least=least, most=most)
    return tr("it must be a number from {least} to {most}.", least=least, most=most)


def _member(container: inspect.Type, name: str) -> inspect.Type:
    container = _without_none(container)
    if isinstance(container, inspect.StructType):
        return next(field.type for field in container.fields if field.name == name)
    return container.item_type if isinstance(container, inspect.VarTupleType) else inspect.AnyType()


def _without_none(expected: inspect.Type) -> inspect.Type:
    """The type `X` of `X | None`."""
    return expected.types[0] if isinstance(expected, inspect.UnionType) else expected


def _nearest(written: str, choices: list[str]) -> str | None:
    matches = get_close_matches(written.lower(), choices, n=1)
    return matches[0] if matches else None
