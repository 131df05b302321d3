"""Reads the top-level blocks of a .tf or .tf.json file into one plain form."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tree_sitter import Node

from nubes.common.files import read_bytes
from nubes.common.limits import TERRAFORM_FILE
from nubes.common.messages import tr
from nubes.hcl import syntax
from nubes.hcl.writing import Expression
from nubes.tools.export.errors import ExportError

# The blocks that an export cares about, and how many labels each takes.
_LABELS = {"resource": 2, "module": 1, "variable": 1, "provider": 1, "terraform": 0}
_LABELS |= {"import": 0, "moved": 0, "removed": 0}
_ONE_INTERPOLATION = re.compile(r"\$\{([^{}]*)\}")
_TEMPLATE = re.compile(r"(?<!\$)\$\{|(?<!%)%\{")


@dataclass(frozen=True)
class Declaration:
    """A top-level block."""

    type: str
    labels: tuple[str, ...]
    # A constant is given as its value, any other argument as an Expression, and a nested block as a dict.
    arguments: dict[str, Any]


class _Members(tuple[tuple[str, Any], ...]):
    """A JSON object in which a key may repeat, as Terraform allows."""


def read_declarations(file: Path) -> list[Declaration]:
    """Reads a file's blocks. Raises FileError, and ExportError for bad syntax, which could hide a block."""
    content = read_bytes(file, TERRAFORM_FILE)
    if file.suffix != ".json":
        return list(_native(file, syntax.parse(content)))
    try:
        return list(_json(json.loads(content, object_pairs_hook=_Members)))
    except (ValueError, RecursionError) as error:
        raise ExportError(
            tr("{file} is not valid JSON: {error}. Correct it, then export again.", file=file, error=str(error))
        ) from None


def _native(file: Path, root: Node) -> Iterator[Declaration]:
    if root.has_error:
        fault = next((node for node in syntax.descendants(root) if node.is_error or node.is_missing), root)
        raise ExportError(
            tr(
                "{file} cannot be parsed from line {line}, so export cannot tell what it manages.",
                file=file,
                line=syntax.line_of(fault),
            ),
            remedies=[
                tr("Correct what `terraform validate` reports, then export again."),
                tr("If it reports nothing, write that line in a simpler way, such as 1000 for 1e3."),
            ],
        )
    for (block_type, *labels), block in syntax.blocks(root):
        if _LABELS.get(block_type) == len(labels):
            yield Declaration(block_type, tuple(labels), _native_arguments(block))


def _native_arguments(block: Node) -> dict[str, Any]:
    nested = {header[0]: _native_arguments(inner) for header, inner in syntax.blocks(block)}
    return nested | {name: _native_value(member.value) for name, member in syntax.members(block).items()}


def _native_value(expression: Node) -> Any:
    value = syntax.constant(syntax.encoded(expression) or expression)
    if value is not syntax.NOT_CONSTANT:
        return value
    text = syntax.text_of(expression)
    wrapped = _ONE_INTERPOLATION.fullmatch(text.strip('"'))
    return Expression(wrapped[1] if wrapped else text)


def _json(document: Any) -> Iterator[Declaration]:
    for block_type, content in _members(document):
        if block_type in _LABELS:
            yield from _json_blocks(block_type, (), content)


def _json_blocks(block_type: str, labels: tuple[str, ...], content: Any) -> Iterator[Declaration]:
    if len(labels) < _LABELS[block_type]:
        for label, inner in _members(content):
            yield from _json_blocks(block_type, (*labels, label), inner)
        return
    for body in _as_list(content):
        yield Declaration(block_type, labels, {name: _json_value(value) for name, value in _members(body)})


def _members(content: Any) -> Iterator[tuple[str, Any]]:
    """The members of an object, or of each object in an array, without comments."""
    for each in _as_list(content):
        if isinstance(each, _Members):
            yield from (member for member in each if member[0] != "//")


def _as_list(content: Any) -> list[Any]:
    return content if isinstance(content, list) else [content]


def _json_value(value: Any) -> Any:
    if isinstance(value, _Members):
        return {name: _json_value(member) for name, member in value}
    if isinstance(value, list):
        return [_json_value(entry) for entry in value]
    if not isinstance(value, str):
        return value
    if wrapped := _ONE_INTERPOLATION.fullmatch(value):
        return Expression(wrapped[1])
    return Expression(value) if _TEMPLATE.search(value) else value.replace("$${", "${").replace("%%{", "%{")
