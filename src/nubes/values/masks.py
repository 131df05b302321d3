"""Values of which the platform hides a part. A mask hides only the field or the key that it stands for."""

from typing import Any

from nubes.catalog.model import Param
from nubes.common.sentinels import MASK, is_masked
from nubes.values.basics import Values
from nubes.values.entries import entries_of, paired


def completed(param: Param, live: Any, remembered: Any) -> Any:
    """Return the live value, with its hidden parts taken from the remembered one. What that lacks stays masked."""
    if not param.fields:
        return _revealed(live, remembered)
    if not is_masked(live) and not any(field.unreadable for field in param.fields):
        return live
    if isinstance(live, list):
        entries, known = entries_of(live), entries_of(remembered)
        partners = {ours: known[theirs] for theirs, ours in paired(param, known, entries, {}).items()}
        return [_completed_entry(param, entry, partners.get(at, {})) for at, entry in enumerate(entries)]
    if isinstance(live, dict) and isinstance(remembered, dict):
        return _completed_entry(param, live, remembered)
    return _revealed(live, remembered)


def without_masks(value: Any) -> Any:
    """Return the value with None in place of each mask."""
    if isinstance(value, dict):
        return {key: without_masks(member) for key, member in value.items()}
    if isinstance(value, list):
        return [without_masks(member) for member in value]
    return None if value == MASK else value


def _completed_entry(param: Param, live: Values, remembered: Values) -> Values:
    unreadable = [field.code for field in param.fields if field.unreadable]
    known = {code: remembered[code] for code in unreadable if remembered.get(code) is not None}
    return {key: _revealed(value, remembered.get(key)) for key, value in live.items()} | known


def _revealed(live: Any, remembered: Any) -> Any:
    if isinstance(live, dict) and isinstance(remembered, dict):
        return {key: _revealed(value, remembered.get(key)) for key, value in live.items()}
    return remembered if live == MASK and remembered is not None else live
