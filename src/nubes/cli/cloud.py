"""How a subcommand reaches the platform: with the provider's NUBES_* variables, and a progress bar."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from nubes.cli.console import fail, progress, warn
from nubes.common.messages import Text

if TYPE_CHECKING:
    from nubes.api.account import Account
    from nubes.api.client import Client
    from nubes.catalog.catalog import Catalog

_T = TypeVar("_T")
_FAILURES_SHOWN = 5


def catalog_in_force() -> "Catalog":
    """Ends the command with exit code 2 if a file in NUBES_CATALOG_PATH is bad."""
    from nubes.catalog.catalog import load_catalog
    from nubes.catalog.model import CatalogError

    try:
        return load_catalog()
    except CatalogError as error:
        fail(str(error))


def with_client(work: Callable[["Client"], Awaitable[_T]], remedy: Text | None = None) -> _T:
    """Run `work` on a client. Any failure of the platform or the settings ends the command with exit code 2."""
    import asyncio

    from nubes.api.client import Client
    from nubes.api.connection import Connection
    from nubes.api.errors import NubesError

    async def run() -> _T:
        async with Client(Connection.from_settings()) as client:
            return await work(client)

    try:
        return asyncio.run(run())
    except NubesError as error:
        fail(error.message.extended(remedies=[remedy] if remedy else []))


async def read_with_progress(
    client: "Client", wanted: Callable[["InstanceSummary"], bool] = lambda _: True
) -> "Account":
    """The account, with a warning on stderr for instances that could not be read."""
    from nubes.api.account import read_account

    with progress("Reading the account") as report:
        account = await read_account(client, wanted, report)
    unread = [row for row in account.listing if row.uid in account.failures]
    for row in unread[:_FAILURES_SHOWN]:
        warn(f'"{row.name}" ({row.uid}) could not be read: {account.failures[row.uid].summary}.')
    if len(unread) > _FAILURES_SHOWN:
        warn(f"{len(unread) - _FAILURES_SHOWN} more instances could not be read.")
    return account
