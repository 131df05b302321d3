"""The functions and operators of Terraform that choose among resources. The result of any other is `Computed`."""

import operator
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, cast

from nubes.advisor.plan_file.symbols import MISSING, Computed, Read, Value, id_source, is_scalar, member, plain, text

_UNCHANGED = ("tolist", "tomap", "tostring", "sensitive", "nonsensitive")
_CLEANING: dict[str, Callable[[str], str]] = {"lower": str.lower, "upper": str.upper, "trimspace": str.strip}
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip


def call(name: str, arguments: list[Value]) -> Value:
    match name, *arguments:
        case _, value if name in _UNCHANGED or (name in _CLEANING and id_source(value)):
            return value
        case _, str(value) if name in _CLEANING:
            return _CLEANING[name](value)
        case "toset", list(items) if all(isinstance(item, str) for item in items):
            return {item: item for item in items}  # each is its own key, in for_each and in a for expression
        case "sort", list(items) if all(isinstance(item, str) for item in items):
            return sorted(items)
        case "join", str(glue), list(items) if all(isinstance(item, str | int) for item in items):
            return glue.join(map(text, items))
        case "format", str(template), *values:
            return _formatted(template, values)
        case "try", *options:
            return _first(options, lambda value: value is MISSING)
        case "coalesce", *options:
            return _first(options, lambda value: value in (None, ""))
        case "one", list(items) if len(items) < 2:
            return items[0] if items else None
        case "lookup", holder, key, *default:
            return call("try", [member(holder, key), *default])
        case "element", list(items), int(position) if items:
            return items[position % len(items)]
        case "length", list(items) | dict(items):
            return len(items)
        case "keys", dict(items):
            return sorted(items)
        case "values", dict(items):
            return [items[key] for key in sorted(items)]
        case "merge", *maps if all(isinstance(one, dict) for one in maps):
            return dict(ChainMap(*reversed(cast(list[dict[str, Value]], maps))))
        case "concat", *lists if all(isinstance(one, list) for one in lists):
            return [value for one in lists for value in one]
        case "flatten", list(items) if not any(isinstance(one, Computed | Read) for one in _flat(items)):
            return list(_flat(items))
    return Computed(tuple(arguments))


def operate(sign: str, left: Value, right: Value) -> Value:
    first, second = plain(left), plain(right)
    is_alike = type(first) is type(second) or None in (first, second)
    if sign in ("==", "!=") and is_scalar(first) and is_scalar(second) and is_alike:
        return (first == second) is (sign == "==")
    if sign in ("&&", "||") and isinstance(first, bool) and isinstance(second, bool):
        return (first and second) if sign == "&&" else (first or second)
    if type(first) is int and type(second) is int:
        if sign in _ON_NUMBERS:
            return _ON_NUMBERS[sign](first, second)
        if sign == "%" and first >= 0 and second > 0:
            return first % second
    return Computed((left, right))


def joined(pieces: list[Value]) -> Value:
    """Evaluates a template. One that is a single interpolation keeps its value as it is."""
    if len(pieces) == 1:
        return pieces[0]
    return "".join(map(text, pieces)) if all(map(is_scalar, pieces)) else Computed(tuple(pieces))


def _formatted(template: str, values: list[Value]) -> Value:
    """Evaluates `format`, where it has only the verbs %s, %d and %0Nd."""
    verbs = re.findall(r"%(?:s|(?:0[0-9]{1,2})?d)", template)
    if len(verbs) == template.count("%") == len(values) and all(isinstance(value, str | int) for value in values):
        with suppress(ValueError):
            pairs = zip(verbs, values, strict=True)
            return template % tuple(text(value) if verb == "%s" else int(value) for verb, value in pairs)
    return Computed(tuple(values))


def _first(options: list[Value], is_passed_over: Callable[[Value], bool]) -> Value:
    left = [option for option in options if not is_passed_over(plain(option))]
    if not left:
        return MISSING
    # What is not known here may yet be passed over by Terraform.
    return Computed(tuple(left)) if isinstance(plain(left[0]), Computed) else left[0]


def _flat(items: list[Value]) -> Iterator[Value]:
    for item in items:
        if isinstance(item, list):
            yield from _flat(item)
        else:
            yield item
