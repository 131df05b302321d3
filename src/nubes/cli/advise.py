"""`nubes advise`. The advisor is imported only when the command runs, so that other commands start fast."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli import reviewing
from nubes.cli.cloud import catalog_in_force
from nubes.cli.console import exit_on_error, fail, progress, say, warn
from nubes.cli.reviewing import Format, Threshold
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.advisor.fixes import Fix
    from nubes.advisor.reports.document import ModelAdvice
    from nubes.tools.advise.review import Review, Reviewer


def advise(
    plan: Annotated[
        Path | None,
        typer.Argument(
            help="A saved plan, or the output of `terraform show -json`; - reads standard input.",
            show_default="review the account",
        ),
    ] = None,
    form: reviewing.FormatOption = Format.TEXT,
    fail_on: Annotated[Threshold | None, reviewing.FAIL_ON] = None,
    accept_loss: reviewing.AcceptLossOption = None,
    prices: reviewing.PricesOption = None,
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
    rules_path: reviewing.RulesPathOption = None,
    ignore: reviewing.IgnoreOption = None,
    fix: reviewing.FixOption = False,
    yes: reviewing.YesOption = False,
    ai: Annotated[bool, typer.Option("--ai", help="Also ask the model at NUBES_AI_BASE_URL.")] = False,
    show_prompt: Annotated[
        bool, typer.Option("--show-prompt", help="Print what --ai would send, and do not send it.")
    ] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of the report.")] = False,
) -> None:
    """Review a plan, or the account, for what will fail, waste money or expose data."""
    needing_plan = {"--offline": offline, "--fix": fix, "--accept-loss": accept_loss, "--prices": prices}
    for option, is_given in needing_plan.items():
        if is_given and plan is None:
            fail(tr("{option} needs a plan. Run `terraform plan -out=tfplan`, and give tfplan.", option=option))
    reviewing.check_yes(fix=fix, yes=yes)
    if fix and show_prompt:
        fail(tr("--show-prompt only prints. Leave out --fix."))

    from msgspec.structs import replace

    from nubes.advisor.reports.document import json_schema
    from nubes.common.json_text import json_text
    from nubes.tools.advise.review import Options, Reviewer

    if schema:
        print(json_text(json_schema()))
        return
    options = Options(
        folder=folder,
        rules_path=rules_path,
        ignore=ignore or (),
        accept_loss=accept_loss or (),
        prices=prices,
        offline=offline,
    )
    with reviewing.exit_on_crash("nubes advise"), exit_on_error():
        reviewer = Reviewer.prepare(catalog_in_force(), plan, options)
        review = reviewing.run_review(reviewer, for_model=ai or show_prompt)
        if show_prompt:
            print(review.prompt)
        else:
            advice, model_fixes = _consult(reviewer, review, offline=offline)
            reviewing.print_report(replace(review.report, ai=advice), reviewer, form)
            if fix:
                prompt = reviewing.fix_prompt(reviewer, form, assume_yes=yes)
                prompt.offer_rule_fixes(review.fixes)
                prompt.offer_model_fixes(model_fixes)
            elif (review.fixes or model_fixes) and form is Format.TEXT:
                say(tr("Add --fix to see the edits as a diff."))
    raise typer.Exit(1 if fail_on and review.reaches(fail_on.value) else 0)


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
