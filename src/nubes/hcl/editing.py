"""Small changes of a file's text. Only what differs is rewritten, and all other bytes stay."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from tree_sitter import Node

from nubes.common.messages import MessageError, tr
from nubes.hcl import json_syntax, syntax
from nubes.hcl.values import Site
from nubes.hcl.writing import Expression, as_json, key, literal

_INDENT = "  "
_PADDED_COMMENT = re.compile(rb"( {2,})(?:#|//)")
_BEFORE_EQUALS = re.compile(rb" +(?==)")


class NotEditableError(MessageError):
    """An edit that must be made by hand. The message says why."""


class Splice(NamedTuple):
    """Text that replaces a range of a file's bytes."""

    start: int
    end: int
    text: str


class JsonText(NamedTuple):
    """Data that is to be written as a string of JSON."""

    data: Any


def spliced(file: Path, source: bytes, splices: list[Splice]) -> bytes:
    """Returns the text with the changes, in its own line ends. Raises NotEditableError."""
    newline = "\r\n" if b"\r\n" in source else "\n"
    edited = source
    for start, end, text in sorted(set(splices), reverse=True):
        edited = edited[:start] + text.replace("\n", newline).encode() + edited[end:]
    parse = json_syntax.parse if file.suffix == ".json" else syntax.parse
    if (errors := _errors(parse(edited))) and errors > _errors(parse(source)):
        raise NotEditableError(tr("{file} has a layout that cannot be edited safely.", file=file))
    return edited


def check_syntax(site: Site) -> None:
    """Raises NotEditableError if the block around a piece of text is not fully understood."""
    enclosing = syntax.ancestors(site.node)
    if next((node for node in enclosing if node.type == "block"), enclosing[0]).has_error:
        raise NotEditableError(tr("The text at {place} has syntax that cannot be edited safely.", place=site.place))


def _errors(tree: Node) -> int:
    return sum(node.is_error or node.is_missing for node in syntax.descendants(tree)) if tree.has_error else 0


