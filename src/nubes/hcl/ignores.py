"""Reads the `# nubes:ignore RULE reason` comments of a block."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from nubes.hcl import syntax
from nubes.hcl.sources import Calls, Place, Sources, Written

_MARK = b"nubes:ignore"
_DIRECTIVE = re.compile(r"[\s#/*]*nubes:ignore(?:\s+(?P<rules>[^\s,]+(?:\s*,\s*[^\s,]+)*)(?P<reason>.*))?\s*")


class Ignore(NamedTuple):
    """A request to skip one rule. The rule or the reason is empty if the comment lacks it."""

    rule: str
    reason: str
    place: Place


def ignores_of(sources: Sources, calls: Calls, resource_type: str, name: str) -> list[Ignore]:
    """Returns the comments of a resource block, then those of the module calls that lead to it, innermost first.

    For a resource that has left the configuration, a `removed` block that names it stands for its block.
    """
    blocks = sources.find_all(calls, ("resource", resource_type, name)) or sources.removals(calls, resource_type, name)
    for depth in reversed(range(len(calls))):
        blocks = [*blocks, *sources.find_all(calls[:depth], ("module", calls[depth]))]
    return [ignore for written in blocks for ignore in ignores_in(written)]


def ignores_in(written: Written) -> Iterator[Ignore]:
    """Yields the requests directly above a block, on its first line and inside it. In JSON they are in "//"."""
    if _MARK not in written.source:
        return
    for text, line in _json_comments(written) if written.is_json else _comments(written):
        for offset, words in enumerate(text.split("\n")):
            if match := _DIRECTIVE.fullmatch(words):
                reason = (match["reason"] or "").strip().lstrip("-:").strip()
                place = Place(written.file, line if written.is_json else line + offset)
                for rule in (match["rules"] or "").split(","):
                    yield Ignore(rule.strip().rstrip(":"), reason, place)


def _json_comments(written: Written) -> Iterator[tuple[str, int]]:
    if member := written.attributes.get("//"):
        value = syntax.constant(member.value)
        for text in value if isinstance(value, list) else [value]:
            if isinstance(text, str):
                yield text, syntax.line_of(member.node)


def _comments(written: Written) -> Iterator[tuple[str, int]]:
    block = written.block
    nodes = [*_above(block, written.source), *(node for node in syntax.descendants(block) if node.type == "comment")]
    after = block.next_sibling or (block.parent.next_sibling if block.parent else None)
    if after and after.type == "comment" and syntax.line_of(after) == syntax.line_of(block):
        nodes.append(after)
    for node in nodes:
        text = syntax.text_of(node)
        yield text.removesuffix("*/") if text.startswith("/*") else text, syntax.line_of(node)


def _above(block: Node, source: bytes) -> list[Node]:
    """Returns the comments that lead up to a block with no empty line between."""
    found: list[Node] = []
    # The comments before a file's first block are outside the body that holds it.
    below, node = block, block.prev_sibling or (block.parent.prev_sibling if block.parent else None)
    while node and node.type == "comment" and source.count(b"\n", node.end_byte, below.start_byte) <= 1:
        found.insert(0, node)
        below, node = node, node.prev_sibling
    if node and node.type != "comment":
        # One that ends the line of the block before belongs to that block.
        return [comment for comment in found if comment.start_point[0] != node.end_point[0]]
    return found
