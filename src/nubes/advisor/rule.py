"""What a rule is."""

from collections.abc import AsyncIterator, Callable, Hashable
from dataclasses import dataclass
from typing import TypeAlias

from nubes.advisor.findings import Fix, Severity
from nubes.advisor.resources import ChangeType, Resource
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.resource_types import ResourceType

NEW: tuple[ChangeType, ...] = ("create", "replace")
PLANNED: tuple[ChangeType, ...] = (*NEW, "update", "unchanged")
STAYING: tuple[ChangeType, ...] = (*PLANNED, "remote")
ANY: tuple[ChangeType, ...] = (*STAYING, "destroy")


@dataclass(frozen=True, slots=True)
class Problem:
    """What a rule saw. The engine adds the rest of a finding."""

    title: str
    evidence: str
    remedy: str = ""
    attribute: tuple[str, ...] = ()
    chain: tuple[Resource | None, ...] = ()  # what follows the resource itself; None and repeats are left out
    fixes: tuple[Fix, ...] = ()
    severity: Severity | None = None  # where it is not the rule's
    confidence: int | None = None
    about: Hashable = None  # problems about the same thing are reported once, on the first resource that meets it


Check: TypeAlias = Callable[[Snapshot, Resource], AsyncIterator[Problem]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    id: str
    severity: Severity  # the worst that it reports
    confidence: int
    uncertain: bool = False
    about: str
    on: Callable[[ResourceType], bool]
    change_types: tuple[ChangeType, ...] = STAYING
    watches: tuple[str, ...] = ()  # the leaves that an update must change to wake it; none means any
    # A built-in error foretells a failed apply, so it is a warning where nothing is applied. A policy stays an error.
    is_policy: bool = False
    check: Check


def rule(
    id: str,
    severity: Severity,
    confidence: int,
    about: str,
    *,
    on: Callable[[ResourceType], bool],
    change_types: tuple[ChangeType, ...] = STAYING,
    watches: tuple[str, ...] = (),
    uncertain: bool = False,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(
        id=id,
        severity=severity,
        confidence=confidence,
        uncertain=uncertain,
        about=about,
        on=on,
        change_types=change_types,
        watches=watches,
        check=check,
    )
