"""Schemas, and the plain Python values that they describe."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

# Attribute name to None, UNKNOWN, bool, int, float, str, list or dict.
Object: TypeAlias = dict[str, Any]

Type: TypeAlias = Literal["string", "number", "bool"] | tuple[Literal["list", "set", "map"], "Type"]


@dataclass(frozen=True, slots=True)
class Nested:
    """The type of an attribute written as `x = { ... }`, or as a list of such objects."""

    attributes: Mapping[str, "Attribute"]
    nesting: Literal["single", "list"] = "single"


@dataclass(frozen=True, slots=True)
class Attribute:
    type: Type | Nested
    description: str = ""
    required: bool = False
    optional: bool = False
    computed: bool = False
    sensitive: bool = False
    # Its value comes only in the configuration, and is null in every plan and state.
    write_only: bool = False


@dataclass(frozen=True, slots=True)
class Schema:
    attributes: Mapping[str, Attribute]
    description: str = ""
    version: int = 0
