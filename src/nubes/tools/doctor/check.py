"""The result of one check."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal, TypeAlias

from nubes.api.models import Instance, InstanceSummary
from nubes.common.messages import Message, MessageError, Paragraph, Text, tr, trn

Verdict: TypeAlias = Literal["ok", "warning", "failed", "skipped"]
Subject: TypeAlias = tuple[InstanceSummary | Instance, Paragraph]  # an instance, and a note about it


@dataclass(frozen=True)
class Check:
    id: str  # "<group>.<name>"
    verdict: Verdict
    summary: Text
    remedy: Paragraph = ""
    details: Sequence[Paragraph] = ()
    instances: Sequence[Subject] = ()

    @property
    def group(self) -> str:
        return self.id.split(".")[0]

    @property
    def name(self) -> str:
        return self.id.split(".")[1]


def overall(checks: Iterable[Check]) -> Verdict:
    """Returns the worst verdict."""
    verdicts = {check.verdict for check in checks}
    if "failed" in verdicts:
        return "failed"
    return "warning" if "warning" in verdicts else "ok"


def detail_of(error: MessageError) -> Message:
    """Takes an error's message without its summary, since a check has a summary of its own."""
    message = error.message
    return Message("", *message.body, remedies=message.remedies, facts=message.facts, doubt=message.doubt)


def duration_text(span: timedelta) -> Text:
    """Rounds a duration down to minutes, hours or days."""
    minutes = int(span.total_seconds() // 60)
    if minutes < 120:
        return tr("{count} min", count=minutes)
    if span.days < 2:
        return trn("{count} hour", "{count} hours", minutes // 60)
    return trn("{count} day", "{count} days", span.days)
