"""What each block waits for: by references and depends_on, through modules, locals and data sources.

A block counts as a whole. So one that waits for any instance of another block is taken to wait for all of them.
The references come from the plan: its files may be missing, or may have changed since.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from nubes.advisor.order import Order
from nubes.advisor.plan_file.document import Body, Module, PlanDocument
from nubes.advisor.plan_file.graph import modules_of
from nubes.hcl import syntax
from nubes.hcl.addresses import (
    calls_of,
    fullest,
    header_of,
    module_path,
    split_address,
    steps_of,
)
from nubes.hcl.dependencies import START, Dependencies, Vertex
from nubes.hcl.sources import Calls, Sources


class BlockOrder:
    """Gives each resource its place in the order of the apply."""

    def __init__(self, document: PlanDocument, sources: Sources | None) -> None:
        """A plan's JSON lacks locals, ephemeral resources and `lifecycle`, so these come from `sources`."""
        self._sources = sources
        self._providers = document.configuration.provider_config
        self._modules = dict(modules_of(document.configuration.root_module))
        self._blocks = {
            Vertex(calls, header_of(block.address)): block
            for calls, module in self._modules.items()
            for block in module.resources
        }
        self._dependencies = Dependencies(self._direct)
        self._orders: dict[Vertex, Order] = {}

    def of(self, address: str) -> Order:
        module, name, _ = split_address(address)
        part = Vertex(calls_of(module), header_of(name))
        if part not in self._orders:
            self._orders[part] = Order(self._dependencies, part)
        return self._orders[part]

    def _direct(self, part: Vertex) -> list[Vertex] | None:
        calls, kind, name = part.calls, part.header[0], part.header[-1]
        module = self._modules.get(calls, Module())
        if part.header == START or kind == "variable":
            return self._from_call(calls, name if kind == "variable" else None) if calls else []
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
        return [Vertex(calls, START), *found]

    def _from_call(self, calls: Calls, variable: str | None) -> list[Vertex]:
        outer = calls[:-1]
        call = self._modules.get(outer, Module()).module_calls.get(calls[-1], Body())
        if variable:
            return [Vertex(calls, START), *_parts(outer, _references_in(call.expressions.get(variable)))]
        return [Vertex(outer, START), *_of_meta_arguments(outer, call)]

    def _contents(self, calls: Calls) -> list[Vertex]:
        module = self._modules.get(calls, Module())
        call = self._modules.get(calls[:-1], Module()).module_calls.get(calls[-1], Body())
        headers = (
            START,
            *(header_of(block.address) for block in module.resources),
            *(("variable", name) for name in call.expressions),
            *(("output", name) for name in module.outputs),
            *(("module", name) for name in module.module_calls),
        )
        return [Vertex(calls, header) for header in headers]

    def _of_block(self, part: Vertex) -> Iterator[Vertex]:
        block = self._blocks[part]
        yield from _of_meta_arguments(part.calls, block)
        yield from _parts(part.calls, _references_in([block.expressions, block.provisioners]))
        if provider := self._providers.get(block.provider_config_key):
            yield from _parts(calls_of(module_path(provider.module_address)), _references_in(provider.expressions))
        # Only its nested blocks: a depends_on that was added after the plan was saved is not in that plan.
        for written in self._sources.find_all(part.calls, part.header) if self._sources else ():
            for body in syntax.parts(written.block, "body"):
                for nested in syntax.parts(body, "block"):
                    yield from _parts(part.calls, syntax.references(nested))

    def _written_references(self, part: Vertex) -> list[str] | None:
        if self._sources is None:
            return None
        if part.header[0] == "local":
            return self._sources.local_references(part.calls, part.header[1])
        written = self._sources.find(part.calls, part.header)
        return syntax.references(written.block) if written else None


def _of_meta_arguments(calls: Calls, block: Body) -> Iterator[Vertex]:
    yield from _listed(calls, block.depends_on)
    for expression in filter(None, (block.count_expression, block.for_each_expression)):
        yield from _parts(calls, expression.references)


def _listed(calls: Calls, depends_on: Iterable[str]) -> Iterator[Vertex]:
    return (Vertex.named_by(calls, steps_of(reference), is_whole=True) for reference in depends_on)


def _parts(calls: Calls, references: Iterable[str]) -> Iterator[Vertex]:
    return (Vertex.named_by(calls, steps) for steps in fullest([steps_of(reference) for reference in references]))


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
