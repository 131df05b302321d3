"""The edits of a configuration that a finding can offer."""

from dataclasses import dataclass
from typing import TypeAlias

from nubes.advisor.resources import Resource


@dataclass(frozen=True, slots=True)
class Fix:
    """Sets one value."""

    resource: Resource
    attribute: tuple[str, ...]  # in Terraform names: ("cluster_configuration", "disk")
    value: bool | int | str
    inside: tuple[str | int, ...] = ()  # where the attribute is JSON text, the path to the value: (0, "count")


@dataclass(frozen=True, slots=True)
class DependsOnFix:
    """Makes `resource` wait for `dependency`."""

    resource: Resource
    dependency: Resource


@dataclass(frozen=True, slots=True)
class MovedFix:
    """Adds a `moved` block from the address of `resource` to that of `successor`."""

    resource: Resource
    successor: Resource


@dataclass(frozen=True, slots=True)
class KeyFix:
    """Renames a mistyped key of an object."""

    resource: Resource
    attribute: tuple[str, ...]  # as written, and ending in the mistyped key: ("cluster_configuration", "disk_size")
    key: str


AnyFix: TypeAlias = Fix | DependsOnFix | MovedFix | KeyFix
