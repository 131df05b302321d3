"""Applies a planned change of a list or a free map to the cloud's present value.

The platform replaces such a value whole. The plan showed only how it differs from the prior one, so an entry, a field
or a key that somebody has changed since then stays as the cloud has it.
"""

from dataclasses import dataclass
from typing import Any

from nubes.catalog.model import Param
from nubes.common.sentinels import is_masked
from nubes.values.basics import Context, Entry
from nubes.values.entries import Pairs, entries_of, paired
from nubes.values.equality import identical, is_autoscaled, is_platform_entry, overlaid, satisfies


@dataclass(frozen=True)
class MergedEntry:
    """One entry to send, with the sources of its fields."""

    desired: Entry | None  # None for an entry that the plan knows nothing of
    remote: Entry | None = None
    prior: Entry | None = None


def merged_map(desired: Entry, prior: Entry, remote: Entry) -> Entry:
    """The free map to send: the remote one, with the keys that the plan adds, changes or removes."""
    kept = {key: value for key, value in remote.items() if key in desired or key not in prior}
    changed = {
        key: value
        for key, value in desired.items()
        if key not in prior or not identical(value, prior[key]) or is_masked(remote.get(key))
    }
    in_written_order = {key: value for key, value in desired.items() if key in kept or key in changed}
    return in_written_order | kept | changed


def merged_entries(param: Param, desired: Any, prior: Any, remote: Any, context: Context) -> list[MergedEntry]:
    """The entries to send. Without a prior or a remote list, the desired one is sent in full."""
    can_merge = isinstance(prior, list) and isinstance(remote, list)
    desired, prior, remote = list(desired), entries_of(prior), entries_of(remote)
    to_prior = paired(param, desired, prior, context)
    prior_to_remote = paired(param, prior, remote, context)
    through_prior = {at: prior_to_remote[before] for at, before in to_prior.items() if before in prior_to_remote}
    to_remote = paired(param, desired, remote, context, through_prior)

    merged = []
    for at in _in_order(len(desired), to_prior if can_merge else {}, to_remote):
        before = prior[to_prior[at]] if at in to_prior else None
        now = remote[to_remote[at]] if at in to_remote else None
        if can_merge and before and now is None and satisfies(param, desired[at], before, context):
            continue  # removed in the cloud, and the plan does not touch it
        merged.append(MergedEntry(_fields_to_send(param, desired[at], before, now, context), now, before))
    accounted_for = {*to_remote.values(), *prior_to_remote.values()}
    for at, entry in enumerate(remote):
        if at in accounted_for:
            continue
        if is_platform_entry(param, entry):
            merged.append(MergedEntry(None, entry))
        elif can_merge:
            merged.insert(at, MergedEntry(None, entry))
    # An empty list may mean something else than either side meant, such as "not managed".
    return merged or [MergedEntry(entry) for entry in desired]


def _in_order(count: int, to_prior: Pairs, to_remote: Pairs) -> list[int]:
    """The desired positions in the order to send. Old entries keep the cloud's order, unless the plan reorders them."""
    old = sorted(at for at in to_prior if at in to_remote)
    if old != sorted(old, key=to_prior.__getitem__):
        return list(range(count))
    moved = dict(zip(old, sorted(old, key=to_remote.__getitem__), strict=True))
    return [moved.get(at, at) for at in range(count)]


def _fields_to_send(param: Param, desired: Entry, prior: Entry | None, remote: Entry | None, context: Context) -> Entry:
    """The desired entry without the fields whose remote value must stay."""
    if remote is None:
        return desired
    context = {**context, **overlaid(remote, desired)}
    fields = dict(desired)
    for field in param.fields:
        value, now = desired.get(field.code), remote.get(field.code)
        if value is None or now is None or field.unreadable or is_masked(now):
            continue
        is_unplanned = prior is not None and field.code in prior and satisfies(field, value, prior[field.code], context)
        is_scaled = is_autoscaled(field, remote) and is_autoscaled(field, context)
        if (is_unplanned or is_scaled) and not satisfies(field, value, now, context):
            del fields[field.code]
    return fields
