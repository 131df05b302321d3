"""Refuses YAML that would grow past the limits, or that holds blanks which only look like spaces.

It reads the parser's events, so nothing is built and no alias is followed before the text has passed.
"""

import re
from collections.abc import Collection
from dataclasses import dataclass

import yaml

from nubes.common.files import FileError, LimitError
from nubes.common.limits import YAML_DEPTH, YAML_VALUES, FileLimit
from nubes.common.messages import Text, number, tr

_NO_BREAK_SPACES = "\u00a0\u2007\u202f"
_ZERO_WIDTH_SPACES = "\u200b\ufeff"
_BLANKS = "\t" + _NO_BREAK_SPACES + _ZERO_WIDTH_SPACES
_BLANK = re.compile(f"[{_BLANKS}]")
# Where YAML wants a space: in the indentation, or next to punctuation. A tab is allowed after a colon or a comma.
_MISPLACED_BLANK = re.compile(rf"^[ -]*{_BLANK.pattern}|[:,\"'\]}}|>] *(?!\t){_BLANK.pattern}")
_LINE_BREAK = re.compile("\r\n|[\r\n\x85\u2028\u2029]")
_CONTROL_CHARACTER = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff]")


class DuplicateKeyError(yaml.constructor.ConstructorError):
    """A mapping has the same key twice."""

    def __init__(self, key: yaml.ScalarNode) -> None:
        super().__init__(problem_mark=key.start_mark)
        self.key = key.value


@dataclass
class _Size:
    """How large a value is with every alias written out."""

    values: int = 0
    characters: int = 0
    depth: int = 0


@dataclass
class _Collection:
    """A list or a mapping whose end is yet to come."""

    anchor: str | None
    is_mapping: bool
    is_free_text: bool
    before: _Size  # the document so far, at its start
    depth: int = 1
    members: int = 0
    key: str = ""  # the latest


def check_yaml(text: str, name: str, limit: FileLimit, free_text: Collection[str]) -> None:
    """Raises FileError, or the parser's error where the text is not YAML."""
    if control := _CONTROL_CHARACTER.search(text):
        line = len(_LINE_BREAK.findall(text, 0, control.start())) + 1
        raise FileError(
            tr(
                "{place}: there is the control character U+{code:04X} here. "
                "Take it out, or check that this is a text file.",
                place=f"{name}:{line}",
                code=ord(control[0]),
            )
        )
    checker = _Checker(text, name, limit, free_text)
    try:
        for event in yaml.parse(text, Loader=yaml.CSafeLoader):
            checker.take(event)
    except yaml.MarkedYAMLError as error:
        # The parser reads ahead, so it may reach its own, higher limit first.
        if error.problem_mark and "nesting depth" in str(error.problem):
            raise _too_deep(f"{name}:{error.problem_mark.line + 1}", limit) from None
        raise


def syntax_error(text: str, name: str, error: yaml.MarkedYAMLError) -> FileError:
    """Words a parser's error. Where pasted text explains it, the message names that cause alone."""
    line = error.problem_mark.line if error.problem_mark else 0
    if not isinstance(error, yaml.constructor.ConstructorError):
        lines = _LINE_BREAK.split(text)
        # The parser may notice only on the line after the cause.
        for suspect in (line, line - 1):
            if not 0 <= suspect < len(lines):
                continue
            place = f"{name}:{suspect + 1}"
            if found := _MISPLACED_BLANK.search(lines[suspect]):
                return FileError(_misplaced_blank(place, found[0][-1]))
            if lines[suspect].lstrip().startswith("```"):
                return FileError(
                    tr("{place}: this is not valid YAML. Take out the ``` lines around the text.", place=place)
                )
    place = f"{name}:{line + 1}"
    if isinstance(error, DuplicateKeyError):
        return FileError(tr("{place}: this is not valid YAML: the key {key} occurs twice.", place=place, key=error.key))
    problem = ", ".join(filter(None, (error.context, error.problem)))
    return FileError(tr("{place}: this is not valid YAML: {problem}.", place=place, problem=problem))


def _misplaced_blank(place: str, blank: str) -> Text:
    if blank in _NO_BREAK_SPACES:
        return tr(
            "{place}: this is not valid YAML: there is a no-break space on this line. Use plain spaces in its place.",
            place=place,
        )
    if blank in _ZERO_WIDTH_SPACES:
        return tr(
            "{place}: this is not valid YAML: there is a zero-width space on this line. Use plain spaces in its place.",
            place=place,
        )
    return tr(
        "{place}: this is not valid YAML: there is a tab on this line. Use plain spaces in its place.", place=place
    )


def _blank_in_value(place: str, blank: str) -> Text:
    remedy = tr(
        "Use a plain space in its place. If it is meant, write it as {escape} within double quotes.",
        escape=f"\\u{ord(blank):04x}",
    )
    if blank in _NO_BREAK_SPACES:
        return tr(
            "{place}: there is a no-break space on this line, which would become part of a key or a value. {remedy}",
            place=place,
            remedy=remedy,
        )
    if blank in _ZERO_WIDTH_SPACES:
        return tr(
            "{place}: there is a zero-width space on this line, which would become part of a key or a value. {remedy}",
            place=place,
            remedy=remedy,
        )
    return tr(
        "{place}: there is a tab on this line, which would become part of a key or a value. {remedy}",
        place=place,
        remedy=remedy,
    )


