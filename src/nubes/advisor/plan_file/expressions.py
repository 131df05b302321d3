"""Evaluates the syntax of an HCL expression, as far as is needed to tell which resource it picks."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from tree_sitter import Node

from nubes.advisor.plan_file import functions
from nubes.advisor.plan_file.symbols import Computed, Value, is_scalar, member, plain, text
from nubes.hcl import syntax

Names: TypeAlias = Callable[[str], Value]  # the value of a reference's first word, such as `var`

_STEPS = ("get_attr", "index", "splat")
_WRAPPERS = ("expression", "collection_value", "template_expr", "operation", "for_expr", "template_interpolation")
_IGNORED = ("comment", "template_interpolation_start", "template_interpolation_end", "strip_marker")


class UnreadableError(Exception):
    """The files do not tell the value: one is missing, or the expression takes too many steps."""


class Evaluator:
    """Evaluates expressions, within one budget of steps for all."""

    def __init__(self, budget: int) -> None:
        self._budget = budget

    def evaluate(self, node: Node, names: Names) -> Value:
        """Raises UnreadableError."""
        self._budget -= 1
        if self._budget < 0 or node.has_error:
            raise UnreadableError
        children = [child for child in node.named_children if child.type not in _IGNORED]
        match node.type:
            case kind if kind in _WRAPPERS:
                return self._term(children, names)
            case "variable_expr":
                return names(syntax.text_of(node))
            case "literal_value":
                value = syntax.constant(node)
                return Computed() if value is syntax.NOT_CONSTANT else value
            case "tuple":
                return self._each(node, names)
            case "object":
                return self._object(node, names)
            case "function_call":
                return self._call(node, names)
            case "conditional":
                return self._conditional(node, names)
            case "binary_operation":
                return self._binary(node, names)
            case "unary_operation":
                value = self._term(children, names)
                return not value if isinstance(value, bool) else Computed((value,))
            case "for_tuple_expr" | "for_object_expr":
                return self._for(node, names)
            case "template_literal":
                written = syntax.text_of(node)
                return Computed() if "\\" in written or "{" in written else written
            case "quoted_template":
                return self._template(node, children[1:-1], names)
        return Computed(tuple(self.evaluate(child, names) for child in children))

    def _each(self, holder: Node, names: Names) -> list[Value]:
        return [self.evaluate(child, names) for child in syntax.parts(holder, "expression")]

    def _term(self, nodes: Sequence[Node], names: Names) -> Value:
        """Evaluates a value and the steps after it, which the grammar leaves side by side."""
        return self._follow(self.evaluate(nodes[0], names), nodes[1:], names) if nodes else Computed()

    def _follow(self, value: Value, steps: Sequence[Node], names: Names) -> Value:
        for step in steps:
            inner = step.named_children[-1] if step.type in _STEPS else step
            if step.type == "get_attr":
                value = member(value, syntax.text_of(inner))
            elif inner.type == "new_index":
                value = member(value, self._each(inner, names)[0])
            elif inner.type == "legacy_index":
                value = member(value, syntax.text_of(inner).strip(". "))
            elif step.type == "splat" and isinstance(value, list):
                value = [self._follow(item, inner.named_children, names) for item in value]
            else:
                value = Computed((value,))
        return value

    def _template(self, node: Node, parts: Sequence[Node], names: Names) -> Value:
        pieces = [self.evaluate(part, names) for part in parts]
        # The grammar leaves the blanks around a literal out of it.
        if sum(part.end_byte - part.start_byte for part in parts) + 2 != node.end_byte - node.start_byte:
            return Computed(tuple(pieces))
        return functions.joined(pieces)

    def _object(self, node: Node, names: Names) -> Value:
        pairs = []
        for element in syntax.parts(node, "object_elem"):
            key, value = syntax.parts(element, "expression")
            is_bare = key.child_count == 1 and key.children[0].type == "variable_expr"
            pairs.append((syntax.text_of(key) if is_bare else self.evaluate(key, names), self.evaluate(value, names)))
        return _as_map(pairs)

    def _call(self, node: Node, names: Names) -> Value:
        groups = syntax.parts(node, "function_arguments")
        arguments = self._each(groups[0], names) if groups else []
        if groups and syntax.parts(groups[0], "ellipsis"):
            if not isinstance(arguments[-1], list):
                return Computed(tuple(arguments))
            arguments = [*arguments[:-1], *arguments[-1]]
        return functions.call(syntax.text_of(node.children[0]), arguments)

    def _conditional(self, node: Node, names: Names) -> Value:
        condition, *branches = syntax.parts(node, "expression")
        holds = plain(self.evaluate(condition, names))
        if isinstance(holds, bool):
            return self.evaluate(branches[0 if holds else 1], names)
        return Computed(tuple(self.evaluate(branch, names) for branch in branches))

    def _binary(self, node: Node, names: Names) -> Value:
        children = [child for child in node.children if child.type not in (*_IGNORED, "(", ")")]
        at = next(position for position, child in enumerate(children) if not child.is_named)
        left, right = self._term(children[:at], names), self._term(children[at + 1 :], names)
        return functions.operate(children[at].type, left, right)

    def _for(self, node: Node, names: Names) -> Value:
        (intro,) = syntax.parts(node, "for_intro")
        variables = [syntax.text_of(name) for name in syntax.parts(intro, "identifier")]
        (collection,) = self._each(intro, names)
        is_known = isinstance(collection, dict | list) and not syntax.parts(node, "ellipsis")
        entries: list[tuple[Value, Value]] = [(Computed(), Computed((collection,)))]
        if isinstance(collection, dict):
            entries = sorted(collection.items(), key=lambda entry: entry[0])
        elif isinstance(collection, list):
            entries = list(enumerate(collection))
        results = []
        for entry in entries:
            inner = _with(names, dict(zip(variables, entry[-len(variables) :], strict=True)))
            conditions = [plain(self._each(one, inner)[0]) for one in syntax.parts(node, "for_cond")]
            if not any(condition is False for condition in conditions):
                is_known = is_known and all(condition is True for condition in conditions)
                results.append(self._each(node, inner))
        if not is_known:
            return Computed(tuple(results))
        return _as_map(results) if node.type == "for_object_expr" else [value for (value,) in results]


def _as_map(pairs: Sequence[Sequence[Value]]) -> Value:
    if all(is_scalar(plain(key)) for key, _ in pairs):
        return {text(plain(key)): value for key, value in pairs}
    return Computed(tuple(value for _, value in pairs))


def _with(names: Names, bound: Mapping[str, Value]) -> Names:
    return lambda name: bound[name] if name in bound else names(name)
