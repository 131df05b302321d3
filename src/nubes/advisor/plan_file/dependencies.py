"""What each block waits for: by references and depends_on, through modules, locals and data sources.

A block counts as a whole. So one that waits for any instance of another block is taken to wait for all of them.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nubes.advisor.order import Dependencies, Order
from nubes.advisor.plan_file.addresses import (
    block_name,
    calls_of,
    fullest,
    header_of,
    module_path,
    split_address,
    steps_of,
)
from nubes.advisor.plan_file.document import Body, Module, PlanDocument
from nubes.advisor.plan_file.graph import modules_of
from nubes.hcl import syntax
from nubes.hcl.sources import Calls, Sources

# All of a module waits for this part of it, which stands for the depends_on, count and for_each of its call.
_START = ""


class _Part(NamedTuple):
    """A block or a named value of a module: "nubes_vapp.web", "var.edge", "output.id", or all of "module.network"."""

    calls: Calls
    name: str


class BlockOrder:
    """Gives each resource its place in the order of the apply."""

    def __init__(self, document: PlanDocument, sources: Sources | None) -> None:
        """A plan's JSON lacks locals, ephemeral resources and `lifecycle`, so these come from `sources`."""
        self._sources = sources
        self._providers = document.configuration.provider_config
        self._modules = dict(modules_of(document.configuration.root_module))
        self._blocks = {
            _Part(calls, block.address): block for calls, module in self._modules.items() for block in module.resources
        }
        self._dependencies = Dependencies(self._direct)
        self._orders: dict[_Part, Order] = {}

    def of(self, address: str) -> Order:
        module, name, _ = split_address(address)
        part = _Part(calls_of(module), name)
        if part not in self._orders:
            self._orders[part] = Order(self._dependencies, part)
        return self._orders[part]

    def _direct(self, part: _Part) -> list[_Part] | None:
        calls, (kind, _, name) = part.calls, part.name.partition(".")
        module = self._modules.get(calls, Module())
        if part.name == _START or kind == "var":
            return self._from_call(calls, name) if calls else []
        if kind == "module":
            return self._contents((*calls, name))
        if kind == "output":
            output = module.outputs.get(name)
            found = [*_parts(calls, output.expression.references), *_listed(calls, output.depends_on)] if output else []
        elif part in self._blocks:
            found = list(self._of_block(part))
        elif kind in ("local", "ephemeral"):
            if (references := self._written_references(part)) is None:
                return None
            found = list(_parts(calls, references))
        else:
            found = []
        return [_Part(calls, _START), *found]

    def _from_call(self, calls: Calls, variable: str) -> list[_Part]:
        outer = calls[:-1]
        call = self._modules.get(outer, Module()).module_calls.get(calls[-1], Body())
        if variable:
            return [_Part(calls, _START), *_parts(outer, _references_in(call.expressions.get(variable)))]
        return [_Part(outer, _START), *_of_meta_arguments(outer, call)]

    def _contents(self, calls: Calls) -> list[_Part]:
        module = self._modules.get(calls, Module())
        call = self._modules.get(calls[:-1], Module()).module_calls.get(calls[-1], Body())
        names = (
            _START,
            *(block.address for block in module.resources),
            *(f"var.{name}" for name in call.expressions),
            *(f"output.{name}" for name in module.outputs),
            *(f"module.{name}" for name in module.module_calls),
        )
        return [_Part(calls, name) for name in names]

    def _of_block(self, part: _Part) -> Iterator[_Part]:
        block = self._blocks[part]
        yield from _of_meta_arguments(part.calls, block)
        yield from _parts(part.calls, _references_in([block.expressions, block.provisioners]))
        if provider := self._providers.get(block.provider_config_key):
            yield from _parts(calls_of(module_path(provider.module_address)), _references_in(provider.expressions))
        # Only its nested blocks: a depends_on that was added after the plan was saved is not in that plan.
        for written in self._sources.find_all(part.calls, header_of(part.name)) if self._sources else ():
            for body in syntax.parts(written.block, "body"):
                for nested in syntax.parts(body, "block"):
                    yield from _parts(part.calls, syntax.references(nested))

    def _written_references(self, part: _Part) -> list[str] | None:
        if self._sources is None:
            return None
        if part.name.startswith("local."):
            return self._sources.local_references(part.calls, part.name.removeprefix("local."))
        written = self._sources.find(part.calls, header_of(part.name))
        return syntax.references(written.block) if written else None


def _of_meta_arguments(calls: Calls, block: Body) -> Iterator[_Part]:
    yield from _listed(calls, block.depends_on)
    for expression in filter(None, (block.count_expression, block.for_each_expression)):
        yield from _parts(calls, expression.references)


def _listed(calls: Calls, depends_on: Iterable[str]) -> Iterator[_Part]:
    """In depends_on, anything of a module stands for all of it."""
    return (_Part(calls, block_name(steps_of(reference))) for reference in depends_on)


def _parts(calls: Calls, references: Iterable[str]) -> Iterator[_Part]:
    for steps in fullest([steps_of(reference) for reference in references]):
        if steps[0].name == "module" and len(steps) > 2:
            yield _Part((*calls, steps[1].name), f"output.{steps[2].name}")
        else:
            yield _Part(calls, block_name(steps))


def _references_in(expressions: Any) -> Iterator[str]:
    """Collects the references of arguments, also in other providers' nested blocks."""
    waiting = [expressions]
    while waiting:
        one = waiting.pop()
        if isinstance(one, list):
            waiting += one
        elif isinstance(one, dict) and isinstance(one.get("references"), list):
            yield from (reference for reference in one["references"] if isinstance(reference, str))
        elif isinstance(one, dict) and "constant_value" not in one:
            waiting += one.values()
