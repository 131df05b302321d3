"""`nubes catalog check` and `nubes catalog sync`"""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import with_client
from nubes.cli.console import exit_on_error, progress, say
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.api.client import Client
    from nubes.tools.sync.folder import Folder
    from nubes.tools.sync.survey import Outcome, Survey

app = typer.Typer(help="Check catalogue files, or sync them from the platform.", no_args_is_help=True)


@app.command()
def check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(help="Files or folders.", show_default="NUBES_CATALOG_PATH, else the shipped files"),
    ] = None,
) -> None:
    """Lint catalogue files. Exits with 1 if any has an error."""
    from nubes.catalog.catalog import user_places
    from nubes.catalog.lint.warnings import check_files
    from nubes.catalog.loading.paths import catalog_files, shipped_files

    places = paths or user_places()
    with exit_on_error():
        files = catalog_files(places) if places else shipped_files()

    remarks = list(check_files(files))
    for remark in remarks:
        if remark.severity == "error":
            say(tr("error: {problem}", problem=remark.text), style="red")
        else:
            say(tr("warning: {problem}", problem=remark.text), style="yellow")
    errors = sum(remark.severity == "error" for remark in remarks)
    say(
        tr(
            "Files checked: {files}. Errors: {errors}. Warnings: {warnings}.",
            files=len(files),
            errors=errors,
            warnings=len(remarks) - errors,
        )
    )
    raise typer.Exit(1 if errors else 0)


@app.command()
def sync(
    ids: Annotated[
        list[int] | None,
        typer.Argument(help="Service ids to read and write, beside the known ones and the account's.", min=1),
    ] = None,
    path: Annotated[Path, typer.Option("--out", help="The folder to write.")] = Path("nubes-catalog"),
) -> None:
    """Read the platform's catalogue, show what differs, and write files for NUBES_CATALOG_PATH."""
    from nubes.catalog.catalog import user_places
    from nubes.tools.sync.folder import Folder
    from nubes.tools.sync.survey import take_survey

    requested = set(ids or ())
    with exit_on_error():
        folder = Folder(path.expanduser())

    async def read(client: "Client") -> "Survey":
        with progress(tr("Reading services")) as report:
            return await take_survey(client, folder.baseline, requested, report)

    survey = with_client(read)

    succeeded = [_sync_service(outcome, folder, outcome.id in requested) for outcome in survey.outcomes]
    same, changed, new, absent, unread = (
        len(survey.having(state)) for state in ("same", "changed", "new", "absent", "unread")
    )
    say(
        tr(
            "Services: {same} the same, {changed} changed, {new} new, {absent} absent, {unread} not checked.",
            same=same,
            changed=changed,
            new=new,
            absent=absent,
            unread=unread,
        )
    )
    if not survey.lists_operations:
        say(tr("This endpoint lists no service's operations, so only known ones and your instances' were read."))
    if folder.path.is_dir() and not folder.is_in_force:
        places = os.pathsep.join(str(place.absolute()) for place in (*user_places(), folder.path))
        say(tr("To use the files:"))
        say(f"export NUBES_CATALOG_PATH={shlex.quote(places)}", indent=2)
    raise typer.Exit(0 if all(succeeded) and same + changed + new else 1)


def _sync_service(outcome: "Outcome", folder: "Folder", is_requested: bool) -> bool:
    """Shows the outcome and saves it. False if that failed."""
    from nubes.catalog.model import CatalogError

    needs_saving = is_requested or outcome.state in ("changed", "new")
    if outcome.state != "same" or outcome.failure or needs_saving:
        _show(outcome)
    if outcome.facts is None or not needs_saving:
        return not is_requested
    try:
        saved = folder.save(outcome.facts)
    except CatalogError as error:
        say(tr("not written: {error}", error=error.message), style="red", indent=2)
        return False
    for remark in saved.remarks:
        say(tr("check: {problem}", problem=remark.text), style="yellow", indent=2)
    if saved.backup:
        result = tr("wrote {path}, and kept the old text as {backup}", path=saved.path, backup=saved.backup.name)
    elif saved.written:
        result = tr("wrote {path}", path=saved.path)
    else:
        result = tr("{path} is up to date", path=saved.path)
    say(result, style="green", indent=2)
    return True


def _show(outcome: "Outcome") -> None:
    headings = {
        "same": tr("{service}: the same", service=outcome.title),
        "changed": tr("{service}: changed", service=outcome.title),
        "new": tr("{service}: new", service=outcome.title),
        "absent": tr("{service}: this stand has no such service", service=outcome.title),
        "unread": tr("{service}: not checked", service=outcome.title),
    }
    say(headings[outcome.state], style="bold")
    for change in outcome.notable_changes:
        say(tr("{key}: {change}", key=change.key, change=change.text), indent=2)
    if renumbered := len(outcome.changes) - len(outcome.notable_changes):
        say(tr("new ids, which the provider looks up by itself: {count}", count=renumbered), indent=2)
    if outcome.failure and outcome.facts:
        say(tr("not checked: {reason}", reason=outcome.failure), style="yellow", indent=2)
    elif outcome.failure:
        say(outcome.failure, style="yellow", indent=2)
