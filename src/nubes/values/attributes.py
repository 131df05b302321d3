"""Moves a resource's values between Terraform's nested attributes, the platform's parameters, and values by path."""

from collections.abc import Mapping
from typing import Any

from nubes.catalog.model import Params
from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.json_values import lookup
from nubes.common.sentinels import UNKNOWN
from nubes.values.basics import Values
from nubes.values.codec import parse

_ABSENT = object()


def get_attribute(resource: Mapping[str, Any], spec: AttributeSpec) -> Any:
    """One value as Terraform holds it. A field of a null object is None, and of an unknown object UNKNOWN."""
    value = resource.get(spec.attribute[0])
    if len(spec.attribute) == 1 or value is None or value is UNKNOWN:
        return value
    return value.get(spec.attribute[1])


def set_attribute(resource_type: BaseType, resource: dict[str, Any], spec: AttributeSpec, value: Any) -> None:
    """Sets one value. It never changes a nested object in place, so a shallow copy is safe to write to."""
    if len(spec.attribute) == 1:
        resource[spec.attribute[0]] = value
        return
    group, field = spec.attribute
    members = resource.get(group)
    if not isinstance(members, dict):
        if value is None and members is None:
            return
        members = {
            sibling.attribute[1]: members for sibling in resource_type.attributes.values() if sibling.code == spec.code
        }
    resource[group] = members | {field: value}


def from_attributes(resource_type: BaseType, resource: Mapping[str, Any]) -> Values:
    """The values that a configuration, a plan or a state sets."""
    return {
        spec.path: parse(spec.param, value)
        for spec in resource_type.attributes.values()
        if (value := get_attribute(resource, spec)) is not None
    }


def from_params(resource_type: BaseType, params: Params) -> Values:
    """The values that the platform returned, masked ones too. One that came back as null is None."""
    groups = {code: parse(group.param, lookup(params, code)) for code, group in resource_type.objects.items()}
    values: Values = {}
    for spec in resource_type.attributes.values():
        raw = lookup(groups.get(spec.code, params), spec.param.code, _ABSENT)
        if raw is not _ABSENT:
            value = parse(spec.param, raw)
            values[spec.path] = [] if value == [{}] else value
    return values
