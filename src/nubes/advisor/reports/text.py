"""The report for a terminal."""

from collections.abc import Iterable, Iterator

from nubes.advisor.reports import wording
from nubes.advisor.reports.document import Location, ModelAdvice, Report


def as_text(report: Report) -> str:
    return "\n\n".join(_paragraphs(report))


def _paragraphs(report: Report) -> Iterator[str]:
    for finding in report.findings:
        if finding.checked:
            heading = f"{finding.severity.capitalize()}: {finding.resource}: {finding.title}"
            facts = [*wording.facts(finding), ("rule", f"{finding.rule} {wording.tags(finding)}")]
            yield _paragraph(heading, finding.location, finding.evidence, facts)
    for reason, rules in wording.unchecked_by_reason(report).items():
        yield _paragraph(f"Not checked: {', '.join(rules)}", None, reason, ())
    if report.ai and not report.ai.error:
        yield from _model_paragraphs(report.ai)
    yield "\n".join([*(f"Note: {note}" for note in report.notes), wording.verdict(report)])


def _model_paragraphs(ai: ModelAdvice) -> Iterator[str]:
    yield wording.model_heading(ai)
    for suggestion in ai.advice:
        heading = f"Model: {suggestion.resource} [CONFIDENCE: {suggestion.confidence}%]"
        yield _paragraph(heading, suggestion.location, suggestion.text, wording.suggestion_facts(suggestion))
    yield from wording.model_remarks(ai)


def _paragraph(heading: str, location: Location | None, body: str, facts: Iterable[tuple[str, str]]) -> str:
    lines = [f"at {location}"] if location else []
    lines += [*body.splitlines(), *(line for key, text in facts for line in f"{key}: {text}".splitlines())]
    return "\n".join([heading, *(f"  {line}".rstrip() for line in lines)])
