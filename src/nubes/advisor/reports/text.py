"""The report for a terminal."""

from collections.abc import Iterable, Iterator

from nubes.advisor.findings import confidence_tags
from nubes.advisor.reports import wording
from nubes.advisor.reports.document import Location, ModelAdvice, Report
from nubes.common.messages import Text, tr


def as_text(report: Report) -> str:
    return "\n\n".join(map(str, _paragraphs(report)))


def _paragraphs(report: Report) -> Iterator[Text | str]:
    for finding in report.findings:
        if finding.checked:
            heading = f"{wording.SEVERITY_LABELS[finding.severity]}: {finding.resource}: {finding.title}"
            facts = [*wording.facts(finding), ("rule", f"{finding.rule} {wording.tags(finding)}")]
            yield _paragraph(heading, finding.location, finding.evidence, facts)
    for reason, rules in wording.unchecked_by_reason(report).items():
        yield _paragraph(tr("Not checked: {rules}", rules=", ".join(rules)), None, reason, ())
    if report.ai and not report.ai.error:
        yield from _model_paragraphs(report.ai)
    notes = [tr("Note: {note}", note=note) for note in report.notes]
    yield "\n".join(map(str, [*notes, wording.verdict(report)]))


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
