"""A modifier is a view of some fields of its parent: what it shows of them, and what sets and undoes them."""

from collections.abc import Collection
from typing import Any, TypeAlias

from nubes.api.models import Instance
from nubes.catalog.model import Param
from nubes.catalog.resource_types import ModifierType
from nubes.common.json_values import as_text
from nubes.engine.plan.drift import observed
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse
from nubes.values.equality import differing, satisfies

# A field of the parent, with the key of one entry if the field is a keyed list.
Claim: TypeAlias = tuple[str, str | None]


def view(resource_type: ModifierType, parent: Instance, managed: Values) -> Values:
    """The remote values. Of a keyed list, only the entries that `managed` names; all, if it lacks that list."""
    remote = from_params(resource_type, parent.params)
    for undo in resource_type.definition.delete_params:
        param = resource_type.attributes[undo.code].param
        if undo.value is not None and param.absent_until_set and not remote.get(undo.code):
            remote[undo.code] = parse(param, undo.value)
    for path, value in managed.items():
        param = resource_type.attributes[path].param
        if param.list_key and path in remote:
            # [UNCERTAINTY] The platform may drop an entry that has been undone.
            undone = _by_key(param, inverse(resource_type, managed).get(path))
            entries = undone | _by_key(param, remote[path])
            remote[path] = [entries[name] for name in _by_key(param, value) if name in entries]
    return remote


def inverse(resource_type: ModifierType, values: Values) -> Values:
    """The values that undo a modifier which has set `values`."""
    undone: Values = {}
    for undo in resource_type.definition.delete_params:
        param = resource_type.attributes[undo.code].param
        if undo.each is None:
            undone[undo.code] = parse(param, undo.value)
        else:
            entries = [entry | undo.each for entry in values.get(undo.code) or () if isinstance(entry, dict) and entry]
            undone[undo.code] = parse(param, entries)
    return undone


def dropped_entries(resource_type: ModifierType, desired: Values, prior: Values) -> Values:
    """The entries of keyed lists that the configuration no longer names."""
    dropped: Values = {}
    for path in desired.keys() & prior.keys():
        param = resource_type.attributes[path].param
        if param.list_key and isinstance(desired[path], list):
            names = _by_key(param, desired[path])
            entries = [entry for name, entry in _by_key(param, prior[path]).items() if name not in names]
            if entries:
                dropped[path] = entries
    return dropped


def changed_entries(resource_type: ModifierType, changed: Values, prior: Values) -> Values:
    """`changed` without the entries of keyed lists that stay as they were."""
    narrowed = dict(changed)
    for path, value in changed.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            earlier = _by_key(param, prior.get(path))
            narrowed[path] = [
                entry
                for name, entry in _by_key(param, value).items()
                if name not in earlier or not satisfies(param, [entry], [earlier[name]])
            ]
    return narrowed


def claims(resource_type: ModifierType, values: Values) -> set[Claim]:
    """The fields and list entries of the parent that these values set."""
    found: set[Claim] = set()
    for path, value in values.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            found.update((path, name) for name in _by_key(param, value))
        else:
            found.add((path, None))
    return found


def unclaimed(resource_type: ModifierType, values: Values, claimed: Collection[Claim]) -> Values:
    """`values` without what another modifier has just set, so that an inverse does not undo that."""
    left: Values = {}
    for path, value in values.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            entries = [entry for name, entry in _by_key(param, value).items() if (path, name) not in claimed]
            if entries:
                left[path] = entries
        elif (path, None) not in claimed:
            left[path] = value
    return left


def with_dropped_undone(resource_type: ModifierType, desired: Values, dropped: Values) -> Values:
    """`desired`, with the inverse of each dropped entry added to its list."""
    undone = inverse(resource_type, dropped)
    return desired | {path: desired[path] + undone[path] for path in dropped if isinstance(undone.get(path), list)}


def is_in_force(resource_type: ModifierType, parent: Instance, desired: Values, prior: Values) -> bool:
    """Whether the parent has the desired values. The prior ones stand in for those that it does not show."""
    remote = view(resource_type, parent, desired)
    current = observed(resource_type, remote, prior) | observed(resource_type, remote, {})
    return not differing(resource_type.attributes.values(), desired, current)


def with_other_entries(resource_type: ModifierType, parent: Instance, desired: Values) -> Values:
    """`desired`, with the entries of keyed lists that it does not manage. The platform replaces a list whole."""
    remote = from_params(resource_type, parent.params)
    merged = dict(desired)
    for path, value in desired.items():
        param = resource_type.attributes[path].param
        if param.list_key:
            entries = _by_key(param, remote.get(path)) | _by_key(param, value)
            merged[path] = list(entries.values())
    return merged


def _by_key(param: Param, entries: Any) -> dict[str, Any]:
    listed = [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []
    return {name_key(as_text(entry[param.list_key])): entry for entry in listed if entry.get(param.list_key)}
