"""A service as the platform reports it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class ReportedParam:
    code: str
    facts: Mapping[str, Any]  # by the keys of Param; only those that the platform gave
    fields: tuple["ReportedParam", ...] | None = None  # None: not given


@dataclass(frozen=True)
class ReportedOperation:
    id: int
    name: str
    params: tuple[ReportedParam, ...]


@dataclass(frozen=True)
class ReportedService:
    id: int
    name: str | None
    operations: tuple[ReportedOperation, ...]  # those whose form could be read
    unread: tuple[str, ...]  # the names of the others
    offered: frozenset[str] | None  # the names of all its operations; None where the platform gives no list
