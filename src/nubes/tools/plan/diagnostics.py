"""The errors and warnings in the log of `terraform plan -json`, and which of them a review says anyway."""

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from nubes.catalog.names import TYPE_PREFIX
from nubes.common.messages import Text, tr, trn

if TYPE_CHECKING:
    from nubes.tools.advise.review import Review, Reviewer

# The keys of a message's facts are never translated.
_FACT = re.compile(r"^  (\w+): (.*)$", re.MULTILINE)
_MISSING_VARIABLE = re.compile(r'input variable "([^"]+)" is not set')


class _Position(Struct, frozen=True):
    line: int = 0


class _Range(Struct, frozen=True):
    filename: str = ""
    start: _Position = _Position()


class _Value(Struct, frozen=True):
    traversal: str = ""
    statement: str = ""


class _Snippet(Struct, frozen=True):
    code: str = ""
    values: tuple[_Value, ...] = ()


class Diagnostic(Struct, frozen=True):
    """An error or a warning of Terraform or of a provider."""

    severity: str
    summary: str
    detail: str = ""
    address: str | None = None
    range: _Range | None = None
    snippet: _Snippet | None = None

    @property
    def facts(self) -> dict[str, str]:
        """The `key: value` lines of a message of this provider."""
        return dict(_FACT.findall(self.detail)) if self.summary.startswith(TYPE_PREFIX) else {}

    @property
    def finding_severity(self) -> str | None:
        """The severity, if this is a finding of this provider's rules."""
        severity = self.facts.get("severity", "").partition(" ")[0]
        return severity if severity in ("info", "warning", "error") else None

    @property
    def missing_variable(self) -> str | None:
        match = _MISSING_VARIABLE.search(self.detail) if self.summary == "No value for required variable" else None
        return match[1] if match else None

    def lines(self, repeats: int) -> Iterator[Text | str]:
        """Yields what follows the summary. `repeats` is the number of other places with the same message."""
        place = f"{self.range.filename}:{self.range.start.line}" if self.range else None
        if self.address and place:
            yield tr("{resource} at {location}", resource=self.address, location=place)
        elif place:
            yield tr("at {location}", location=place)
        elif self.address:
            yield self.address
        if repeats:
            yield trn("and in {count} more place", "and in {count} more places", repeats)
        # The line that this provider points at may hold a password, and its messages name the attribute anyway.
        if self.snippet and not self.summary.startswith(TYPE_PREFIX):
            yield from (f"| {line}" for line in self.snippet.code.splitlines())
            yield from (f"| {value.traversal} {value.statement}" for value in self.snippet.values)
        yield from self.detail.splitlines()


def grouped(diagnostics: Iterable[Diagnostic]) -> list[tuple[Diagnostic, int]]:
    """Joins equal warnings, each with the number of its repeats, and puts the errors last."""
    groups: dict[object, list[Diagnostic]] = {}
    for one in dict.fromkeys(diagnostics):
        groups.setdefault(one if one.severity == "error" else (one.summary, one.detail), []).append(one)
    return sorted(
        ((group[0], len(group) - 1) for group in groups.values()), key=lambda pair: pair[0].severity == "error"
    )


def beyond_review(diagnostics: Iterable[Diagnostic], reviewer: "Reviewer", review: "Review") -> list[Diagnostic]:
    """Drops the warnings of this provider that the report repeats.

    The provider has read every account, so its findings stay for those that the review could not read.
    """
    reported = {(one.rule, one.resource) for one in review.report.findings if one.checked}
    resources = {resource.address: resource for resource in (reviewer.plan.blocks if reviewer.plan else ())}

    def is_news(diagnostic: Diagnostic) -> bool:
        facts, address = diagnostic.facts, diagnostic.address
        if diagnostic.severity == "error":
            return True
        if diagnostic.finding_severity is None:
            # What a destroy does to a resource, and what data a change loses, is in the summary and the findings.
            return facts.keys() not in ({"reason"}, {"loses"})
        rule = facts.get("rule", "")
        if diagnostic.finding_severity == "info" or rule in reviewer.options.ignore or (rule, address) in reported:
            return False
        if address not in resources:
            return bool(review.unread) and all(rule != found for found, _ in reported)
        return address in review.unread and not reviewer.skips.comment_on(resources[address], rule)

    return list(filter(is_news, diagnostics))
