"""Turns the fixes of findings into new file contents, or into advice on where a person must edit."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from nubes.advisor.fixes import AnyFix, DependsOnFix, Fix, KeyFix, MovedFix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.document import Location
from nubes.advisor.resources import Resource
from nubes.common.messages import Message, tr
from nubes.hcl.editing import NotEditableError
from nubes.hcl.sources import Sources, Written
from nubes.tools.fix.draft import Draft
from nubes.tools.fix.files import Rewrite
from nubes.tools.fix.keys import rename_keys
from nubes.tools.fix.structure import add_dependency, add_move
from nubes.tools.fix.values import set_values


@dataclass
class Proposal:
    """The edits that can be made, and those that a person must make."""

    rewrites: list[Rewrite] = field(default_factory=list)
    by_hand: list[tuple[AnyFix, Message]] = field(default_factory=list)  # with the reason, and where to edit


class Fixer:
    """Finds a plan's resources in the .tf files, and works out the edits."""

    def __init__(self, plan: Plan, sources: Sources) -> None:
        self._plan = plan
        self._sources = sources

    def locate(self, resource: Resource, attribute: Sequence[str]) -> Location | None:
        written = self._written(resource, attribute)
        return Location(str(written.file), written.place(attribute).line) if written else None

    def fallback(self, resource: Resource | None = None) -> Location | None:
        """Returns a place for a resource that has no block, or for the account. None if there are no files at all."""
        block = self._plan.blocks.get(resource) if resource else None
        removals = self._sources.removals(*block) if block else []
        place = removals[0].place() if removals else self._sources.fallback(block.calls if block else ())
        return Location(str(place.file), place.line) if place else None

    def propose(self, fixes: Iterable[AnyFix]) -> Proposal:
        """Works out the new contents of the files. Nothing is written."""
        unique = list(dict.fromkeys(fixes))
        refused: dict[Any, NotEditableError] = {}
        try:
            contents = self._draft(unique, refused).contents
        except RecursionError:
            reason = Message(tr("The configuration has expressions that are nested too deeply to follow."))
            return Proposal([], [(fix, reason) for fix in unique])
        rewrites = [Rewrite(file, self._sources.content(file), new) for file, new in sorted(contents.items())]
        return Proposal(rewrites, [(fix, refused[fix].message) for fix in unique if fix in refused])

    def _draft(self, fixes: Sequence[AnyFix], refused: dict[Any, NotEditableError]) -> Draft:
        draft = Draft(self._plan.configuration(self._sources))
        keys = [fix for fix in fixes if isinstance(fix, KeyFix)]
        draft = rename_keys(draft, self._plan, keys, refused)
        # A finding about a value that a mistyped key was meant to set was made without that value.
        renamed = {(fix.resource, (*fix.attribute[:-1], fix.key)) for fix in keys if fix not in refused}
        values = [fix for fix in fixes if isinstance(fix, Fix) and (fix.resource, fix.attribute) not in renamed]
        draft = set_values(draft, values, refused)
        orders = [fix for fix in fixes if isinstance(fix, DependsOnFix)]
        for fix in fixes:
            try:
                if isinstance(fix, DependsOnFix):
                    draft = add_dependency(draft, fix, orders)
                elif isinstance(fix, MovedFix):
                    draft = add_move(draft, fix)
            except NotEditableError as error:
                refused[fix] = error
        return draft

    def _written(self, resource: Resource, attribute: Sequence[str]) -> Written | None:
        block = self._plan.blocks.get(resource)
        header = ("resource", block.type, block.name) if block else ()
        return self._sources.find(block.calls, header, next(iter(attribute), None)) if block else None
