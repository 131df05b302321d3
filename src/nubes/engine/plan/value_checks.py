"""Judges values by the catalogue's checks. A value that is unknown or hidden breaks none."""

import re
from collections.abc import Collection, Iterator, Mapping
from difflib import get_close_matches
from typing import Any, NamedTuple

from nubes.catalog.constraints import violation
from nubes.catalog.formats import respelled, shape_of
from nubes.catalog.model import Check, Param
from nubes.catalog.resource_types import AttributeSpec, BaseType, ModifierType
from nubes.common.json_values import as_text, is_empty
from nubes.common.messages import Message, Text, catalogue_text, tr
from nubes.common.sentinels import UNKNOWN, is_known, is_masked
from nubes.common.terminal import quoted
from nubes.values.basics import Values
from nubes.values.codec import default_of, parse
from nubes.values.entries import entries_of, paired

# The kinds of check that compare values, and so need no look at the cloud beyond those values.
VALUE_KINDS = frozenset({
    "reserved", "format", "regex", "required", "one_of", "none_of", "among", "same_as", "differs_from", "at_most",
    "at_least", "no_effect",
})  # fmt: skip


class Reading(NamedTuple):
    """The value of one operand of a check."""

    spec: AttributeSpec
    field: Param | None  # where the operand is a field inside the attribute's JSON
    value: Any  # of the whole attribute
    owner: str | None = None  # the label of the resource that has it, if that is another one


class Cell(NamedTuple):
    """An operand's value in one entry of a list, or its only value."""

    where: str  # as in worker_configuration[0].autoscaleMin
    inside: tuple[str | int, ...]
    param: Param
    value: Any
    is_secret: bool
    owner: str | None

    @property
    def text(self) -> str:
        return as_text(self.value).strip()

    @property
    def shown(self) -> str:
        if self.is_secret:
            return "(sensitive value)"
        return quoted(self.text) if isinstance(self.value, str) else self.text or "null"

    @property
    def is_readable(self) -> bool:
        return is_known(self.value) and not is_masked(self.value)

    def members(self) -> list["Cell"]:
        """Each element of a list, or else the value itself."""
        if not isinstance(self.value, list):
            return [self]
        return [
            self._replace(where=f"{self.where}[{at}]", inside=(*self.inside, at), value=member)
            for at, member in enumerate(self.value)
        ]

    def describe(self) -> Text:
        if self.owner:
            return tr(
                "{attribute} is {value} on {resource}.", attribute=self.where, value=self.shown, resource=self.owner
            )
        return tr("{attribute} is {value}.", attribute=self.where, value=self.shown)


class Violation(NamedTuple):
    """A value that breaks a check."""

    check: Check
    spec: AttributeSpec
    cell: Cell
    title: Text
    evidence: tuple[Text, ...]
    remedy: Text
    repair: bool | int | str | None  # the value to write, where that is certain

    @property
    def message(self) -> Message:
        return Message(self.title, *self.evidence, catalogue_text(self.check.explanation))


class _Fault(NamedTuple):
    cell: Cell
    title: Text
    evidence: tuple[Text, ...]
    remedy: Text
    repair: str | None = None


def compares_values(resource_type: BaseType, check: Check) -> bool:
    """Whether `violations` can judge the check. It can tell whether a field is unique within its list."""
    return check.kind in VALUE_KINDS or (check.unique and check.param not in resource_type.attributes)


def certain_violations(
    resource_type: BaseType, desired: Values, current: Values | None = None, changed: Collection[str] = ()
) -> Iterator[Violation]:
    """What the platform will refuse, as far as the resource's own values tell.

    `current` is None for a create. For a change, only the checks that read a `changed` path count.
    """
    for check in resource_type.checks:
        if check.severity != "error" or check.no_effect or not compares_values(resource_type, check):
            continue
        readings = own_readings(resource_type, check, desired, current)
        if len(readings) < len(check.operands):
            continue
        if current is None or any(reading.spec.path in changed for reading in readings.values()):
            yield from new_violations(resource_type, check, readings, current)


def new_violations(
    resource_type: BaseType, check: Check, readings: Mapping[str, Reading], current: Values | None
) -> Iterator[Violation]:
    """Leaves out an entry of a list that is as wrong in the cloud already, since the platform has taken it."""
    taken = []
    if current is not None:
        taken = [_essence(each) for each in violations(check, own_readings(resource_type, check, {}, current))]
    return (each for each in violations(check, readings) if _essence(each) not in taken)


def own_readings(resource_type: BaseType, check: Check, desired: Values, current: Values | None) -> dict[str, Reading]:
    """Reads those operands of a check that are the resource's own values, as they are after the change or before."""
    readings = {}
    for operand in check.operands:
        link, _, path = operand.rpartition(":")
        if link not in ("", "before") or not (found := resource_type.locate(path)):
            continue
        spec, field = found
        before = UNKNOWN if current is None else current.get(spec.path, UNKNOWN)
        if link:
            value = before
        elif spec.path in desired:
            value = with_live_fields(spec, desired[spec.path], current)
        elif isinstance(resource_type, ModifierType) or spec.sensitive or spec.param.random_default is not None:
            value = before
        elif current is None:
            value = default_of(spec.param)
        else:
            # A switch that the cloud does not show may be on. Any other such value is not set.
            value = before if spec.param.type == "boolean" else current.get(spec.path)
        readings[operand] = Reading(spec, field, value)
    return readings


