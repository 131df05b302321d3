"""The report, as `--format json` prints it. It is public and versioned: docs/reference/json.md says what may change."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from nubes.advisor.findings import Finding, Severity
from nubes.advisor.fixes import AnyFix, DependsOnFix, KeyFix, MovedFix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.reports.summary import Summary
from nubes.advisor.resources import Resource
from nubes.common.messages import Text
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
    # Besides "set", `value` is the resource to wait for, the address to move to, or the right name of the key.
    kind: Literal["set", "depends_on", "moved", "rename_key"] = "set"


class Skip(Struct, frozen=True, kw_only=True):
    """Why a finding does not count."""

    kind: Literal["comment", "accepted_loss"]
    reason: str  # the comment's, or the pattern of --accept-loss
    location: Location | None  # of the comment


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
    loss: bool = False
    skip: Skip | None = None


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
    skipped: int = 0
    accepted_losses: int = 0


class Report(Struct, frozen=True, kw_only=True):
    format_version: Literal[1] = 1
    subject: Literal["plan", "account"]
    reviewed: int
    counts: Counts
    notes: list[str]
    findings: list[ReportedFinding]
    ai: ModelAdvice | None = None
    skipped: list[ReportedFinding] = []  # each has its `skip`
    summary: Summary | None = None  # of a plan


def json_schema() -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema"} | msgspec.json.schema(Report)


def build_report(
    findings: Iterable[Finding],
    plan: Plan | None,
    reviewed: int,
    locate: Locate,
    *,
    skipped: Iterable[tuple[Finding, Skip]] = (),
    notes: Iterable[Text] = (),
    summary: Summary | None = None,
) -> Report:
    """Renders the findings to text, masks their secrets, and finds their places in the configuration."""
    reported = [_reported(finding, plan or Plan(), locate) for finding in findings]
    set_aside = [replace(_reported(finding, plan or Plan(), locate), skip=skip) for finding, skip in skipped]
    counted: Counter[str] = Counter(finding.severity if finding.checked else "not_checked" for finding in reported)
    counted.update("accepted_losses" if finding.loss else "skipped" for finding in set_aside)
    return Report(
        subject="plan" if plan else "account",
        reviewed=reviewed,
        counts=Counts(**{name: counted[name] for name in Counts.__struct_fields__}),
        notes=list(dict.fromkeys(map(str, notes))),
        findings=reported,
        skipped=set_aside,
        summary=summary,
    )


def edit_of(fix: AnyFix, locate: Locate) -> Edit:
    label = fix.resource.label
    if isinstance(fix, DependsOnFix):
        place = locate(fix.resource, ("depends_on",))
        return Edit(
            kind="depends_on", resource=label, attribute="depends_on", value=fix.dependency.label, location=place
        )
    if isinstance(fix, MovedFix):
        place = locate(fix.successor, ())
        return Edit(kind="moved", resource=label, attribute="moved", value=fix.successor.label, location=place)
    attribute, place = ".".join(fix.attribute), locate(fix.resource, fix.attribute)
    if isinstance(fix, KeyFix):
        return Edit(kind="rename_key", resource=label, attribute=attribute, value=fix.key, location=place)
    inside = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fix.inside)
    return Edit(resource=label, attribute=attribute + inside, value=fix.value, location=place)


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
        loss=finding.is_loss,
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
