"""Turns what was found into configuration: ids become references, and secrets become variables."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from nubes.catalog.model import Param, Service
from nubes.catalog.names import TYPE_PREFIX
from nubes.catalog.resource_types import AttributeSpec, ChildType, ModifierType, SubresourceType
from nubes.common.json_values import is_empty, is_uuid
from nubes.hcl.writing import Expression
from nubes.tools.export.discovered import DiscoveredResource
from nubes.tools.export.links import Links
from nubes.tools.export.resource_block import Resource
from nubes.values.codec import writable
from nubes.values.secret_params import is_secret


@dataclass(frozen=True, slots=True)
class Variable:
    """An input variable for a value that is secret or cannot be read."""

    name: str
    spec: AttributeSpec
    required: bool
    secret: bool


@dataclass
class Exported:
    """A resource's block, with its import id and its variables."""

    resource: Resource
    service: Service
    import_id: str
    variables: list[Variable] = field(default_factory=list)


def configure(found: list[DiscoveredResource], links: Links, variables_in_use: Iterable[str] = ()) -> list[Exported]:
    """Builds the block of each discovered resource."""
    writer = _Writer(links, variables_in_use)
    exported = [writer.export(each) for each in found]
    # The order comes last, since it must not run against any reference.
    for each, written in zip(found, exported, strict=True):
        if dependencies := links.depends_on(each):
            written.resource.extra_arguments["depends_on"] = [Expression(address) for address in dependencies]
    return exported


class _Writer:
    def __init__(self, links: Links, variables_in_use: Iterable[str]) -> None:
        self._links = links
        self._variable_names = set(variables_in_use)

    def export(self, found: DiscoveredResource) -> Exported:
        resource_type = found.resource_type
        naming_arguments: dict[str, object] = {"resource_name": found.instance.name}
        if isinstance(resource_type, ChildType):
            naming_arguments = {
                resource_type.parent_attribute: self._links.instance_id(found, found.instance.uid) or found.instance.uid
            }
        resource = Resource(
            resource_type, found.label, naming_arguments, {}, comments=found.comments, protected=_holds_data(found)
        )
        exported = Exported(resource, found.resource_type.service, found.import_id)
        for path, spec in resource_type.attributes.items():
            if path in found.omitted or spec.by_role.keys() == {"delete"}:
                continue
            value = found.values.get(path)
            secret = is_secret(spec, value)
            needed = spec.required and (secret or value is None)
            if needed or spec.param.unreadable or (secret and not is_empty(value)):
                variable = Variable(self._variable_name(found, spec), spec, spec.required, secret)
                exported.variables.append(variable)
                resource.values[path] = Expression(f"var.{variable.name}")
            elif spec.required or _is_worth_writing(spec, value):
                resource.values[path] = self._linked(found, spec.param, writable(spec.param, value))
        return exported

    def _linked(self, found: DiscoveredResource, param: Param, value: Any) -> Any:
        """Replaces the ids and keys in a value with references."""
        if isinstance(value, list):
            return [self._linked(found, param, entry) for entry in value]
        if isinstance(value, dict):
            return {key: self._linked(found, param.field(key) or param, member) for key, member in value.items()}
        if param.names_item:
            return self._links.item_key(found, param.names_item, value) or value
        if not is_uuid(value):
            return value
        uid = value.strip().lower()
        return self._links.instance_id(found, uid) or (uid if param.ref else value)

    def _variable_name(self, found: DiscoveredResource, spec: AttributeSpec) -> str:
        name = "_".join([found.resource_type.type_name.removeprefix(TYPE_PREFIX), found.label, *spec.attribute])
        while name in self._variable_names:
            name += "_"
        self._variable_names.add(name)
        return name


def _holds_data(found: DiscoveredResource) -> bool:
    if isinstance(found.resource_type, SubresourceType):
        return found.resource_type.info.holds_data
    return not isinstance(found.resource_type, ModifierType) and found.resource_type.service.service.holds_data


def _is_worth_writing(spec: AttributeSpec, value: Any) -> bool:
    """Whether a value tells the reader anything. An empty access list does: it means "open to all"."""
    return not is_empty(value) or (value == [] and spec.param.default == "[]")