def with_live_fields(spec: AttributeSpec, value: Any, current: Values | None) -> Any:
    """A list as a modify sends it: each entry keeps the fields of its counterpart in the cloud."""
    if not (current and spec.param.fields and isinstance(value, list) and is_known(current.get(spec.path))):
        return value
    if not all(isinstance(entry, dict) for entry in value):
        return value
    others = entries_of(current.get(spec.path))
    pairs = paired(spec.param, value, others, current)
    return [others[pairs[at]] | entry if at in pairs else entry for at, entry in enumerate(value)]


def subjects(check: Check, readings: Mapping[str, Reading]) -> Iterator[dict[str, Cell]]:
    """Yields the operands wherever the check applies: once, or for each entry of the list that it looks into."""
    if len(readings) < len(check.operands):
        return
    subject = readings.get(check.param or "")
    positions: Collection[int | None] = [None]
    if subject and subject.field and subject.spec.param.is_list:
        positions = range(len(subject.value)) if isinstance(subject.value, list) and not is_empty(subject.value) else ()
    for position in positions:
        cells = {operand: _cell(reading, position) for operand, reading in readings.items()}
        if not all(cell.is_readable for cell in cells.values()):
            continue
        is_on = all(_has(cells[operand], values) for operand, values in check.when.items())
        if is_on and not any(_has(cells[operand], values) for operand, values in check.unless.items()):
            yield cells


def violations(check: Check, readings: Mapping[str, Reading]) -> Iterator[Violation]:
    """Yields each value that breaks the check."""
    assert check.param, "a check that compares values has a param"
    seen: set[str] = set()
    for cells in subjects(check, readings):
        cell, other = cells[check.param], cells.get(check.other or "")
        conditions = tuple(cells[operand].describe() for operand in check.when)
        for fault in _repeated(cell, seen) if check.unique else _faults(check, cell, other):
            fits = fault.repair is not None and not cell.is_secret and not violation(cell.param, fault.repair)
            repair = (fault.repair if cell.param.is_json else parse(cell.param, fault.repair)) if fits else None
            evidence = (*fault.evidence, *conditions)
            yield Violation(check, readings[check.param].spec, fault.cell, fault.title, evidence, fault.remedy, repair)


def _essence(found: Violation) -> object:
    """What is wrong, wherever in its list the entry stands."""
    return found.cell.value, [text.arguments.get("value") for text in found.evidence]


def _cell(reading: Reading, position: int | None) -> Cell:
    spec, field, value, owner = reading
    if field is None:
        return Cell(spec.name, (), spec.param, value, spec.sensitive, owner)
    inside: tuple[str | int, ...] = (field.code,)
    where = f"{spec.name}.{field.code}"
    if spec.param.is_list:
        assert position is not None, "the loader checks this"
        value, inside, where = value[position], (position, field.code), f"{spec.name}[{position}].{field.code}"
    if isinstance(value, dict):
        value = value.get(field.code)
        if value is None:
            value = default_of(field) if field.random_default is None else UNKNOWN
    return Cell(where, inside, field, value, field.sensitive or spec.param.sensitive, owner)


def _has(cell: Cell, values: Collection[str]) -> bool:
    if cell.param.type == "boolean":
        return (cell.text or "false") in map(str.lower, values)
    return any(member.text in values for member in cell.members())


def _repeated(cell: Cell, seen: set[str]) -> Iterator[_Fault]:
    if cell.text and cell.text in seen:
        title = tr("{attribute} repeats an earlier entry", attribute=cell.where)
        yield _Fault(cell, title, (cell.describe(),), tr("Choose another {attribute}.", attribute=cell.where))
    seen.add(cell.text)


def _faults(check: Check, cell: Cell, other: Cell | None) -> Iterator[_Fault]:
    name = cell.where
    if check.required:
        if is_empty(cell.value):
            evidence = (cell.describe(),) if cell.owner else ()
            yield _Fault(cell, tr("{attribute} needs a value", attribute=name), evidence, _set_it(cell))
    elif check.no_effect:
        if not is_empty(cell.value) and cell.value != default_of(cell.param):
            remedy = tr("Take {attribute} out, or turn on what it is for.", attribute=name)
            yield _Fault(cell, tr("{attribute} has no effect", attribute=name), (), remedy)
    elif check.at_most or check.at_least:
        yield from _out_of_bounds(check, cell, other)
    elif other and (check.same_as or check.differs_from):
        yield from _unequal(check, cell, other)
    else:
        for member in cell.members():
            # A blank means "not set", but a record and an element of a list are sent even so.
            is_sent = member.text or member is not cell or (check.record_type and member.value is not None)
            if member.value is None and cell.param.type == "boolean":
                yield from _member_faults(check, member._replace(value=False), other)
            elif is_sent and not isinstance(member.value, dict):
                yield from _member_faults(check, member, other)


