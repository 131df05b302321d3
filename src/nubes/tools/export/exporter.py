"""The steps of an export: read the target folder, work out the new blocks, and write them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from nubes.api.account import Account
from nubes.api.models import Instance
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Paragraph, Text, tr
from nubes.tools.export import output_files
from nubes.tools.export.configuration import Exported, configure
from nubes.tools.export.discovery import discover
from nubes.tools.export.errors import ExportError
from nubes.tools.export.folder import Folder, read_folder
from nubes.tools.export.links import Links
from nubes.tools.export.owners import Owners, unidentified_in
from nubes.tools.state.addresses import address_list
from nubes.tools.state.reader import StateEntry, has_state, other_account_warning, read_state


@dataclass(frozen=True)
class Target:
    """The folder to export to, with what it already has."""

    path: Path
    folder: Folder
    state: list[StateEntry] = field(default_factory=list)
    warning: Text | None = None

    @property
    def lacks_provider_requirement(self) -> bool:
        """Whether it has a required_providers block without this provider, which the user must then add."""
        return self.folder.required_providers is not None and "nubes" not in self.folder.required_providers


@dataclass(frozen=True)
class Export:
    """What an export would add to its target."""

    resources: list[Exported]
    already_managed: int
    warnings: list[Paragraph]


def read_target(catalog: Catalog, path: Path) -> Target:
    """Reads the folder's files, and its state if it has one. Raises ExportError, StateError and FileError."""
    with _folder_errors(path):
        folder = read_folder(path)
        if has_state(path):
            return Target(path, folder, read_state(path))
    if not folder.has_backend:
        return Target(path, folder)
    if unidentified := list(unidentified_in(catalog, folder)):
        raise ExportError(
            tr("{path} has a backend but is not initialised.", path=path),
            tr("Only the state can tell what these manage: {addresses}.", addresses=address_list(unidentified)),
            remedies=[tr("Run `terraform init` there, then export again.")],
        )
    warning = tr(
        "{path} is not initialised, so its state was not read. Only its files tell what is already managed.", path=path
    )
    return Target(path, folder, warning=warning)


def prepare(catalog: Catalog, target: Target, account: Account, related: Mapping[str, Instance]) -> Export:
    """Builds the blocks that the target lacks. `related` has the instances that were read only to find the order."""
    owners = Owners(catalog, account.listing, target.folder, target.state)
    discovery = discover(catalog, account, owners)
    links = Links(catalog, discovery, owners, {**related, **account.instances})
    resources = configure(discovery.found, links, target.folder.variables)
    warnings = [*discovery.left_out, *_folder_warnings(owners, links, resources)]
    if owners.is_another_account:
        warnings.append(other_account_warning(target.path))
    return Export(resources, len(discovery.managed), warnings)


def write(target: Target, export: Export, source: str) -> list[str]:
    """Writes the new files, and returns their names. `source` is the provider's address. Raises ExportError."""
    with _folder_errors(target.path):
        texts = output_files.service_files(export.resources, target.path)
        texts |= output_files.provider_files(target.folder, target.path, source)
        output_files.write_files(target.path, texts)
    return sorted(texts)


def _folder_warnings(owners: Owners, links: Links, resources: list[Exported]) -> Iterator[Text]:
    if owners.undeclared:
        yield tr(
            "The state has resources with no block, which the next apply destroys: {addresses}. "
            "To keep one, put its block back. Or run `terraform state rm` on it, then export again.",
            addresses=address_list(owners.undeclared),
        )
    types = {each.resource.resource_type.type_name for each in resources}
    if doubtful := [address for address in owners.unidentified if address[-2].name in types]:
        yield tr(
            "These are not in the state, and their names or ids are computed: {addresses}. "
            "If they are to adopt or import something, delete the new files, apply, then export again.",
            addresses=address_list(doubtful),
        )
    for owner, addresses in links.missing_in_folder():
        yield tr(
            "Add {addresses} to the depends_on of {resource}. Export edits no block.",
            addresses=", ".join(addresses),
            resource=address_list([owner.address]),
        )


@contextmanager
def _folder_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ExportError(
            tr("{path} cannot be used: {reason}.", path=error.filename or path, reason=error.strerror),
            remedies=[tr("Choose another folder with --out.")],
        ) from None
