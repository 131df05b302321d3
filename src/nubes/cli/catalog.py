"""`nubes catalog check` and `nubes catalog sync`"""

import os
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import with_client
from nubes.cli.console import fail, out, progress, safe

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
    from nubes.catalog.model import CatalogError

    places = paths or user_places()
    try:
        files = catalog_files(places) if places else shipped_files()
    except CatalogError as error:
        fail(str(error))

    remarks = list(check_files(files))
    for remark in remarks:
        out.print(safe(f"{remark.severity}: {remark.text}"), style="red" if remark.severity == "error" else "yellow")
    errors = sum(remark.severity == "error" for remark in remarks)
    out.print(f"Files checked: {len(files)}. Errors: {errors}. Warnings: {len(remarks) - errors}.")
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
    from nubes.catalog.model import CatalogError
    from nubes.tools.sync.folder import Folder
    from nubes.tools.sync.survey import take_survey

    wanted = set(ids or ())
    try:
        folder = Folder(path.expanduser())
    except CatalogError as error:
        fail(str(error))

    async def read(client: "Client") -> "Survey":
        with progress("Reading services") as report:
            return await take_survey(client, folder.baseline, wanted, report)

    survey = with_client(read)

    succeeded = [_sync_service(outcome, folder, outcome.id in wanted) for outcome in survey.outcomes]
    same, changed, new, absent, unread = (
        len(survey.having(state)) for state in ("same", "changed", "new", "absent", "unread")
    )
    out.print(f"Services: {same} the same, {changed} changed, {new} new, {absent} absent, {unread} not checked.")
    if not survey.lists_operations:
        out.print("This endpoint lists no service's operations, so only known ones and your instances' were read.")
    if folder.path.is_dir() and not folder.is_in_force:
        places = os.pathsep.join(str(place.absolute()) for place in (*user_places(), folder.path))
        out.print(safe(f"To use the files:\n  export NUBES_CATALOG_PATH={shlex.quote(places)}"))
    raise typer.Exit(0 if all(succeeded) and same + changed + new else 1)


def _sync_service(outcome: "Outcome", folder: "Folder", is_wanted: bool) -> bool:
    """Shows the outcome and saves it. False if that failed."""
    from nubes.catalog.model import CatalogError

    is_due = is_wanted or outcome.state in ("changed", "new")
    if outcome.state != "same" or outcome.not_checked or is_due:
        _show(outcome)
    if outcome.facts is None or not is_due:
        return not is_wanted
    try:
        saved = folder.save(outcome.facts)
    except CatalogError as error:
        out.print(safe(f"  not written: {error}"), style="red")
        return False
    for remark in saved.remarks:
        out.print(safe(f"  check: {remark.text}"), style="yellow")
    kept = f", and kept the old text as {saved.backup.name}" if saved.backup else ""
    out.print(safe(f"  wrote {saved.path}{kept}" if saved.written else f"  {saved.path} is up to date"), style="green")
    return True


def _show(outcome: "Outcome") -> None:
    states = {"same": "the same", "absent": "this stand has no such service", "unread": "not checked"}
    out.print(safe(f"{outcome.title}: {states.get(outcome.state, outcome.state)}"), style="bold")
    for change in outcome.notable_changes:
        out.print(safe(f"  {change}"))
    if renumbered := len(outcome.changes) - len(outcome.notable_changes):
        out.print(f"  new ids, which the provider looks up by itself: {renumbered}")
    if outcome.not_checked:
        out.print(safe(f"  {'not checked: ' if outcome.facts else ''}{outcome.not_checked}"), style="yellow")
