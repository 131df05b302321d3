"""Links each resource of a plan to those that its arguments are made from."""

from collections.abc import Iterable, Mapping

from nubes.advisor.candidates import MOST_CANDIDATES
from nubes.advisor.invocations import Invocation
from nubes.advisor.plan_file.graph import Graph
from nubes.advisor.resources import Resource
from nubes.catalog.resource_types import ChildType
from nubes.catalog.write_only import write_only_specs
from nubes.common.sentinels import UNKNOWN
from nubes.hcl import syntax
from nubes.hcl.addresses import Address, block_name, calls_of, fullest, header_of, split_address, steps_of
from nubes.hcl.configuration import Configuration
from nubes.hcl.reads import resources_in
from nubes.hcl.values import Instance, Value
from nubes.values.attributes import get_attribute


class Linker:
    """Uses the configuration's files where they match the plan, and otherwise the plan's own references."""

    def __init__(self, graph: Graph, configuration: Configuration | None, by_address: Mapping[str, Resource]) -> None:
        self._graph = graph
        self._sources = configuration.sources if configuration else None
        self._configuration = configuration
        self._by_address = {Address.parse(address): resource for address, resource in by_address.items()}
        self._is_current: dict[tuple[object, ...], bool] = {}

    def link(self, resource: Resource) -> None:
        """Fills `links` and `id_sources`, and corrects `written`."""
        assert resource.address
        if isinstance(resource, Invocation) and resource.is_action:
            # The plan's JSON has no expression of an action.
            self._link_by_files(resource, resource.resource_type.parent_attribute)
        block = self._graph.configured(resource.address)
        for name, expression in block.arguments().items() if block else ():
            references = expression.references
            if references and not (self._matches(resource, name, references) and self._link_by_files(resource, name)):
                self._link_by_plan(resource, name, references)
        for pair in write_only_specs(resource.resource_type) if resource.links else ():
            if pair.value in resource.links:
                resource.links.setdefault(pair.plain, resource.links[pair.value])

    def _matches(self, resource: Resource, name: str, references: list[str]) -> bool:
        """Whether the files still name all that the planned argument does."""
        module, block, _ = split_address(resource.address or "")
        key = (calls_of(module), block, name)
        if key not in self._is_current:
            written = self._sources.find(calls_of(module), header_of(block), name) if self._sources else None
            now = syntax.references(written.attributes[name].value) if written and name in written.attributes else []
            self._is_current[key] = _blocks(references) <= _blocks(now)
        return self._is_current[key]

    def _link_by_files(self, resource: Resource, name: str) -> bool:
        address = Address.parse(resource.address or "")
        try:
            value = self._configuration.argument(address, name) if self._configuration else None
            if value is None:
                return False
            _correct_written(resource, name, value)
            if (addresses := resources_in(value, MOST_CANDIDATES)) is None:
                return False
            sources = {path: _id_in(value, path) for path in _unknown_references(resource, name)}
        except RecursionError:
            return False
        self._record(resource, name, addresses, sources)
        return True

    def _link_by_plan(self, resource: Resource, name: str, references: list[str]) -> None:
        addresses = list(map(Address.parse, self._graph.targets(resource.address or "", references)))
        sources: dict[tuple[str, ...], Address | None] = {}
        if len(addresses) == 1 and (name,) in _unknown_references(resource, name):
            named = fullest([steps_of(reference) for reference in references])
            if [[step.name for step in steps] for steps in named] == [[*addresses[0].header[1:], "id"]]:
                sources[name,] = addresses[0]
        self._record(resource, name, addresses, sources)

    def _record(
        self, resource: Resource, name: str, addresses: list[Address], sources: Mapping[tuple[str, ...], Address | None]
    ) -> None:
        if linked := [self._by_address[address] for address in addresses if address in self._by_address]:
            resource.links[name] = linked
        for path, address in sources.items():
            # An id that the plan knows cannot be what makes this value unknown.
            if address and (source := self._by_address.get(address)) and source.attributes.get("id") is UNKNOWN:
                resource.id_sources[path] = source


def _correct_written(resource: Resource, name: str, value: Value) -> None:
    """Tells which unknown fields of an object the configuration sets, and which it leaves to the platform."""
    if resource.written is None or not isinstance(value.data, dict):
        return
    is_set = {
        path: value.data.get(spec.attribute[1], Value(None)).data is not None
        for path, spec in resource.resource_type.attributes.items()
        if spec.attribute[:-1] == (name,) and get_attribute(resource.attributes, spec) is UNKNOWN
    }
    resource.written = resource.written.difference(is_set).union(path for path in is_set if is_set[path])


def _unknown_references(resource: Resource, name: str) -> list[tuple[str, ...]]:
    """Lists the references to instances within one argument whose value is unknown."""
    resource_type = resource.resource_type
    if isinstance(resource_type, ChildType) and name == resource_type.parent_attribute:
        return [(name,)] if resource.attributes.get(name) is UNKNOWN else []
    specs = (spec for spec in resource_type.attributes.values() if spec.param.ref and spec.attribute[0] == name)
    return [spec.attribute for spec in specs if get_attribute(resource.attributes, spec) is UNKNOWN]


def _id_in(argument: Value, path: tuple[str, ...]) -> Address | None:
    """Returns the resource whose id an argument is, or one field of it."""
    if len(path) == 1:
        return argument.id_of
    if isinstance(argument.data, Instance):
        return argument.data.attribute(path[1]).id_of
    field = (argument.data if isinstance(argument.data, dict) else argument.certain).get(path[1])
    return field.id_of if field else None


def _blocks(references: Iterable[str]) -> set[str]:
    return {block_name(steps) for steps in map(steps_of, references) if len(steps) > 1}
