"""Reads the model's answer as what it is: text from a stranger."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from nubes.advisor.ai.client import ModelError
from nubes.advisor.ai.prompt import MOST_ADVICE, Prompt
from nubes.advisor.findings import Fix
from nubes.advisor.reports.document import Locate, Suggestion, edit_of
from nubes.advisor.resources import Resource
from nubes.advisor.rules.services import magnitude
from nubes.catalog.resource_types import AttributeSpec, Role, SubresourceType
from nubes.common.json_values import decode_json, lookup
from nubes.common.terminal import one_line, quoted
from nubes.values.codec import parse, to_terraform
from nubes.values.equality import satisfies
from nubes.values.validation import missing_fields, problems

_LONGEST_TEXT = 600


class _ProposedEdit(msgspec.Struct):
    attribute: str
    value: Any


class _Piece(msgspec.Struct):
    resource: str
    text: str
    confidence: float
    edit: _ProposedEdit | None = None


class _RefusedError(Exception):
    pass


@dataclass
class Answer:
    suggestions: list[Suggestion] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    dropped: int = 0


def read_answer(text: str, prompt: Prompt, locate: Locate) -> Answer:
    """Raises ModelError if it is not the JSON that was asked for."""
    answer = Answer()
    seen: set[tuple[str, str]] = set()
    for raw in _pieces(text):
        piece = _usable(raw, prompt)
        if piece is None:
            answer.dropped += 1
        elif (piece.resource, piece.text) not in seen and len(seen) < MOST_ADVICE:
            seen.add((piece.resource, piece.text))
            _add(answer, piece, prompt.subjects[piece.resource], locate)
    return answer


def _pieces(text: str) -> list[Any]:
    # Without a schema, models think aloud first, or put the JSON in a code fence.
    text = text.rpartition("</think>")[2]
    try:
        pieces = lookup(decode_json(text[text.find("{") : text.rfind("}") + 1]), "advice")
    except ValueError:
        pieces = None
    if not isinstance(pieces, list):
        raise ModelError("The answer is not the JSON that was asked for. Try another model.")
    return pieces


def _usable(raw: Any, prompt: Prompt) -> _Piece | None:
    try:
        piece = msgspec.convert(raw, _Piece, strict=False)
    except msgspec.ValidationError:
        return None
    return piece if piece.resource in prompt.subjects and piece.text.strip() and 0 <= piece.confidence <= 100 else None


def _add(answer: Answer, piece: _Piece, resource: Resource, locate: Locate) -> None:
    fix, refusal = None, None
    try:
        if piece.edit:
            fix = _checked(piece.edit, resource)
            answer.fixes.append(fix)
    except _RefusedError as error:
        refusal = one_line(str(error))[:_LONGEST_TEXT]
    suggestion = Suggestion(
        resource=resource.label,
        location=locate(resource, fix.attribute if fix else ()),
        text=one_line(piece.text)[:_LONGEST_TEXT],
        confidence=round(piece.confidence * 100 if 0 < piece.confidence < 1 else piece.confidence),
        edit=edit_of(fix, locate) if fix else None,
        edit_refused=refusal,
    )
    answer.suggestions.append(suggestion)


def _checked(edit: _ProposedEdit, resource: Resource) -> Fix:
    """Only parameters can be edited, so the flags that guard against deletion are out of a model's reach."""
    if resource.change_type in ("remote", "destroy"):
        raise _RefusedError("the plan has no block to edit for this resource.")
    spec = next((spec for spec in resource.resource_type.attributes.values() if spec.name == edit.attribute), None)
    if spec is None:
        raise _RefusedError(f"{resource.resource_type.type_name} has no parameter {quoted(edit.attribute)}.")
    value = parse(spec.param, edit.value)
    if objection := _objection(resource, spec, value):
        raise _RefusedError(f"{spec.name}: {objection}")
    return Fix(resource, spec.attribute, to_terraform(spec.param, value))


def _objection(resource: Resource, spec: AttributeSpec, value: Any) -> str | None:
    resource_type, prior = resource.resource_type, resource.prior_values.get(spec.path)
    role: Role = "create" if resource.is_new and "create" in spec.by_role else "modify"
    replaces = isinstance(resource_type, SubresourceType) and resource_type.forces_replacement(spec)
    if spec.sensitive or spec.param.ref is not None:
        return "a model may not set a secret or a reference."
    if role not in spec.by_role or (not resource.is_new and (spec.create_only or replaces)):
        return "it cannot change once the resource exists."
    if found := problems(spec, value, role):
        return found[0].text
    if to_terraform(spec.param, value) is None:
        return f"it must be of the type {spec.param.type}."
    if missing := next(missing_fields(spec.param, value, spec.name), None):
        return f"{missing[0]} is missing."
    if satisfies(spec.param, value, resource.values.get(spec.path)):
        return "it has that value already."
    if spec.param.grow_only and () < magnitude(value) < magnitude(prior):
        return "it can only grow."
    return None
