"""Follows an attribute's references to resource instances: through variables, outputs, locals, count and for_each.

The plan's JSON lists what an expression names, but not what it does with them. So where an index is computed, the
instance with the referrer's own key is taken, if the expression names `each.key` or `count.index` and the target has
every key of the referrer's block. Otherwise all instances are returned, and the rules try each.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from nubes.advisor.candidates import MOST_CANDIDATES
from nubes.advisor.plan_file.document import Body, ConfiguredResource, Module, PlanDocument, ResourceChange
from nubes.hcl.addresses import (
    Key,
    ModulePath,
    Step,
    Steps,
    block_name,
    calls_of,
    fullest,
    module_path,
    split_address,
    steps_of,
)
from nubes.hcl.sources import Sources

_OWN_KEY = ((Step("each"), Step("key")), (Step("count"), Step("index")))


class _Referrer(NamedTuple):
    """The resource instance or module instance whose expression is being followed."""

    module: ModulePath
    block: str  # within the module: "nubes_vapp.web" or "module.network"
    key: Key


class Graph:
    """The references between the resources of a plan."""

    def __init__(self, plan: PlanDocument, sources: Sources | None) -> None:
        self._sources = sources
        self._modules = dict(modules_of(plan.configuration.root_module))
        self._blocks: dict[tuple[tuple[str, ...], str], Body] = {}
        for calls, module in self._modules.items():
            self._blocks.update(
                ((calls, resource.address), resource) for resource in (*module.resources, *module.actions)
            )
            self._blocks.update(((calls, f"module.{name}"), call) for name, call in module.module_calls.items())
        self._instances = _instances_of(plan)
        self._same_keys: dict[tuple[ModulePath, str, str], bool] = {}
        self._named: dict[tuple[ModulePath, Steps], list[str]] = {}

    def configured(self, address: str) -> ConfiguredResource | None:
        module, name, _ = split_address(address)
        block = self._blocks.get((calls_of(module), name))
        return block if isinstance(block, ConfiguredResource) else None

    def targets(self, address: str, references: Sequence[str]) -> list[str]:
        """Returns the addresses of the managed resources that one of this resource's expressions refers to."""
        return list(dict.fromkeys(self._follow(_Referrer(*split_address(address)), references)))

    def _follow(self, referrer: _Referrer, references: Iterable[str], *, by_own_key: bool = False) -> Iterator[str]:
        parsed = fullest([steps_of(reference) for reference in references])
        by_own_key = by_own_key or any(steps in _OWN_KEY for steps in parsed)
        for steps in parsed:
            scope = steps[0].name
            if scope in ("var", "local"):
                yield from self._named_value(referrer.module, steps)
            elif steps[:2] == (Step("each"), Step("value")):
                yield from self._each_value(referrer)
            elif scope == "data":
                looked_up = _Referrer(referrer.module, block_name(steps), referrer.key)
                block = self._blocks.get((calls_of(referrer.module), looked_up.block), Body())
                for argument in block.arguments().values() if not block.repeats else ():
                    yield from self._follow(looked_up, argument.references)
            elif scope == "module":
                for key in self._keys(referrer, steps, by_own_key):
                    called = (*referrer.module, Step(steps[1].name, key))
                    yield from self._named_value(called, (Step("output"), *steps[2:3]))
            else:
                for key in self._keys(referrer, steps, by_own_key):
                    yield from self._resource(_Referrer(referrer.module, f"{scope}.{steps[1].name}", key), steps[2:3])

    def _resource(self, target: _Referrer, attribute: Steps) -> Iterator[str]:
        yield self._instances[target.module, target.block][target.key]
        # An argument read from another resource, such as the vdc_uid of an Edge, leads on to its source.
        block = self._blocks.get((calls_of(target.module), target.block))
        if block and attribute and (argument := block.expression(attribute[0].name)):
            yield from self._follow(target, argument.references)

    def _keys(self, referrer: _Referrer, steps: Steps, by_own_key: bool) -> list[Key]:
        block = f"{steps[0].name}.{steps[1].name}"
        instances = self._instances.get((referrer.module, block), {})
        if steps[1].key is not None:
            # `a.b["0"]` and `a.b[0]` are the same to Terraform.
            spellings = (steps[1].key, str(steps[1].key))
            return [key for key in dict.fromkeys(spellings) if key in instances]
        if by_own_key and referrer.key in instances and self._has_same_keys(referrer, block):
            return [referrer.key]
        return list(instances) if len(instances) <= MOST_CANDIDATES else []

    def _has_same_keys(self, referrer: _Referrer, block: str) -> bool:
        pair = (referrer.module, referrer.block, block)
        if pair not in self._same_keys:
            self._same_keys[pair] = (
                self._instances[referrer.module, referrer.block].keys()
                <= self._instances[referrer.module, block].keys()
            )
        return self._same_keys[pair]

    def _each_value(self, referrer: _Referrer) -> Iterator[str]:
        block = self._blocks.get((calls_of(referrer.module), referrer.block))
        references = block.for_each_expression.references if block and block.for_each_expression else []
        yield from self._follow(referrer, [one for one in references if not one.startswith("each.")], by_own_key=True)

    def _named_value(self, module: ModulePath, steps: Steps) -> list[str]:
        """Returns the targets of a variable, a local value or an output. With no name, those of all outputs."""
        memo = (module, tuple(Step(step.name) for step in steps[:2]))
        if memo not in self._named:
            self._named[memo] = []  # the text may have changed since the plan, and have a cycle now
            found = list(dict.fromkeys(self._definition(module, *(step.name for step in steps[:2]))))
            self._named[memo] = found if len(found) <= MOST_CANDIDATES else []
        return self._named[memo]

    def _definition(self, module: ModulePath, scope: str, name: str | None = None) -> Iterator[str]:
        calls, inside = calls_of(module), _Referrer(module, "", None)
        if scope == "local":
            references = self._sources.local_references(calls, name or "") if self._sources else None
            yield from self._follow(inside, references or [])
        elif scope == "output":
            outputs = self._modules.get(calls, Module()).outputs
            for output in [outputs[name]] if name in outputs else outputs.values():
                yield from self._follow(inside, output.expression.references)
        elif module and (call := self._blocks.get((calls[:-1], f"module.{calls[-1]}"))):
            argument = call.expression(name or "")
            caller = _Referrer(module[:-1], f"module.{calls[-1]}", module[-1].key)
            yield from self._follow(caller, argument.references if argument else [])


def modules_of(module: Module, calls: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Module]]:
    yield calls, module
    for name, call in module.module_calls.items():
        yield from modules_of(call.module, (*calls, name))


def staying(plan: PlanDocument) -> Iterator[ResourceChange]:
    """Yields the changes of the resources, of any provider, that the state has after the apply."""
    for change in plan.resource_changes:
        if change.mode == "managed" and change.change.after is not None and change.change.actions != ["forget"]:
            yield change


def _instances_of(plan: PlanDocument) -> defaultdict[tuple[ModulePath, str], dict[Key, str]]:
    """Returns the instances that each resource and each module call has after the apply, with their addresses."""
    instances: defaultdict[tuple[ModulePath, str], dict[Key, str]] = defaultdict(dict)
    for change in staying(plan):
        path = module_path(change.module_address)
        instances[path, f"{change.type}.{change.name}"][change.index] = change.address
        for depth, call in enumerate(path):
            instances[path[:depth], f"module.{call.name}"][call.key] = ""
    return instances
