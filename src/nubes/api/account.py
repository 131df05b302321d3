"""Reads a whole account: one listing, then its instances, several at a time."""

import asyncio
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from nubes.api.errors import NubesError
from nubes.api.models import Instance, InstanceSummary, Status

if TYPE_CHECKING:
    from nubes.api.client import Client

# Called with the number of instances read so far and the number to read.
Report: TypeAlias = Callable[[int, int], None]

READERS = 16
# Each failure has had its retries. This many in a row is an outage or an expired token, not a bad instance.
_GIVE_UP_AFTER = 3 * READERS


@dataclass(frozen=True)
class Account:
    rows: list[InstanceSummary]  # every instance that is not deleted, wanted or not, in the platform's order
    instances: dict[str, Instance] = field(default_factory=dict)  # the wanted ones that could be read, by UUID
    failures: dict[str, NubesError] = field(default_factory=dict)  # the wanted ones that could not, by UUID


async def read_account(
    client: "Client",
    wanted: Callable[[InstanceSummary], bool] = lambda _: True,
    report: Report = lambda *_: None,
    *,
    fresh: bool = False,
) -> Account:
    """Reads no secret. Raises NubesError if the listing fails, or if the reads keep failing."""
    rows = await client.instances.listing(fresh=fresh)
    chosen = [row for row in rows if wanted(row)]
    found: dict[str, Instance] = {}
    failures: dict[str, NubesError] = {}
    gone: set[str] = set()
    failed_in_a_row = 0

    async def read_from(queue: Iterator[InstanceSummary]) -> None:
        nonlocal failed_in_a_row
        for row in queue:
            try:
                instance = await client.instances.read(row.uid, fresh=fresh)
            except NubesError as error:
                failures[row.uid] = error
                failed_in_a_row += 1
                if failed_in_a_row >= _GIVE_UP_AFTER:
                    raise
            else:
                failed_in_a_row = 0
                if instance is None or instance.status is Status.DELETED:
                    gone.add(row.uid)
                else:
                    found[row.uid] = instance
            report(len(found) + len(failures) + len(gone), len(chosen))

    report(0, len(chosen))
    queue = iter(chosen)
    try:
        async with asyncio.TaskGroup() as readers:
            for _ in range(READERS):
                readers.create_task(read_from(queue))
    except* NubesError as errors:
        raise errors.exceptions[0] from None
    return Account(
        rows=[row for row in rows if row.uid not in gone],
        instances={row.uid: found[row.uid] for row in chosen if row.uid in found},
        failures=failures,
    )
