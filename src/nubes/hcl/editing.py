"""Changes one attribute of a block. Only the literals that differ are rewritten, and all other bytes stay."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeAlias

from tree_sitter import Node

from nubes.common.json_values import as_text, decode_json
from nubes.common.messages import MessageError, tr
from nubes.common.sentinels import is_known
from nubes.hcl import syntax
from nubes.hcl.syntax import NOT_CONSTANT
from nubes.hcl.writing import as_json, literal

Equality: TypeAlias = Callable[[Any, Any], bool]

_INDENT = "  "
_LONGEST_QUOTE = 60
_PADDED_COMMENT = re.compile(rb"( {2,})(?:#|//)")


class NotEditableError(MessageError):
    """An edit that must be made by hand. The message says why."""


class ComputedError(NotEditableError):
    """The value is computed by `expression`, so the edit belongs elsewhere."""

    def __init__(self, expression: Node) -> None:
        code = " ".join(syntax.text_of(expression).split())
        if len(code) > _LONGEST_QUOTE:
            code = code[:_LONGEST_QUOTE] + "…"
        super().__init__(tr("The value comes from {expression}.", expression=code))
        self.expression = expression


class _Splice(NamedTuple):
    """Text that replaces a range of bytes."""

    start: int
    end: int
    text: str


def set_attribute(
    block: bytes, path: Sequence[str], old: Any, new: Any, *, is_json: bool, newline: str, same: Equality
) -> bytes:
    """Returns the block's text with the attribute set to `new`. Raises NotEditableError.

    `old` is the value that the text is expected to have, if it has one. With `is_json`, both are the data that the
    attribute's string encodes. `same` decides whether two values are equal.
    """
    tree = syntax.parse(block)
    if tree.has_error:
        raise NotEditableError(tr("The block has syntax that cannot be edited safely."))
    ((_, container),) = syntax.blocks(tree)
    edited = block
    for start, end, text in sorted(_Editor(block, same).set(container, path, old, new, is_json), reverse=True):
        edited = edited[:start] + text.replace("\n", newline).encode() + edited[end:]
    if syntax.parse(edited).has_error:
        raise NotEditableError(tr("The block has a layout that cannot be edited safely."))
    return edited


class _Editor:
    """Works out the splices that set an attribute."""

    def __init__(self, source: bytes, same: Equality) -> None:
        self._source = source
        self._same = same

    def set(self, container: Node, path: Sequence[str], old: Any, new: Any, is_json: bool) -> Iterator[_Splice]:
        name, *rest = path
        member = syntax.members(container).get(name)
        if member is None or syntax.constant(member.value) is None:
            value = as_json(new) if is_json else new
            for inner in reversed(rest):
                value = {inner: value}
            yield self._replace(member.value, value) if member else self._add(container, name, value)
        elif rest and syntax.core(member.value).type == "object":
            yield from self.set(syntax.core(member.value), rest, old, new, is_json)
        elif rest:
            raise ComputedError(member.value)
        elif is_json and (argument := syntax.encoded(member.value)):
            yield from self._update(argument, old, new)
        else:
            yield from self._rewrite(member.value, old, new, is_json)

    def _update(self, expression: Node, old: Any, new: Any) -> Iterator[_Splice]:
        """Changes only the parts of a list or an object that differ."""
        if is_known(old) and self._same(old, new):
            return
        node = syntax.core(expression)
        items, fields = syntax.parts(node, "expression"), syntax.members(node)
        if node.type == "tuple" and type(old) is type(new) is list and len(items) == len(old) == len(new):
            for item in zip(items, old, new, strict=True):
                yield from self._update(*item)
        elif node.type == "object" and type(old) is type(new) is dict and fields.keys() == old.keys() == new.keys():
            for name, member in fields.items():
                yield from self._update(member.value, old[name], new[name])
        else:
            yield from self._rewrite(expression, old, new, is_json=False)

    def _rewrite(self, expression: Node, old: Any, new: Any, is_json: bool) -> Iterator[_Splice]:
        """Replaces a whole constant expression."""
        written = syntax.constant(expression)
        if written is NOT_CONSTANT:
            raise ComputedError(expression)
        if is_json and isinstance(written, str):
            with suppress(ValueError):
                written = decode_json(written)
        if self._same(written, new):
            return
        if not is_known(old) or not self._same(written, old):
            raise NotEditableError(tr("The file no longer has the value that the plan has. Make a new plan."))
        if any(node.type == "comment" for node in syntax.descendants(expression)):
            raise NotEditableError(tr("Rewriting the value would lose the comments inside it."))
        if is_json:
            new = as_json(new)
        elif isinstance(written, str) and isinstance(new, int):
            new = as_text(new)  # a number that was written in quotes keeps them
        yield self._replace(expression, new)

    def _replace(self, expression: Node, value: Any) -> _Splice:
        start, end = expression.start_byte, expression.end_byte
        text = literal(value, self._indent_at(start))
        if "\n" not in text and (padding := _PADDED_COMMENT.match(self._source, end)):
            # A comment that is lined up with its neighbours stays in its column.
            width = len(self._source[start : padding.end(1)].decode(errors="replace"))
            return _Splice(start, padding.end(1), f"{text} ".ljust(width))
        return _Splice(start, end, text)

    def _add(self, container: Node, name: str, value: Any) -> _Splice:
        """Adds an attribute at the end of a block or an object."""
        (opening,) = syntax.parts(container, "block_start", "object_start")
        closing = container.children[-1]
        outer = self._indent_at(opening.start_byte)
        last = next(reversed(syntax.members(container).values()), None)
        before_closing = self._line_before(closing.start_byte)
        if before_closing.strip():
            line = f"{name} = {literal(value, outer + _INDENT)}"
            return self._add_to_one_line(container, opening, closing, line, outer)

        indent = self._indent_at(last.node.start_byte) if last else outer + _INDENT
        text = literal(value, indent)
        at = closing.start_byte - len(before_closing)
        if last and "\n" not in text and last.node.start_point[0] == closing.start_point[0] - 1:
            column = syntax.parts(last.node, "=", ":")[0].start_byte - last.node.start_byte
            if len(name) < column:
                return _Splice(at, at, f"{indent}{name.ljust(column)}= {text}\n")
        # As a paragraph of its own, the line leaves the alignment of the others as `terraform fmt` wants it.
        gap = "\n" if self._source[opening.end_byte : at].strip() and self._line_before(at - 1).strip() else ""
        return _Splice(at, at, f"{gap}{indent}{name} = {text}\n")

    def _add_to_one_line(self, container: Node, opening: Node, closing: Node, line: str, outer: str) -> _Splice:
        inside = self._source[opening.end_byte : closing.start_byte].decode(errors="replace")
        if container.type == "object":
            needs_comma = syntax.members(container) and closing.prev_sibling and closing.prev_sibling.type != ","
            text = f"{inside.rstrip()}{',' if needs_comma else ''} {line} "
        else:
            lines = "\n\n".join(f"{outer}{_INDENT}{part}" for part in (inside.strip(), line) if part)
            text = f"\n{lines}\n{outer}"
        return _Splice(opening.end_byte, closing.start_byte, text.replace("\r\n", "\n"))

    def _line_before(self, position: int) -> bytes:
        return self._source[self._source.rfind(b"\n", 0, position) + 1 : position]

    def _indent_at(self, position: int) -> str:
        line = self._line_before(position)
        return line[: len(line) - len(line.lstrip(b" \t"))].decode()
