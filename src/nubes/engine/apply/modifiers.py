"""A modifier is a view of some fields of its parent: how to read it, to set it and to undo it."""

from collections.abc import Callable, Collection
from typing import Any, TypeAlias

from nubes.api.models import Instance
from nubes.catalog.model import Param
from nubes.catalog.resource_types import ModifierType
from nubes.common.json_values import as_text
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.drift import observed
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse
from nubes.values.equality import differing, satisfies

# A field of the parent, with the key of one entry if the field is a keyed list.
Claim: TypeAlias = tuple[str, str | None]


def view(resource_type: ModifierType, parent: Instance, managed: Values) -> Values:
    """The live values. Of a keyed list, only the entries that `managed` names; all, if it lacks that list."""
    live = from_params(resource_type, parent.params)
    for undo in resource_type.definition.delete_params:
        if (
            undo.value is not None
            and resource_type.attributes[undo.code].param.absent_until_set
            and not live.get(undo.code)
        ):
            live[undo.code] = parse(resource_type.attributes[undo.code].param, undo.value)
    for path, value in managed.items():
        param = resource_type.attributes[path].param
        if param.list_key and path in live:
            # [UNCERTAINTY] The platform may drop an entry that has been undone.
            undone = _by_key(param, inverse(resource_type, managed).get(path))
            entries = undone | _by_key(param, live[path])
            live[path] = [entries[name] for name in _by_key(param, value) if name in entries]
    return live


def inverse(resource_type: ModifierType, values: Values) -> Values:
    undone: Values = {}
    for undo in resource_type.definition.delete_params:
        param = resource_type.attributes[undo.code].param
        if undo.each is None:
            undone[undo.code] = parse(param, undo.value)
        else:
            entries = [entry | undo.each for entry in values.get(undo.code) or () if isinstance(entry, dict) and entry]
            undone[undo.code] = parse(param, entries)
    return undone


def dropped_entries(resource_type: ModifierType, wanted: Values, before: Values) -> Values:
    """The entries of keyed lists that the configuration no longer names."""
    dropped: Values = {}
    for path in wanted.keys() & before.keys():
        param = resource_type.attributes[path].param
        if param.list_key and isinstance(wanted[path], list):
            names = _by_key(param, wanted[path])
            if entries := [entry for name, entry in _by_key(param, before[path]).items() if name not in names]:
                dropped[path] = entries
    return dropped


def changed_entries(resource_type: ModifierType, changed: Values, before: Values) -> Values:
    """`changed` without the entries of keyed lists that stay as they were."""
    narrowed = dict(changed)
    for path, value in changed.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            earlier = _by_key(param, before.get(path))
            narrowed[path] = [
                entry
                for name, entry in _by_key(param, value).items()
                if name not in earlier or not satisfies(param, [entry], [earlier[name]])
            ]
    return narrowed


def claims(resource_type: ModifierType, values: Values) -> set[Claim]:
    found: set[Claim] = set()
    for path, value in values.items():
        param = resource_type.attributes[path].param
        found |= {(path, name) for name in _by_key(param, value)} if param.list_key else {(path, None)}
    return found


def unclaimed(resource_type: ModifierType, values: Values, claimed: Collection[Claim]) -> Values:
    """Without what another modifier has just set, so that an inverse does not undo that."""
    left: Values = {}
    for path, value in values.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            if entries := [entry for name, entry in _by_key(param, value).items() if (path, name) not in claimed]:
                left[path] = entries
        elif (path, None) not in claimed:
            left[path] = value
    return left


def with_dropped_undone(resource_type: ModifierType, wanted: Values, dropped: Values) -> Values:
    """`wanted`, with the inverse of each dropped entry added to its list."""
    undone = inverse(resource_type, dropped)
    return wanted | {path: wanted[path] + undone[path] for path in dropped if isinstance(undone.get(path), list)}


async def reconcile(
    context: OperationContext, resource_type: ModifierType, parent: Instance, wanted: Values, before: Values
) -> Instance:
    """Sets `wanted` on the parent, and keeps all else. Runs under the parent's lock."""

    def is_met(now: Instance) -> bool:
        held = observed(resource_type, view(resource_type, now, wanted), before) | observed(
            resource_type, view(resource_type, now, wanted), {}
        )
        return not differing(resource_type.attributes.values(), wanted, held)

    if resource_type.definition.idempotency == "check_before_run" and is_met(parent):
        return parent
    remembered = {path: value for path, value in before.items() if resource_type.attributes[path].param.unreadable}
    can_tell = not any(resource_type.attributes[path].param.unreadable for path in wanted)
    return await context.run_whole_form(
        parent,
        resource_type.operations["modify"],
        _merger(resource_type, wanted),
        remembered,
        is_met if can_tell else None,
    )


def _merger(resource_type: ModifierType, wanted: Values) -> Callable[[Instance], Values]:
    """The platform replaces a list whole, so the entries of others go back with ours."""

    def merged(parent: Instance) -> Values:
        live = from_params(resource_type, parent.params)
        keyed = {
            path: resource_type.attributes[path].param
            for path in wanted
            if resource_type.attributes[path].param.list_key
        }
        return wanted | {
            path: list((_by_key(param, live.get(path)) | _by_key(param, wanted[path])).values())
            for path, param in keyed.items()
        }

    return merged


def _by_key(param: Param, entries: Any) -> dict[str, Any]:
    listed = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    return {name_key(as_text(entry[param.list_key])): entry for entry in listed if entry.get(param.list_key)}