def _too_deep(place: str, limit: FileLimit) -> LimitError:
    return LimitError(
        tr(
            "{place}: it is nested more than {depth} levels deep, the limit for {kind}. "
            "Check the brackets and the indentation.",
            place=place,
            depth=YAML_DEPTH,
            kind=limit.kind,
        )
    )


class _Checker:
    """Follows a document's events, and raises at the first that breaks a limit or holds an odd blank."""

    def __init__(self, text: str, name: str, limit: FileLimit, free_text: Collection[str]) -> None:
        self._lines = _LINE_BREAK.split(text)
        self._name, self._limit, self._free_text = name, limit, free_text
        self._total = _Size()
        self._anchors: dict[str | None, _Size] = {}
        self._open = [_Collection(None, is_mapping=False, is_free_text=False, before=_Size())]

    def take(self, event: yaml.Event) -> None:
        if isinstance(event, yaml.ScalarEvent):
            self._check_blanks(event)
            size = self._anchors[event.anchor] = _Size(1, len(event.value))
            self._count(size, event)
            self._add_member(size, event.value)
        elif isinstance(event, yaml.AliasEvent):
            if any(collection.anchor == event.anchor for collection in self._open):
                raise LimitError(
                    tr(
                        "{place}: the alias *{anchor} is inside the value that it names, so the file has no end. "
                        "Take the alias out.",
                        place=self._place(event),
                        anchor=event.anchor,
                    )
                )
            size = self._anchors.get(event.anchor, _Size())  # the parser words an alias without an anchor
            self._count(size, event)
            self._add_member(size)
        elif isinstance(event, yaml.CollectionStartEvent):
            before = _Size(self._total.values, self._total.characters)
            self._count(_Size(values=1, depth=1), event)
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self._open.append(_Collection(event.anchor, is_mapping, self._is_free_text(), before))
        elif isinstance(event, yaml.CollectionEndEvent):
            done, total = self._open.pop(), self._total
            size = _Size(total.values - done.before.values, total.characters - done.before.characters, done.depth)
            self._anchors[done.anchor] = size
            self._add_member(size)

    def _add_member(self, size: _Size, text: str = "") -> None:
        holder = self._open[-1]
        if self._is_key():
            holder.key = text
        holder.members += 1
        holder.depth = max(holder.depth, size.depth + 1)

    def _is_key(self) -> bool:
        return self._open[-1].is_mapping and self._open[-1].members % 2 == 0

    def _is_free_text(self) -> bool:
        holder = self._open[-1]
        return not self._is_key() and (holder.is_free_text or holder.key in self._free_text)

    def _count(self, size: _Size, event: yaml.Event) -> None:
        self._total.values += size.values
        self._total.characters += size.characters
        if len(self._open) - 1 + size.depth > YAML_DEPTH:
            raise _too_deep(self._place(event), self._limit)
        if self._total.values > YAML_VALUES:
            raise LimitError(self._too_many_values(event))
        if self._total.characters > self._limit.size:
            raise LimitError(self._too_much_text(event))

    def _too_many_values(self, event: yaml.Event) -> Text:
        place, limit, kind = self._place(event), number(YAML_VALUES), self._limit.kind
        if isinstance(event, yaml.AliasEvent):
            return tr(
                "{place}: its aliases expand to more than {limit} values, the limit for {kind}. "
                "Use fewer nested aliases.",
                place=place,
                limit=limit,
                kind=kind,
            )
        return tr(
            "{place}: it holds more than {limit} values, the limit for {kind}. {remedy}",
            remedy=self._limit.remedy,
            place=place,
            limit=limit,
            kind=kind,
        )

    def _too_much_text(self, event: yaml.Event) -> Text:
        place, limit, kind = self._place(event), self._limit.size_text, self._limit.kind
        if isinstance(event, yaml.AliasEvent):
            return tr(
                "{place}: its aliases expand to more than {limit} of text, the limit for {kind}. "
                "Use fewer nested aliases.",
                place=place,
                limit=limit,
                kind=kind,
            )
        return tr(
            "{place}: it holds more than {limit} of text, the limit for {kind}. {remedy}",
            remedy=self._limit.remedy,
            place=place,
            limit=limit,
            kind=kind,
        )

    def _check_blanks(self, event: yaml.ScalarEvent) -> None:
        if not _BLANK.search(event.value) or event.style in ("|", ">") or self._is_free_text():
            return
        # Between the words of a quoted value, the character is taken as meant.
        is_quoted_value = bool(event.style) and not self._is_key()
        suspects = event.value[0] + event.value[-1] if is_quoted_value else event.value
        assert event.start_mark
        assert event.end_mark
        for line in range(event.start_mark.line, event.end_mark.line + 1):
            # One that was written as an escape is not on the line, and is meant too.
            for blank in _BLANKS:
                if blank in suspects and blank in self._lines[line]:
                    raise FileError(_blank_in_value(f"{self._name}:{line + 1}", blank))

    def _place(self, event: yaml.Event) -> str:
        return f"{self._name}:{event.start_mark.line + 1}" if event.start_mark else self._name
