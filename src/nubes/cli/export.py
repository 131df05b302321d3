"""`nubes export`"""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import catalog_in_force, read_with_progress, with_client
from nubes.cli.console import fail, out, progress, safe, warn
from nubes.tools.install.mirror import DEFAULT_ADDRESS

if TYPE_CHECKING:
    from nubes.api.account import Account
    from nubes.api.client import Client
    from nubes.api.models import Instance
    from nubes.catalog.catalog import Catalog
    from nubes.tools.export.addresses import Address
    from nubes.tools.export.configuration import Exported
    from nubes.tools.export.folder import Folder
    from nubes.tools.export.links import Links
    from nubes.tools.export.owners import Owners
    from nubes.tools.export.selection import Selection
    from nubes.tools.export.state import StateEntry

_SHOWN = 20


def export(
    folder: Annotated[
        Path, typer.Option("--out", help="The folder to write to.", show_default="the current folder", file_okay=False)
    ] = Path(),
    services: Annotated[
        list[str] | None, typer.Option("--service", help="Only this service, by name or id. May be repeated.")
    ] = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", help="Only instances with this name or UUID; * and ? are wildcards. May be repeated."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Has no effect: export never replaces a file.")] = False,
) -> None:
    """Add what the folder does not manage yet, as Terraform files with import blocks. It only reads from the cloud.

    Exits with 1 if some instances could not be read, and the files lack them.
    """
    from nubes.tools.export import files
    from nubes.tools.export.configuration import configure
    from nubes.tools.export.discovery import discover
    from nubes.tools.export.links import Links
    from nubes.tools.export.owners import Owners
    from nubes.tools.export.selection import Selection

    catalog = catalog_in_force()
    path = folder.expanduser().absolute()
    with _stopping_on_errors(path):
        selection = Selection(catalog, services or (), names or ())
        declared, state = _read_target(catalog, path)
    account, linking = with_client(lambda client: _read_cloud(client, catalog, selection))
    if idle := selection.idle_patterns(account.rows):
        fail(" ".join([*idle, "Nothing was written."]))

    with progress("Writing the configuration"):
        owners = Owners(catalog, account.rows, declared, state)
        discovery = discover(catalog, account, owners)
        links = Links(catalog, discovery, owners, linking | account.instances)
        exported = configure(discovery.found, links, declared.variables)
    for reason in discovery.left_out:
        warn(f"Left out {reason}")
    _warn_of_folder(owners, links, exported)
    if discovery.managed:
        out.print(f"Resources that the folder already manages: {len(discovery.managed)}")
    if exported:
        with _stopping_on_errors(path):
            texts = files.service_files(exported, path) | files.provider_files(declared, path, DEFAULT_ADDRESS)
            files.write_files(path, texts)
        _summarise(exported, path, texts)
        if declared.required_providers is not None and "nubes" not in declared.required_providers:
            out.print(f'First add nubes = {{ source = "{DEFAULT_ADDRESS}" }} to its required_providers block.')
    else:
        out.print(f"There is nothing to {'add' if discovery.managed else 'export'}, so no file was written.")
    if account.failures:
        warn(f"The files lack the instances that could not be read: {len(account.failures)}. Export again to add them.")
        raise typer.Exit(1)


@contextmanager
def _stopping_on_errors(path: Path) -> Iterator[None]:
    from nubes.common.files import FileError
    from nubes.tools.export.errors import ExportError

    try:
        yield
    except (ExportError, FileError) as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename or path} cannot be used: {error.strerror}. Choose another folder with --out.")


def _read_target(catalog: "Catalog", path: Path) -> "tuple[Folder, list[StateEntry]]":
    """Reads the folder's files, and its state if it has one."""
    from nubes.tools.export.folder import read_folder
    from nubes.tools.export.owners import unidentified_in
    from nubes.tools.export.state import has_state, read_state

    declared = read_folder(path)
    if has_state(path):
        with progress("Reading the state"):
            return declared, read_state(path)
    if declared.has_backend:
        if unidentified := list(unidentified_in(catalog, declared)):
            fail(
                f"{path} has a backend but is not initialised. Run `terraform init` there, then export again. "
                f"Only the state can tell what these manage: {_listed(unidentified)}."
            )
        warn(f"{path} is not initialised, so its state was not read. Only its files tell what is already managed.")
    return declared, []


async def _read_cloud(
    client: "Client", catalog: "Catalog", selection: "Selection"
) -> "tuple[Account, dict[str, Instance]]":
    """Reads the selected instances, and the others that their order depends on."""
    from nubes.tools.export.ordering import linking_services

    account = await read_with_progress(client, selection)
    services = linking_services(catalog, {row.service_id or 0 for row in account.rows if selection(row)})
    wanted = {row.uid for row in account.rows if row.service_id in services and not selection(row)}
    if not wanted:
        return account, {}
    linking = await read_with_progress(client, lambda row: row.uid in wanted)
    if linking.failures:
        warn("The new blocks may lack the depends_on that follows from those instances.")
    return account, linking.instances


def _warn_of_folder(owners: "Owners", links: "Links", exported: "list[Exported]") -> None:
    if owners.undeclared:
        warn(
            f"The state has resources with no block, which the next apply destroys: {_listed(owners.undeclared)}. "
            "To keep one, put its block back. Or run `terraform state rm` on it, then export again."
        )
    types = {each.resource.resource_type.type_name for each in exported}
    if doubtful := [address for address in owners.unidentified if address[-2].name in types]:
        warn(
            f"These are not in the state, and their names or ids are computed: {_listed(doubtful)}. "
            "If they are to adopt or import something, delete the new files, apply, then export again."
        )
    for owner, addresses in links.missing_in_folder():
        warn(f"Add {', '.join(addresses)} to the depends_on of {_listed([owner.address])}. Export edits no block.")


def _listed(addresses: "list[Address]") -> str:
    from nubes.tools.export.addresses import address_text

    shown = ", ".join(map(address_text, addresses[:_SHOWN]))
    return f"{shown} and {len(addresses) - _SHOWN} more" if len(addresses) > _SHOWN else shown


def _summarise(exported: "list[Exported]", folder: Path, file_names: Iterable[str]) -> None:
    counts = Counter(each.resource.resource_type.type_name for each in exported)
    out.print(safe(f"Resources exported to {folder}: {len(exported)}"), style="green")
    out.print("\n".join(f"{count:>7}  {type_name}" for type_name, count in sorted(counts.items())))
    out.print(f"\nNew files: {', '.join(sorted(file_names))}")
    if required := [variable.name for each in exported for variable in each.variables if variable.required]:
        out.print("\nThese values cannot be read or are secret. Set their variables to the values in use now:")
        out.print("\n".join(f"  {name}" for name in required[:_SHOWN]))
        if len(required) > _SHOWN:
            out.print(f"  and {len(required) - _SHOWN} more, which are the variables with no default")
    out.print("\nRun `terraform init` and `terraform plan` there. The plan should add and destroy nothing.")
