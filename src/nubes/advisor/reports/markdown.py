"""The report as a comment on a pull request. Names stay text: they make no link, image, tag or mention."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby
from textwrap import dedent

from nubes.advisor.reports import summary_wording, wording
from nubes.advisor.reports.document import Location, ModelAdvice, Report, ReportedFinding
from nubes.advisor.reports.summary import Change, Summary
from nubes.common.messages import tr, trn

# GitHub refuses a comment of over 65,536 characters.
_LONGEST = 60_000
_LONGEST_LINE = 2_000
# Of one list in the head, so that the findings always have room.
_LONGEST_LIST = 2_500
# Hosts turn these into mentions and links, and no backslash stops that.
_LINKED_WORD = re.compile(r"@|://|www\.|#\w|!\d")
_SYNTAX = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")


def as_markdown(report: Report) -> str:
    title = tr("Nubes advice")
    head = [f"## {title}", f"**{wording.verdict(report)}**", *_fitting([f"> {_prose(note)}" for note in report.notes])]
    head += _summary(report.summary) if report.summary else []
    tail = list(_model_sections(report.ai)) if report.ai else []
    sections = [_finding(finding) for finding in report.findings if finding.checked]
    sections += [*map(_skipped, report.skipped), *_unchecked(report)]
    room = _LONGEST - sum(len(part) + 2 for part in (*head, *tail))
    shown: list[str] = []
    for section in sections:
        room -= len(section) + 2
        if room < 0:
            rest = trn(
                "**{count} more did not fit.** `--format text` shows them all.",
                "**{count} more did not fit.** `--format text` shows them all.",
                len(sections) - len(shown),
            )
            shown.append(str(rest))
            break
        shown.append(section)
    return "\n\n".join([*head, *shown, *tail])


def _summary(summary: Summary) -> Iterator[str]:
    if not summary.changes_anything:
        yield str(summary_wording.NO_CHANGES)
    for heading, group in summary_wording.by_action(summary.changes):
        yield f"**{heading}**"
        yield _list(map(_change, group))
        if group[0].action == "frozen":
            yield _prose(str(summary_wording.FROZEN_DOUBT))
    for label, lines in (
        (tr("Other changes"), summary_wording.others(summary)),
        (tr("Totals"), summary_wording.totals(summary)),
    ):
        if items := _list(_prose(str(line)) for line in lines):
            yield from (f"**{label}**", items)


def _change(change: Change) -> str:
    remark = summary_wording.remark(change)
    return f"{_code(change.resource)} ({_prose(remark)})" if remark else _code(change.resource)


def _list(items: Iterable[str]) -> str:
    return "\n".join(f"- {item}" for item in _fitting(list(items)))


def _fitting(lines: list[str]) -> list[str]:
    """Returns the first lines, and counts the rest."""
    count = sum(length <= _LONGEST_LIST for length in accumulate(len(line) + 3 for line in lines))
    return lines if count == len(lines) else [*lines[:count], str(summary_wording.more(len(lines) - count))]


def _skipped(finding: ReportedFinding) -> str:
    assert finding.skip
    heading = f"**{wording.skip_label(finding.skip)}:** {_code(finding.resource)}: {_prose(finding.title)}"
    return f"{heading} ({_code(finding.rule)})\\\n{_prose(str(wording.skip_reason(finding.skip)))}"


def _finding(finding: ReportedFinding) -> str:
    heading = f"### {wording.SEVERITY_LABELS[finding.severity]}: {_prose(finding.title)}"
    rule = f"- **{wording.FACT_LABELS['rule']}:** {_code(finding.rule)} {_prose(wording.tags(finding))}"
    facts = [*_facts(wording.facts(finding)), rule]
    evidence = "\\\n".join(_prose(line) for line in finding.evidence.splitlines() if line.strip())
    return "\n\n".join([heading, _where(finding.resource, finding.location), evidence, "\n".join(facts)])


def _unchecked(report: Report) -> Iterator[str]:
    for reason, rules in wording.unchecked_by_reason(report).items():
        yield str(tr("**Not checked:** {rules}. {reason}", rules=", ".join(map(_code, rules)), reason=_prose(reason)))


def _model_sections(ai: ModelAdvice) -> Iterator[str]:
    heading = tr("From a language model")
    yield f"### {heading}"
    if ai.error:
        yield str(tr("The model gave no advice. The log of the run says why."))
        return
    yield _prose(str(wording.model_heading(ai)))
    for suggestion in ai.advice:
        where = _where(suggestion.resource, suggestion.location)
        lead = f"{where} {_prose(f'[CONFIDENCE: {suggestion.confidence}%] {suggestion.text}')}"
        yield "\n".join([lead, *_facts(wording.suggestion_facts(suggestion))])
    yield from map(str, wording.model_remarks(ai))


def _facts(facts: Iterable[tuple[str, str]]) -> list[str]:
    return [f"- **{wording.FACT_LABELS[key]}:** {_item(text)}" for key, text in facts]


def _item(text: str) -> str:
    """Formats a text inside a list item. Its indented lines, such as a `moved` block, become a block of code."""
    parts = []
    for is_code, group in groupby(text.splitlines(), lambda line: line.startswith("  ")):
        lines = "\n".join(group)
        if is_code:
            fence = "`" * max(3, _longest_ticks(lines) + 1)
            parts.append(f"\n{fence}\n{dedent(lines)}\n{fence}\n")
        else:
            parts.append(_prose(lines))
    return "".join(parts).rstrip().replace("\n", "\n  ")


def _where(resource: str, location: Location | None) -> str:
    if location is None:
        return _code(resource)
    return str(tr("{resource} at {location}", resource=_code(resource), location=_code(str(location))))


def _prose(text: str) -> str:
    """Escapes a text, so that Markdown shows it as it is, on one line."""
    short = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]}…"
    words = (_code(word) if _LINKED_WORD.search(word) else _SYNTAX.sub(r"\\\g<0>", word) for word in short.split())
    return _LIST_MARK.sub(r"\1\\\2", " ".join(words))


def _code(text: str) -> str:
    """Puts a text in a code span that it cannot close."""
    text = " ".join(text.split())
    fence = "`" * (_longest_ticks(text) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _longest_ticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
