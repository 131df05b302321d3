"""Reads and checks the model's answer, which is not trusted."""

from dataclasses import dataclass, field
from typing import Any

import msgspec

from nubes.advisor.ai.client import ModelError
from nubes.advisor.ai.instructions import MOST_ADVICE
from nubes.advisor.ai.prompt import Prompt
from nubes.advisor.fixes import Fix
from nubes.advisor.reports.document import Locate, Suggestion, edit_of
from nubes.advisor.resources import Resource
from nubes.advisor.rules.readers import magnitude
from nubes.catalog.resource_types import AttributeSpec, Role, SubresourceType
from nubes.common.json_values import decode_json, lookup
from nubes.common.messages import MessageError, tr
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


class _RefusedError(MessageError):
    """An edit of the model that is not offered to the user."""


@dataclass
class Answer:
    suggestions: list[Suggestion] = field(default_factory=list)
    fixes: list[Fix] = field(default_factory=list)
    dropped: int = 0


def read_answer(text: str, prompt: Prompt, locate: Locate) -> Answer:
    """Returns the usable advice and edits. Raises ModelError if the answer is not the JSON that was asked for."""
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
        raise ModelError(tr("The answer is not the JSON that was asked for. Try another model."))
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
    """Turns a proposed edit into a fix. Only parameters can be edited, so a model cannot change deletion flags."""
    if resource.change_type in ("remote", "destroy"):
        raise _RefusedError(tr("the plan has no block to edit for this resource."))
    spec = next((spec for spec in resource.resource_type.attributes.values() if spec.name == edit.attribute), None)
    if spec is None:
        raise _RefusedError(
            tr(
                "{type} has no parameter {attribute}.",
                type=resource.resource_type.type_name,
                attribute=quoted(edit.attribute),
            )
        )
    value = parse(spec.param, edit.value)
    _check_value(resource, spec, value)
    return Fix(resource, spec.attribute, to_terraform(spec.param, value))


def _check_value(resource: Resource, spec: AttributeSpec, value: Any) -> None:
    """Raises _RefusedError unless the attribute can be set to `value`."""
    resource_type, prior = resource.resource_type, resource.prior_values.get(spec.path)
    role: Role = "create" if resource.is_new and "create" in spec.by_role else "modify"
    replaces = isinstance(resource_type, SubresourceType) and resource_type.forces_replacement(spec)
    if spec.sensitive or spec.param.ref is not None:
        raise _RefusedError(
            tr("{attribute} is a secret or a reference, which a model may not set.", attribute=spec.name)
        )
    if role not in spec.by_role or (not resource.is_new and (spec.create_only or replaces)):
        raise _RefusedError(tr("{attribute} cannot change once the resource exists.", attribute=spec.name))
    if found := problems(spec, value, role):
        raise _RefusedError(tr("{attribute}: {problem}", attribute=spec.name, problem=found[0].text))
    if to_terraform(spec.param, value) is None:
        raise _RefusedError(tr("{attribute} must be of the type {type}.", attribute=spec.name, type=spec.param.type))
    if missing := next(missing_fields(spec.param, value, spec.name), None):
        raise _RefusedError(tr("{attribute} is missing.", attribute=missing[0]))
    if satisfies(spec.param, value, resource.values.get(spec.path)):
        raise _RefusedError(tr("{attribute} has that value already.", attribute=spec.name))
    if spec.param.grow_only and () < magnitude(value) < magnitude(prior):
        raise _RefusedError(tr("{attribute} can only grow.", attribute=spec.name))
