"""Sets values, each at the place that it comes from."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from nubes.advisor.fixes import Fix
from nubes.advisor.plan_text import address_of
from nubes.advisor.resources import Resource
from nubes.common.json_values import as_text
from nubes.common.messages import tr
from nubes.hcl.addresses import Address
from nubes.hcl.assigning import Assignment, Candidate, Steps, candidates, decoded, is_made, part
from nubes.hcl.editing import NotEditableError
from nubes.hcl.values import Site
from nubes.tools.fix.draft import Change, Draft, undeclared
from nubes.values.codec import parse
from nubes.values.equality import same


class _Task(NamedTuple):
    """All that the findings ask of one attribute."""

    fixes: list[Fix]
    address: Address
    assignments: list[Assignment]


def set_values(draft: Draft, fixes: Iterable[Fix], refused: dict[Any, NotEditableError]) -> Draft:
    """Makes the fixes that can be made, and puts the reason for each other one into `refused`."""
    grouped: defaultdict[tuple[Resource, tuple[str, ...]], list[Fix]] = defaultdict(list)
    for fix in fixes:
        grouped[fix.resource, fix.attribute].append(fix)
    tasks = []
    for group in grouped.values():
        try:
            tasks.append(_task(group))
        except NotEditableError as error:
            refused |= dict.fromkeys(group, error)
    return _Setter(tasks, refused).run(draft, tasks)


class _Setter:
    def __init__(self, tasks: Sequence[_Task], refused: dict[Any, NotEditableError]) -> None:
        self._refused = refused
        self._unsafe: dict[Hashable, NotEditableError] = {}  # the instances of one block often ask for one edit
        self._wanted: dict[tuple[Address, Steps], Any] = {
            (task.address, one.attribute): one.new for task in tasks for one in task.assignments
        }

    def run(self, draft: Draft, tasks: Sequence[_Task]) -> Draft:
        # A check evaluates the whole configuration, so many edits share one, and are halved only if it fails.
        if len(tasks) > 1:
            if together := self._together(draft, tasks):
                return together
            return self.run(self.run(draft, tasks[: len(tasks) // 2]), tasks[len(tasks) // 2 :])
        for task in tasks:
            try:
                edited = draft
                for assignment in task.assignments:
                    edited = self._assign(edited, task.address, assignment)
                draft = edited
            except NotEditableError as error:
                self._refused |= dict.fromkeys(task.fixes, error)
        return draft

    def _together(self, draft: Draft, tasks: Sequence[_Task]) -> Draft | None:
        """Makes the first choice of each task in one step, if that does all that they ask and nothing else."""
        steps = [(task.address, assignment) for task in tasks for assignment in task.assignments]
        try:
            chosen = [next(_candidates(draft, *step)) for step in steps if not _is_made(draft, *step)]
            if not chosen:
                return draft
            if len({one.site for one in chosen}) < len(chosen):
                return None
            edited = draft.edited(chosen)
            for candidate in chosen:
                edited.check_readable(candidate.site)
        except NotEditableError:
            return None
        is_exact = all(map(self._is_wanted, edited.changes(draft))) and not edited.breaks(draft)
        return edited if is_exact and all(_is_made(edited, *step) for step in steps) else None

    def _assign(self, draft: Draft, address: Address, assignment: Assignment) -> Draft:
        if _is_made(draft, address, assignment):
            return draft
        errors = []
        for candidate in _candidates(draft, address, assignment):
            try:
                edited = draft.edited([candidate])
                self._check(draft, edited, candidate.site)
            except NotEditableError as error:
                errors.append(error)
                continue
            if _is_made(edited, address, assignment):
                return edited
            errors.append(NotEditableError(tr("An edit at {place} would not take effect.", place=candidate.site.place)))
        raise errors[0]

    def _check(self, draft: Draft, edited: Draft, site: Site) -> None:
        key = (site.file, hash(edited.contents[site.file]))
        if key in self._unsafe:
            raise self._unsafe[key]
        try:
            edited.check(draft, self._is_wanted, site)
        except NotEditableError as error:
            self._unsafe[key] = error
            raise

    def _is_wanted(self, change: Change) -> bool:
        for length in (1, 2):
            if (key := (change.address, change.path[:length])) in self._wanted:
                return same(decoded(part(self._wanted[key], change.path[length:])), change.value)
        return False


def _is_made(draft: Draft, address: Address, assignment: Assignment) -> bool:
    arguments = draft.configuration.arguments(address)
    return arguments is not None and is_made(arguments, assignment, same)


def _candidates(draft: Draft, address: Address, assignment: Assignment) -> Iterator[Candidate]:
    arguments = draft.configuration.arguments(address)
    if arguments is not None:
        return candidates(arguments, assignment, draft.configuration.inputs, same)
    if written := draft.sources.find(tuple(name for name, _ in address.module), address.header):
        raise NotEditableError(
            tr("The block at {place} cannot be matched with the plan. Make a full plan again.", place=written.place())
        )
    raise undeclared()


def _task(fixes: list[Fix]) -> _Task:
    resource, attribute = fixes[0].resource, fixes[0].attribute
    address = address_of(resource)
    if address is None:
        raise undeclared()
    # There is no spec for an attribute of the provider's own, such as desired_state.
    spec = next((spec for spec in resource.resource_type.attributes.values() if spec.attribute == attribute), None)
    old = new = resource.values.get(spec.path) if spec else part(dict(resource.attributes), attribute)
    for inside, value in _desired_values(fixes).items():
        new = _with(new, inside, parse(spec.param, value) if spec and not inside else value)
    is_json = bool(spec and spec.param.is_json)
    places = (list(_differing(old, new, ())) if is_json else []) or [()]
    return _Task(fixes, address, [Assignment(attribute, old, new, is_json, inside) for inside in places])


def _desired_values(fixes: Iterable[Fix]) -> dict[Steps, Any]:
    """Returns the value for each place in an attribute. Of two different amounts, the larger satisfies both."""
    desired: dict[Steps, Any] = {}
    for fix in fixes:
        rivals = (desired.get(fix.inside, fix.value), fix.value)
        if rivals[0] != rivals[1] and not all(as_text(rival).isdecimal() for rival in rivals):
            raise NotEditableError(tr("Two findings ask for different values."))
        desired[fix.inside] = fix.value if rivals[0] == rivals[1] else max(rivals, key=int)
    return desired


def _with(whole: Any, inside: Sequence[str | int], value: Any) -> Any:
    """Returns a copy of `whole` with `value` at the path `inside`."""
    if not inside:
        return value
    step, *rest = inside
    if isinstance(whole, list) and isinstance(step, int) and step < len(whole):
        return [*whole[:step], _with(whole[step], rest, value), *whole[step + 1 :]]
    if isinstance(whole, dict) and isinstance(step, str):
        return whole | {step: _with(whole.get(step), rest, value)}
    raise NotEditableError(tr("The plan does not have the rest of the value."))


def _differing(old: Any, new: Any, path: Steps) -> Iterator[Steps]:
    """Yields the paths of the smallest parts that differ."""
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for position, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from _differing(before, after, (*path, position))
    elif isinstance(old, dict) and isinstance(new, dict) and old.keys() <= new.keys():
        for name, member in new.items():
            yield from _differing(old.get(name), member, (*path, name))
    elif old != new:
        yield path
