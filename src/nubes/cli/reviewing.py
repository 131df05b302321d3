"""What `nubes advise` and `nubes plan` share: their options, the run of a review, and its printing."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.console import err, fail, mask_with, out, progress, safe, say
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.advisor.reports.document import Report
    from nubes.cli.fix_prompt import FixPrompt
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


FAIL_ON = typer.Option(case_sensitive=False, help="Exit with 1 on a finding this severe, or worse.")
FormatOption = Annotated[
    Format,
    typer.Option("--format", metavar="FORMAT", case_sensitive=False, help="text, json, markdown or sarif."),
]
RulesPathOption = Annotated[
    Path | None, typer.Option(help="Team rules: a file or a folder.", show_default="as for the provider")
]
IgnoreOption = Annotated[list[str] | None, typer.Option(metavar="RULE", help="Leave a rule out. May be repeated.")]
AcceptLossOption = Annotated[
    list[str] | None,
    typer.Option(metavar="ADDRESS", help="Accept the loss of this resource's data. May hold *, and be repeated."),
]
PricesOption = Annotated[
    Path | None, typer.Option(metavar="FILE", readable=False, help="Your prices, to add the monthly cost.")
]
FixOption = Annotated[bool, typer.Option("--fix", help="Show the edits as a diff, and ask before making them.")]
YesOption = Annotated[bool, typer.Option("--yes", help="With --fix: make the rules' edits without asking.")]


def check_yes(*, fix: bool, yes: bool) -> None:
    if yes and not fix:
        fail(tr("--yes answers the question that --fix asks. Give both."))


@contextmanager
def exit_on_crash(command: str) -> Iterator[None]:
    """Exits with 2 on a bug. Python's own code is 1, which a CI job would take for a finding."""
    try:
        yield
    except (typer.Exit, typer.Abort, BrokenPipeError):
        raise
    except Exception:
        say(traceback.format_exc(), to=err)
        fail(tr("{command} met a case that it cannot handle. Please report it with the lines above.", command=command))


def run_review(reviewer: "Reviewer", *, for_model: bool = False) -> "Review":
    """Runs the review under a progress bar. If no account can be read, the command ends with exit code 2."""
    import asyncio

    from nubes.api.errors import NubesError

    mask_with(reviewer.redactor)
    try:
        with progress(tr("Reviewing")) as report:
            return asyncio.run(reviewer.review(report, for_model=for_model))
    except NubesError as error:
        remedies = [tr("To review the plan without the cloud, use --offline.")] if reviewer.plan else []
        fail(error.message.extended(remedies=remedies))


def print_report(report: "Report", reviewer: "Reviewer", form: Format) -> None:
    from nubes.advisor.reports import markdown, sarif, text, wording
    from nubes.common.json_text import json_text

    if form is Format.JSON:
        print(json_text(report), flush=True)
    elif form is Format.SARIF:
        print(json_text(sarif.as_sarif(report, reviewer.rules.known, reviewer.fallback)), flush=True)
    elif form is Format.MARKDOWN:
        print(safe(markdown.as_markdown(report)), flush=True)
    elif not out.is_terminal:
        print(safe(text.as_text(report)), flush=True)
    else:
        styles = {str(wording.SEVERITY_LABELS[severity]): style for severity, style in _STYLES.items()}
        styles[str(wording.MODEL_LABEL)] = "bold magenta"
        for line in safe(text.as_text(report)).split("\n"):
            out.print(line, style=styles.get(line.partition(":")[0]))


def fix_prompt(reviewer: "Reviewer", form: Format, *, assume_yes: bool) -> "FixPrompt":
    from nubes.cli.fix_prompt import FixPrompt

    assert reviewer.plan
    return FixPrompt(reviewer.plan, reviewer.folder, out if form is Format.TEXT else err, assume_yes=assume_yes)
