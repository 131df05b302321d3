"""The values of a whole configuration: its variables, locals, modules, and the arguments of each resource instance."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any

from nubes.hcl import syntax
from nubes.hcl.addresses import Address, Header, ModulePath, Step
from nubes.hcl.evaluation import Log
from nubes.hcl.instances import BlockInstance, Context, ModuleInstance, for_each_entries
from nubes.hcl.planned_keys import PlannedKeys
from nubes.hcl.sources import Calls, Sources
from nubes.hcl.values import Value
from nubes.hcl.variable_files import Inputs

_STEPS_FOR_EACH_PLANNED = 300


class Configuration:
    """Evaluates on demand, and only once. What is too deep or too much to follow raises RecursionError."""

    def __init__(self, sources: Sources, inputs: Inputs, keys: PlannedKeys | None = None) -> None:
        self.sources = sources
        self.inputs = inputs
        self.keys = keys or PlannedKeys()
        self.log = Log()
        self.log.budget.steps += _STEPS_FOR_EACH_PLANNED * sum(map(len, self.keys.of_block.values()))
        self._root = ModuleInstance(Context(sources, inputs, self.keys, self.log), (), None)

    def arguments(self, address: Address) -> Value | None:
        """Returns the arguments of a resource instance as an object, or None if the files do not declare it."""
        block = self._block(address)
        return block.arguments if block else None

    def argument(self, address: Address, name: str) -> Value | None:
        """Returns one argument of a resource instance or an action, or None if the files do not set it."""
        block = self._block(address)
        return block.argument(name) if block else None

    def instances(self, calls: Calls, header: Header) -> list[Address] | None:
        """Lists the instances of a block in all instances of its module. None if the files do not tell."""
        modules, blocks = [self._root], []
        for wanted in (*(("module", call) for call in calls), header):
            blocks = [block for module in modules for block in module.instances(wanted).values()]
            if any(wanted not in module.blocks for module in modules) or any(block.is_unlisted for block in blocks):
                return None
            modules = [block.called for block in blocks if wanted[0] == "module"]
        return [block.address for block in blocks]

    def provider_arguments(
        self, provider: str, calls: Calls = (), alias: str | None = None, key: str | None = None
    ) -> dict[str, Any]:
        """Returns those arguments of a module's provider block that the files and the variables settle.

        `key` chooses an instance of a block that has OpenTofu's for_each.
        """
        if (block := self._provider_block(provider, calls, alias)) is None:
            return {}
        return (block if key is None else block.provider_instance(key)).settled_arguments()

    def provider_keys(self, provider: str, calls: Calls, alias: str | None) -> list[str] | None:
        """Lists the keys of a provider block's for_each, or none if they are computed. None without for_each."""
        block = self._provider_block(provider, calls, alias)
        each = block.argument("for_each") if block else None
        return None if each is None else list(for_each_entries(each) or ())

    def provider_key(self, address: Address, provider: str) -> str | None:
        """Returns the "a" of the `provider = nubes.by["a"]` that manages a resource. None if the files do not tell."""
        block = self._block(address)
        return block.provider_key(provider) if block else None

    def _provider_block(self, provider: str, calls: Calls, alias: str | None) -> BlockInstance | None:
        # A module that has a provider block cannot have count or for_each.
        if (module := self._module(tuple(map(Step, calls)))) is None:
            return None
        blocks = []
        for written in module.blocks.get(("provider", provider), ()):
            named = written.attributes.get("alias")
            if alias == (syntax.constant(named.value) if named else None):
                blocks.append(written)
        address = Address(module.path, ("provider", provider, alias or ""))
        return BlockInstance(module, address, blocks, {}) if blocks else None

    def _block(self, address: Address) -> BlockInstance | None:
        module = self._module(address.module)
        return module.instances(address.header).get(address.key) if module else None

    def _module(self, path: ModulePath) -> ModuleInstance | None:
        self.log.budget.renew()
        module = self._root
        for name, key in path:
            call = module.instances(("module", name)).get(key)
            if call is None:
                return None
            module = call.called
        return module

    def modules(self) -> list[ModulePath]:
        """Lists the instances of all modules, the root first."""
        return [module.path for module in self._root.tree()]

    @cached_property
    def effects(self) -> dict[Address, dict[str, Any]]:
        """The data of all that reaches a provider: the arguments of each resource, data source and provider."""
        return {address: data for module in self._root.tree() for address, data in module.effects()}

    def faults(self) -> set[Hashable]:
        """Returns what would make Terraform refuse the configuration: missing attributes and failed conditions."""
        failed = {condition for module in self._root.tree() for condition in module.failed_conditions()}
        for module in self._root.tree():
            module.outputs()
        _ = self.effects
        return {*failed, *self.log.faults}