class Editor:
    """Works out the splices for one piece of a file, in HCL or in JSON. Raises NotEditableError."""

    def __init__(self, source: bytes, site: Site) -> None:
        self._source = source
        self._node = site.node
        self._is_json = site.file.suffix == ".json"
        check_syntax(site)
        if self._is_json and any(node.type == "template_interpolation" for node in syntax.ancestors(site.node)):
            raise NotEditableError(tr("It is inside a string of a JSON file. Edit {place}.", place=site.place))
        # A variable's value and its default can neither call a function nor hold a template.
        self._is_data = syntax.block_type(site.node) == "variable" or ".tfvars" in site.file.suffixes

    def replace(self, value: Any) -> Splice:
        """Puts a literal in the place of this expression."""
        start, end = self._span(self._node)
        text = self._text(value, self._indent_at(start))
        if "\n" not in text and (padding := _PADDED_COMMENT.match(self._source, end)):
            # A comment that is lined up with its neighbours stays in its column.
            width = len(self._source[start : padding.end(1)].decode(errors="replace"))
            return Splice(start, padding.end(1), f"{text} ".ljust(width))
        return Splice(start, end, text)

    def rename(self, name: str) -> list[Splice]:
        """Spells this key anew, and lines up its neighbours again if they were."""
        start, end = self._span(self._node)
        text = json.dumps(name) if self._source[start : start + 1] == b'"' else key(name)
        renamed = self._node
        while renamed.parent and renamed.type != "object_elem":
            renamed = renamed.parent
        run = self._aligned_with(renamed) if renamed.children[0].start_byte == start else []
        widths = [len(text if one == renamed else syntax.text_of(one.children[0])) for one in run]
        splices = [Splice(start, end, text)]
        for element, width in zip(run, widths, strict=True):
            if gap := _BEFORE_EQUALS.match(self._source, element.children[0].end_byte):
                splices.append(Splice(gap.start(), gap.end(), " " * (max(widths) - width + 1)))
        return splices

    def add(self, name: str, value: Any) -> Splice:
        """Adds a member at the end of this block or object."""
        container = self._node
        (opening,) = syntax.parts(container, "block_start", "object_start")
        closing = container.children[-1]
        if self._is_json:
            return self._add_after_last("object_elem", f"{json.dumps(name)}: {self._text(value, '')}")
        outer = self._indent_at(opening.start_byte)
        last = next(reversed(syntax.members(container).values()), None)
        before_closing = self._line_before(closing.start_byte)
        name = key(name) if container.type == "object" else name
        if before_closing.strip():
            return self._add_to_one_line(opening, closing, f"{name} = {self._text(value, outer + _INDENT)}", outer)

        indent = self._indent_at(last.node.start_byte) if last else outer + _INDENT
        text = self._text(value, indent)
        at = closing.start_byte - len(before_closing)
        is_next_line = last and last.node.start_point[0] == closing.start_point[0] - 1
        if last and is_next_line and "\n" not in text and name != "depends_on":
            column = syntax.parts(last.node, "=", ":")[0].start_byte - last.node.start_byte
            if len(name) < column:
                return Splice(at, at, f"{indent}{name.ljust(column)}= {text}\n")
        # As a paragraph of its own, the line leaves the alignment of the others as `terraform fmt` wants it.
        gap = "\n" if self._source[opening.end_byte : at].strip() and self._line_before(at - 1).strip() else ""
        return Splice(at, at, f"{gap}{indent}{name} = {text}\n")

    def append(self, value: Any) -> list[Splice]:
        """Adds an item at the end of this list."""
        text, items = self._text(value, ""), syntax.parts(self._node, "expression")
        closing = self._node.children[-1]
        before_closing = self._line_before(closing.start_byte)
        if self._is_json or before_closing.strip():
            return [self._add_after_last("expression", text)]
        at = closing.start_byte - len(before_closing)
        indent = self._indent_at(items[-1].start_byte) if items else before_closing.decode() + _INDENT
        splices = [Splice(at, at, f"{indent}{text},\n")]
        if items and len(syntax.parts(self._node, ",")) < len(items):
            splices.append(Splice(items[-1].end_byte, items[-1].end_byte, ","))
        return splices

    def follow(self, text: str) -> Splice:
        """Adds text below this block, after an empty line."""
        line_end = self._source.find(b"\n", self._node.end_byte)
        if line_end < 0:
            return Splice(len(self._source), len(self._source), f"\n\n{text}")
        if b"/*" in self._source[self._node.end_byte : line_end]:  # the comment may go on below
            return Splice(len(self._source), len(self._source), f"\n{text}")
        return Splice(line_end + 1, line_end + 1, f"\n{text}")

    def _text(self, value: Any, indent: str) -> str:
        value = self._prepared(value)
        try:
            return json.dumps(value, ensure_ascii=False) if self._is_json else literal(value, indent)
        except (ValueError, TypeError):
            raise NotEditableError(tr("The plan does not have the rest of the value.")) from None

    def _prepared(self, value: Any) -> Any:
        if isinstance(value, JsonText):
            if not self._is_data and not self._is_json:
                return as_json(value.data)
            try:
                value = json.dumps(value.data, ensure_ascii=False)
            except TypeError:
                raise NotEditableError(tr("The plan does not have the rest of the value.")) from None
        if isinstance(value, dict):
            return {name: self._prepared(member) for name, member in value.items()}
        if isinstance(value, list):
            return [self._prepared(item) for item in value]
        if self._is_json and isinstance(value, Expression):
            return value.text
        if self._is_json and isinstance(value, str) and not self._is_data:
            return value.replace("${", "$${").replace("%{", "%%{")
        return value

    def _span(self, node: Node) -> tuple[int, int]:
        # In JSON, the tree may have a shorter spelling of a string.
        token = json_syntax.TOKEN.match(self._source, node.start_byte) if self._is_json else None
        return node.start_byte, token.end() if token else node.end_byte

    def _add_after_last(self, kind: str, text: str) -> Splice:
        others = syntax.parts(self._node, kind)
        if not others:
            return Splice(self._node.children[0].end_byte, self._node.children[0].end_byte, text)
        last = others[-1]
        _, end = self._span(last.children[-1] if kind == "object_elem" else last)
        gap = " " if self._line_before(last.start_byte).strip() else f"\n{self._indent_at(last.start_byte)}"
        return Splice(end, end, f",{gap}{text}")

    def _add_to_one_line(self, opening: Node, closing: Node, line: str, outer: str) -> Splice:
        inside = self._source[opening.end_byte : closing.start_byte].decode(errors="replace")
        if self._node.type == "object":
            needs_comma = syntax.members(self._node) and closing.prev_sibling and closing.prev_sibling.type != ","
            text = f"{inside.rstrip()}{',' if needs_comma else ''} {line} "
        else:
            lines = "\n\n".join(f"{outer}{_INDENT}{part}" for part in (inside.strip(), line) if part)
            text = f"\n{lines}\n{outer}"
        return Splice(opening.end_byte, closing.start_byte, text.replace("\r\n", "\n"))

    def _aligned_with(self, element: Node) -> list[Node]:
        """Returns the members on the lines next to this one, with itself, if their `=` signs are in one column."""
        runs: list[list[Node]] = []
        for one in syntax.parts(element.parent, "object_elem") if element.parent else []:
            if one.start_point[0] == one.end_point[0] and not self._line_before(one.start_byte).strip():
                if not runs or one.start_point[0] != runs[-1][-1].start_point[0] + 1:
                    runs.append([])
                runs[-1].append(one)
        run = next((run for run in runs if element in run), [])
        return run if len({one.children[1].start_point[1] for one in run}) == 1 else []

    def _line_before(self, position: int) -> bytes:
        return self._source[self._source.rfind(b"\n", 0, position) + 1 : position]

    def _indent_at(self, position: int) -> str:
        line = self._line_before(position)
        return line[: len(line) - len(line.lstrip(b" \t"))].decode()
