"""Evaluates simple expressions of a configuration, to tell which instances a block declares and what they are named.

It knows constants, variables, locals, `each`, `count`, templates, `for` and a few functions. All else is UNKNOWN.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Final

from tree_sitter import Node

from nubes.advisor.plan_file.addresses import Key, ModulePath, Step, calls_of
from nubes.common.sentinels import UNKNOWN
from nubes.hcl import syntax
from nubes.hcl.sources import Sources, Written

_DEEPEST: Final = 60
_MOST_INSTANCES: Final = 10_000
# Locals that refer to each other can take exponential time, so the work is limited.
_MOST_STEPS: Final = 500_000


class _Set(dict[str, str]):
    """A set of strings, in the form in which `for_each` and `for` take it: each is its own key."""


def _text(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str | int):
        raise TypeError(value)
    return str(value)


def _elements(value: Any) -> list[Any]:
    return list(value) if isinstance(value, _Set) else value


_FUNCTIONS: Final[Mapping[str, Callable[..., Any]]] = {
    "toset": lambda value: _Set({_text(one): _text(one) for one in sorted(_elements(value))}),
    "tolist": _elements,
    "tomap": lambda value: value,
    "tostring": _text,
    "length": len,
    "keys": sorted,
    "values": lambda value: [value[key] for key in sorted(value)],
    "sort": lambda value: sorted(_elements(value)),
    "concat": lambda *lists: [one for each in lists for one in each],
    "merge": lambda *maps: {key: one for each in maps for key, one in each.items()},
    "element": lambda values, index: values[index % len(values)],
    "lower": str.lower,
    "upper": str.upper,
}


@dataclass(frozen=True)
class Scope:
    """Where an expression stands: the module instance, and `each`, `count` and the variables of a `for`."""

    module: ModulePath = ()
    names: Mapping[str, Any] = field(default_factory=dict)
    caller: "Scope | None" = None  # where the module's arguments stand


@dataclass(frozen=True)
class Declared:
    """A resource block or one of its instances, as the value of a reference."""

    module: ModulePath
    type: str
    step: Step


@dataclass(frozen=True)
class _Namespace:
    """`var`, `local` or a resource type, before the name that follows it."""

    name: str
    scope: Scope


class Configuration:
    """The files of a configuration, with the values of the root module's variables."""

    def __init__(self, sources: Sources, variables: Mapping[str, Any]) -> None:
        self._sources = sources
        self._variables = variables
        self._named: dict[tuple[ModulePath, str, str], Any] = {}
        self._steps = 0

    def modules(self, calls: tuple[str, ...]) -> list[Scope] | None:
        """Returns the instances of a module, or None if they cannot be told."""
        if not calls:
            return [Scope()]
        found = []
        if (outers := self.modules(calls[:-1])) is None:
            return None
        for outer in outers:
            if (instances := self.instances(outer, ("module", calls[-1]))) is None:
                return None
            found += [Scope((*outer.module, Step(calls[-1], key)), caller=scope) for key, scope in instances.items()]
        return found if len(found) <= _MOST_INSTANCES else None

    def instances(self, scope: Scope, header: tuple[str, ...]) -> dict[Key, Scope] | None:
        """Returns the instances of a block by their keys, or None if they cannot be told."""
        if self._block(scope, header) is None:
            return None
        if (count := self.argument(scope, header, "count")) is not None:
            if not isinstance(count, int) or count > _MOST_INSTANCES:
                return None
            return {index: replace(scope, names={"count": {"index": index}}) for index in range(count)}
        if (each := self.argument(scope, header, "for_each")) is not None:
            # A plan's JSON writes a variable of a set type as a list.
            if isinstance(each, list) and all(isinstance(key, str) for key in each):
                each = {key: key for key in each}
            if not isinstance(each, dict):
                return None
            return {key: replace(scope, names={"each": {"key": key, "value": each[key]}}) for key in each}
        return {None: scope}

    def argument(self, scope: Scope, header: tuple[str, ...], name: str, depth: int = 0) -> Any:
        """Evaluates an argument of a block. None if it is not written."""
        written = self._block(scope, header, name)
        if written is None or name not in written.attributes:
            return None
        return self._value(written.attributes[name].value, scope, depth + 1)

    def _block(self, scope: Scope, header: tuple[str, ...], name: str | None = None) -> Written | None:
        return self._sources.find(calls_of(scope.module), header, name)

    def _value(self, node: Node, scope: Scope, depth: int) -> Any:
        self._steps += 1
        if depth > _DEEPEST or self._steps > _MOST_STEPS:
            return UNKNOWN
        try:
            return self._evaluate(node, scope, depth + 1)
        except (LookupError, TypeError, ValueError, AttributeError, ZeroDivisionError):
            return UNKNOWN  # an operand is unknown, or of a type that Terraform would refuse too

    def _evaluate(self, node: Node, scope: Scope, depth: int) -> Any:
        if (constant := syntax.constant(node)) is not syntax.NOT_CONSTANT:
            return constant
        node = syntax.core(node)
        inner = [child for child in node.named_children if child.type != "comment"]
        match node.type:
            case "expression":
                value = self._value(inner[0], scope, depth)
                for step in inner[1:]:
                    value = self._member(value, self._key(step, scope, depth), depth)
                return value
            case "variable_expr":
                name = syntax.text_of(node)
                return scope.names[name] if name in scope.names else _Namespace(name, scope)
            case "quoted_template":
                return "".join(self._pieces(inner[1:-1], scope, depth))
            case "tuple":
                return [self._value(item, scope, depth) for item in syntax.parts(node, "expression")]
            case "object":
                return self._object(node, scope, depth)
            case "function_call":
                arguments = [one for group in inner[1:] for one in group.named_children if one.type != "comment"]
                return _FUNCTIONS[syntax.text_of(inner[0])](*(self._value(one, scope, depth) for one in arguments))
            case "conditional":
                condition = self._value(inner[0], scope, depth)
                return (
                    self._value(inner[1 if condition else 2], scope, depth) if isinstance(condition, bool) else UNKNOWN
                )
            case "for_expr":
                return self._loop(inner[0], scope, depth)
        return UNKNOWN

    def _pieces(self, parts: list[Node], scope: Scope, depth: int) -> Iterator[str]:
        for part in parts:
            if part.type == "template_literal" and "\\" not in syntax.text_of(part):
                yield syntax.text_of(part)
            elif part.type == "template_interpolation":
                yield _text(self._value(syntax.parts(part, "expression")[0], scope, depth))
            else:
                raise ValueError(part.type)

    def _object(self, node: Node, scope: Scope, depth: int) -> dict[str, Any]:
        found = {}
        for name, member in syntax.members(node).items():
            written = member.node.children[0]
            is_literal = name.isidentifier() or syntax.constant(written) is not syntax.NOT_CONSTANT
            is_bare = syntax.core(written).type == "variable_expr" and not name.startswith("(")
            key = name if is_literal or is_bare else _text(self._value(written, scope, depth))
            found[key] = self._value(member.value, scope, depth)
        return found

    def _loop(self, node: Node, scope: Scope, depth: int) -> Any:
        if syntax.parts(node, "for_cond", "ellipsis"):
            return UNKNOWN
        (intro,) = syntax.parts(node, "for_intro")
        names = [syntax.text_of(name) for name in syntax.parts(intro, "identifier")]
        over = self._value(syntax.parts(intro, "expression")[0], scope, depth)
        pairs = sorted(over.items()) if isinstance(over, dict) else enumerate(over)
        scopes = (
            replace(scope, names={**scope.names, **dict(zip(reversed(names), (value, key), strict=False))})
            for key, value in pairs
        )
        rows = [[self._value(part, inner, depth) for part in syntax.parts(node, "expression")] for inner in scopes]
        return (
            {_text(key): value for key, value in rows} if node.type == "for_object_expr" else [row[0] for row in rows]
        )

    def _key(self, step: Node, scope: Scope, depth: int) -> Any:
        if step.type == "get_attr":
            return syntax.text_of(step.named_children[-1])
        if step.type != "index":
            raise ValueError(step.type)
        index = step.named_children[0]
        if index.type == "legacy_index":
            return int(syntax.text_of(index).lstrip("."))
        return self._value(syntax.parts(index, "expression")[0], scope, depth)

    def _member(self, value: Any, key: Any, depth: int) -> Any:
        if isinstance(value, _Namespace):
            if value.name in ("var", "local"):
                return self._named_value(value, key, depth)
            is_resource = self._block(value.scope, ("resource", value.name, key)) is not None
            return Declared(value.scope.module, value.name, Step(key)) if is_resource else UNKNOWN
        if isinstance(value, Declared):
            is_repeated = any(
                name in written.attributes
                for written in self._sources.find_all(calls_of(value.module), ("resource", value.type, value.step.name))
                for name in ("count", "for_each")
            )
            if is_repeated and value.step.key is None:
                return replace(value, step=Step(value.step.name, key)) if isinstance(key, int | str) else UNKNOWN
            # Its id and its name both stand for the instance.
            return value if key in ("id", "resource_name") else UNKNOWN
        return value[key] if isinstance(value, dict | list) else UNKNOWN

    def _named_value(self, namespace: _Namespace, name: str, depth: int) -> Any:
        scope = replace(namespace.scope, names={})
        known_as = (scope.module, namespace.name, name)
        if known_as not in self._named:
            if namespace.name == "local":
                value = self.argument(scope, ("locals",), name, depth)
            elif scope.caller is None:
                value = self._variables.get(name, UNKNOWN)
            else:
                value = self.argument(scope.caller, ("module", scope.module[-1].name), name, depth)
                if value is None:
                    value = self.argument(scope, ("variable", name), "default", depth)
            self._named[known_as] = UNKNOWN if value is None else value
        return self._named[known_as]
