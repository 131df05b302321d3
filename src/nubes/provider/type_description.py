"""A resource type as plain data: its Terraform schema, with the limits that the catalogue knows."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any

from nubes.catalog.catalog import Catalog
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import AttributeSpec, BaseType, ChildType, InstanceType
from nubes.common.messages import MessageError, tr
from nubes.common.terminal import quoted
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.plugin.schema import Attribute, Nested, Type
from nubes.provider.schemas import schema_of

_FLAGS = ("required", "optional", "computed", "sensitive", "write_only")


def list_types(catalog: Catalog) -> dict[str, str]:
    """The description of each resource type, by name."""
    return {name: schema_of(resource_type).description for name, resource_type in catalog.all_types().items()}


def describe_type(catalog: Catalog, name: str) -> dict[str, Any]:
    """Describes a type, named with or without its prefix. Raises MessageError if there is none."""
    types, type_name = catalog.all_types(), TYPE_PREFIX + name.strip().lower().removeprefix(TYPE_PREFIX)
    if type_name not in types:
        nearest = get_close_matches(type_name, types, n=1, cutoff=0)[0]
        raise MessageError(
            tr("There is no resource type {name}. The nearest is {nearest}.", name=quoted(name), nearest=nearest)
        )
    resource_type = types[type_name]
    schema = schema_of(resource_type)
    limits = {spec.attribute: _limits(catalog, spec) for spec in resource_type.attributes.values()}
    return {
        "type": type_name,
        "description": schema.description,
        **_relations(catalog, resource_type),
        "attributes": _attributes(schema.attributes, limits, ()),
    }


def _relations(catalog: Catalog, resource_type: BaseType) -> dict[str, Any]:
    if not isinstance(resource_type, InstanceType | ChildType):
        return {}
    service = resource_type.service
    by_default = {"on_destroy": deletion_policy_of(resource_type, {}).action}
    if isinstance(resource_type, ChildType):
        parent = catalog.instances[service.id].type_name
        return by_default | {"parent": parent, "parent_attribute": resource_type.parent_attribute}
    family = (each for each in catalog.resource_types.values() if each.service is service)
    return by_default | {
        "operations": sorted(operation.name for operation in service.platform_operations),
        "children": [each.type_name for each in family if each is not resource_type],
    }


def _attributes(
    attributes: Mapping[str, Attribute], limits: Mapping[tuple[str, ...], dict[str, Any]], path: tuple[str, ...]
) -> dict[str, Any]:
    described = {}
    for name, attribute in attributes.items():
        facts = {"type": _type_name(attribute.type), "description": attribute.description}
        flags = {flag: True for flag in _FLAGS if getattr(attribute, flag)}
        described[name] = {**facts, **flags, **limits.get((*path, name), {})}
        if isinstance(attribute.type, Nested):
            described[name]["attributes"] = _attributes(attribute.type.attributes, limits, (*path, name))
    return described


def _type_name(type_: Type | Nested) -> str:
    if isinstance(type_, Nested):
        return "object" if type_.nesting == "single" else "list(object)"
    return type_ if isinstance(type_, str) else f"{type_[0]}({_type_name(type_[1])})"


def _limits(catalog: Catalog, spec: AttributeSpec) -> dict[str, Any]:
    param = spec.param
    target = catalog.instances.get(param.ref or 0)
    has_fixed_default = param.default and param.random_default is None and not spec.sensitive
    limits = {
        "default": param.default if has_fixed_default else None,
        "values": list(param.values) or None,
        "min": param.min,
        "max": param.max,
        "min_length": param.min_length,
        "max_length": param.max_length,
        "pattern": param.regex,
        "create_only": spec.create_only or None,
        "grow_only": param.grow_only or None,
        "refers_to": target.type_name if target else None,
        "json_keys": [field.code for field in param.fields] or None,
    }
    return {key: value for key, value in limits.items() if value is not None}
