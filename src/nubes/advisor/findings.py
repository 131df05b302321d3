"""What the rules report."""

import logging
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from nubes.advisor.fixes import AnyFix
from nubes.advisor.resources import Resource
from nubes.common.messages import Message, MessageError, Paragraph, Text, tr

_log = logging.getLogger(__name__)

Severity: TypeAlias = Literal["info", "warning", "error"]
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "error")  # from the mildest


class NotChecked(MessageError):
    """A rule lacks a fact that it needs. The message says which, and how to get it."""

    def __init__(
        self, reason: Text, *body: "Paragraph | None", skip_reason: Hashable = None, is_for_advise: bool = False
    ) -> None:
        """Checks with the same `skip_reason`, such as the failures of one kind of read, are reported only once.

        `is_for_advise` says that the whole graph of a saved plan would tell.
        """
        super().__init__(reason, *body)
        self.skip_reason = skip_reason or self.message
        self.is_for_advise = is_for_advise

    @classmethod
    def from_bug(cls, error: Exception) -> "NotChecked":
        """Logs an exception that a check should not have raised, and words it as the reason to skip that check."""
        _log.debug("a check failed", exc_info=error)
        return cls(
            tr("A check failed with {error}. This is a bug in the provider: please report it.", error=repr(error)),
            skip_reason=type(error).__name__,
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    """A problem that a rule found in one resource, or a check that was skipped."""

    rule: str
    severity: Severity
    confidence: int  # percent
    uncertain: bool = False  # it rests on a doubtful fact about the platform
    resource: Resource
    attribute: tuple[str, ...] = ()  # of `resource`
    message: Message  # the summary is the title, and the detail is the evidence
    chain: tuple[Resource, ...] = ()  # from `resource` to the cause
    remedy: Text | None = None
    fixes: tuple[AnyFix, ...] = ()  # the remedy as edits, where it is certain
    is_loss: bool = False  # see Rule
    checked: bool = True  # False for "not checked", whose evidence is the reason
    skip_reason: Hashable = None  # see NotChecked
    is_for_advise: bool = False  # see NotChecked

    def as_diagnostic(self) -> Message:
        """Returns the message for `terraform plan`, with the chain, the fix, the rule and the severity as facts."""
        facts = {
            "chain": " -> ".join(link.label for link in self.chain or (self.resource,)),
            "fix": self.remedy,
            "rule": self.rule,
            "severity": f"{self.severity} {confidence_tags(self.confidence, uncertain=self.uncertain)}",
        }
        return self.message.extended(facts={key: value for key, value in facts.items() if value})


def confidence_tags(confidence: int, *, uncertain: bool = False) -> str:
    """Returns the tags that say how far a finding can be trusted. They are not translated."""
    return f"[CONFIDENCE: {confidence}%]" + (" [UNCERTAINTY]" if uncertain else "")
