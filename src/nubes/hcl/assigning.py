"""Lists the edits that could give an attribute a new value, by following the value to where it is set."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from nubes.common.json_values import as_text, decode_json
from nubes.common.messages import Text, tr
from nubes.hcl import syntax
from nubes.hcl.editing import Editor, JsonText, NotEditableError, Splice, check_syntax
from nubes.hcl.values import Encoded, Site, Slot, Value, origins, plain
from nubes.hcl.variable_files import Inputs

Equality: TypeAlias = Callable[[Any, Any], bool]
Steps: TypeAlias = tuple[str | int, ...]

_LONGEST_QUOTE = 60
_MOST_ORIGINS = 3


class Assignment(NamedTuple):
    """A new value for an attribute, or for one place in the JSON that it holds."""

    attribute: tuple[str, ...]
    old: Any  # of the whole attribute, as the plan has it; JSON as its data
    new: Any
    is_json: bool = False
    inside: Steps = ()


class Candidate(NamedTuple):
    """One way to make an assignment."""

    site: Site
    edit: Callable[[Editor], list[Splice]]


def is_made(arguments: Value, assignment: Assignment, same: Equality) -> bool:
    """Whether the text has the new value."""
    written = part(plain(arguments), (*assignment.attribute, *assignment.inside))
    return written is not None and same(decoded(written), decoded(part(assignment.new, assignment.inside)))


def candidates(arguments: Value, assignment: Assignment, inputs: Inputs, same: Equality) -> Iterator[Candidate]:
    """Yields the edit of the place that sets the value, then those that would override a default there.

    Raises NotEditableError if there is none.
    """
    value, rest = _descend(arguments, assignment.attribute)
    old, new, is_text = assignment.old, assignment.new, assignment.is_json
    if is_text and not rest and isinstance(value.data, Encoded):
        value, rest = _descend(value.data.value, assignment.inside)
        old, new, is_text = part(old, assignment.inside), part(new, assignment.inside), False
    if rest and value.data is not None:
        raise _computed(value, inputs)
    content = _nested(rest, JsonText(new) if is_text else new)
    additions = [_addition(slot, content) for slot in value.slots]
    if value.data is None:
        if not additions and not value.site:
            raise _computed(value, inputs)
        yield from additions
        if value.site:
            yield Candidate(value.site, lambda editor: [editor.replace(content)])
        return

    written = syntax.constant(value.site.node) if value.site else syntax.NOT_CONSTANT
    if not value.site or written is syntax.NOT_CONSTANT:
        if not additions:
            raise _computed(value, inputs)
        yield from additions
        return
    check_syntax(value.site)
    if not same(decoded(written) if is_text else written, old):
        raise NotEditableError(
            tr("{place} no longer has the value that the plan has. Make a new plan.", place=value.site.place)
        )
    if any(node.type == "comment" for node in syntax.descendants(value.site.node)):
        raise NotEditableError(
            tr("Rewriting the value at {place} would lose the comments inside it.", place=value.site.place)
        )
    yield Candidate(value.site, lambda editor: [editor.replace(_spelled_like(written, content))])
    yield from additions


def part(data: Any, steps: Sequence[str | int]) -> Any:
    """Returns what is at a path of some data, or None. A string of JSON on the way counts as its data."""
    for step in steps:
        data = decoded(data)
        if isinstance(data, list) and isinstance(step, int):
            data = data[step] if step < len(data) else None
        else:
            data = data.get(step) if isinstance(data, dict) else None
    return data


def decoded(data: Any) -> Any:
    """Returns the data in a string that holds a JSON array or object, and anything else as it is."""
    if isinstance(data, str) and data.lstrip().startswith(("[", "{")):
        with suppress(ValueError):
            return decode_json(data)
    return data


def outside_reason(variable: str, inputs: Inputs) -> Text:
    """Says why a variable's value is in no file that can be edited."""
    if rivals := inputs.rivals.get(variable):
        return tr(
            "The plan does not say which -var-file set var.{name}. Edit the one that you used: {files}.",
            name=variable,
            files=", ".join(map(str, rivals)),
        )
    return tr(
        "No file here gives var.{name} the value that the plan has. It came from -var, TF_VAR_{name} or a -var-file "
        "that is elsewhere: change it there. If you have edited the files since, make a new plan.",
        name=variable,
    )


def _descend(value: Value, steps: Sequence[str | int]) -> tuple[Value, Steps]:
    """Goes along a path as far as the text spells it out. Returns the value there, and the rest of the path."""
    for position, step in enumerate(steps):
        if isinstance(value.data, dict) and isinstance(step, str):
            value = value.data.get(step) or value.missing(step)
        elif isinstance(value.data, list) and isinstance(step, int) and step < len(value.data):
            value = value.data[step]
        else:
            return value, tuple(steps[position:])
    return value, ()


def _nested(steps: Sequence[str | int], value: Any) -> Any:
    for step in reversed(steps):
        value = {step: value} if isinstance(step, str) else [value]
    return value


def _addition(slot: Slot, content: Any) -> Candidate:
    return Candidate(slot.container, lambda editor: [editor.add(slot.path[0], _nested(slot.path[1:], content))])


def _spelled_like(written: Any, new: Any) -> Any:
    """A number or a boolean keeps its quotes, or their absence."""
    if isinstance(written, str) and isinstance(new, int):
        return as_text(new)
    if type(written) is int and isinstance(new, str) and new.isascii() and new.isdecimal() and new == str(int(new)):
        return int(new)
    return new


def _computed(value: Value, inputs: Inputs) -> NotEditableError:
    if value.outside:
        return NotEditableError(outside_reason(value.outside, inputs))
    site = value.computed or value.site
    if site is None:
        return NotEditableError(tr("The value is the key of an instance, or is not written in these files."))
    if syntax.is_garbled(site.node):
        check_syntax(site)
    code = " ".join(syntax.text_of(site.node).split())
    code = code if len(code) <= _LONGEST_QUOTE else code[:_LONGEST_QUOTE] + "…"
    found = list(origins(value))
    places = list(dict.fromkeys(str(one.site.place) for one in found if one.site and one.site.place != site.place))
    outside = next((one.outside for one in found if one.outside), None)
    return NotEditableError(
        tr("The value is computed by {expression} at {place}.", expression=code, place=site.place),
        tr("What it is made from is set at {places}.", places=", ".join(places[:_MOST_ORIGINS])) if places else None,
        outside_reason(outside, inputs) if outside else None,
    )
