"""Joins the resources of a plan to the text of its configuration."""

from collections import defaultdict

from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.resources import Resource
from nubes.hcl import syntax
from nubes.hcl.configuration import Address, Configuration, Key
from nubes.hcl.sources import Sources
from nubes.hcl.variable_files import find_inputs


def address_of(resource: Resource) -> Address | None:
    """Takes the address of a resource apart. None if it has none, or if it is not that of a resource."""
    steps = syntax.steps(resource.address or "") or []
    if len(steps) % 2 or not steps or any(step != ("module", None) for step in steps[:-2:2]):
        return None
    (resource_type, _), (name, key) = steps[-2:]
    return Address(tuple(steps[1:-2:2]), ("resource", resource_type, name), key)


def configuration_of(plan: Plan, sources: Sources) -> Configuration:
    """Prepares the evaluation of the files, with the variables and the instances that the plan has."""
    keys: defaultdict[Address, dict[Key, None]] = defaultdict(dict)
    staying = [resource for resource in plan.resources if resource.change_type != "destroy"]
    # A plan made with -target does not list all instances.
    for address in filter(None, map(address_of, staying if plan.complete else [])):
        keys[address._replace(key=None)][address.key] = None
        for depth, (name, key) in enumerate(address.module):
            keys[Address(address.module[:depth], ("module", name))][key] = None
    return Configuration(sources, find_inputs(sources, plan.variables), keys)
