"""How a subcommand reaches the platform: with the provider's NUBES_* variables, and a progress bar."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from nubes.cli.console import exit_on_error, fail, mask_with, progress, warn
from nubes.common.messages import Text, tr, trn

if TYPE_CHECKING:
    from nubes.api.account import Account
    from nubes.api.client import Client
    from nubes.api.models import InstanceSummary
    from nubes.catalog.catalog import Catalog

_T = TypeVar("_T")
_FAILURES_SHOWN = 5


def catalog_in_force() -> "Catalog":
    """Loads the catalogue. A bad file in NUBES_CATALOG_PATH ends the command with exit code 2."""
    from nubes.catalog.catalog import load_catalog

    with exit_on_error():
        return load_catalog()


def with_client(work: Callable[["Client"], Awaitable[_T]], remedy: Text | None = None) -> _T:
    """Run `work` on a client. Any failure of the platform or the settings ends the command with exit code 2."""
    import asyncio

    from nubes.api.client import Client
    from nubes.api.connection import Connection
    from nubes.api.errors import NubesError

    async def run() -> _T:
        async with Client(Connection.from_settings()) as client:
            mask_with(client.redactor)
            return await work(client)

    try:
        return asyncio.run(run())
    except NubesError as error:
        fail(error.message.extended(remedies=[remedy] if remedy else []))


async def read_with_progress(
    client: "Client", include: Callable[["InstanceSummary"], bool] = lambda _: True
) -> "Account":
    """Reads the account, and warns on stderr of instances that could not be read."""
    from nubes.api.account import read_account

    with progress(tr("Reading the account")) as report:
        account = await read_account(client, include, report)
    unread = [summary for summary in account.listing if summary.uid in account.failures]
    for summary in unread[:_FAILURES_SHOWN]:
        error = account.failures[summary.uid].message.headline
        warn(tr('"{name}" ({uid}) could not be read: {error}.', name=summary.name, uid=summary.uid, error=error))
    if len(unread) > _FAILURES_SHOWN:
        count = len(unread) - _FAILURES_SHOWN
        warn(trn("{count} more instance could not be read.", "{count} more instances could not be read.", count))
    return account
