"""What the cloud holds, in the spelling that the state already has."""

from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.json_values import is_empty, is_uuid
from nubes.common.sentinels import MASK, is_masked
from nubes.values.basics import Values
from nubes.values.codec import default_of, empty_form, writable
from nubes.values.equality import differing, same
from nubes.values.masks import completed, without_masks


def readable(resource_type: BaseType, remote: Values) -> Values:
    """The remote values that are neither unreadable nor masked in any part."""
    return {path: value for path, value in remote.items() if _is_readable(resource_type.attributes[path], value)}


def drift(resource_type: BaseType, remote: Values, prior: Values) -> Values:
    """The attributes whose prior value no longer holds, each with its new value, or None."""
    current = readable(resource_type, remote)
    for path in remote.keys() & prior.keys():
        param = resource_type.attributes[path].param
        if not param.unreadable and remote[path] != MASK:
            # A mask inside the value hides only itself.
            current[path] = without_masks(completed(param, remote[path], prior[path]))
    current |= {
        path: None
        for path, spec in resource_type.attributes.items()
        if spec.param.absent_until_set and path not in remote
    }
    specs = [spec for path, spec in resource_type.attributes.items() if path in current]
    outdated = differing(specs, prior, current) + [spec for spec in specs if spec.path not in prior]
    return {spec.path: _for_state(spec, current[spec.path]) for spec in outdated}


def observed(resource_type: BaseType, remote: Values, prior: Values) -> Values:
    """The remote values, and the prior ones where the cloud does not tell."""
    merged = prior | drift(resource_type, remote, prior)
    return {path: value for path, value in merged.items() if value is not None}


def hidden(resource_type: BaseType, remote: Values) -> set[ValuePath]:
    """The paths of the attributes that may have a value which the cloud does not show."""
    return {
        path
        for path, spec in resource_type.attributes.items()
        if not _is_readable(spec, remote.get(path)) or (path not in remote and spec.create_only)
    }


def never_sent(resource_type: BaseType, remote: Values, prior: Values) -> set[ValuePath]:
    """The paths of modify-only values that the Go provider stored at create without sending them."""
    return {
        path
        for path, spec in resource_type.attributes.items()
        if path in prior and path not in remote and is_pending_modify(spec, prior[path])
        if not spec.param.unreadable
    }


def is_pending_modify(spec: AttributeSpec, value: object) -> bool:
    """Whether a create leaves this value still to be sent."""
    is_default_field = len(spec.attribute) > 1 and same(value, default_of(spec.param))
    return "create" not in spec.by_role and not is_empty(value) and not is_default_field


def _is_readable(spec: AttributeSpec, value: object) -> bool:
    return not spec.param.unreadable and not is_masked(value)


def _for_state(spec: AttributeSpec, value: object) -> object:
    if not is_empty(value):
        is_reference = spec.param.ref is not None and isinstance(value, str) and is_uuid(value)
        return str(value).lower() if is_reference else writable(spec.param, value)
    if spec.param.is_json:
        return value if isinstance(value, list | dict) else empty_form(spec.param)
    return "" if spec.required else None
