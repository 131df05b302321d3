"""From the options to the printed report."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from nubes.advisor.findings import SEVERITIES, Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.document import PlanError
from nubes.advisor.reports.document import ModelAdvice, Report
from nubes.advisor.reports.markdown import as_markdown
from nubes.advisor.reports.sarif import as_sarif
from nubes.advisor.reports.text import as_text
from nubes.advisor.rule import Rule
from nubes.api.errors import NubesError
from nubes.cli.cloud import catalog_in_force, with_client
from nubes.cli.console import err, fail, out, progress, safe, warn
from nubes.cli.fix_prompt import FixPrompt
from nubes.common.json_text import json_text
from nubes.hcl.sources import Sources
from nubes.tools.advise import inputs
from nubes.tools.advise.review import Review, Reviewer
from nubes.tools.fix.rewrites import Fixer

_STYLES = {"Error": "bold red", "Warning": "bold yellow", "Info": "bold cyan", "Model": "bold magenta"}
_OFFLINE_HINT = "To review the plan without the cloud, use --offline."


@dataclass(frozen=True, kw_only=True)
class Request:
    plan: Path | None
    folder: Path | None
    form: str
    fail_on: str | None
    offline: bool
    rules_path: Path | None
    ignore: Sequence[str]
    fix: bool
    yes: bool
    ai: bool
    show_prompt: bool


def run(request: Request) -> bool:
    """Whether a finding reaches --fail-on."""
    catalog = catalog_in_force()
    sources = Sources(inputs.configuration_folder(request.plan, request.folder))
    try:
        plan = inputs.open_plan(request.plan, catalog, sources) if request.plan else None
        rules = inputs.rules_for(catalog, plan or Plan(), sources.root, request.rules_path, request.ignore)
        if plan and not request.offline:
            inputs.check_endpoint(plan)
    except (PlanError, NubesError) as error:
        fail(str(error))

    reviewer = Reviewer(catalog, rules, plan, Fixer(plan or Plan(), sources).locate)
    review = _review(reviewer, request)
    if request.show_prompt:
        print(review.prompt)
    else:
        advice, proposed = _consult(reviewer, review, request)
        _print(msgspec.structs.replace(review.report, ai=advice), rules, request.form)
        fixes = [fix for finding in review.findings for fix in finding.fixes]
        if plan and request.fix:
            offer = FixPrompt(plan, sources.root, out if request.form == "text" else err, unasked=request.yes)
            offer.of_rules(fixes)
            offer.of_model(proposed)
        elif (fixes or proposed) and request.form == "text":
            out.print("Add --fix to see the edits as a diff.")

    failing = SEVERITIES[SEVERITIES.index(request.fail_on) :] if request.fail_on in SEVERITIES else ()
    return any(finding.severity in failing for finding in review.findings)


def _review(reviewer: Reviewer, request: Request) -> Review:
    for_model = request.ai or request.show_prompt
    with progress("Reviewing") as report:
        if request.offline:
            return asyncio.run(reviewer.review(None, report, for_model=for_model))
        return with_client(
            lambda client: reviewer.review(client, report, for_model=for_model),
            way_out=_OFFLINE_HINT if reviewer.plan else "",
        )


def _consult(reviewer: Reviewer, review: Review, request: Request) -> tuple[ModelAdvice | None, list[Fix]]:
    if review.prompt is None:
        return None, []
    fixes: list[Fix] = []
    if request.offline:
        advice = ModelAdvice(model=None, error="--offline asks no server, and that includes the model's.")
    else:
        with progress("Asking the model"):
            advice, fixes = reviewer.consult(review.prompt)
    if advice.error:
        warn(f"There is no advice from the model. {advice.error}")
    return advice, fixes


def _print(report: Report, rules: Sequence[Rule], form: str) -> None:
    if form == "json":
        print(json_text(report))
    elif form == "sarif":
        print(json_text(as_sarif(report, rules)))
    elif form == "markdown":
        print(safe(as_markdown(report)))
    elif not out.is_terminal:
        print(safe(as_text(report)), flush=True)
    else:
        for line in safe(as_text(report)).split("\n"):
            out.print(line, style=_STYLES.get(line.partition(":")[0]))
