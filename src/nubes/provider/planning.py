"""The parameters of a planned state, and of the state after a read or an apply."""

from collections.abc import Collection

from nubes.catalog.resource_types import Kind, Leaf
from nubes.plugin.schema import UNKNOWN, Object
from nubes.values.attributes import from_attributes, get_attribute, set_attribute
from nubes.values.basics import MASK, Values
from nubes.values.codec import default_of, to_terraform


def plan_new(kind: Kind, config: Object, *, with_defaults: bool) -> Object:
    """What is omitted shows its default if the create will send that, and is unknown otherwise."""
    planned = dict(config)
    for leaf in kind.leaves.values():
        if get_attribute(config, leaf) is None:
            default = default_of(leaf.param) if with_defaults and _sends_default(kind, config, leaf) else None
            set_attribute(kind, planned, leaf, UNKNOWN if default is None else to_terraform(leaf.param, default))
    return planned


def plan_existing(kind: Kind, config: Object, prior: Object, changed: Collection[Leaf]) -> Object:
    """What is omitted, or only spelled otherwise, keeps its prior value."""
    paths = {leaf.path for leaf in changed}
    omitted = {group.attribute for group in kind.groups.values() if config[group.attribute] is None}
    planned = config | {name: prior[name] for name in omitted}
    for leaf in kind.leaves.values():
        before = get_attribute(prior, leaf)
        if leaf.path not in paths and before is not None and get_attribute(config, leaf) is not UNKNOWN:
            set_attribute(kind, planned, leaf, before)
    return planned


def with_values(kind: Kind, state: Object, values: Values) -> Object:
    updated = dict(state)
    for path, value in values.items():
        set_attribute(kind, updated, kind.leaves[path], to_terraform(kind.leaves[path].param, value))
    return updated


def with_unknowns_filled(kind: Kind, planned: Object, values: Values) -> Object:
    """Terraform demands that what the plan knew comes back unchanged."""
    unknown = [path for path, leaf in kind.leaves.items() if get_attribute(planned, leaf) is UNKNOWN]
    return with_values(kind, planned, {path: values.get(path) for path in unknown})


def as_written(kind: Kind, planned: Object, config: Object) -> Object:
    """The plan, without the values that the configuration leaves to a default or to the cloud."""
    written = dict(planned)
    for leaf in kind.leaves.values():
        if get_attribute(config, leaf) is None or get_attribute(planned, leaf) is UNKNOWN:
            set_attribute(kind, written, leaf, None)
    return written


def without_masks(kind: Kind, state: Object) -> Object:
    """The state with null for each secret that the Go provider has stored as the platform's mask."""
    masked = [path for path, value in from_attributes(kind, state).items() if value == MASK]
    state = with_values(kind, state, dict.fromkeys(masked))
    return state | {"password": None} if state.get("password") == MASK else state


def _sends_default(kind: Kind, config: Object, leaf: Leaf) -> bool:
    if "create" not in leaf.specs or leaf.param.random_default is not None:
        return False
    group = kind.groups.get(leaf.code)
    if group is None or group.param.required or config[group.attribute] is not None:
        return True
    return all(field.has_default for field in group.param.fields if field.required)
