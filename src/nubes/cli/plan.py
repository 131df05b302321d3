"""`nubes plan`: runs Terraform's plan, saves it and reviews it."""

import re
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

from nubes.cli import reviewing
from nubes.cli.cloud import catalog_in_force
from nubes.cli.console import err, exit_on_error, fail, mask_with, out, progress, render, say
from nubes.cli.reviewing import Format, Threshold
from nubes.common.messages import MessageError, tr

if TYPE_CHECKING:
    from nubes.tools.advise.review import Options, Review, Reviewer
    from nubes.tools.plan.arguments import Arguments
    from nubes.tools.plan.diagnostics import Diagnostic
    from nubes.tools.plan.terraform import Outcome

_INTERRUPTED = 130


class PlanCommand(TyperCommand):
    """Explains an option of Terraform that comes before `--`. Else -chdir is read as -c, -h and so on."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ours = args[: args.index("--")] if "--" in args else args
        if match := next(filter(None, (re.match("-[a-z][a-z-]+", word) for word in ours)), None):
            fail(tr("Put Terraform's options after two dashes, as in `nubes plan -- {option}`.", option=match[0]))
        return super().parse_args(ctx, args)


def plan(
    terraform_args: Annotated[
        list[str] | None,
        typer.Argument(metavar="-- TERRAFORM ARGS", help="Options of `terraform plan`, such as -var-file or -destroy."),
    ] = None,
    accept_loss: reviewing.AcceptLossOption = None,
    prices: reviewing.PricesOption = None,
    form: reviewing.FormatOption = Format.TEXT,
    fail_on: Annotated[Threshold, reviewing.FAIL_ON] = Threshold.ERROR,
    offline: Annotated[bool, typer.Option("--offline", help="Only Terraform asks the cloud, not the review.")] = False,
    rules_path: reviewing.RulesPathOption = None,
    ignore: reviewing.IgnoreOption = None,
    fix: reviewing.FixOption = False,
    yes: reviewing.YesOption = False,
) -> None:
    """Run `terraform plan`, save the plan as tfplan, and review it."""
    from nubes.tools.advise.review import Options, is_at_least
    from nubes.tools.plan.arguments import Arguments
    from nubes.tools.plan.diagnostics import beyond_review
    from nubes.tools.plan.terraform import find_program

    with exit_on_error():
        arguments = Arguments.parse(terraform_args or [])
    options = Options(
        rules_path=rules_path,
        ignore=ignore or (),
        accept_loss=accept_loss or (),
        prices=prices,
        offline=offline,
        reads_token_files=True,
    )
    console = out if form is Format.TEXT else err
    with _failing_as_terraform(arguments), reviewing.exit_on_crash("nubes plan"), exit_on_error():
        with _no_plan_unless_reviewed(arguments.plan_file):
            reviewing.check_yes(fix=fix, yes=yes)
            program = find_program(arguments.folder)
            outcome = _run_terraform(program, arguments, options)
            reviewer, review = _review(program, arguments, options, outcome)
            warnings = beyond_review(outcome.diagnostics, reviewer, review)
            _show(warnings)
            reviewing.print_report(review.report, reviewer, form)
            is_edited = fix and reviewing.fix_prompt(reviewer, form, assume_yes=yes).offer_rule_fixes(review.fixes)
            if review.fixes and not fix:
                say(tr("Add --fix to see the edits as a diff."), to=console)
            if not outcome.succeeded:
                raise _failure(program, outcome)
            if is_edited:
                raise typer.Exit(1)
        severities = filter(None, (warning.finding_severity for warning in warnings))
        is_stopped = review.reaches(fail_on) or any(is_at_least(severity, fail_on) for severity in severities)

    has_changes = outcome.has_changes or bool(review.report.summary and review.report.summary.changes_anything)
    if is_stopped:
        say(tr("Do not apply {file}: see the findings above.", file=arguments.plan_file), style="bold red", to=console)
        raise typer.Exit(1)
    if has_changes:
        chdir = [f"-chdir={arguments.chdir}"] if arguments.chdir else []
        command = shlex.join([program.name, *chdir, "apply", arguments.out])
        say(tr("The plan is saved. To apply it, run: {command}", command=command), to=console)
    raise typer.Exit(2 if has_changes and arguments.detailed_exitcode else 0)


@contextmanager
def _failing_as_terraform(arguments: "Arguments") -> Iterator[None]:
    """Under -detailed-exitcode, 2 means a sound plan with changes, so a failure of ours must end with 1."""
    try:
        yield
    except typer.Exit as end:
        if end.exit_code == 2 and arguments.detailed_exitcode:
            raise typer.Exit(1) from None
        raise


@contextmanager
def _no_plan_unless_reviewed(file: Path) -> Iterator[None]:
    """Removes the last run's plan at once, and this run's if it has failed, lacks its review or is out of date."""
    from nubes.tools.plan.terraform import discard_plan

    discard_plan(file)
    try:
        yield
    except BaseException:
        discard_plan(file)
        raise


def _review(program: Path, arguments: "Arguments", options: "Options", outcome: "Outcome") -> "tuple[Reviewer, Review]":
    """Reviews the saved plan. If there is no report to print, it shows what Terraform has said and ends the command."""
    import asyncio

    from nubes.advisor.plan_file.files import show_plan
    from nubes.tools.advise.review import Reviewer

    def prepare() -> Reviewer:
        document = show_plan(program, arguments.plan_file, arguments.folder, arguments.variables, outcome.answers)
        chosen = replace(options, folder=arguments.folder)
        return Reviewer.prepare(catalog_in_force(), arguments.plan_file, chosen, document)

    try:
        if outcome.succeeded:
            reviewer = prepare()
            return reviewer, reviewing.run_review(reviewer)
        if arguments.plan_file.is_file() and not outcome.interrupted:
            # Terraform has saved the part that it got through. A finding may have the remedy, as for a rename.
            with suppress(MessageError):
                reviewer = prepare()
                mask_with(reviewer.redactor)
                review = asyncio.run(reviewer.review())
                if review.reaches("warning"):
                    return reviewer, review
    except BaseException:
        _show(outcome.diagnostics)
        raise
    _show(outcome.diagnostics)
    raise _failure(program, outcome)


def _failure(program: Path, outcome: "Outcome") -> typer.Exit:
    """Says that there is no plan, and returns the exit to raise."""
    say(tr("`{program} plan` did not succeed, so there is no plan to apply.", program=program.name), to=err)
    return typer.Exit(_INTERRUPTED if outcome.interrupted else 1)


def _run_terraform(program: Path, arguments: "Arguments", options: "Options") -> "Outcome":
    """Plans. Terraform asks nothing while it logs in JSON, so we ask for missing variables, and plan again."""
    from nubes.tools.advise.prices import read_prices
    from nubes.tools.plan.terraform import run_plan

    if options.prices:
        # A plan may take minutes, so a mistake in the file is reported first.
        read_prices(options.prices, catalog_in_force())
    variables: dict[str, str] = {}
    while True:
        with progress(tr("Planning")) as report:
            outcome = run_plan(
                program, arguments, variables, lambda done: report(done, None), lambda line: say(line, to=err)
            )
        names = (diagnostic.missing_variable for diagnostic in outcome.diagnostics)
        missing = [name for name in names if name and name not in variables]
        if not missing or outcome.interrupted or not arguments.may_ask or not sys.stdin.isatty():
            return outcome
        variables |= {name: _ask(name, arguments.folder) for name in sorted(missing)}


def _ask(name: str, folder: Path) -> str:
    from nubes.tools.plan.terraform import is_plain_variable

    question = render(tr("The value of var.{name}", name=name))
    is_hidden = not is_plain_variable(folder, name)
    return str(typer.prompt(question, default="", show_default=False, hide_input=is_hidden, err=True))


def _show(diagnostics: "Iterable[Diagnostic]") -> None:
    """Prints Terraform's warnings and errors on stderr."""
    from nubes.tools.plan.diagnostics import grouped

    for diagnostic, repeats in grouped(diagnostics):
        if diagnostic.severity == "error":
            say(tr("Error: {summary}", summary=diagnostic.summary), style="bold red", to=err)
        else:
            say(tr("Warning: {summary}", summary=diagnostic.summary), style="bold yellow", to=err)
        say("\n".join(map(str, diagnostic.lines(repeats))) + "\n", indent=2, to=err)
