"""Reads YAML that people write: catalogue files, scenarios and team rules."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import yaml

from nubes.common.files import FileError, check_size, decode, read_bytes
from nubes.common.limits import FileLimit
from nubes.common.messages import tr
from nubes.common.yaml_checks import DuplicateKeyError, check_yaml, syntax_error

# The keys and list positions that lead from the top of a document to a value.
Steps: TypeAlias = tuple[str | int, ...]

_TAG = "tag:yaml.org,2002:"


@dataclass(frozen=True)
class YamlFile:
    """The data of a file, with its text for finding lines."""

    name: str
    text: str
    data: Any

    def place(self, steps: Steps) -> str:
        """`name:line` of the key, or of the nearest thing around it that is there."""
        node = yaml.compose(self.text, Loader=_TextLoader)
        line = 0
        for step in steps:
            if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                marked = node = node.value[step]
            elif isinstance(node, yaml.MappingNode) and (pairs := [p for p in node.value if p[0].value == step]):
                marked, node = pairs[0]
            else:
                break
            line = marked.start_mark.line
        return f"{self.name}:{line + 1}"


def read_yaml(path: Path, limit: FileLimit, *, free_text: Collection[str] = (), booleans: bool = False) -> YamlFile:
    """Reads a file with every scalar as the text that was typed. Raises FileError.

    `free_text` names the keys whose values, at any depth, may hold tabs and no-break spaces.
    With `booleans`, an unquoted true or false becomes a bool.
    """
    return parse_yaml(read_bytes(path, limit), str(path), limit, free_text=free_text, booleans=booleans)


def parse_yaml(
    content: bytes, name: str, limit: FileLimit, *, free_text: Collection[str] = (), booleans: bool = False
) -> YamlFile:
    """Like `read_yaml`, for content that is already in memory."""
    check_size(len(content), name, limit)
    try:
        text = decode(content)
    except UnicodeError:
        raise FileError(tr("{name}: this is not UTF-8 text. Save the file as UTF-8.", name=name)) from None
    try:
        check_yaml(text, name, limit, free_text)
        return YamlFile(name, text, yaml.load(text, Loader=_BooleanLoader if booleans else _TextLoader))
    except yaml.MarkedYAMLError as error:
        raise syntax_error(text, name, error) from None


class _TextLoader(yaml.CSafeLoader):
    """Keeps scalars as they were typed, so that the version 25.10 is not 25.1 and `off` is not false."""

    def construct_text(self, node: yaml.ScalarNode) -> str:
        text = str(self.construct_scalar(node))
        return text.lower() if text.lower() in ("true", "false") else text

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        # A tag such as !!map can bring any node here, and the base class words that.
        pairs = node.value if isinstance(node, yaml.MappingNode) else []
        seen = set()
        for key, _ in pairs:
            if not isinstance(key, yaml.ScalarNode):
                continue
            if key.value in seen:
                raise DuplicateKeyError(key)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


for _name in ("bool", "int", "float", "timestamp", "value"):
    _TextLoader.add_constructor(_TAG + _name, _TextLoader.construct_text)


class _BooleanLoader(_TextLoader):
    """For data that has no model to turn the text `true` into a boolean."""

    def construct_boolean(self, node: yaml.ScalarNode) -> bool | str:
        text = self.construct_text(node)
        return {"true": True, "false": False}.get(text, text)


_BooleanLoader.add_constructor(_TAG + "bool", _BooleanLoader.construct_boolean)