def _set_it(cell: Cell) -> Text:
    if cell.owner:
        return tr("Set {attribute} on {resource}.", attribute=cell.where, resource=cell.owner)
    return tr("Set {attribute}.", attribute=cell.where)


def _set_to(cell: Cell, value: str) -> Text:
    shown = cell._replace(value=value if cell.param.is_json else parse(cell.param, value)).shown
    if cell.owner:
        return tr("Set {attribute} to {value} on {resource}.", attribute=cell.where, value=shown, resource=cell.owner)
    return tr("Set {attribute} to {value}.", attribute=cell.where, value=shown)


def _not_allowed(cell: Cell) -> Text:
    return tr("{attribute} cannot be {value}", attribute=cell.where, value=cell.shown)


def _member_faults(check: Check, cell: Cell, other: Cell | None) -> Iterator[_Fault]:
    name, text = cell.where, cell.text
    another = tr("Choose another {attribute}.", attribute=name)
    if text in check.reserved:
        evidence = tr("These are reserved: {values}.", values=", ".join(check.reserved))
        yield _Fault(
            cell, tr("{attribute} {value} is reserved", attribute=name, value=cell.shown), (evidence,), another
        )
    elif _has(cell, check.none_of):
        yield _Fault(cell, _not_allowed(cell), (), tr("Change {attribute}.", attribute=name))
    elif check.one_of and not _has(cell, check.one_of):
        yield _wrong_choice(cell, check.one_of)
    elif check.among and other and not is_empty(other.value) and not _has(other, [text]):
        fault = _wrong_choice(cell, [member.text for member in other.members()], repairs_only_case=True)
        yield fault._replace(evidence=(other.describe(),))
    elif check.regex and not re.search(check.regex, text):
        remedy = tr("Correct {attribute}.", attribute=name)
        yield _Fault(cell, tr("{where} is not valid", where=name), (cell.describe(),), remedy)
    elif check.format and (shape := shape_of(check.format, other.text if other else "")) and not shape.fits(text):
        repair = None if cell.is_secret else respelled(check.format, text)
        # What is not a public key may be the private one.
        shown = () if check.format == "ssh_public_key" else (cell, other)
        remedy = _set_to(cell, repair) if repair else shape.remedy
        facts = tuple(each.describe() for each in shown if each)
        yield _Fault(cell, tr("{where} is not valid", where=name), facts, remedy, repair)


def _wrong_choice(cell: Cell, choices: Collection[str], *, repairs_only_case: bool = False) -> _Fault:
    by_folded = {choice.casefold(): choice for choice in choices}
    repair = by_folded.get(cell.text.casefold())
    if repair is None and len(choices) == 1 and not repairs_only_case:
        (repair,) = choices
    if repair is not None:
        return _Fault(cell, _not_allowed(cell), (), _set_to(cell, repair), repair)
    remedy = tr(
        "Write one of {choices}. The nearest is {nearest}.",
        choices=", ".join(map(quoted, choices)),
        nearest=quoted(by_folded[get_close_matches(cell.text.casefold(), by_folded, n=1, cutoff=0)[0]]),
    )
    return _Fault(cell, _not_allowed(cell), (), remedy)


def _unequal(check: Check, cell: Cell, other: Cell) -> Iterator[_Fault]:
    is_same = cell.text.casefold() == other.text.casefold()
    if not cell.text or not other.text or is_same == bool(check.same_as):
        return
    evidence = (_describe_other(check, other),)
    if check.differs_from:
        yield _Fault(cell, _not_allowed(cell), evidence, tr("Choose another {attribute}.", attribute=cell.where))
    else:
        yield _Fault(cell, _not_allowed(cell), evidence, _set_to(cell, other.text), other.text)


def _describe_other(check: Check, other: Cell) -> Text:
    if (check.other or "").startswith("before:"):
        return tr("{attribute} is {value} now.", attribute=other.where, value=other.shown)
    return other.describe()


def _out_of_bounds(check: Check, cell: Cell, other: Cell | None) -> Iterator[_Fault]:
    bound = other.value if other else int(check.at_most or check.at_least or 0)
    if type(cell.value) is not int or type(bound) is not int:
        return
    evidence = (cell.describe(), *([_describe_other(check, other)] if other else []))
    if check.at_most and cell.value > bound:
        title = tr("{attribute} is above its limit of {limit}", attribute=cell.where, limit=bound)
        remedy = tr("Set {attribute} to {limit} or less.", attribute=cell.where, limit=bound)
        yield _Fault(cell, title, evidence, remedy, str(bound))
    elif check.at_least and cell.value < bound:
        title = tr("{attribute} is below its minimum of {limit}", attribute=cell.where, limit=bound)
        remedy = tr("Set {attribute} to {limit} or more.", attribute=cell.where, limit=bound)
        yield _Fault(cell, title, evidence, remedy, str(bound))
