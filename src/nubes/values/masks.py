"""Values of which the platform hides a part. A mask hides only the field or the key that it stands for."""

from typing import Any

from nubes.catalog.model import Param
from nubes.common.sentinels import MASK, is_masked
from nubes.values.basics import Entry
from nubes.values.entries import entries_of, paired


def completed(param: Param, remote: Any, prior: Any) -> Any:
    """The remote value, with its hidden parts taken from the prior one. What that lacks stays masked."""
    if not param.fields:
        return _revealed(remote, prior)
    if not is_masked(remote) and not any(field.unreadable for field in param.fields):
        return remote
    if isinstance(remote, list):
        entries, known = entries_of(remote), entries_of(prior)
        partners = {ours: known[theirs] for theirs, ours in paired(param, known, entries, {}).items()}
        whole = (_completed_entry(param, entry, partners.get(at, {})) for at, entry in enumerate(entries))
        # A blank entry keeps its place, as in a list with nothing hidden.
        return [next(whole) if entry in entries else entry for entry in remote]
    if isinstance(remote, dict) and isinstance(prior, dict):
        return _completed_entry(param, remote, prior)
    return _revealed(remote, prior)


def without_masks(value: Any) -> Any:
    """The value with None in place of each mask."""
    if isinstance(value, dict):
        return {key: without_masks(member) for key, member in value.items()}
    if isinstance(value, list):
        return [without_masks(member) for member in value]
    return None if value == MASK else value


def _completed_entry(param: Param, remote: Entry, prior: Entry) -> Entry:
    unreadable = [field.code for field in param.fields if field.unreadable]
    known = {code: prior[code] for code in unreadable if prior.get(code) is not None}
    return {key: _revealed(value, prior.get(key)) for key, value in remote.items()} | known


def _revealed(remote: Any, prior: Any) -> Any:
    if isinstance(remote, dict) and isinstance(prior, dict):
        return {key: _revealed(value, prior.get(key)) for key, value in remote.items()}
    return prior if remote == MASK and prior is not None else remote
