"""What the cloud holds, in the spelling that the state already has."""

from nubes.catalog.resource_types import Kind, Leaf
from nubes.values.basics import MASK, Values, is_empty, is_masked, is_uuid
from nubes.values.codec import default_of, empty_form, writable
from nubes.values.equality import differing, same
from nubes.values.masks import completed, without_masks


def readable(kind: Kind, live: Values) -> Values:
    """The live values that can be believed whole."""
    return {path: value for path, value in live.items() if _is_readable(kind.leaves[path], value)}


def drift(kind: Kind, live: Values, remembered: Values) -> Values:
    """The leaves whose remembered value no longer holds, each with the new one, or None."""
    held = readable(kind, live)
    for path in live.keys() & remembered.keys():
        param = kind.leaves[path].param
        if not param.unreadable and live[path] != MASK:
            # A mask inside the value hides only itself.
            held[path] = without_masks(completed(param, live[path], remembered[path]))
    held |= {path: None for path, leaf in kind.leaves.items() if leaf.param.absent_until_set and path not in live}
    leaves = [leaf for path, leaf in kind.leaves.items() if path in held]
    outdated = differing(leaves, remembered, held) + [leaf for leaf in leaves if leaf.path not in remembered]
    return {leaf.path: _for_state(leaf, held[leaf.path]) for leaf in outdated}


def observed(kind: Kind, live: Values, remembered: Values) -> Values:
    """The live values, and the remembered ones where the cloud does not tell."""
    merged = remembered | drift(kind, live, remembered)
    return {path: value for path, value in merged.items() if value is not None}


def hidden(kind: Kind, live: Values) -> set[str]:
    """The leaves that may have a value which the cloud does not show."""
    return {
        path
        for path, leaf in kind.leaves.items()
        if not _is_readable(leaf, live.get(path)) or (path not in live and leaf.create_only)
    }


def never_sent(kind: Kind, live: Values, remembered: Values) -> set[str]:
    """The Go provider accepts modify-only values at create, and stores them without sending them."""
    return {
        path
        for path, leaf in kind.leaves.items()
        if path in remembered and path not in live and is_pending_modify(leaf, remembered[path])
        if not leaf.param.unreadable
    }


def is_pending_modify(leaf: Leaf, value: object) -> bool:
    """Whether a create leaves this value still to be sent."""
    is_default_field = len(leaf.attribute) > 1 and same(value, default_of(leaf.param))
    return "create" not in leaf.specs and not is_empty(value) and not is_default_field


def _is_readable(leaf: Leaf, value: object) -> bool:
    return not leaf.param.unreadable and not is_masked(value)


def _for_state(leaf: Leaf, value: object) -> object:
    if not is_empty(value):
        is_reference = leaf.param.ref is not None and isinstance(value, str) and is_uuid(value)
        return str(value).lower() if is_reference else writable(leaf.param, value)
    if leaf.param.is_json:
        return value if isinstance(value, list | dict) else empty_form(leaf.param)
    return "" if leaf.required else None
