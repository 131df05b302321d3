"""Parses HCL into a syntax tree that keeps every byte, and reads blocks, constants and references from it."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Any, Final, NamedTuple

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

NOT_CONSTANT: Final = object()

_LONG_ESCAPE = re.compile(r"\\\\|\\U([0-9a-fA-F]{8})")
_STEPS = ("get_attr", "index", "splat")
# An expression that is nested deeper is left unread, like a computed one.
_DEEPEST = 64


class Member(NamedTuple):
    """`name = value`, in a block or in an object."""

    node: Node
    value: Node


def parse(source: bytes) -> Node:
    return _parser().parse(source).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def parts(node: Node, *types: str) -> list[Node]:
    """Returns the children that have one of these types."""
    return [child for child in node.children if child.type in types]


def descendants(node: Node) -> Iterator[Node]:
    waiting = [node]
    while waiting:
        current = waiting.pop()
        yield current
        waiting += reversed(current.children)


def ancestors(node: Node) -> list[Node]:
    """Returns the node and all that hold it, the file first."""
    found = [node]
    while parent := found[0].parent:
        found.insert(0, parent)
    return found


def block_type(node: Node) -> str | None:
    """Returns the type of the top-level block that holds a node. In a JSON file, that is the outermost key."""
    outer = next((one for one in ancestors(node) if one.type in ("block", "object_elem", "attribute")), None)
    return text_of(outer.children[0]).strip('"') if outer and outer.type != "attribute" else None


def blocks(file: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    """The top-level blocks, each with its type and labels."""
    for body in parts(file, "body"):
        for block in parts(body, "block"):
            yield tuple(text_of(word).strip('"') for word in parts(block, "identifier", "string_lit")), block


def members(container: Node) -> dict[str, Member]:
    """Returns the members of a block or an object, by name. A computed key is given as it is written."""
    found = {}
    for holder in parts(container, "body") or [container]:
        for node in parts(holder, "attribute", "object_elem"):
            key, value = parts(node, "identifier", "expression")[0], node.children[-1]
            name = constant(key) if core(key).type not in ("object", "tuple") else None
            found[name if isinstance(name, str) else text_of(key)] = Member(node, value)
    return found


def core(expression: Node) -> Node:
    """Unwraps an expression to the object, tuple, call or literal that it is."""
    wrappers = ("expression", "collection_value", "literal_value", "template_expr", "operation")
    while expression.type in wrappers and len(expression.named_children) == 1:
        expression = expression.named_children[0]
    return expression


def encoded(expression: Node) -> Node | None:
    """The argument, if the expression is a call of jsonencode."""
    call = core(expression)
    if call.type != "function_call" or text_of(call.children[0]) != "jsonencode":
        return None
    arguments = [argument for group in parts(call, "function_arguments") for argument in parts(group, "expression")]
    return arguments[0] if len(arguments) == 1 else None


def constant(expression: Node, depth: int = 0) -> Any:
    """The value of an expression made of literals alone, or NOT_CONSTANT."""
    if depth > _DEEPEST:
        return NOT_CONSTANT
    node = core(expression)
    if node.type == "tuple":
        items = [constant(item, depth + 1) for item in parts(node, "expression")]
        return NOT_CONSTANT if NOT_CONSTANT in items else items
    if node.type == "object":
        fields = {name: constant(member.value, depth + 1) for name, member in members(node).items()}
        return NOT_CONSTANT if NOT_CONSTANT in fields.values() else fields
    if node.type == "heredoc_template" and not parts(node, "template_interpolation", "template_directive"):
        return "\n".join(text_of(node).splitlines()[1:-1]) + "\n"
    if node.type in ("bool_lit", "null_lit", "numeric_lit", "string_lit", "unary_operation"):
        with suppress(ValueError):
            return json.loads(json_spelling(text_of(node)), strict=False)
    return NOT_CONSTANT


def json_spelling(literal: str) -> str:
    """Respells the escapes that HCL has and JSON lacks."""
    return _LONG_ESCAPE.sub(_as_json_escape, literal).replace("$${", "${").replace("%%{", "%{")


def is_garbled(expression: Node) -> bool:
    """Whether an expression has syntax that is not understood, other than in the expressions that it holds."""
    waiting = [expression]
    while waiting:
        node = waiting.pop()
        if node.is_error or node.is_missing:
            return True
        waiting += (child for child in node.children if child.has_error and child.type != "expression")
    return False


def references(expression: Node) -> list[str]:
    """Lists what the expression refers to, as a plan's JSON does: each traversal up to its first computed step."""
    found = []
    for node in descendants(expression):
        if node.type == "variable_expr":
            traversal, step = text_of(node), node.next_named_sibling
            while step is not None and step.type in _STEPS and _is_fixed(step):
                traversal, step = traversal + text_of(step).strip(), step.next_named_sibling
            found.append(traversal)
    return list(dict.fromkeys(found))


def _is_fixed(step: Node) -> bool:
    keys = [node for node in descendants(step) if node.type == "expression"]
    return step.type != "splat" and all(constant(key) is not NOT_CONSTANT for key in keys)


def _as_json_escape(match: re.Match[str]) -> str:
    code = int(match[1], 16) if match[1] else None
    return json.dumps(chr(code))[1:-1] if code is not None and code <= 0x10FFFF else match[0]


@cache
def _parser() -> Parser:
    return Parser(Language(tree_sitter_hcl.language()))
