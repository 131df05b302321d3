"""The report as SARIF 2.1.0, for code scanning."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import quote

from nubes import __version__
from nubes.advisor.reports import wording
from nubes.advisor.reports.document import Location, ModelAdvice, Report, ReportedFinding
from nubes.advisor.rule import Rule
from nubes.common.messages import tr

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_MODEL_RULE = "model/advice"
# GitHub refuses a result that has no file. This one stands in where there is no configuration at all.
_NO_FILE = Location("main.tf", 1)

# Gives the nearest place for a resource that has none of its own.
Fallback: TypeAlias = Callable[[str], Location | None]


def as_sarif(report: Report, rules: Sequence[Rule], fallback: Fallback) -> dict[str, Any]:
    described = [_rule(rule.id, str(rule.about), _LEVELS[rule.severity]) for rule in rules]
    results = [_result(finding, fallback) for finding in (*report.findings, *report.skipped) if finding.checked]
    # These are about the run. As results, each would stay open as an alert that no edit can close.
    notices = [*report.notes]
    for reason, ids in wording.unchecked_by_reason(report).items():
        notices.append(str(tr("Not checked: {rules}. {reason}", rules=", ".join(ids), reason=reason)))
    if report.ai:
        described.append(
            _rule(_MODEL_RULE, str(tr("Advice from a language model, which no rule has checked.")), "note")
        )
        results += _model_results(report.ai, fallback)
        notices += [report.ai.error] if report.ai.error else []
    invocation = {
        "executionSuccessful": True,
        "toolExecutionNotifications": [{"level": "note", "message": _message(notice)} for notice in notices],
    }
    driver = {"name": "nubes advise", "version": __version__, "rules": described}
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "invocations": [invocation], "results": results}],
    }


def _rule(rule_id: str, about: str, level: str) -> dict[str, Any]:
    return {"id": rule_id, "shortDescription": {"text": about or rule_id}, "defaultConfiguration": {"level": level}}


def _result(finding: ReportedFinding, fallback: Fallback) -> dict[str, Any]:
    lines = [f"{finding.resource}: {finding.title} {wording.tags(finding)}", finding.evidence]
    lines += [f"{key}: {text}" for key, text in wording.facts(finding)]
    fingerprint = "\0".join([finding.rule, finding.resource, finding.attribute or ""])
    result: dict[str, Any] = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message("\n".join(lines)),
        "locations": [_location(finding.resource, finding.location or fallback(finding.resource))],
        "relatedLocations": [
            {"id": number, "message": _message(wording.assignment(edit))}
            | _location(edit.resource, edit.location or fallback(edit.resource))
            for number, edit in enumerate(finding.edits, 1)
        ],
        "partialFingerprints": {"nubesFinding/v1": hashlib.sha256(fingerprint.encode()).hexdigest()},
        "properties": {"confidence": finding.confidence, "uncertain": finding.uncertain, "chain": finding.chain},
    }
    if skip := finding.skip:
        kind = "inSource" if skip.kind == "comment" else "external"
        result["suppressions"] = [{"kind": kind, "status": "accepted", "justification": str(wording.skip_reason(skip))}]
    return result


def _model_results(ai: ModelAdvice, fallback: Fallback) -> list[dict[str, Any]]:
    return [
        {
            "ruleId": _MODEL_RULE,
            "level": "note",
            "message": _message(f"{wording.model_heading(ai)}\n{one.text} [CONFIDENCE: {one.confidence}%]"),
            "locations": [_location(one.resource, one.location or fallback(one.resource))],
            "properties": {"confidence": one.confidence},
        }
        for one in ai.advice
    ]


def _location(resource: str, location: Location | None) -> dict[str, Any]:
    place = location or _NO_FILE
    file = Path(place.file)
    uri = file.as_uri() if file.is_absolute() else quote(file.as_posix())
    return {
        "logicalLocations": [{"fullyQualifiedName": resource, "kind": "resource"}],
        "physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": place.line}},
    }


def _message(text: str) -> dict[str, str]:
    # Even plain text can hold a link, written [text](target).
    return {"text": text.replace("](", "] (")}
