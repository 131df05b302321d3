"""The phrases that the formats share."""

import json
from typing import Final

from nubes.advisor.findings import confidence_tags
from nubes.advisor.reports.document import Edit, ModelAdvice, Report, ReportedFinding, Skip, Suggestion
from nubes.common.messages import Text, tr, trn
from nubes.hcl.addresses import Address, Ordering

SEVERITY_LABELS: Final = {"error": tr("Error"), "warning": tr("Warning"), "info": tr("Info")}
MODEL_LABEL: Final = tr("Model")
# The keys of facts stay as they are in a terminal, where they match those of `terraform plan`. Markdown has labels.
FACT_LABELS: Final = {
    "chain": tr("Chain"),
    "fix": tr("Fix"),
    "edit": tr("Edit"),
    "rule": tr("Rule"),
    "proposed edit": tr("Proposed edit"),
    "proposed edit refused": tr("Proposed edit refused"),
}


def verdict(report: Report) -> Text:
    """Returns the last line of a report: how much was reviewed, and what was found."""
    counts = report.counts
    found: Text | str = tr("no findings")
    if counts.error or counts.warning or counts.info:
        errors = trn("{count} error", "{count} errors", counts.error)
        warnings = trn("{count} warning", "{count} warnings", counts.warning)
        found = tr("{errors}, {warnings}, {info} info", errors=errors, warnings=warnings, info=counts.info)
    if counts.not_checked:
        found = tr("{counts}; {skipped} not checked", counts=found, skipped=counts.not_checked)
    if counts.skipped:
        found = trn("{counts}; {count} skipped", "{counts}; {count} skipped", counts.skipped, counts=found)
    if counts.accepted_losses:
        found = trn(
            "{counts}; {count} loss accepted", "{counts}; {count} losses accepted", counts.accepted_losses, counts=found
        )
    if report.subject == "plan":
        return trn(
            "Reviewed {count} planned resource: {counts}.",
            "Reviewed {count} planned resources: {counts}.",
            report.reviewed,
            counts=found,
        )
    return trn(
        "Reviewed {count} instance: {counts}.", "Reviewed {count} instances: {counts}.", report.reviewed, counts=found
    )


def tags(finding: ReportedFinding) -> str:
    return confidence_tags(finding.confidence, uncertain=finding.uncertain)


def skip_label(skip: Skip) -> Text:
    return tr("Skipped") if skip.kind == "comment" else tr("Accepted loss")


def skip_reason(skip: Skip) -> Text:
    if skip.kind == "accepted_loss":
        return tr("Accepted by --accept-loss {pattern}", pattern=skip.reason)
    return tr("The comment at {location} says: {reason}", location=skip.location, reason=skip.reason)


def assignment(edit: Edit) -> str:
    """Returns an edit as code."""
    if edit.kind == "depends_on":
        return f"depends_on = [{_ordering(edit).reference}]"
    if edit.kind == "moved":
        return f"moved {{ from = {edit.resource}, to = {edit.value} }}"
    if edit.kind == "rename_key":
        return f"{edit.attribute} -> {edit.value}"
    return f"{edit.attribute} = {json.dumps(edit.value, ensure_ascii=False)}"


def edit_text(edit: Edit) -> Text:
    if edit.kind == "moved":
        return tr("a moved block from {old} to {new}", old=edit.resource, new=edit.value)
    if edit.kind == "depends_on" and (call := _ordering(edit).call):
        return tr("{assignment} in {resource}", assignment=assignment(edit), resource=call)
    if edit.location:
        return tr(
            "{assignment} in {resource} ({location})",
            assignment=assignment(edit),
            resource=edit.resource,
            location=edit.location,
        )
    return tr("{assignment} in {resource}", assignment=assignment(edit), resource=edit.resource)


def _ordering(edit: Edit) -> Ordering:
    return Ordering.of(Address.parse(edit.resource), Address.parse(str(edit.value)))


def facts(finding: ReportedFinding) -> list[tuple[str, str]]:
    pairs = [("chain", " -> ".join(finding.chain) if len(finding.chain) > 1 else ""), ("fix", finding.remedy)]
    return [(key, text) for key, text in pairs if text] + [("edit", str(edit_text(edit))) for edit in finding.edits]


def unchecked_by_reason(report: Report) -> dict[str, list[str]]:
    """Groups the ids of the skipped rules by their reason. Offline, many rules have the same one."""
    rules: dict[str, dict[str, None]] = {}
    for finding in report.findings:
        if not finding.checked:
            rules.setdefault(finding.evidence, {})[finding.rule] = None
    return {reason: sorted(ids) for reason, ids in rules.items()}


def model_heading(ai: ModelAdvice) -> Text:
    return tr("Advice from the model {model}. No rule has checked it, and it may be wrong.", model=ai.model)


def model_remarks(ai: ModelAdvice) -> list[Text]:
    remarks = [] if ai.advice else [tr("The model gave no advice that can be shown.")]
    if ai.dropped:
        remarks.append(
            trn(
                "Dropped {count} piece of advice: malformed, or about no known resource.",
                "Dropped {count} pieces of advice: malformed, or about no known resource.",
                ai.dropped,
            )
        )
    return remarks


def suggestion_facts(suggestion: Suggestion) -> list[tuple[str, str]]:
    if suggestion.edit:
        return [("proposed edit", str(edit_text(suggestion.edit)))]
    return [("proposed edit refused", suggestion.edit_refused)] if suggestion.edit_refused else []
