"""Evaluates the arguments of a plan's resources from the configuration's files.

The plan's JSON lists what an argument names, but not which key it picks, nor which field of an object gets what.
"""

from collections.abc import Callable, Hashable
from functools import partial

from nubes.advisor.plan_file.addresses import Key, ModulePath, Step, calls_of, header_of, split_address
from nubes.advisor.plan_file.document import PlanDocument
from nubes.advisor.plan_file.expressions import Evaluator, UnreadableError
from nubes.advisor.plan_file.graph import instances_of
from nubes.advisor.plan_file.symbols import ID, Computed, Entity, Read, Value, member
from nubes.hcl import syntax
from nubes.hcl.sources import Sources, Written

# Far more steps than an ordinary configuration takes. Past them, the plan's own references are used.
_BASE_BUDGET, _BUDGET_FOR_EACH = 100_000, 500
_META_ARGUMENTS = ("count", "for_each", "depends_on", "provider")


class Configuration:
    """The values of a configuration, for the resource instances of one plan."""

    def __init__(self, document: PlanDocument, sources: Sources) -> None:
        self._sources = sources
        self._variables = document.variables
        self._instances = instances_of(document)
        self._evaluator = Evaluator(_BASE_BUDGET + _BUDGET_FOR_EACH * len(document.resource_changes))
        self._known: dict[Hashable, Value] = {}

    def argument(self, address: str, name: str) -> Value | None:
        """Evaluates an argument of a resource or an action. Returns None if the files do not tell."""
        try:
            return self._argument(*split_address(address), name)
        except (UnreadableError, RecursionError):
            return None

    def _argument(self, module: ModulePath, block: str, key: Key, name: str) -> Value:
        written = self._written(module, header_of(block), name)
        arguments = action_arguments(written) if block.startswith("action.") else written.attributes
        if name not in arguments:
            raise UnreadableError
        return self._evaluator.evaluate(arguments[name].value, partial(self._name, module, block, key))

    def _written(self, module: ModulePath, header: tuple[str, ...], name: str | None = None) -> Written:
        if written := self._sources.find(calls_of(module), header, name):
            return written
        raise UnreadableError

    def _once(self, key: Hashable, evaluate: Callable[[], Value]) -> Value:
        if key not in self._known:
            self._known[key] = UnreadableError  # the files may have changed since the plan, and have a cycle now
            self._known[key] = evaluate()
        if self._known[key] is UnreadableError:
            raise UnreadableError
        return self._known[key]

    def _name(self, module: ModulePath, block: str, key: Key, name: str) -> Value:
        """Returns what the first word of a reference stands for, inside one instance of a block."""
        match name:
            case "count":
                return {"index": Computed() if key is None else key}
            case "each":
                return _scope(partial(self._each, module, block, key))
            case "var":
                return _scope(partial(self._variable, module))
            case "local":
                return _scope(partial(self._named, module, ("locals",)))
            case "data" | "ephemeral":
                return _scope(lambda kind: _scope(lambda label: self._looked_up(module, f"{name}.{kind}.{label}")))
            case "path" | "terraform" | "tofu" | "self":
                return Computed()
        return _scope(lambda label: self._once((module, name, label), partial(self._block, module, f"{name}.{label}")))

    def _each(self, module: ModulePath, block: str, key: Key, name: str) -> Value:
        if name == "key":
            return Computed() if key is None else key
        collection = self._once((module, block), partial(self._argument, module, block, None, "for_each"))
        # for_each takes no list, so this is a variable that its type has made a set.
        return key if isinstance(collection, list) and key is not None else member(collection, key)

    def _variable(self, module: ModulePath, name: str) -> Value:
        if not module:
            return self._variables[name].value if name in self._variables else Computed()
        outer, call = module[:-1], f"module.{module[-1].name}"
        if name in self._written(outer, header_of(call), name).attributes:
            return self._once((module, "var", name), partial(self._argument, outer, call, module[-1].key, name))
        return self._named(module, ("variable", name), "default")

    def _named(self, module: ModulePath, header: tuple[str, ...], name: str) -> Value:
        """Evaluates a local value, an output or a default."""

        def evaluate() -> Value:
            if found := self._written(module, header, name).attributes.get(name):
                return self._evaluator.evaluate(found.value, partial(self._name, module, "", None))
            raise UnreadableError

        return self._once((module, header, name), evaluate)

    def _block(self, module: ModulePath, block: str) -> Value:
        """Returns the one instance of a resource or a module call, or its instances by count or by for_each."""
        made = {
            key: self._instance(module, block, key, address) for key, address in self._instances[module, block].items()
        }
        if None in made:
            return made[None]
        if all(isinstance(key, int) for key in made):
            return [made[key] for key in sorted(made, key=lambda key: int(key or 0))]
        return made

    def _instance(self, module: ModulePath, block: str, key: Key, address: str) -> Entity:
        if not block.startswith("module."):
            return Entity(partial(self._attribute, module, block, key, address), lambda: Read(address, Computed()))
        called = (*module, Step(block.removeprefix("module."), key))

        def output(name: str) -> Value:
            return self._named(called, ("output", name), "value")

        def outputs() -> Value:
            return [output(header[1]) for header in self._sources.blocks(calls_of(called)) if header[0] == "output"]

        return Entity(output, outputs)

    def _attribute(self, module: ModulePath, block: str, key: Key, address: str, name: str) -> Value:
        """An argument that is read from a resource, such as the vdc_uid of an Edge, leads on to its source."""
        if name == "output" and block.startswith("terraform_data."):
            name = "input"
        if name in self._written(module, header_of(block), name).attributes:
            return Read(address, self._once((address, name), partial(self._argument, module, block, key, name)))
        return Read(address, ID if name == "id" else Computed())

    def _looked_up(self, module: ModulePath, block: str) -> Value:
        """Returns a data source or an ephemeral resource. What it gives is made of its arguments."""
        written = self._written(module, header_of(block))
        names = [name for name in written.attributes if name not in _META_ARGUMENTS]

        def instance(key: Key) -> Entity:
            def argument(name: str) -> Value:
                return self._once((module, block, key, name), partial(self._argument, module, block, key, name))

            def whole() -> Value:
                return Computed(tuple(map(argument, names)))

            return Entity(lambda name: argument(name) if name in names else whole(), whole)

        if "count" in written.attributes:
            return Entity(lambda key: instance(int(key)) if key.isdecimal() else Computed(), instance(None).whole)
        return Entity(instance, instance(None).whole) if "for_each" in written.attributes else instance(None)


def action_arguments(written: Written) -> dict[str, syntax.Member]:
    """Returns the members of an action's `config` block, with its own `for_each`."""
    nested = (block for header, block in syntax.blocks(written.block) if header == ("config",))
    return written.attributes | {name: found for block in nested for name, found in syntax.members(block).items()}


def _scope(attribute: Callable[[str], Value]) -> Entity:
    return Entity(attribute, Computed)
