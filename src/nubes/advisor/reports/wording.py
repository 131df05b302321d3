"""The phrases that the formats share."""

import json

from nubes.advisor.reports.document import Edit, ModelAdvice, Report, ReportedFinding, Suggestion


def verdict(report: Report) -> str:
    counts = report.counts
    figures = [counted(counts.error, "error"), counted(counts.warning, "warning"), f"{counts.info} info"]
    found = ", ".join(figures) if counts.error + counts.warning + counts.info else "no findings"
    noun = "planned resource" if report.subject == "plan" else "instance"
    unchecked = f"; {counts.not_checked} not checked" if counts.not_checked else ""
    return f"Reviewed {counted(report.reviewed, noun)}: {found}{unchecked}."


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def tags(finding: ReportedFinding) -> str:
    return f"[CONFIDENCE: {finding.confidence}%]" + (" [UNCERTAINTY]" if finding.uncertain else "")


def assignment(edit: Edit) -> str:
    return f"{edit.attribute} = {json.dumps(edit.value, ensure_ascii=False)}"


def edit_text(edit: Edit) -> str:
    return f"{assignment(edit)} in {edit.resource}" + (f" ({edit.location})" if edit.location else "")


def facts(finding: ReportedFinding) -> list[tuple[str, str]]:
    pairs = [("chain", " -> ".join(finding.chain) if len(finding.chain) > 1 else ""), ("fix", finding.remedy)]
    return [(key, text) for key, text in pairs if text] + [("edit", edit_text(edit)) for edit in finding.edits]


def unchecked_by_reason(report: Report) -> dict[str, list[str]]:
    """Offline, many rules have the same reason."""
    rules: dict[str, dict[str, None]] = {}
    for finding in report.findings:
        if not finding.checked:
            rules.setdefault(finding.evidence, {})[finding.rule] = None
    return {reason: sorted(ids) for reason, ids in rules.items()}


def model_heading(ai: ModelAdvice) -> str:
    return f"Advice from the model {ai.model}. No rule has checked it, and it may be wrong."


def model_remarks(ai: ModelAdvice) -> list[str]:
    remarks = [] if ai.advice else ["The model gave no advice that can be shown."]
    if ai.dropped:
        remarks.append(f"Dropped {counted(ai.dropped, 'piece')} of advice: malformed, or about no known resource.")
    return remarks


def suggestion_facts(suggestion: Suggestion) -> list[tuple[str, str]]:
    if suggestion.edit:
        return [("proposed edit", edit_text(suggestion.edit))]
    return [("proposed edit refused", suggestion.edit_refused)] if suggestion.edit_refused else []
