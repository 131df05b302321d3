"""The values of a whole configuration: its variables, locals, modules, and the arguments of each resource instance."""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from tree_sitter import Node

from nubes.common.json_values import as_text
from nubes.hcl import syntax
from nubes.hcl.evaluation import Evaluator, Log
from nubes.hcl.functions import to_bool, to_number
from nubes.hcl.sources import Sources, Written
from nubes.hcl.type_constraints import converted
from nubes.hcl.values import Encoded, Instance, Site, Slot, Unknown, Value, from_data, plain, unknown
from nubes.hcl.variable_files import Inputs, written_value
from nubes.hcl.writing import literal

Key: TypeAlias = int | str | None
Header: TypeAlias = tuple[str, ...]
ModulePath: TypeAlias = tuple[tuple[str, Key], ...]  # the name and the key of each call

_CONSUMERS = ("resource", "data", "ephemeral", "action", "provider", "import")
_META = frozenset({"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "//"})
_ANY_KEY = "*"  # stands for all instances, where they cannot be listed
_MOST_INSTANCES = 10_000


class Address(NamedTuple):
    """An instance of a block."""

    module: ModulePath
    header: Header
    key: Key = None

    def __str__(self) -> str:
        calls = [f"module.{name}{index(key)}" for name, key in self.module]
        return ".".join([*calls, *(self.header[1:] if self.header[0] == "resource" else self.header)]) + index(self.key)


def index(key: Key) -> str:
    return "" if key is None else f"[{literal(key)}]"


class Configuration:
    """Evaluates on demand, and only once. Text that is nested too deeply raises RecursionError."""

    def __init__(self, sources: Sources, inputs: Inputs, keys: Mapping[Address, Collection[Key]] | None = None) -> None:
        """`keys` has the instances of blocks as a plan lists them, for a count or for_each that cannot be evaluated."""
        self.sources = sources
        self.inputs = inputs
        self.keys = keys or {}
        self.log = Log()
        self._root = _Module(self, (), None)

    def arguments(self, address: Address) -> Value | None:
        """Returns the arguments of a resource instance as an object, or None if the files do not declare it."""
        module = self._root
        for name, key in address.module:
            call = module.instances(("module", name)).get(key)
            if call is None:
                return None
            module = call.called
        block = module.instances(address.header).get(address.key)
        return block.arguments if block else None

    def modules(self) -> list[ModulePath]:
        """Lists the instances of all modules, the root first."""
        return [module.path for module in self._root.tree()]

    @cached_property
    def effects(self) -> dict[Address, dict[str, Any]]:
        """The data of all that reaches a provider: the arguments of each resource, data source and provider."""
        return {address: data for module in self._root.tree() for address, data in module.effects()}

    def faults(self) -> set[Hashable]:
        """Returns what would make Terraform refuse the configuration: missing attributes and failed validations."""
        failed = {address for module in self._root.tree() for address in module.failed_validations()}
        for module in self._root.tree():
            module.outputs()
        _ = self.effects
        return {*failed, *self.log.faults}


class _Namespace(Instance):
    """What stands before a dot, such as `var`."""

    def __init__(self, find: Callable[[str], Value]) -> None:
        self._find = find

    def attribute(self, name: str) -> Value:
        return self._find(name)

    def as_unknown(self) -> Unknown:
        return Unknown("")


class _Module:
    """An instance of a module."""

    def __init__(self, configuration: Configuration, path: ModulePath, call: "_Block | None") -> None:
        self.configuration = configuration
        self.path = path
        self._call = call
        self._calls = tuple(name for name, _ in path)
        self.blocks = configuration.sources.blocks(self._calls)
        self._values: dict[Hashable, Value] = {}
        self._instances: dict[Header, dict[Key, _Block]] = {}
        self._repeats: dict[Header, Value] = {}  # the count or for_each that could not be evaluated

    def evaluator(self, written: Written, names: Mapping[str, Value] | None = None) -> Evaluator:
        return Evaluator(written.file, self.configuration.log, self._lookup, names or {})

    def once(self, key: Hashable, evaluate: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = unknown("cycle")
            self._values[key] = evaluate()
        return self._values[key]

    def tree(self) -> Iterator["_Module"]:
        yield self
        for header in self.blocks:
            if header[0] == "module" and len(header) == 2:
                for call in self.instances(header).values():
                    yield from call.called.tree()

    def effects(self) -> Iterator[tuple[Address, dict[str, Any]]]:
        for header, blocks in self.blocks.items():
            if header[0] in ("provider", "import"):  # there may be several of one name
                for position, written in enumerate(blocks):
                    block = _Block(self, Address(self.path, header, position), [written], {})
                    yield Address(self.path, header, position), plain(block.arguments) | block.repetition()
            elif header[0] in (*_CONSUMERS, "module"):
                for block in self.instances(header).values():
                    # The arguments of a module matter only through its resources, unless those cannot be read.
                    is_read = header[0] == "module" and block.called.blocks
                    yield block.address, {} if is_read else plain(block.arguments)
                if header in self._repeats:
                    yield Address(self.path, header), {"for_each": plain(self._repeats[header])}

    def failed_validations(self) -> Iterator[Address]:
        for header, blocks in self.blocks.items():
            if header[0] == "variable" and len(header) == 2:
                self._variable(header[1])
                self._converted(header[1], self._argument(header, "default") or Value(None))
                for position, (_, rule) in enumerate(syntax.blocks(blocks[0].block)):
                    condition = syntax.members(rule).get("condition")
                    if condition and to_bool(self.evaluator(blocks[0]).value(condition.value)).data is False:
                        yield Address(self.path, header, position)

    def output(self, name: str) -> Value:
        return self.once(("output", name), lambda: self._argument(("output", name), "value") or unknown(name))

    def outputs(self) -> list[Value]:
        return [self.output(header[1]) for header in self.blocks if header[0] == "output" and len(header) == 2]

    def instances(self, header: Header) -> dict[Key, "_Block"]:
        if header not in self._instances:
            self._instances[header] = {}
            if blocks := self.blocks.get(header):
                self._instances[header] = {
                    key: _Block(self, Address(self.path, header, key), blocks, names)
                    for key, names in self._expand(header).items()
                }
        return self._instances[header]

    def _expand(self, header: Header) -> Mapping[Key, Mapping[str, Value]]:
        """Returns the keys of a block's instances, each with its `count` or `each`."""
        count, each = self._argument(header, "count"), self._argument(header, "for_each")
        repeat = count or each
        if repeat is None:
            return {None: {}}
        entries: dict[Key, Value]
        if count and type(number := to_number(count).data) is int and number <= _MOST_INSTANCES:
            entries = dict.fromkeys(range(number), count)
        elif each and isinstance(each.data, dict):
            entries = dict(each.data)
        elif each and isinstance(each.data, list) and all(item.is_scalar for item in each.data):
            entries = {as_text(item.data): item for item in each.data}
        else:
            self._repeats[header] = repeat
            keys = self.configuration.keys.get(Address(self.path, header)) or [_ANY_KEY]
            entries = {key: replace(unknown(key, (repeat,)), computed=repeat.computed) for key in keys}
        return {key: _repetition(key, value, is_count=count is not None) for key, value in entries.items()}

    def _lookup(self, scope: str) -> Value:
        match scope:
            case "var":
                return Value(_Namespace(self._variable))
            case "local":
                return Value(_Namespace(self._local))
            case "module":
                return Value(_Namespace(lambda name: self._reference((scope, name))))
            case "data" | "ephemeral":
                return Value(_Namespace(lambda kind: self._of_type(scope, kind)))
        return self._of_type("resource", scope)

    def _of_type(self, mode: str, kind: str) -> Value:
        return Value(_Namespace(lambda name: self._reference((mode, kind, name))))

    def _reference(self, header: Header) -> Value:
        return self.once(header, lambda: self._collection(header))

    def _collection(self, header: Header) -> Value:
        instances = {key: Value(block) for key, block in self.instances(header).items()}
        if header not in self.blocks or _ANY_KEY in instances:
            return unknown(header, instances.values())
        if None in instances:
            return instances[None]
        is_list = any("count" in written.attributes for written in self.blocks[header])
        return Value(list(instances.values()) if is_list else instances)

    def _local(self, name: str) -> Value:
        return self.once(("local", name), lambda: self._argument(("locals",), name) or unknown(name))

    def _variable(self, name: str) -> Value:
        return self.once(("var", name), lambda: self._converted(name, self._given(name)))

    def _converted(self, name: str, value: Value) -> Value:
        declared = self.configuration.sources.find(self._calls, ("variable", name), "type")
        return converted(value, name, declared, Evaluator(None, self.configuration.log))

    def _given(self, name: str) -> Value:
        inputs = self.configuration.inputs
        given: Value | None
        if self._call:
            given = self._call.argument(name)
        elif name in inputs.outside:
            given = from_data(inputs.outside[name], name)
        else:
            given = written_value(self.configuration.sources, name, inputs.files.get(name))
        nullable = self._argument(("variable", name), "nullable")
        if given and (given.data is not None or not nullable or nullable.data is not False):
            return given
        default = self._argument(("variable", name), "default") or unknown(name)
        if self._call and not given:
            given = Value(None, slots=(Slot(self._call.site, (name,)),))
        return default.instead_of(given) if given else default

    def _argument(self, header: Header, name: str) -> Value | None:
        for written in reversed(self.blocks.get(header, [])):
            if member := written.attributes.get(name):
                return self.evaluator(written).value(member.value)
        return None


class _Block(Instance):
    """An instance of a resource, a data source or a module call."""

    def __init__(self, module: _Module, address: Address, blocks: list[Written], names: Mapping[str, Value]) -> None:
        self.address = address
        self.site = Site(blocks[0].file, blocks[0].block)
        self._module = module
        self._blocks = blocks
        self._names = names
        self._written = {name: written for written in blocks for name in written.attributes}

    @cached_property
    def called(self) -> _Module:
        path = (*self.address.module, (self.address.header[1], self.address.key))
        return _Module(self._module.configuration, path, self)

    @cached_property
    def arguments(self) -> Value:
        members = {name: value for name in self._written if name not in _META and (value := self.argument(name))}
        for written in self._blocks:
            for position, (header, nested) in enumerate(syntax.blocks(written.block)):
                if header[0] not in _META:
                    members[f"{header[0]} {position} {written.file}"] = self._value(written, nested)
        return Value(members, containers=(self.site,))

    def argument(self, name: str) -> Value | None:
        if written := self._written.get(name):
            return self._module.once((self.address, name), lambda: self._value(written, written.attributes[name].value))
        return None

    def repetition(self) -> dict[str, Any]:
        return {"for_each": plain(each)} if (each := self.argument("for_each")) else {}

    def attribute(self, name: str) -> Value:
        if self.address.header[0] == "module":
            return self.called.output(name) if self.called.blocks else unknown(name, (self.arguments,))
        argument = self.argument(name)
        if argument and (argument.is_scalar or isinstance(argument.data, Encoded)):
            return argument
        # The provider fills in what is null, also inside an object.
        return unknown((self.address, name), [argument] if argument else [])

    def as_unknown(self) -> Unknown:
        parts = self.called.outputs if self.address.header[0] == "module" else lambda: [self.arguments]
        whole: Unknown = self._module.once(self.address, lambda: unknown(self.address, parts())).data
        return replace(whole, is_error=False)

    def _value(self, written: Written, node: Node) -> Value:
        return self._module.evaluator(written, self._names).value(node)


def _repetition(key: Key, value: Value, *, is_count: bool) -> dict[str, Value]:
    own = unknown(key) if key == _ANY_KEY else Value(key)
    return {"count": Value({"index": own})} if is_count else {"each": Value({"key": own, "value": value})}
