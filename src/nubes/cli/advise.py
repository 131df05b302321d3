"""`nubes advise`. The advisor is imported only when the command runs, so that other commands start fast."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import catalog_in_force, with_client
from nubes.cli.console import err, exit_on_error, fail, out, progress, safe, say, warn
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.advisor.fixes import Fix
    from nubes.advisor.reports.document import ModelAdvice, Report
    from nubes.tools.advise.review import Review, Reviewer


_STYLES = {"error": "bold red", "warning": "bold yellow", "info": "bold cyan"}


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    SARIF = "sarif"


class Threshold(StrEnum):
    INFO = "info"
    WARNING = "warning"
    ERROR = "error"


def advise(
    plan: Annotated[
        Path | None,
        typer.Argument(
            help="A saved plan, or the output of `terraform show -json`; - reads standard input.",
            show_default="review the account",
        ),
    ] = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="Of the report.")] = Format.TEXT,
    fail_on: Annotated[
        Threshold | None, typer.Option(case_sensitive=False, help="Exit with 1 on a finding this severe, or worse.")
    ] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Ask no server.")] = False,
    folder: Annotated[
        Path | None,
        typer.Option(
            "--dir",
            readable=False,  # typer's own checks would show the value, which may be a token
            help="The folder of the configuration.",
            show_default="the plan's, if it has .tf files, else the current one",
        ),
    ] = None,
    rules_path: Annotated[
        Path | None, typer.Option(help="Team rules: a file or a folder.", show_default="as for the provider")
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Leave a rule out. May be repeated.")] = None,
    fix: Annotated[bool, typer.Option("--fix", help="Show the edits as a diff, and ask before making them.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="With --fix: make the rules' edits without asking.")] = False,
    ai: Annotated[bool, typer.Option("--ai", help="Also ask the model at NUBES_AI_BASE_URL.")] = False,
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print what --ai would send, and do not send it.")
    ] = False,
) -> None:
    """Review a plan, or the account, for what will fail, waste money or expose data."""
    if plan is None and (offline or fix):
        option = "--offline" if offline else "--fix"
        fail(tr("{option} needs a plan. Run `terraform plan -out=tfplan`, and give tfplan.", option=option))
    if yes and not fix:
        fail(tr("--yes answers the question that --fix asks. Give both."))
    if fix and show_prompt:
        fail(tr("--show-prompt only prints. Leave out --fix."))

    from msgspec.structs import replace

    from nubes.cli.fix_prompt import FixPrompt
    from nubes.tools.advise.review import Reviewer

    with _exit_on_crash(), exit_on_error():
        reviewer = Reviewer.prepare(
            catalog_in_force(), plan, folder=folder, rules_path=rules_path, ignore=ignore or [], offline=offline
        )
        review = _review(reviewer, offline=offline, for_model=ai or show_prompt)
        if show_prompt:
            print(review.prompt)
        else:
            advice, model_fixes = _consult(reviewer, review, offline=offline)
            _print(replace(review.report, ai=advice), reviewer, form)
            if fix and reviewer.plan:
                prompt = FixPrompt(reviewer.plan, reviewer.folder, out if form is Format.TEXT else err, assume_yes=yes)
                prompt.offer_rule_fixes(review.fixes)
                prompt.offer_model_fixes(model_fixes)
            elif (review.fixes or model_fixes) and form is Format.TEXT:
                say(tr("Add --fix to see the edits as a diff."))
    raise typer.Exit(1 if fail_on and review.reaches(fail_on.value) else 0)


@contextmanager
def _exit_on_crash() -> Iterator[None]:
    """Exits with 2 on a bug. Python's own code is 1, which a CI job would take for a finding."""
    try:
        yield
    except (typer.Exit, typer.Abort, BrokenPipeError):
        raise
    except Exception:
        say(traceback.format_exc(), to=err)
        fail(tr("nubes advise met a case that it cannot handle. Please report it with the lines above."))


def _review(reviewer: "Reviewer", *, offline: bool, for_model: bool) -> "Review":
    import asyncio

    with progress(tr("Reviewing")) as report:
        if offline:
            return asyncio.run(reviewer.review(None, report, for_model=for_model))
        remedy = tr("To review the plan without the cloud, use --offline.") if reviewer.plan else None
        return with_client(lambda client: reviewer.review(client, report, for_model=for_model), remedy)


def _consult(reviewer: "Reviewer", review: "Review", *, offline: bool) -> "tuple[ModelAdvice | None, list[Fix]]":
    """Asks the model if the review has a prompt, and warns if it gives no advice."""
    from nubes.advisor.reports.document import ModelAdvice

    if review.prompt is None:
        return None, []
    fixes: list[Fix] = []
    if offline:
        advice = ModelAdvice(model=None, error=str(tr("--offline asks no server, and that includes the model's.")))
    else:
        with progress(tr("Asking the model")):
            advice, fixes = reviewer.consult(review.prompt)
    if advice.error:
        warn(tr("There is no advice from the model. {reason}", reason=advice.error))
    return advice, fixes


def _print(report: "Report", reviewer: "Reviewer", form: Format) -> None:
    from nubes.advisor.reports import markdown, sarif, text, wording
    from nubes.common.json_text import json_text

    if form is Format.JSON:
        print(json_text(report))
    elif form is Format.SARIF:
        print(json_text(sarif.as_sarif(report, reviewer.rules)))
    elif form is Format.MARKDOWN:
        print(safe(markdown.as_markdown(report)))
    elif not out.is_terminal:
        print(safe(text.as_text(report)), flush=True)
    else:
        styles = {str(wording.SEVERITY_LABELS[severity]): style for severity, style in _STYLES.items()}
        styles[str(wording.MODEL_LABEL)] = "bold magenta"
        for line in safe(text.as_text(report)).split("\n"):
            out.print(line, style=styles.get(line.partition(":")[0]))
