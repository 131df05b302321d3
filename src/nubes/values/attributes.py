"""Moves a resource's values between Terraform's nested attributes, the platform's parameters, and flat leaves."""

from collections.abc import Mapping
from typing import Any

from nubes.catalog.resource_types import Kind, Leaf
from nubes.values.basics import UNKNOWN, Values, lookup
from nubes.values.codec import parse

_ABSENT = object()


def get_attribute(resource: Mapping[str, Any], leaf: Leaf) -> Any:
    """As Terraform holds it. A field of a null object is None, and of an unknown object UNKNOWN."""
    value = resource.get(leaf.attribute[0])
    if len(leaf.attribute) == 1 or value is None or value is UNKNOWN:
        return value
    return value.get(leaf.attribute[1])


def set_attribute(kind: Kind, resource: dict[str, Any], leaf: Leaf, value: Any) -> None:
    """Never changes a nested object in place, so a shallow copy of a resource is safe to write to."""
    if len(leaf.attribute) == 1:
        resource[leaf.attribute[0]] = value
        return
    group, field = leaf.attribute
    members = resource.get(group)
    if not isinstance(members, dict):
        if value is None and members is None:
            return
        members = {sibling.attribute[1]: members for sibling in kind.leaves.values() if sibling.code == leaf.code}
    resource[group] = members | {field: value}


def from_attributes(kind: Kind, resource: Mapping[str, Any]) -> Values:
    """The leaves that a configuration, a plan or a state sets."""
    held = ((leaf, get_attribute(resource, leaf)) for leaf in kind.leaves.values())
    return {leaf.path: parse(leaf.param, value) for leaf, value in held if value is not None}


def from_params(kind: Kind, params: Mapping[str, Any]) -> Values:
    """The leaves that the platform returned, masked ones too. One that came back as null is None."""
    groups = {code: parse(group.param, lookup(params, code)) for code, group in kind.groups.items()}
    values: Values = {}
    for leaf in kind.leaves.values():
        raw = lookup(groups.get(leaf.code, params), leaf.param.code, _ABSENT)
        if raw is not _ABSENT:
            value = parse(leaf.param, raw)
            values[leaf.path] = [] if value == [{}] else value
    return values
