"""The report for a terminal."""

from collections.abc import Iterable, Iterator

from nubes.advisor.findings import confidence_tags
from nubes.advisor.reports import summary_wording, wording
from nubes.advisor.reports.document import Location, ModelAdvice, Report
from nubes.advisor.reports.summary import Summary
from nubes.common.messages import Text, tr

# Of the changes that take nothing away. All others are listed.
_MOST_LISTED = 10


def as_text(report: Report) -> str:
    return "\n\n".join(map(str, _paragraphs(report)))


def _paragraphs(report: Report) -> Iterator[Text | str]:
    if report.summary:
        yield "\n".join(map(str, _changes(report.summary)))
    changes = report.summary.changes if report.summary else []
    adopted = {change.resource for change in changes if change.action == "adopted"}
    adoptions = []
    for finding in report.findings:
        if (
            finding.checked
            and (finding.rule, finding.severity) == ("name-decision", "info")
            and finding.resource in adopted
        ):
            # It only confirms the summary, so one line is enough.
            adoptions.append(finding)
        elif finding.checked:
            heading = f"{wording.SEVERITY_LABELS[finding.severity]}: {finding.resource}: {finding.title}"
            facts = [*wording.facts(finding), ("rule", f"{finding.rule} {wording.tags(finding)}")]
            yield _paragraph(heading, finding.location, finding.evidence, facts)
    if adoptions:
        yield "\n".join(f"{wording.SEVERITY_LABELS[one.severity]}: {one.resource}: {one.title}" for one in adoptions)
    for finding in report.skipped:
        assert finding.skip
        heading = f"{wording.skip_label(finding.skip)}: {finding.resource}: {finding.title}"
        yield _paragraph(heading, None, str(wording.skip_reason(finding.skip)), [("rule", finding.rule)])
    for reason, rules in wording.unchecked_by_reason(report).items():
        yield _paragraph(tr("Not checked: {rules}", rules=", ".join(rules)), None, reason, ())
    if report.ai and not report.ai.error:
        yield from _model_paragraphs(report.ai)
    if report.summary and (totals := list(summary_wording.totals(report.summary))):
        yield "\n".join(map(str, totals))
    notes = [tr("Note: {note}", note=note) for note in report.notes]
    yield "\n".join(map(str, [*notes, wording.verdict(report)]))


def _changes(summary: Summary) -> Iterator[Text | str]:
    if not summary.changes_anything:
        yield summary_wording.NO_CHANGES
    for heading, group in summary_wording.by_action(summary.changes):
        yield heading
        shown = group[:_MOST_LISTED] if group[0].action in summary_wording.HARMLESS else group
        for change in shown:
            remark = summary_wording.remark(change)
            yield f"  {change.resource} ({remark})" if remark else f"  {change.resource}"
        if len(shown) < len(group):
            yield f"  {summary_wording.more(len(group) - len(shown))}"
        if group[0].action == "frozen":
            yield f"  {summary_wording.FROZEN_DOUBT}"
    yield from summary_wording.others(summary)


def _model_paragraphs(ai: ModelAdvice) -> Iterator[Text | str]:
    yield wording.model_heading(ai)
    for suggestion in ai.advice:
        heading = f"{wording.MODEL_LABEL}: {suggestion.resource} {confidence_tags(suggestion.confidence)}"
        yield _paragraph(heading, suggestion.location, suggestion.text, wording.suggestion_facts(suggestion))
    yield from wording.model_remarks(ai)


def _paragraph(heading: Text | str, location: Location | None, body: str, facts: Iterable[tuple[str, str]]) -> str:
    lines = [str(tr("at {location}", location=location))] if location else []
    lines += [*body.splitlines(), *(line for key, text in facts for line in f"{key}: {text}".splitlines())]
    return "\n".join([str(heading), *(f"  {line}".rstrip() for line in lines)])
