"""Finds patterns that backtrack badly, by trying them on the texts that bring it out."""

import importlib
import re
import time
from collections.abc import Iterator
from functools import cache
from typing import Any

# The standard library has no public parser for patterns.
_parser: Any = importlib.import_module("re._parser")

# The lengths grow slowly, so that even an exponential pattern is caught soon after it passes the limit.
_REPEATS = (*range(1, 24), 26, 30, 35, 40, 50, 60, 80, 100, 140, 200, 280, 400)
_LIMIT_SECONDS = 0.05
_SAMPLE_OF_CATEGORY = {"CATEGORY_DIGIT": "1", "CATEGORY_SPACE": " ", "CATEGORY_NOT_WORD": " "}


@cache
def slow_input(pattern: str) -> str | None:
    """A short text on which `pattern` takes far too long, if one is found.

    Backtracking shows when a repeated part matches many times and the match then fails. So each repeated part is
    tried that way. The clock is this thread's CPU time, which a busy machine does not stretch.
    """
    compiled = re.compile(pattern)
    for prefix, unit in dict.fromkeys(_repeated_parts(_parser.parse(pattern), "")):
        for times in _REPEATS:
            text = f"{prefix}{unit * times}\n\0"
            # Twice, since a pause of the interpreter can land in one measurement.
            if _is_slow(compiled, text) and _is_slow(compiled, text):
                return text[:-2]
    return None


def _is_slow(compiled: re.Pattern[str], text: str) -> bool:
    started = time.thread_time()
    compiled.search(text)
    return time.thread_time() - started > _LIMIT_SECONDS


def _repeated_parts(items: Any, prefix: str) -> Iterator[tuple[str, str]]:
    """Yields, for each repetition, a text that leads up to it, and one round of it."""
    for operator, argument in items:
        for inner in _alternatives(operator.name, argument):
            if operator.name.endswith("REPEAT") and argument[1] > 1:
                units = {_sample(inner, least=0), _sample(inner, least=1)}
                yield from ((prefix, unit) for unit in units if unit)
            yield from _repeated_parts(inner, prefix)
        prefix += _sample([(operator, argument)], least=0)


def _alternatives(operator: str, argument: Any) -> list[Any]:
    if operator == "BRANCH":
        return list(argument[1])
    return [argument[-1]] if operator.endswith("REPEAT") or operator in ("SUBPATTERN", "ASSERT", "ASSERT_NOT") else []


def _sample(items: Any, least: int) -> str:
    """A short text that the items match, with every repetition taken at least `least` times."""
    text = ""
    for operator, argument in items:
        name = operator.name
        if name == "LITERAL":
            text += chr(argument)
        elif name == "RANGE":
            text += chr(argument[0])
        elif name == "CATEGORY":
            text += _SAMPLE_OF_CATEGORY.get(argument.name, "a")
        elif name == "IN":
            text += _sample(argument[:1], least)
        elif name in ("ANY", "NOT_LITERAL", "NEGATE"):
            text += "a"
        elif name.endswith("REPEAT"):
            text += _sample(argument[-1], least) * min(max(argument[0], least), 100)
        elif name in ("BRANCH", "SUBPATTERN"):
            text += _sample(_alternatives(name, argument)[0], least)
    return text
