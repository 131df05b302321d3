"""Finds the keys that Terraform drops from an object. They never reach the provider, so only the text shows them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from nubes.advisor.dropped_key import DroppedKey
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.document import PlanDocument
from nubes.advisor.plan_file.graph import modules_of
from nubes.advisor.plan_text import address_of
from nubes.advisor.resources import Resource
from nubes.common.sentinels import is_known
from nubes.hcl import spelling
from nubes.hcl.assigning import Steps
from nubes.hcl.configuration import Configuration
from nubes.hcl.sources import Sources
from nubes.hcl.values import Encoded, Site, Value, from_data


class Drop(NamedTuple):
    """A dropped key, with what it takes to correct it."""

    resource: Resource
    key: DroppedKey
    sites: tuple[Site, ...]  # where it is spelled
    affects: tuple[Steps, ...]  # the paths of the resource's arguments that a correction changes


def mark_dropped_keys(plan: Plan, document: PlanDocument, sources: Sources) -> None:
    """Sets `dropped_keys` of each resource. Where the files lack its block, the plan's copy of them is searched."""
    with suppress(RecursionError):  # what is nested too deeply to read has no finding
        for drop in find_drops(plan, plan.configuration(sources), _arguments_in(document, plan)):
            drop.resource.dropped_keys = tuple(dict.fromkeys((*drop.resource.dropped_keys, drop.key)))


def find_drops(
    plan: Plan, configuration: Configuration, fallback: Mapping[Resource, Value] | None = None
) -> list[Drop]:
    """Lists the dropped keys that nothing else uses. One object may well serve several purposes."""
    drops: list[Drop] = []
    taken: set[Site] = set()
    for resource in plan.resources:
        address = address_of(resource) if resource.change_type != "destroy" else None
        arguments = (configuration.arguments(address) or (fallback or {}).get(resource)) if address else None
        if arguments:
            drops += _by_the_resource(resource, arguments, taken)
            drops += _by_a_variable(resource, arguments)
    if drops:
        _ = configuration.effects  # evaluates all blocks, which logs the keys that they read
        taken |= configuration.log.read_keys
    return [drop for drop in drops if not drop.sites or drop.sites[0] not in taken]


def _by_the_resource(resource: Resource, arguments: Value, taken: set[Site]) -> Iterator[Drop]:
    fields = defaultdict(list)
    for spec in resource.resource_type.attributes.values():
        if len(spec.attribute) == 2:
            fields[spec.attribute[0]].append(spec.attribute[1])
    for name, valid in fields.items():
        written = arguments.data.get(name)
        if written is None or not isinstance(written.data, dict):
            continue
        # The plan has each key of the schema, also the write-only ones.
        planned = resource.attributes.get(name)
        known = {*valid, *(planned if isinstance(planned, dict) else ())}
        for key, member in written.data.items():
            sites = written.keys.get(key, ())
            if key in known:
                taken.update(sites)
            elif member.data is not None and key != "//":
                meant = spelling.meant(key, valid)
                is_certain = meant is not None and meant not in written.data
                dropped = DroppedKey((name, key), tuple(valid), spelling.nearest(key, valid), is_certain, _place(sites))
                yield Drop(resource, dropped, sites, ((name, key), (name, dropped.nearest)))


def _by_a_variable(resource: Resource, arguments: Value) -> Iterator[Drop]:
    for path, value in _members(arguments, ()):
        for key, sites, meant, valid, variable in value.mistyped:
            attribute = (str(path[0]), key) if len(path) > 1 else (key,)
            yield Drop(resource, DroppedKey(attribute, valid, meant, True, _place(sites), variable), sites, (path,))


def _members(value: Value, path: Steps) -> Iterator[tuple[Steps, Value]]:
    yield path, value
    if isinstance(value.data, Encoded):
        yield from _members(value.data.value, path)
    elif isinstance(value.data, dict | list):
        for step, member in value.data.items() if isinstance(value.data, dict) else enumerate(value.data):
            yield from _members(member, (*path, step))


def _place(sites: tuple[Site, ...]) -> str | None:
    return str(sites[0].place) if sites else None


def _arguments_in(document: PlanDocument, plan: Plan) -> dict[Resource, Value]:
    """Returns the arguments that a plan spells out, which are those made of literals alone."""
    blocks = {
        (calls, block.address): block
        for calls, module in modules_of(document.configuration.root_module)
        for block in module.resources
    }
    found = {}
    for resource, (calls, resource_type, name) in plan.blocks.items():
        if block := blocks.get((calls, f"{resource_type}.{name}")):
            names = [group.attribute for group in resource.resource_type.objects.values()]
            constants = {name: one.constant_value for name in names if (one := block.expression(name))}
            found[resource] = from_data({name: data for name, data in constants.items() if is_known(data)})
    return found
