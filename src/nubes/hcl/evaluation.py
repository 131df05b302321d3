"""Evaluates an expression as far as the text allows, and keeps track of where each part of the result is written."""

import operator
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tree_sitter import Node

from nubes.common.json_values import as_text
from nubes.hcl import syntax
from nubes.hcl.budget import Budget, check_size
from nubes.hcl.functions import FUNCTIONS, to_bool, to_number
from nubes.hcl.syntax import NOT_CONSTANT
from nubes.hcl.values import Instance, Site, Unknown, Value, unknown, without_error

_STEPS = ("get_attr", "index", "splat")
_OPERATIONS = ("operation", "binary_operation", "unary_operation")
_WRAPPERS = ("collection_value", "literal_value", "template_expr", "for_expr")
# From the loosest to the tightest.
_PRECEDENCE = (("||",), ("&&",), ("==", "!="), ("<", "<=", ">", ">="), ("+", "-"), ("*", "/", "%"))
_LARGEST_NUMBER = 2**53  # above it, a float is not exact
_ON_NUMBERS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left / right if right and left % right == 0 else None,
    "%": lambda left, right: left % right if left >= 0 and right > 0 else None,
}


@dataclass
class Log:
    """What evaluations came across, and what they may still spend."""

    read_keys: set[Site] = field(default_factory=set)  # the keys that an expression asked for by name
    faults: set[tuple[Path | None, str]] = field(default_factory=set)  # the attributes that were needed and missing
    budget: Budget = field(default_factory=Budget)


