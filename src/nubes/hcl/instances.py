"""The instances of modules and blocks, and what the names in their expressions stand for."""

import os
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from tree_sitter import Node

from nubes.common.json_values import as_text
from nubes.hcl import syntax
from nubes.hcl.addresses import Address, Header, Key, ModulePath, Step, calls_of
from nubes.hcl.budget import TooComplexError
from nubes.hcl.evaluation import Evaluator, Log
from nubes.hcl.functions import to_bool, to_number
from nubes.hcl.planned_keys import PlannedKeys
from nubes.hcl.sources import Sources, Written
from nubes.hcl.type_constraints import converted
from nubes.hcl.values import Encoded, Instance, Site, Slot, Value, from_data, gap, plain, unknown, without_error
from nubes.hcl.variable_files import Inputs, written_value

_CONSUMERS = ("resource", "data", "ephemeral", "action", "provider", "import")
_META = frozenset({"count", "for_each", "depends_on", "provider", "providers", "lifecycle", "//"})
_GUARDS = ("validation", "precondition", "postcondition")
_MOST_INSTANCES = 10_000
_STEPS_OF_A_MODULE = 20


class _AnyKey(str):
    """Stands for the instances that cannot be listed. It is told from a real key "*" by its type."""

    __slots__ = ()


class Context(NamedTuple):
    """What all modules of a configuration share."""

    sources: Sources
    inputs: Inputs
    keys: PlannedKeys
    log: Log


class _Namespace(Instance):
    """What stands before a dot, such as `var`."""

    def __init__(self, find: Callable[[str], Value]) -> None:
        self._find = find

    def attribute(self, name: str) -> Value:
        return self._find(name)

    def whole(self) -> Value:
        return unknown("")


