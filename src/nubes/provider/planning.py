"""The parameters of a planned state, and of the state after a read or an apply."""

from collections.abc import Collection

from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.sentinels import MASK, UNKNOWN
from nubes.plugin.schema import Object
from nubes.values.attributes import from_attributes, get_attribute, set_attribute
from nubes.values.basics import Values
from nubes.values.codec import default_of, to_terraform


def plan_new(resource_type: BaseType, config: Object, *, with_defaults: bool) -> Object:
    """What is omitted shows its default if the create will send that, and is unknown otherwise."""
    planned = dict(config)
    for spec in resource_type.attributes.values():
        if get_attribute(config, spec) is None:
            default = default_of(spec.param) if with_defaults and _sends_default(resource_type, config, spec) else None
            set_attribute(
                resource_type, planned, spec, UNKNOWN if default is None else to_terraform(spec.param, default)
            )
    return planned


def plan_existing(resource_type: BaseType, config: Object, prior: Object, changed: Collection[AttributeSpec]) -> Object:
    """What is omitted, or only spelled otherwise, keeps its prior value."""
    paths = {spec.path for spec in changed}
    omitted = {group.attribute for group in resource_type.objects.values() if config[group.attribute] is None}
    planned = config | {name: prior[name] for name in omitted}
    for spec in resource_type.attributes.values():
        before = get_attribute(prior, spec)
        if spec.path not in paths and before is not None and get_attribute(config, spec) is not UNKNOWN:
            set_attribute(resource_type, planned, spec, before)
    return planned


def with_values(resource_type: BaseType, state: Object, values: Values) -> Object:
    updated = dict(state)
    for path, value in values.items():
        set_attribute(
            resource_type,
            updated,
            resource_type.attributes[path],
            to_terraform(resource_type.attributes[path].param, value),
        )
    return updated


def with_unknowns_filled(resource_type: BaseType, planned: Object, values: Values) -> Object:
    """Terraform demands that what the plan knew comes back unchanged."""
    unknown = [path for path, spec in resource_type.attributes.items() if get_attribute(planned, spec) is UNKNOWN]
    return with_values(resource_type, planned, {path: values.get(path) for path in unknown})


def as_written(resource_type: BaseType, planned: Object, config: Object) -> Object:
    """The plan, without the values that the configuration leaves to a default or to the cloud."""
    written = dict(planned)
    for spec in resource_type.attributes.values():
        if get_attribute(config, spec) is None or get_attribute(planned, spec) is UNKNOWN:
            set_attribute(resource_type, written, spec, None)
    return written


def without_masks(resource_type: BaseType, state: Object) -> Object:
    """The state with null for each secret that the Go provider has stored as the platform's mask."""
    masked = [path for path, value in from_attributes(resource_type, state).items() if value == MASK]
    state = with_values(resource_type, state, dict.fromkeys(masked))
    return state | {"password": None} if state.get("password") == MASK else state


def _sends_default(resource_type: BaseType, config: Object, spec: AttributeSpec) -> bool:
    if "create" not in spec.by_role or spec.param.random_default is not None:
        return False
    group = resource_type.objects.get(spec.code)
    if group is None or group.param.required or config[group.attribute] is not None:
        return True
    return all(field.has_default for field in group.param.fields if field.required)