@dataclass(frozen=True)
class Evaluator:
    """Evaluates the expressions of one file. Raises RecursionError for what is too deep or too much to follow."""

    file: Path | None  # None for text that is in no file as it stands
    log: Log = field(default_factory=Log)
    lookup: Callable[[str], Value] = unknown  # gives the value of a name, such as `var`
    names: Mapping[str, Value] = field(default_factory=dict)  # `each`, `count`, and the variables of a `for`

    def site(self, node: Node) -> Site | None:
        return Site(self.file, node) if self.file else None

    def value(self, expression: Node) -> Value:
        self.log.budget.spend()
        found = self._opaque(expression) if syntax.is_garbled(expression) else self._operation(_tokens(expression))
        check_size(found.size)
        if found.site or found.computed or not (found.inputs or found.is_unknown):
            return found
        return replace(found, computed=self.site(expression))

    def member(self, holder: Value, key: Value) -> Value:
        """Returns `holder[key]`."""
        data, index = holder.data, to_number(key).data
        if isinstance(data, list) and type(index) is int and 0 <= index < len(data):
            item: Value = data[index]
            return item
        name = as_text(key.data) if key.is_scalar else None
        if name is not None and name in holder.certain:
            return holder.certain[name]
        if name is None or (holder.is_unknown and not holder.is_error):
            return replace(unknown("index", (holder, key)), made_of=(holder,))
        if isinstance(data, Instance):
            return data.attribute(name)
        if isinstance(data, dict) and name in data:
            self.log.read_keys.update(holder.keys.get(name, ()))
            found: Value = data[name]
            return found
        self.log.faults.add((self.file, name))
        return replace(holder.missing(name), data=Unknown(name, is_error=True))

    def _operation(self, tokens: Sequence[Node]) -> Value:
        for signs in _PRECEDENCE if len(tokens) > 2 else ():
            for at in reversed(range(1, len(tokens))):
                if tokens[at].type in signs and tokens[at - 1].is_named:
                    return _binary(tokens[at].type, self._operation(tokens[:at]), self._operation(tokens[at + 1 :]))
        if not tokens:
            return unknown("nothing")
        if tokens[0].is_named:
            return self._traverse(self._term(tokens[0]), tokens[1:])
        operand, sign = self._operation(tokens[1:]), tokens[0].type
        if sign == "!" and isinstance(truth := to_bool(operand).data, bool):
            return Value(not truth, inputs=(operand,))
        if sign == "-" and type(operand.data) in (int, float):
            whole = tokens[0].parent
            site = self.site(whole) if whole and syntax.constant(whole) == -operand.data else None
            return Value(-operand.data, site, inputs=(operand,))
        return unknown(sign, (operand,))

    def _traverse(self, value: Value, steps: Sequence[Node]) -> Value:
        for position, step in enumerate(steps):
            if step.type == "get_attr":
                value = self.member(value, Value(syntax.text_of(step.children[-1])))
            elif step.type == "index":
                keys = syntax.parts(step.children[0], "expression")
                value = self.member(value, self.value(keys[0]) if keys else Value(syntax.text_of(step).strip(". ")))
            elif step.type == "splat" and isinstance(value.data, list):
                rest = [*syntax.parts(step.children[0], *_STEPS), *steps[position + 1 :]]
                # After the older `.*`, the first `[...]` picks from the whole result.
                is_older = step.children[0].type == "attr_splat"
                ends = (at for at, one in enumerate(rest) if is_older and syntax.parts(one, "new_index"))
                end = next(ends, len(rest))
                self.log.budget.spend(len(value.data) // 10)
                items = Value([self._traverse(item, rest[:end]) for item in value.data], inputs=(value,))
                return self._traverse(items, rest[end:])
            else:
                value = self._opaque(step, value)
        return value

    def _term(self, node: Node) -> Value:
        while node.type in _WRAPPERS and len(node.named_children) == 1:
            node = node.named_children[0]
        match node.type:
            case "expression":
                return self.value(node)
            case "variable_expr":
                name = syntax.text_of(node)
                return self.names[name] if name in self.names else self.lookup(name)
            case "tuple":
                return Value([self.value(item) for item in syntax.parts(node, "expression")], self.site(node))
            case "object":
                return self.object(node)
            case "function_call":
                return self._call(node)
            case "conditional" if len(branches := syntax.parts(node, "expression")) == 3:
                return self._conditional(self.value(branches[0]), branches[1:])
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node) or self._opaque(node)
            case "quoted_template":
                return self._template(node)
        data = syntax.constant(node)
        if data is NOT_CONSTANT:
            return self._opaque(node)
        is_indented = node.type == "heredoc_template" and syntax.text_of(node).startswith("<<-")
        return Value(textwrap.dedent(data) if is_indented else data, self.site(node))

    def _conditional(self, condition: Value, branches: Sequence[Node]) -> Value:
        if isinstance(truth := to_bool(condition).data, bool):
            return self.value(branches[0 if truth else 1])
        either = tuple(map(self.value, branches))
        return replace(without_error(unknown("?", (condition, *either))), made_of=either)

    def object(self, node: Node) -> Value:
        members, keys = {}, {}
        for element in syntax.parts(node, "object_elem"):
            written = element.children[0]
            is_bare = [child.type for child in written.children] == ["variable_expr"]
            key = Value(syntax.text_of(written), self.site(written)) if is_bare else self.value(written)
            if not key.is_scalar:
                return self._opaque(node)
            members[as_text(key.data)] = self.value(element.children[-1])
            keys[as_text(key.data)] = (key.site,) if key.site else ()
        site = self.site(node)
        return Value(members, site, containers=(site,) if site else (), keys=keys)

    def _call(self, node: Node) -> Value:
        name = syntax.text_of(node.children[0])
        group = next(iter(syntax.parts(node, "function_arguments")), node)
        arguments = [self.value(argument) for argument in syntax.parts(group, "expression")]
        if syntax.parts(group, "ellipsis"):
            if not arguments or not isinstance(arguments[-1].data, list):
                return unknown(name, arguments)
            arguments = [*arguments[:-1], *arguments[-1].data]
        if name == "lookup" and len(arguments) in (2, 3) and _can_look_up(*arguments[:2]):
            found = self.member(*arguments[:2])
            return arguments[2].instead_of(found) if found.is_error and len(arguments) == 3 else found
        self.log.budget.spend(sum(argument.size for argument in arguments) // 100)
        result = FUNCTIONS[name](arguments) if name in FUNCTIONS else None
        if result is None and name == "try":
            return unknown(name, (argument for argument in arguments if not argument.is_error))
        return result or unknown(name, arguments)

    def _for(self, node: Node) -> Value | None:
        (intro,) = syntax.parts(node, "for_intro")
        names = [syntax.text_of(name) for name in reversed(syntax.parts(intro, "identifier"))]
        collection = self.value(syntax.parts(intro, "expression")[0])
        if not isinstance(collection.data, list | dict) or syntax.parts(node, "ellipsis"):
            return None
        conditions = [part for clause in syntax.parts(node, "for_cond") for part in syntax.parts(clause, "expression")]
        rows = []
        for key, item in _entries(collection):
            spelled = next(iter(collection.keys.get(str(key), ())), None)
            inner = replace(self, names={**self.names, **dict(zip(names, (item, Value(key, spelled)), strict=False))})
            is_kept = to_bool(inner.value(conditions[0])).data if conditions else True
            if not isinstance(is_kept, bool):
                return None
            if is_kept:
                rows.append([inner.value(part) for part in syntax.parts(node, "expression")])
        if node.type == "for_tuple_expr":
            return Value([row[0] for row in rows], inputs=(collection,))
        if not all(len(row) == 2 and row[0].is_scalar for row in rows):
            return None
        keys = {as_text(key.data): (key.site,) for key, _ in rows if key.site}
        return Value({as_text(key.data): member for key, member in rows}, keys=keys, inputs=(collection,))

    def _template(self, node: Node) -> Value:
        pieces = []
        for part in node.named_children[1:-1]:
            inner = syntax.parts(part, "expression")
            if part.type == "template_interpolation" and inner and not syntax.parts(part, "strip_marker"):
                pieces.append(inner[0])
            elif part.type != "template_literal":
                return self._opaque(node)
        values = [self.value(piece) for piece in pieces]
        # The grammar leaves the spaces around an interpolation out of the literals, so the text between is cut out.
        source, between, position = node.text or b"", [], 1
        for part in syntax.parts(node, "template_interpolation"):
            between.append(source[position : part.start_byte - node.start_byte].decode(errors="replace"))
            position = part.end_byte - node.start_byte
        between.append(source[position:-1].decode(errors="replace"))
        if len(values) == 1 and not any(between):
            return values[0]
        if not all(value.is_scalar for value in values) or any(sign in text for text in between for sign in "\\{"):
            return unknown(between, values)
        texts = [*(as_text(value.data) for value in values), ""]
        return Value("".join(map(operator.add, between, texts)), inputs=tuple(values))

    def _opaque(self, node: Node, *inputs: Value) -> Value:
        """Returns an unknown value that depends on all that the text refers to."""
        found, nodes = list(inputs), list(syntax.descendants(node))
        self.log.budget.spend(len(nodes) // 10)
        loops = (one for one in nodes if one.type in ("for_intro", "template_for_start"))
        bound = [syntax.text_of(name) for loop in loops for name in syntax.parts(loop, "identifier")]
        # Outside its loop, such a name may still mean the outer one.
        names = {name: unknown(name, filter(None, [self.names.get(name)])) for name in bound}
        inner = replace(self, names={**self.names, **names})
        for name in nodes:
            if name.type == "variable_expr":
                steps, step = [], name.next_named_sibling
                while step and step.type in _STEPS:
                    steps.append(step)
                    step = step.next_named_sibling
                found.append(inner._traverse(inner._term(name), steps))
        # What is missing may be in a branch that is not taken.
        return without_error(unknown(syntax.text_of(node), found))


def _can_look_up(holder: Value, key: Value) -> bool:
    return key.is_scalar and (not holder.is_unknown or as_text(key.data) in holder.certain)


def _tokens(expression: Node) -> list[Node]:
    """Lists the terms, steps and operators of an expression. The grammar's own nesting of operators is not HCL's."""
    if expression.type not in ("expression", *_OPERATIONS):
        return [expression]
    tokens = []
    for child in expression.children:
        if child.type in _OPERATIONS:
            tokens += _tokens(child)
        elif child.type not in ("comment", "(", ")"):
            tokens.append(child)
    return tokens


def _entries(collection: Value) -> list[tuple[Any, Value]]:
    if isinstance(collection.data, dict):
        return sorted(collection.data.items())
    return [(item.data if collection.is_set else position, item) for position, item in enumerate(collection.data)]


def _binary(sign: str, left: Value, right: Value) -> Value:
    inputs = (left, right)
    numbers = [to_number(one).data for one in inputs]
    truths = [to_bool(one).data for one in inputs]
    if sign in _ON_NUMBERS and all(type(one) in (int, float) and abs(one) < _LARGEST_NUMBER for one in numbers):
        result = _ON_NUMBERS[sign](*numbers)
        # Terraform's fractions are more exact than Python's.
        if result is not None and result == int(result) and abs(result) < _LARGEST_NUMBER:
            return Value(result if isinstance(result, bool) else int(result), inputs=inputs)
    if sign in ("&&", "||") and all(isinstance(truth, bool) for truth in truths):
        return Value(all(truths) if sign == "&&" else any(truths), inputs=inputs)
    has_null = any(one.data is None for one in inputs) and not any(one.is_unknown for one in inputs)
    if sign in ("==", "!=") and (has_null or (left.is_scalar and right.is_scalar)):
        is_equal = left.data == right.data and isinstance(left.data, bool) == isinstance(right.data, bool)
        return Value(is_equal == (sign == "=="), inputs=inputs)
    return unknown(sign, inputs)
