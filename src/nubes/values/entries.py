"""Finds the entries of two lists that stand for the same thing. Their positions say nothing about that."""

from collections.abc import Collection
from typing import Any, TypeAlias

from nubes.catalog.model import Param
from nubes.common.json_values import is_empty
from nubes.common.sentinels import is_masked
from nubes.values.basics import Context, Entry
from nubes.values.equality import canonical, is_autoscaled

# From a position in one list to a position in another.
Pairs: TypeAlias = dict[int, int]
# The spellings of each field that an entry has. A masked field has none, and may equal anything.
_Spellings: TypeAlias = dict[str, set[str]]


def entries_of(value: Any) -> list[Entry]:
    """The objects in a list, without the blank one that the platform puts in an empty list."""
    return [entry for entry in value if isinstance(entry, dict) and entry] if isinstance(value, list) else []


def paired(
    param: Param, written: list[Entry], others: list[Entry], context: Context, settled: Pairs | None = None
) -> Pairs:
    """Pairs written entries with others, one to one, in addition to the `settled` pairs.

    An entry with a key takes the one with that key. An entry without takes one that equals it in all written fields.
    """
    ours = [_spellings(param, entry, context) for entry in written]
    theirs = [_spellings(param, entry, context) for entry in others]
    pairs = dict(settled or {})
    free = [position for position in range(len(others)) if position not in pairs.values()]

    def claim(position: int, codes: Collection[str]) -> None:
        if position in pairs:
            return
        found = next((other for other in free if _agree(ours[position], theirs[other], codes)), None)
        if found is not None:
            pairs[position] = found
            free.remove(found)

    # An entry that writes more goes first, so that a vaguer one cannot take its partner.
    order = sorted(range(len(written)), key=lambda position: -len(ours[position]))
    key = param.key_field
    keyed = [position for position in order if key and not is_empty(written[position].get(key.code))]
    for position in keyed:
        claim(position, ours[position])  # a key can repeat, as a port does for tcp and udp
    for position in keyed:
        claim(position, [key.code] if key else [])
    for position in sorted(set(order) - set(keyed), key=order.index):
        claim(position, ours[position])
    nameless = unpaired_nameless(param, written, pairs)
    if len(nameless) == 1 and len(free) == 1:
        pairs[nameless[0]] = free[0]
    return pairs


def unpaired_nameless(param: Param, written: list[Entry], pairs: Pairs) -> list[int]:
    """The positions of the entries that have no partner and leave their key to chance."""
    key = param.key_field
    if key is None or key.random_default is None:
        return []
    return [at for at, entry in enumerate(written) if at not in pairs and is_empty(entry.get(key.code))]


def _spellings(param: Param, entry: Entry, context: Context) -> _Spellings:
    context = {**context, **entry}
    spellings: _Spellings = {}
    for field in param.fields:
        value = entry.get(field.code)
        if is_masked(value):
            spellings[field.code] = set()
        elif not is_empty(value) and not is_autoscaled(field, entry):
            # An entry that leaves out a record's type can still equal another in its plain text.
            spellings[field.code] = {canonical(field, value, context), canonical(field, value, {})}
        elif field.unreadable or is_autoscaled(field, entry):
            spellings[field.code] = set()
    return spellings


def _agree(ours: _Spellings, theirs: _Spellings, codes: Collection[str]) -> bool:
    for code in codes:
        mine, other = ours[code], theirs.get(code)
        if mine and (other is None or (other and mine.isdisjoint(other))):
            return False
    return True
