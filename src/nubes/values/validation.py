"""Checks a value against the catalogue, inside objects and JSON strings too."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any, NamedTuple

import msgspec

from nubes.catalog.constraints import violation
from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec, Role
from nubes.common.json_values import as_text, is_empty, is_uuid
from nubes.common.messages import Text, tr
from nubes.common.sentinels import MASK, UNKNOWN
from nubes.values.codec import parse, parse_json_text

# The mask as a whole value, or pasted into one such as a URL. A banner of stars, or a comment's frame, is neither.
_MASK_INSIDE = re.compile(rf'(?:^|["=:]){re.escape(MASK)}(?:$|["@;&])')


class Problem(NamedTuple):
    """One thing that is wrong with a value."""

    where: str  # the attribute, and the way into its JSON: storage_config[0].size
    text: Text

    @property
    def with_place(self) -> Text:
        """The problem as one line that starts with its place."""
        return tr("{where}: {problem}", where=self.where, problem=self.text)


def problems(spec: AttributeSpec, raw: Any, role: Role) -> list[Problem]:
    """What the operation in `role` would refuse about the attribute's value."""
    param = spec.by_role[role]
    if raw is None or raw is UNKNOWN or (param.is_list and not spec.param.is_json):
        return []
    # An operation may type a parameter loosely, where the attribute has the first operation's type.
    if param.is_json != spec.param.is_json:
        param = spec.param
    if param.is_json and isinstance(raw, str):
        try:
            raw = parse_json_text(spec.param, raw)
        except ValueError as error:
            return [
                Problem(
                    spec.name, tr("it is not valid JSON ({error}). Build the value with jsonencode().", error=error)
                )
            ]
    if _MASK_INSIDE.search(as_text(raw)):
        text = tr(
            "{mask} is how a secret is hidden. Write the real value; an instance's outputs have it in "
            "state_out_secrets or vault_secrets.",
            mask=MASK,
        )
        return [Problem(spec.name, text)]
    return list(_check(param, parse(param, raw), spec.name, spec.sensitive))


def problems_in_any_role(spec: AttributeSpec, raw: Any) -> list[Problem]:
    """What every operation would refuse. Without prior state, a value that suits a create or a change must pass."""
    roles: list[Role] = [role for role in spec.by_role if role != "delete"] or list(spec.by_role)
    found = [problems(spec, raw, role) for role in roles]
    return found[0] if all(found) else []


def missing_fields(param: Param, value: Any, where: str) -> Iterator[tuple[str, Param]]:
    """The required fields, with no default, that the entries of a JSON value leave out."""
    if is_empty(value) and not (param.is_object and value == {}):
        return
    entries = dict(enumerate(value)) if isinstance(value, list) else {None: value}
    for position, entry in entries.items():
        prefix = where if position is None else f"{where}[{position}]"
        for field in param.fields:
            if isinstance(entry, dict) and field.required and not field.has_default and entry.get(field.code) is None:
                yield f"{prefix}.{field.code}", field


def _check(param: Param, value: Any, where: str, secret: bool) -> Iterator[Problem]:
    if value is None:
        return
    if not param.is_json:
        yield from _scalar(param, value, where, secret)
    elif param.is_list:
        yield from _list(param, value, where, secret)
    elif param.type != "json":
        yield from _object(param, value, where, secret)
    if param.is_json and param.regex:
        pattern_only = Param(code=param.code, regex=param.regex, regex_hint=param.regex_hint)
        yield from _scalar(pattern_only, msgspec.json.encode(value).decode(), where, secret)


def _scalar(param: Param, value: Any, where: str, secret: bool) -> Iterator[Problem]:
    text = as_text(value) if param.is_password else as_text(value).strip()
    if isinstance(value, dict | list) and param.type != "string":
        yield Problem(where, tr("it must be a single value, not a list or an object."))
    elif not text and not param.required and not param.min_length:
        return
    elif param.type == "uuid" and param.ref is None and text and not is_uuid(text):
        yield Problem(where, tr("it must be a UUID."))
    elif param.ref is None and (problem := violation(param, text, secret=secret)):
        yield Problem(where, problem)


def _list(param: Param, value: Any, where: str, secret: bool) -> Iterator[Problem]:
    if not isinstance(value, list):
        yield Problem(where, tr("it must be a JSON array, such as jsonencode([...])."))
        return
    choices = Param(code=param.code, values=param.values)
    for position, entry in enumerate(value):
        if param.type == "array-map-fixed":
            yield from _object(param, entry, f"{where}[{position}]", secret)
        else:
            yield from _scalar(choices, entry, f"{where}[{position}]", secret)
    if key := param.list_key:
        names = [as_text(entry.get(key)) for entry in value if isinstance(entry, dict)]
        for name in sorted({name for name in names if names.count(name) > 1}):
            yield Problem(where, tr('two entries have the {key} "{name}". Keep one of them.', key=key, name=name))


def _object(param: Param, value: Any, where: str, secret: bool) -> Iterator[Problem]:
    if not isinstance(value, dict):
        yield Problem(where, tr("it must be a JSON object, such as jsonencode({{...}})."))
        return
    codes = [field.code for field in param.fields]
    if not codes:
        return
    for key, member in value.items():
        if field := param.field(key):
            yield from _check(field, member, f"{where}.{key}", secret)
        else:
            nearest = get_close_matches(key, codes, n=1, cutoff=0)[0]
            text = tr(
                "there is no such key. The nearest is {nearest}; the keys are {keys}.",
                nearest=nearest,
                keys=", ".join(codes),
            )
            yield Problem(f"{where}.{key}", text)
