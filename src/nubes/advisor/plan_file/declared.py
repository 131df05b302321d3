"""Tells from the configuration's files which instances a block has, where the plan does not."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from nubes.advisor.plan_file.address_text import address_of
from nubes.advisor.plan_file.addresses import Key, ModulePath, Step, header_of
from nubes.advisor.plan_file.configuration import Configuration
from nubes.advisor.plan_file.document import PlanDocument
from nubes.advisor.plan_file.expressions import UnreadableError
from nubes.advisor.plan_file.symbols import plain
from nubes.hcl.sources import Sources

_MOST_INSTANCES = 10_000


class _Instances(defaultdict[tuple[ModulePath, str], dict[Key, str]]):
    """For each block, the addresses of its instances by their keys. They are found on first use."""

    def __init__(self, keys: Callable[[ModulePath, str], Sequence[Key]]) -> None:
        super().__init__()
        self._keys = keys

    def __missing__(self, place: tuple[ModulePath, str]) -> dict[Key, str]:
        module, block = place
        kind, _, name = block.partition(".")
        outer = [step for call in module for step in (Step("module"), call)]
        self[place] = {key: address_of([*outer, Step(kind), Step(name, key)]) for key in self._keys(module, block)}
        return self[place]


class DeclaredConfiguration(Configuration):
    """The values of a configuration, for the instances that its `count` and `for_each` give."""

    def __init__(self, document: PlanDocument, sources: Sources) -> None:
        super().__init__(document, sources)
        self._instances = _Instances(self._keys)

    def addresses(self, calls: Sequence[str], block: str) -> list[str] | None:
        """Returns the instances of a resource block in all instances of its module. None if the files do not tell."""
        try:
            modules: list[ModulePath] = [()]
            for call in calls:
                modules = [(*one, Step(call, key)) for one in modules for key in self._instances[one, f"module.{call}"]]
            return [address for module in modules for address in self._instances[module, block].values()]
        except (UnreadableError, RecursionError):
            return None

    def _keys(self, module: ModulePath, block: str) -> Sequence[Key]:
        for name in ("count", "for_each"):
            if name in self._written(module, header_of(block), name).attributes:
                match name, plain(self._argument(module, block, None, name)):
                    case "count", int(count) if count <= _MOST_INSTANCES:
                        return range(count)
                    # A plan's JSON writes a variable of a set type as a list.
                    case "for_each", dict(keys) | list(keys) if all(isinstance(key, str) for key in keys):
                        return sorted(keys)
                raise UnreadableError
        return [None]
