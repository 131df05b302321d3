"""The report, as `--format json` prints it. It is public and versioned: docs/reference/json.md says what may change."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from nubes.advisor.findings import Finding, Severity
from nubes.advisor.fixes import Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.resources import Resource
from nubes.common.secrets import Redactor


class Location(Struct, frozen=True):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


Locate: TypeAlias = Callable[[Resource, Sequence[str]], Location | None]


class Edit(Struct, frozen=True, kw_only=True):
    resource: str
    attribute: str  # with the path into its JSON, if any: vip_configure[0].count
    value: bool | int | str
    location: Location | None


class ReportedFinding(Struct, frozen=True, kw_only=True):
    rule: str
    severity: Severity
    confidence: int
    uncertain: bool
    checked: bool
    resource: str
    id: str | None
    attribute: str | None
    location: Location | None
    title: str
    evidence: str
    chain: list[str]
    remedy: str
    edits: list[Edit]


class Suggestion(Struct, frozen=True, kw_only=True):
    resource: str
    location: Location | None
    text: str
    confidence: int  # the model's own claim
    edit: Edit | None
    edit_refused: str | None  # why an edit that the model proposed is not given


class ModelAdvice(Struct, frozen=True, kw_only=True):
    model: str | None
    advice: list[Suggestion] = []
    dropped: int = 0  # pieces that were malformed, or about no resource that the model was shown
    error: str | None = None


class Counts(Struct, frozen=True, kw_only=True):
    error: int
    warning: int
    info: int
    not_checked: int


class Report(Struct, frozen=True, kw_only=True):
    format_version: Literal[1] = 1
    subject: Literal["plan", "account"]
    reviewed: int
    counts: Counts
    notes: list[str]
    findings: list[ReportedFinding]
    ai: ModelAdvice | None = None


def build_report(findings: Iterable[Finding], plan: Plan | None, reviewed: int, locate: Locate) -> Report:
    """Renders the findings to text, masks their secrets, and finds their places in the configuration."""
    reported = [_reported(finding, plan or Plan(), locate) for finding in findings]
    counted = Counter(finding.severity if finding.checked else "not_checked" for finding in reported)
    return Report(
        subject="plan" if plan else "account",
        reviewed=reviewed,
        counts=Counts(**{name: counted[name] for name in Counts.__struct_fields__}),
        notes=[str(note) for note in plan.notes] if plan else [],
        findings=reported,
    )


def edit_of(fix: Fix, locate: Locate) -> Edit:
    inside = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fix.inside)
    return Edit(
        resource=fix.resource.label,
        attribute=".".join(fix.attribute) + inside,
        value=fix.value,
        location=locate(fix.resource, fix.attribute),
    )


def _reported(finding: Finding, plan: Plan, locate: Locate) -> ReportedFinding:
    mask = _masking([finding.resource, *finding.chain], plan)
    edits = [edit_of(fix, locate) for fix in finding.fixes]
    return ReportedFinding(
        rule=finding.rule,
        severity=finding.severity,
        confidence=finding.confidence,
        uncertain=finding.uncertain,
        checked=finding.checked,
        resource=finding.resource.label,
        id=finding.resource.uid,
        attribute=".".join(finding.attribute) or None,
        location=locate(finding.resource, finding.attribute),
        title=mask(finding.message.summary),
        evidence=mask(finding.message.detail),
        chain=[link.label for link in finding.chain or (finding.resource,)],
        remedy=mask(str(finding.remedy or "")),
        edits=[_masked_edit(edit, mask) for edit in edits],
    )


def _masking(resources: Iterable[Resource], plan: Plan) -> Callable[[str], str]:
    """Returns a function that masks the texts of a finding about these resources."""
    # Rules quote ordinary parameters, so one from a sensitive variable is masked even if it is a plain word.
    secrets, marked = Redactor(), Redactor()
    for resource in resources:
        secrets.add(plan.secrets.get(resource))
        marked.add(plan.marked.get(resource))
        for name in (resource.name, resource.address):
            secrets.keep_visible(name)
            marked.keep_visible(name)
    return lambda text: marked.redact(secrets.redact_message(text))


def _masked_edit(edit: Edit, mask: Callable[[str], str]) -> Edit:
    """Masks the value of an edit, which may be copied from another resource."""
    if isinstance(edit.value, bool) or (shown := mask(str(edit.value))) == str(edit.value):
        return edit
    return replace(edit, value=shown)
