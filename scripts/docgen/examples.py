"""A small configuration for each resource type. All of them fit in one account, and share what they depend on."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import yaml

from nubes.catalog.catalog import Catalog
from nubes.catalog.constraints import lowest
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import (
    AttributeSpec,
    ChildType,
    ModifierType,
    OperationType,
    ResourceType,
    ServiceOperationType,
)
from nubes.hcl.writing import Expression, document
from nubes.tools.export.resource_block import Resource
from nubes.values.codec import empty_form, parse

_RECIPES = Path(__file__).with_name("recipes.yaml")
_REFERENCE = re.compile(rf"{TYPE_PREFIX}\w+\.\w+(\.\w+)?")


class Examples:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.resource_types = catalog.all_types()
        recipes = yaml.safe_load(_RECIPES.read_text(encoding="utf-8"))
        addresses = [*(f"{type_name}.example" for type_name in self.resource_types), *recipes]
        self.resources = {address: self._build(address, recipes.get(address, {})) for address in addresses}

    def of(self, type_name: str) -> list[Resource]:
        """The example of the type, then all that it depends on."""
        return self.with_dependencies(f"{type_name}.example")

    def with_dependencies(self, address: str) -> list[Resource]:
        needed = [address]
        for current in needed:
            needed += [other for other in dependencies(self.resources[current]) if other not in needed]
        return [self.resources[address] for address in needed]

    def _build(self, address: str, recipe: dict[str, Any]) -> Resource:
        type_name, label = address.split(".")
        resource_type = self.resource_types[type_name]
        values = {
            spec.path: self._value(spec)
            for spec in resource_type.attributes.values()
            if _is_needed(resource_type, spec)
        }
        resource = Resource(resource_type, label, self._identity(resource_type, label), values)
        specs = {spec.name: spec for spec in resource_type.attributes.values()}
        for name, written in recipe.items():
            value = _with_expressions(written)
            if name in specs:
                values[specs[name].path] = value
            elif name in resource.naming_arguments:
                resource.naming_arguments[name] = value
            else:
                resource.extra_arguments[name] = value
        return resource

    def _identity(self, resource_type: ResourceType | ServiceOperationType, label: str) -> dict[str, object]:
        if isinstance(resource_type, ServiceOperationType):
            return dict.fromkeys((resource_type.parent_attribute, "operation", "run_id"))
        if not isinstance(resource_type, ChildType):
            return {"resource_name": f"{label}-{resource_type.service.name.replace('_', '-')}"}
        parent = {resource_type.parent_attribute: self._id_of(resource_type.service.id)}
        return {**parent, "run_id": "1"} if isinstance(resource_type, OperationType) else {**parent}

    def _value(self, spec: AttributeSpec) -> Any:
        param = spec.param
        if param.ref is not None:
            return self._id_of(param.ref)
        if text := param.example or next(iter(param.values), None):
            return parse(param, text)
        if param.is_json:
            return empty_form(param)
        if param.is_integer:
            return lowest(param)
        return False if param.type == "boolean" else "example"

    def _id_of(self, service_id: int) -> Expression:
        return Expression(f"{self._catalog.instances[service_id].type_name}.example.id")


def dependencies(resource: Resource) -> list[str]:
    """The addresses that the resource refers to."""
    found = _expressions([resource.naming_arguments, resource.values, resource.extra_arguments])
    return list(dict.fromkeys(".".join(expression.text.split(".")[:2]) for expression in found))


def render(resources: Iterable[Resource]) -> str:
    return document(part for resource in resources for part in resource.parts())


def _is_needed(resource_type: ResourceType | ServiceOperationType, spec: AttributeSpec) -> bool:
    param = spec.param
    if isinstance(resource_type, ModifierType):
        return spec.required or param.example is not None
    return "create" in spec.by_role and bool(param.if_omitted or (param.required and not param.has_default))


def _with_expressions(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_expressions(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_with_expressions(member) for member in value]
    return Expression(value) if isinstance(value, str) and _REFERENCE.fullmatch(value) else value


def _expressions(value: Any) -> Iterator[Expression]:
    if isinstance(value, Expression):
        yield value
    elif isinstance(value, dict | list):
        for member in value.values() if isinstance(value, dict) else value:
            yield from _expressions(member)
