"""`nubes export`"""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import catalog_in_force, read_with_progress, with_client
from nubes.cli.console import exit_on_error, out, progress, say, warn
from nubes.common.messages import tr, trn
from nubes.tools.install.mirror import DEFAULT_ADDRESS

if TYPE_CHECKING:
    from nubes.api.account import Account
    from nubes.api.client import Client
    from nubes.api.models import Instance
    from nubes.catalog.catalog import Catalog
    from nubes.tools.export.exporter import Export, Target
    from nubes.tools.export.selection import Selection

_VARIABLES_SHOWN = 20


def export(
    folder: Annotated[
        Path, typer.Option("--out", help="The folder to write to.", show_default="the current folder", file_okay=False)
    ] = Path(),
    services: Annotated[
        list[str] | None,
        typer.Option("--service", metavar="NAME", help="Only this service, by name or id. May be repeated."),
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option(
            "--name",
            metavar="NAME",
            help="Only instances with this name or UUID; * and ? are wildcards. May be repeated.",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Has no effect: export never replaces a file.")] = False,
) -> None:
    """Add what the folder does not manage yet, as Terraform files with import blocks. It only reads from the cloud.

    Exits with 1 if some instances could not be read, and the files lack them.
    """
    from nubes.tools.export import exporter
    from nubes.tools.export.selection import Selection

    catalog = catalog_in_force()
    with exit_on_error():
        selection = Selection(catalog, services or (), names or ())
        with progress(tr("Reading the folder and its state")):
            target = exporter.read_target(catalog, folder.expanduser().absolute())
        if target.warning:
            warn(target.warning)
        account, related = with_client(lambda client: _read_cloud(client, catalog, selection))
        selection.check_patterns(account.listing)

        with progress(tr("Writing the configuration")):
            result = exporter.prepare(catalog, target, account, related)
        for warning in result.warnings:
            warn(warning)
        if result.already_managed:
            say(tr("Resources that the folder already manages: {count}", count=result.already_managed))
        if result.resources:
            _summarise(result, target, exporter.write(target, result, DEFAULT_ADDRESS))
        elif result.already_managed:
            say(tr("There is nothing to add, so no file was written."))
        else:
            say(tr("There is nothing to export, so no file was written."))
    if account.failures:
        warn(
            tr(
                "The files lack the instances that could not be read: {count}. Export again to add them.",
                count=len(account.failures),
            )
        )
        raise typer.Exit(1)


async def _read_cloud(
    client: "Client", catalog: "Catalog", selection: "Selection"
) -> "tuple[Account, dict[str, Instance]]":
    """Reads the selected instances, and the others that their order depends on."""
    from nubes.tools.export.ordering import linking_services

    account = await read_with_progress(client, selection)
    services = linking_services(catalog, {summary.service_id or 0 for summary in account.listing if selection(summary)})
    related_uids = {
        summary.uid for summary in account.listing if summary.service_id in services and not selection(summary)
    }
    if not related_uids:
        return account, {}
    related = await read_with_progress(client, lambda summary: summary.uid in related_uids)
    if related.failures:
        warn(tr("The new blocks may lack the depends_on that follows from those instances."))
    return account, related.instances


def _summarise(result: "Export", target: "Target", file_names: list[str]) -> None:
    say(tr("Resources exported to {path}: {count}", path=target.path, count=len(result.resources)), style="green")
    counts = Counter(each.resource.resource_type.type_name for each in result.resources)
    for type_name, count in sorted(counts.items()):
        say(f"{count:>7}  {type_name}")
    out.line()
    say(tr("New files: {names}", names=", ".join(file_names)))
    if required := [variable.name for each in result.resources for variable in each.variables if variable.required]:
        out.line()
        say(tr("These values cannot be read or are secret. Set their variables to the values in use now:"))
        say("\n".join(required[:_VARIABLES_SHOWN]), indent=2)
        if len(required) > _VARIABLES_SHOWN:
            say(
                trn(
                    "There is {count} more. Look for variables with no default.",
                    "There are {count} more. Look for variables with no default.",
                    len(required) - _VARIABLES_SHOWN,
                ),
                indent=2,
            )
    out.line()
    say(tr("Run `terraform init` and `terraform plan` there. The plan should add and destroy nothing."))
    if target.lacks_provider_requirement:
        say(tr("First add {line} to its required_providers block.", line=f'nubes = {{ source = "{DEFAULT_ADDRESS}" }}'))
