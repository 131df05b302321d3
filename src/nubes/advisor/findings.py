"""What the rules report."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from nubes.advisor.resources import Resource

Severity: TypeAlias = Literal["info", "warning", "error"]
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "error")  # from the mildest


class NotChecked(Exception):
    """A rule lacks a fact that it needs. The text says which, and how to get it."""

    def __init__(self, reason: str, skip_reason: str | None = None) -> None:
        """Reasons with the same `gap`, such as the failures of one sensor, are worth saying only once."""
        super().__init__(reason)
        self.skip_reason = skip_reason or reason

    def again(self) -> "NotChecked":
        """A kept exception would grow its traceback each time that it is raised."""
        return NotChecked(str(self), self.skip_reason)


@dataclass(frozen=True, slots=True)
class Fix:
    """One edit of the configuration."""

    resource: Resource
    attribute: tuple[str, ...]  # in Terraform names: ("cluster_configuration", "disk")
    value: bool | int | str
    inside: tuple[str | int, ...] = ()  # where the attribute is JSON text, the way to the value: (0, "count")


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    rule: str
    severity: Severity
    confidence: int  # percent
    uncertain: bool = False  # it rests on a doubtful fact about the platform
    resource: Resource
    attribute: tuple[str, ...] = ()  # of `resource`
    title: str
    evidence: str  # may have several lines
    chain: tuple[Resource, ...] = ()  # from `resource` to the cause
    remedy: str = ""
    fixes: tuple[Fix, ...] = ()  # the remedy as edits, where it is certain
    checked: bool = True  # False for "not checked", whose evidence is the reason
    skip_reason: str = ""  # of a "not checked": see NotChecked

    @property
    def summary(self) -> str:
        return f"{self.resource.label}: {self.title}"

    @property
    def tags(self) -> str:
        return f"[CONFIDENCE: {self.confidence}%]" + (" [UNCERTAINTY]" if self.uncertain else "")

    @property
    def detail(self) -> str:
        facts: dict[str, Any] = {
            "chain": " -> ".join(link.label for link in self.chain or (self.resource,)),
            "fix": self.remedy,
            "rule": self.rule,
            "severity": f"{self.severity} {self.tags}",
        }
        return "\n".join([self.evidence, "", *(f"  {key}: {text}" for key, text in facts.items() if text)])
