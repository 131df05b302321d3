"""Writes HCL in the layout of `terraform fmt`. Whatever a string holds, Terraform reads it back as that text."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby

_INDENT = "  "
_LONGEST_INLINE_LIST = 80
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_TEMPLATE_START = re.compile(r"\$+\{|%+\{")
_BARE_KEY = re.compile(r"(?!(?:for|null|true|false)$)[A-Za-z_][A-Za-z0-9_]*")


@dataclass(frozen=True, slots=True)
class Expression:
    """One line of HCL that is written as it is, such as `var.name`. Never make one from a user's text."""

    text: str


@dataclass(frozen=True, slots=True)
class Call:
    """A function call with one argument, such as `jsonencode(...)`."""

    function: str
    argument: object


@dataclass(frozen=True, slots=True)
class Comment:
    text: str


@dataclass(frozen=True, slots=True)
class Block:
    """A block. Each part of its body is a paragraph: attributes or a block. A comment heads the next part."""

    type: str
    labels: Sequence[str] = ()
    body: Sequence["Mapping[str, object] | Block | Comment"] = ()


def literal(value: object, indent: str = "") -> str:
    """Writes JSON data, which may hold an Expression or a Call, as HCL. `indent` is that of its first line."""
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return quoted(value)
        case int() | float() if isinstance(value, int) or math.isfinite(value):
            # The grammar that reads these files back wants a fraction before an exponent.
            return re.sub(r"^(-?[0-9]+)e", r"\1.0e", repr(value))
        case Expression(text):
            return text
        case Call(function, argument):
            return f"{function}({literal(argument, indent)})"
        case Mapping():
            return _enclosed("{", _attributes(value, indent + _INDENT), "}", indent)
        case list() | tuple():
            return _list(value, indent)
    raise ValueError(f"HCL has no way to write {value!r}")


def quoted(text: str) -> str:
    """Writes a string literal. Terraform itself normalises every string to NFC."""
    return _quoted(_ESCAPES.get(char) or (char if char.isprintable() else _code(char)) for char in text)


def as_json(value: object) -> Call | str:
    """What to write where Terraform wants a string that holds `value` as JSON."""
    text = json.dumps(value, ensure_ascii=False, default=repr)
    # Terraform normalises the result of jsonencode, and so joins an accent to the "n" of a "\n" before it.
    survives = unicodedata.is_normalized("NFC", text) and not any(map(unicodedata.combining, text))
    if not survives:
        with suppress(TypeError):  # an Expression can stand only inside the call
            return json.dumps(value)
    return Call("jsonencode", value)


def document(parts: Iterable[Block | Comment]) -> str:
    """Writes the text of a whole file."""
    return "".join(f"{line}\n" for line in _body(parts, ""))


def _quoted(characters: Iterable[str]) -> str:
    return '"' + _TEMPLATE_START.sub(_without_template, "".join(characters)) + '"'


def _without_template(start: re.Match[str]) -> str:
    # Terraform pairs up a longer run of signs in its own way, so those before the last are spelled as codes.
    sign = start[0][0]
    return _code(sign) * (len(start[0]) - 2) + sign * 2 + "{"


def _code(char: str) -> str:
    if unicodedata.category(char) == "Cs":
        raise ValueError(f"HCL has no way to write {char!r}, which is half of a character")
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def key(name: str) -> str:
    """Writes the key of an object, in quotes if it needs them."""
    if _BARE_KEY.fullmatch(name):
        return name
    # `terraform fmt` aligns by grapheme clusters. These characters are always one each.
    return _quoted(_ESCAPES.get(char) or (char if _stands_alone(char) else _code(char)) for char in name)


def _stands_alone(char: str) -> bool:
    return char.isprintable() if char.isascii() else unicodedata.category(char) in ("Lu", "Ll")


def _list(items: Sequence[object], indent: str) -> str:
    written = [literal(item, indent + _INDENT) for item in items]
    inline = ", ".join(written)
    if "\n" not in inline and len(inline) <= _LONGEST_INLINE_LIST:
        return f"[{inline}]"
    return _enclosed("[", (f"{indent}{_INDENT}{item}," for item in written), "]", indent)


def _enclosed(opening: str, lines: Iterable[str], closing: str, indent: str) -> str:
    inside = "\n".join(lines)
    return f"{opening}\n{inside}\n{indent}{closing}" if inside else opening + closing


def _attributes(attributes: Mapping[str, object], indent: str) -> Iterator[str]:
    written = [(key(name), literal(value, indent)) for name, value in attributes.items()]
    for spans_lines, run in groupby(written, key=lambda pair: "\n" in pair[1]):
        pairs = list(run)
        width = 0 if spans_lines else max(len(name) for name, _ in pairs)
        yield from (f"{indent}{name:{width or ''}} = {value}" for name, value in pairs)


def _body(parts: Iterable[Mapping[str, object] | Block | Comment], indent: str) -> Iterator[str]:
    needs_gap = False
    for part in filter(None, parts):
        if needs_gap:
            yield ""
        needs_gap = not isinstance(part, Comment)
        if isinstance(part, Comment):
            for line in part.text.split("\n"):
                yield f"{indent}# {''.join(char if char.isprintable() else ' ' for char in line)}".rstrip()
        elif isinstance(part, Block):
            header = " ".join([part.type, *map(quoted, part.labels)])
            yield f"{indent}{header} " + _enclosed("{", _body(part.body, indent + _INDENT), "}", indent)
        else:
            yield from _attributes(part, indent)