class ModuleInstance:
    """An instance of a module."""

    def __init__(self, context: Context, path: ModulePath, call: "BlockInstance | None") -> None:
        self.context = context
        self.path = path
        self.call = call
        self._calls = calls_of(path)
        context.log.budget.spend(_STEPS_OF_A_MODULE)
        self.blocks = context.sources.blocks(self._calls)
        self._values: dict[Hashable, Value | None] = {}  # None for what was too much to follow
        self._instances: dict[Header, dict[Key, BlockInstance]] = {}
        self._expanding: set[Header] = set()
        self._repeats: dict[Header, Value] = {}  # the count or for_each that could not be evaluated

    def evaluator(self, written: Written, names: Mapping[str, Value] | None = None) -> Evaluator:
        return Evaluator(written.file, self.context.log, self._lookup, names or {})

    def once(self, key: Hashable, evaluate: Callable[[], Value]) -> Value:
        if key not in self._values:
            self._values[key] = gap("cycle")
            try:
                self._values[key] = evaluate()
            except RecursionError:
                self._values[key] = None
                raise
        if (value := self._values[key]) is None:
            raise TooComplexError
        return value

    def tree(self) -> Iterator["ModuleInstance"]:
        yield self
        for header in self.blocks:
            if header[0] == "module" and len(header) == 2:
                for call in self.instances(header).values():
                    yield from call.called.tree()

    def effects(self) -> Iterator[tuple[Address, dict[str, Any]]]:
        for header, blocks in self.blocks.items():
            if header[0] in ("provider", "import"):  # there may be several of one name
                for position, written in enumerate(blocks):
                    block = BlockInstance(self, Address(self.path, header, position), [written], {})
                    yield Address(self.path, header, position), plain(block.arguments) | block.repetition()
            elif header[0] in (*_CONSUMERS, "module"):
                for block in self.instances(header).values():
                    # The arguments of a module matter only through its resources, unless those cannot be read.
                    is_read = header[0] == "module" and block.called.blocks
                    self.context.log.budget.spend(0 if is_read else block.arguments.size // 100)
                    yield block.address, {} if is_read else plain(block.arguments)
                if header in self._repeats:
                    yield Address(self.path, header), {"for_each": plain(self._repeats[header])}

    def failed_conditions(self) -> Iterator[tuple[Address, int]]:
        """Yields each block that has a false condition, with that condition's position."""
        for header, blocks in self.blocks.items():
            if header[0] == "variable" and len(header) == 2:
                self._variable(header[1])
                self._converted(header[1], self._argument(header, "default") or Value(None))
            if header[0] in ("variable", "output", "resource", "data", "ephemeral"):
                for position, condition in enumerate(_conditions(blocks[0].block)):
                    for block in self.instances(header).values():
                        if block.is_false(condition):
                            yield block.address, position

    def output(self, name: str) -> Value:
        return self.once(("output", name), lambda: self._argument(("output", name), "value") or gap(name))

    def outputs(self) -> list[Value]:
        return [self.output(header[1]) for header in self.blocks if header[0] == "output" and len(header) == 2]

    def instances(self, header: Header) -> dict[Key, "BlockInstance"]:
        if header not in self.blocks or header in self._expanding:
            return {}
        if header not in self._instances:
            self._expanding.add(header)
            try:
                expanded = self._expand(header)
            finally:
                self._expanding.remove(header)
            self.context.log.budget.spend(len(expanded))
            self._instances[header] = {
                key: BlockInstance(self, Address(self.path, header, key), self.blocks[header], names)
                for key, names in expanded.items()
            }
        return self._instances[header]

    def _expand(self, header: Header) -> Mapping[Key, Mapping[str, Value]]:
        """Returns the keys of a block's instances, each with its `count` or `each`."""
        count, each = self._repeat(header, "count"), self._repeat(header, "for_each")
        repeat = count or each
        if repeat is None:
            return {None: {}}
        entries: dict[Key, Value]
        if count and type(number := to_number(count).data) is int and number <= _MOST_INSTANCES:
            entries = dict.fromkeys(range(number), count)
        elif each and (members := for_each_entries(each)) is not None:
            entries = dict(members.items())
        else:
            self._repeats[header] = repeat
            entries = {
                key: repeat.certain.get(str(key)) or replace(unknown(key, (repeat,)), computed=repeat.computed)
                for key in self._planned_keys(header)
            }
        return {key: _repetition(key, value, is_count=count is not None) for key, value in entries.items()}

    def _repeat(self, header: Header, name: str) -> Value | None:
        if not any(name in written.attributes for written in self.blocks[header]):
            return None
        return self.once((header, name), lambda: self._argument(header, name) or gap(name))

    def _planned_keys(self, header: Header) -> list[Key]:
        planned = self.context.keys
        keys = list(planned.of_block.get(Address(self.path, header), ()))
        return keys if planned.is_complete and (keys or self._shows_in_plans(header)) else [*keys, _AnyKey("*")]

    def _shows_in_plans(self, header: Header) -> bool:
        """Whether each instance of a block has a resource, so that a plan which lists none has none."""
        if header[0] != "module":
            return header[0] == "resource"
        inner = self.context.sources.blocks((*self._calls, header[1]))
        resources = (blocks for kind, blocks in inner.items() if kind[0] == "resource")
        return any(all(one.attributes.keys().isdisjoint(("count", "for_each")) for one in each) for each in resources)

    def _lookup(self, scope: str) -> Value:
        match scope:
            case "var":
                return Value(_Namespace(self._variable))
            case "local":
                return Value(_Namespace(self._local))
            case "module":
                return Value(_Namespace(lambda name: self._reference((scope, name))))
            case "path":
                return Value(_Namespace(self._path))
            case "terraform" | "tofu" | "self":
                return unknown(scope)
            case "data" | "ephemeral":
                return Value(_Namespace(lambda kind: self._of_type(scope, kind)))
        return self._of_type("resource", scope)

    def _path(self, name: str) -> Value:
        sources = self.context.sources
        if name == "module":
            return Value(os.path.relpath(sources.folder(self._calls) or sources.root, sources.root))
        return Value(".") if name == "root" else Value(str(sources.root.absolute())) if name == "cwd" else unknown(name)

    def _of_type(self, mode: str, kind: str) -> Value:
        return Value(_Namespace(lambda name: self._reference((mode, kind, name))))

    def _reference(self, header: Header) -> Value:
        return self.once(header, lambda: self._collection(header))

    def _collection(self, header: Header) -> Value:
        instances = {key: Value(block) for key, block in self.instances(header).items()}
        if header not in self.blocks or header in self._expanding:
            return gap(header)
        listed = {str(key): one for key, one in instances.items() if not isinstance(key, _AnyKey)}
        if len(listed) < len(instances):
            # What a data source gives is made of its arguments, whichever instance it is.
            make = gap if header[0] in ("resource", "module") else unknown
            return replace(make(header, instances.values()), certain=listed)
        if None in instances:
            return instances[None]
        is_list = any("count" in written.attributes for written in self.blocks[header])
        # A plan lists its keys in any order.
        return Value([listed[key] for key in sorted(listed, key=lambda key: (len(key), key))] if is_list else listed)

    def _local(self, name: str) -> Value:
        return self.once(("local", name), lambda: self._argument(("locals",), name) or gap(name))

    def _variable(self, name: str) -> Value:
        return self.once(("var", name), lambda: self._converted(name, self._given(name)))

    def _converted(self, name: str, value: Value) -> Value:
        declared = self.context.sources.find(self._calls, ("variable", name), "type")
        return converted(value, name, declared, Evaluator(None, self.context.log))

    def _given(self, name: str) -> Value:
        inputs = self.context.inputs
        given: Value | None
        if self.call:
            given = self.call.argument(name)
        elif name in inputs.outside:
            given = from_data(inputs.outside[name], name)
        elif (ephemeral := self._argument(("variable", name), "ephemeral")) and ephemeral.data is True:
            return unknown(name)  # a plan does not have it, so it cannot show that the files gave it
        else:
            given = written_value(self.context.sources, name, inputs.files.get(name))
        nullable = self._argument(("variable", name), "nullable")
        if given and (given.data is not None or not nullable or nullable.data is not False):
            return given
        default = self._argument(("variable", name), "default") or (gap if self.call else unknown)(name)
        if self.call and not given:
            given = Value(None, slots=(Slot(self.call.site, (name,)),))
        return default.instead_of(given) if given else default

    def _argument(self, header: Header, name: str) -> Value | None:
        for written in reversed(self.blocks.get(header, [])):
            if member := written.attributes.get(name):
                return self.evaluator(written).value(member.value)
        return None


class BlockInstance(Instance):
    """An instance of a resource, a data source or a module call."""

    def __init__(
        self, module: ModuleInstance, address: Address, blocks: list[Written], names: Mapping[str, Value]
    ) -> None:
        self.address = address
        self.site = Site(blocks[0].file, blocks[0].block)
        self._module = module
        self._blocks = blocks
        self._names = names
        self._written = {name: (written, member) for written in blocks for name, member in written.attributes.items()}
        if address.header[0] == "action":
            self._written |= {name: (written, member) for written in blocks for name, member in _config(written)}
        self.is_unlisted = isinstance(address.key, _AnyKey)

    @cached_property
    def called(self) -> ModuleInstance:
        path = (*self.address.module, Step(self.address.header[1], self.address.key))
        return ModuleInstance(self._module.context, path, self)

    @cached_property
    def arguments(self) -> Value:
        members = {name: value for name in self._written if name not in _META and (value := self.argument(name))}
        for written in self._blocks:
            for position, (header, nested) in enumerate(syntax.blocks(written.block)):
                if header[0] not in _META:
                    members[f"{header[0]} {position} {written.file}"] = self._value(written, nested)
        return Value(members, containers=(self.site,))

    def argument(self, name: str) -> Value | None:
        if name not in self._written:
            return None
        written, member = self._written[name]
        return self._module.once((self.address, name), lambda: self._value(written, member.value))

    def settled_arguments(self) -> dict[str, Any]:
        """Returns the data of the known arguments of a provider block."""
        settled = {}
        for name in self._written:
            with suppress(RecursionError):
                value = None if name in ("alias", "for_each", "//") else self.argument(name)
                if value and value.is_known and not isinstance(value.data, Encoded):
                    settled[name] = plain(value)
        return settled

    def provider_instance(self, key: str) -> "BlockInstance":
        """Returns one instance of a provider block that has for_each."""
        each = self.argument("for_each") or gap(key)
        value = (for_each_entries(each) or {}).get(key) or unknown(key)
        names = _repetition(key, value, is_count=False)
        return BlockInstance(self._module, self.address._replace(key=key), self._blocks, names)

    def provider_key(self, provider: str) -> str | None:
        """Follows a provider's name up through `provider` and `providers`, to the reference that has a key."""
        written, member = self._written.get("provider") or self._written.get("providers") or (None, None)
        if member and self.address.header[0] == "module":
            member = syntax.members(syntax.core(member.value)).get(provider)
        if written and member:
            for index in syntax.parts(member.value, "index"):
                for expression in syntax.parts(index.children[0], "expression"):
                    key = self._value(written, expression)
                    return as_text(key.data) if key.is_scalar else None
            provider = syntax.text_of(member.value)
        return self._module.call.provider_key(provider) if self._module.call else None

    def is_false(self, condition: Node) -> bool:
        return to_bool(self._value(self._blocks[0], condition)).data is False

    def repetition(self) -> dict[str, Any]:
        return {"for_each": plain(each)} if (each := self.argument("for_each")) else {}

    def attribute(self, name: str) -> Value:
        if self.address.header[0] == "module":
            return self.called.output(name) if self.called.blocks else gap(name, (self.arguments,))
        return self._module.once((self.address, "attribute", name), lambda: self._attribute(name))

    def whole(self) -> Value:
        return self._module.once(self.address, self._whole)

    @property
    def _as_source(self) -> tuple[Address, ...]:
        return (self.address,) if self.address.header[0] == "resource" else ()

    def _attribute(self, name: str) -> Value:
        is_passed_on = self.address.header[:2] == ("resource", "terraform_data") and name == "output"
        if argument := self.argument("input" if is_passed_on else name):
            return self._as_read((name,), argument)
        found = replace(unknown((self.address, name)), read_from=self._as_source)
        if not self._as_source:
            return replace(found, made_of=(self.whole(),))
        return replace(found, data=replace(found.data, id_of=self.address)) if name == "id" else found

    def _as_read(self, path: tuple[str, ...], argument: Value) -> Value:
        """Returns what reading an argument gives. The provider fills in what is null, also inside an object."""
        self._module.context.log.budget.spend()
        data = argument.data
        if argument.is_scalar or argument.id_of or isinstance(data, Encoded):
            return replace(argument, read_from=(*self._as_source, *argument.read_from))
        members = data if isinstance(data, dict) else dict(enumerate(data)) if isinstance(data, list) else {}
        held = members or argument.certain
        certain = {str(key): self._as_read((*path, str(key)), one) for key, one in held.items()}
        return replace(unknown((self.address, *path), [argument]), read_from=self._as_source, certain=certain)

    def _whole(self) -> Value:
        if self.address.header[0] == "module":
            is_read = bool(self.called.blocks)
            return without_error(unknown(self.address, self.called.outputs()) if is_read else gap(self.address))
        given = [value for name, value in self.arguments.data.items() if name in self._written]
        found = without_error(unknown(self.address, [self.arguments]))
        return replace(found, read_from=self._as_source, made_of=() if self._as_source else tuple(given))

    def _value(self, written: Written, node: Node) -> Value:
        return self._module.evaluator(written, self._names).value(node)


def _conditions(block: Node) -> Iterator[Node]:
    for header, nested in syntax.blocks(block):
        if header == ("lifecycle",):
            yield from _conditions(nested)
        elif header[0] in _GUARDS and (condition := syntax.members(nested).get("condition")):
            yield condition.value


def _config(action: Written) -> Iterator[tuple[str, syntax.Member]]:
    """Yields the members of an action's `config` block."""
    for header, block in syntax.blocks(action.block):
        if header == ("config",):
            yield from syntax.members(block).items()


def for_each_entries(each: Value) -> dict[str, Value] | None:
    """Returns the keys and values of a for_each, or None if its keys are not known."""
    if isinstance(each.data, dict):
        return each.data
    if isinstance(each.data, list) and all(item.is_scalar for item in each.data):
        return {as_text(item.data): item for item in each.data}
    return None


def _repetition(key: Key, value: Value, *, is_count: bool) -> dict[str, Value]:
    own = unknown(key) if isinstance(key, _AnyKey) else Value(key)
    return {"count": Value({"index": own})} if is_count else {"each": Value({"key": own, "value": value})}
