"""Whether a default or an example in a catalogue file fits its own parameter."""

import json
import re
from typing import Any

from nubes.catalog.constraints import violation
from nubes.catalog.loading.checks import is_json
from nubes.catalog.model import Param
from nubes.catalog.typed import located
from nubes.common.messages import Text, tr


def value_problem(param: Param, text: str) -> Text | str | None:
    """Says why `text` would not do as a value of `param`, which may be of a JSON type."""
    if not param.is_json:
        return violation(param, text)
    if not is_json(text):
        return tr("it is not valid JSON.")
    value = json.loads(text)
    if param.type != "json" and not isinstance(value, list if param.is_list else dict):
        return tr("it must be a JSON array.") if param.is_list else tr("it must be a JSON object.")
    if param.regex and not re.search(param.regex, json.dumps(value, separators=(",", ":"))):
        return tr("it does not match the pattern {pattern}", pattern=param.regex)
    entries = value if isinstance(value, list) else [value]
    for entry in entries:
        if problem := _entry_problem(param, entry):
            return problem
    return None


def _entry_problem(param: Param, entry: Any) -> Text | str | None:
    if not param.fields:
        return violation(Param(code=param.code, values=param.values), _text(entry))
    if not isinstance(entry, dict):
        return tr("each entry must be a JSON object.")
    for code, value in entry.items():
        field = param.field(code)
        if field is None:
            return located(code, tr("there is no such field."))
        if problem := value_problem(field, _text(value)):
            return located(code, problem)
    return None


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)
