"""Reads `.tf.json` and `.tfvars.json` files into the same syntax tree as HCL, with the same byte offsets.

JSON is nearly an HCL object, and Terraform reads its strings as templates. So only a few tokens need another spelling.
"""

import json
import re
from collections.abc import Iterator

from tree_sitter import Node

from nubes.hcl import syntax

TOKEN = re.compile(rb'"(?:[^"\\]|\\.)*+"|-?[0-9][0-9.eE+-]*|true|false|null')

_LABELS = {"resource": 2, "data": 2, "ephemeral": 2, "module": 1, "variable": 1, "output": 1, "provider": 1, "check": 1}
_NEEDS_RESPELLING = re.compile(rb"\\|[$%]\{")
_INTERPOLATION = re.compile(r"\$\{[^}]*\}")
_UNREADABLE = b"_"  # a name that nothing defines, so the value counts as computed


def parse(source: bytes) -> Node:
    return syntax.parse(TOKEN.sub(_respelled, source))


def top(file: Node) -> Node:
    """Returns the object that is the whole file, or the file itself if it is not one."""
    return next(iter(syntax.parts(file, "object")), file)


def blocks(file: Node) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Yields the body of each block, with its type and labels."""
    for name, value in _properties(top(file)):
        yield from _bodies((name,), value, _LABELS.get(name, 0))


def _bodies(header: tuple[str, ...], value: Node, labels: int) -> Iterator[tuple[tuple[str, ...], Node]]:
    # At each level, an array of objects may stand for an object.
    node = syntax.core(value)
    for body in map(syntax.core, syntax.parts(node, "expression")) if node.type == "tuple" else [node]:
        if body.type == "object" and not labels:
            yield header, body
        elif body.type == "object":
            for label, inner in _properties(body):
                yield from _bodies((*header, label), inner, labels - 1)


def _properties(body: Node) -> Iterator[tuple[str, Node]]:
    """Yields the properties of an object. A name may come twice."""
    for element in syntax.parts(body, "object_elem"):
        if isinstance(name := syntax.constant(element.children[0]), str):
            yield name, element.children[-1]


def _respelled(match: re.Match[bytes]) -> bytes:
    token = match[0]
    if not token.startswith(b'"'):
        has_bare_exponent = re.fullmatch(rb"-?[0-9]+[eE].*", token)
        return _UNREADABLE.ljust(len(token)) if has_bare_exponent else token
    if not _NEEDS_RESPELLING.search(token):
        return token
    try:
        text = json.dumps(json.loads(token), ensure_ascii=False)
        spelled = _INTERPOLATION.sub(lambda code: code[0].replace('\\"', '"'), text).encode()
    except ValueError:
        spelled = _UNREADABLE
    is_usable = len(spelled) <= len(token) and not syntax.parse(b"a = " + spelled).has_error
    return (spelled if is_usable else _UNREADABLE).ljust(len(token))
