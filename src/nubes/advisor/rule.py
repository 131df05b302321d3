"""What a rule is."""

from collections.abc import AsyncIterator, Callable, Hashable
from dataclasses import dataclass
from typing import TypeAlias

from nubes.advisor.findings import Severity
from nubes.advisor.fixes import AnyFix
from nubes.advisor.resources import ChangeType, Resource
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.resource_types import ResourceType
from nubes.common.messages import Message, Text

NEW: tuple[ChangeType, ...] = ("create", "replace")
PLANNED: tuple[ChangeType, ...] = (*NEW, "update", "unchanged")
STAYING: tuple[ChangeType, ...] = (*PLANNED, "remote")
ANY: tuple[ChangeType, ...] = (*STAYING, "destroy")
INVOKED: tuple[ChangeType, ...] = ("invoke",)  # see Invocation


@dataclass(frozen=True, slots=True)
class Problem:
    """What a rule saw. The engine adds the rest of a finding."""

    message: Message  # the summary is the title, and the body is the evidence
    remedy: Text
    attribute: tuple[str, ...] = ()
    chain: tuple[Resource | None, ...] = ()  # what follows the resource itself; None and repeats are left out
    fixes: tuple[AnyFix, ...] = ()
    severity: Severity | None = None  # where it is not the rule's
    confidence: int | None = None
    about: Hashable = None  # problems about the same thing are reported once, on the first resource that meets it


Check: TypeAlias = Callable[[Snapshot, Resource], AsyncIterator[Problem]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Rule:
    """A check, with the resource types and the changes that it applies to."""

    id: str
    severity: Severity  # the worst that it reports
    confidence: int
    uncertain: bool = False
    about: Text | str
    on: Callable[[ResourceType], bool]  # it is not asked about an invocation
    change_types: tuple[ChangeType, ...] = STAYING
    watches: tuple[str, ...] = ()  # an update is checked only if it changes one of these paths; empty means any
    # A built-in error predicts a failed apply, so it is a warning where nothing is applied. A policy stays an error.
    is_policy: bool = False
    is_loss: bool = False  # it finds a loss of data, which is an error until --accept-loss names it
    only_in_advise: bool = False  # it needs the whole graph, or the provider says the same at plan by itself
    check: Check


def rule(
    id: str,
    severity: Severity,
    confidence: int,
    about: Text | str,
    *,
    on: Callable[[ResourceType], bool],
    change_types: tuple[ChangeType, ...] = STAYING,
    watches: tuple[str, ...] = (),
    uncertain: bool = False,
    is_loss: bool = False,
    only_in_advise: bool = False,
) -> Callable[[Check], Rule]:
    """Makes a rule from an async generator of problems."""
    return lambda check: Rule(
        id=id,
        severity=severity,
        confidence=confidence,
        uncertain=uncertain,
        about=about,
        on=on,
        change_types=change_types,
        watches=watches,
        is_loss=is_loss,
        only_in_advise=only_in_advise,
        check=check,
    )
