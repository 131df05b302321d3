"""Corrects mistyped keys, wherever they are spelled."""

from collections.abc import Sequence
from typing import Any

from nubes.advisor.fixes import KeyFix
from nubes.advisor.key_search import Drop, find_drops
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_text import address_of
from nubes.common.messages import tr
from nubes.hcl.assigning import outside_reason
from nubes.hcl.editing import NotEditableError
from nubes.tools.fix.draft import Change, Draft, undeclared


def rename_keys(draft: Draft, plan: Plan, fixes: Sequence[KeyFix], refused: dict[Any, NotEditableError]) -> Draft:
    """Makes the fixes that can be made, and puts the reason for each other one into `refused`."""
    asked = set(fixes)
    drops = None
    for fix in fixes:
        if fix in refused:
            continue
        if drops is None:
            drops = [drop for drop in find_drops(plan, draft.configuration) if _fix_of(drop) in asked]
        related = _related([drop for drop in drops if _fix_of(drop) == fix], drops)
        try:
            _check_declared(draft, fix)
            if related:
                draft, drops = _rename(draft, related), None
        except NotEditableError as error:
            refused |= dict.fromkeys([fix, *map(_fix_of, related)], error)
    return draft


def _fix_of(drop: Drop) -> KeyFix:
    return KeyFix(drop.resource, drop.key.attribute, drop.key.nearest)


def _check_declared(draft: Draft, fix: KeyFix) -> None:
    address = address_of(fix.resource)
    if address is None or draft.configuration.arguments(address) is None:
        raise undeclared()


def _related(own: Sequence[Drop], drops: Sequence[Drop]) -> list[Drop]:
    """Adds the drops that are spelled in one of the same places, such as the type of a variable."""
    sites = {site for drop in own for site in drop.sites}
    shared = (drop for drop in drops if not sites.isdisjoint(drop.sites) and drop.key.nearest == own[0].key.nearest)
    return [*own, *shared]


def _rename(draft: Draft, drops: Sequence[Drop]) -> Draft:
    for drop in drops:
        _check_written(draft, drop)
    sites = dict.fromkeys(site for drop in drops for site in drop.sites)
    name = drops[0].key.nearest
    edited = draft.edited((site, lambda editor: editor.rename(name)) for site in sites)
    affected = {(address_of(drop.resource), path) for drop in drops for path in drop.affects}

    def is_wanted(change: Change) -> bool:
        return any((change.address, change.path[: length + 1]) in affected for length in range(len(change.path)))

    edited.check(draft, is_wanted, next(iter(sites)))
    return edited


def _check_written(draft: Draft, drop: Drop) -> None:
    """Refuses a key that no file spells, or whose object comes from outside the files."""
    address = address_of(drop.resource)
    value = holder = draft.configuration.arguments(address) if address else None
    for step in drop.affects[0]:
        if value and isinstance(value.data, dict):
            holder, value = value, value.data.get(step)
    if outside := (holder and holder.outside) or (value and not drop.sites and value.outside):
        raise NotEditableError(outside_reason(outside, draft.configuration.inputs))
    if not drop.sites:
        raise NotEditableError(tr("The key is computed, or is not written in these files."))
