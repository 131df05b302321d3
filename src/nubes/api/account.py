"""Reads a whole account: one listing, then its instances."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, TypeAlias

from nubes.api.errors import NubesError
from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary, Status
from nubes.api.pool import READS_AT_ONCE, for_each

if TYPE_CHECKING:
    from nubes.api.client import Client

# Called with the number of instances read so far and the number to read.
Report: TypeAlias = Callable[[int, int], None]

# Each failure has had its retries. This many in a row is an outage or an expired token, not a bad instance.
_GIVE_UP_AFTER = 3 * READS_AT_ONCE


@dataclass(frozen=True)
class Account:
    """The listing of an account, and those of its instances that were selected for reading."""

    listing: Listing = field(default_factory=Listing)
    instances: dict[str, Instance] = field(default_factory=dict)  # by UUID, in the listing's order
    failures: dict[str, NubesError] = field(default_factory=dict)  # the ones that could not be read, by UUID


async def read_account(
    client: "Client",
    select: Callable[[InstanceSummary], bool] = lambda _: True,
    report: Report = lambda *_: None,
    *,
    fresh: bool = False,
) -> Account:
    """Reads the selected instances, and no secret. Raises NubesError if the listing fails, or reads keep failing."""
    listing = await client.instances.listing(fresh=fresh)
    selected = [summary.uid for summary in listing if select(summary)]
    found: dict[str, Instance] = {}
    failures: dict[str, NubesError] = {}
    gone: set[str] = set()
    failed_in_a_row = 0

    async def read(uid: str) -> None:
        nonlocal failed_in_a_row
        try:
            instance = await client.instances.read(uid, fresh=fresh)
        except NubesError as error:
            failures[uid] = error
            failed_in_a_row += 1
            if failed_in_a_row >= _GIVE_UP_AFTER:
                raise
        else:
            failed_in_a_row = 0
            if instance is None or instance.status is Status.DELETED:
                gone.add(uid)
            else:
                found[uid] = instance
        report(len(found) + len(failures) + len(gone), len(selected))

    report(0, len(selected))
    await for_each(selected, read)
    if gone:
        listing = Listing(summary for summary in listing.with_deleted if summary.uid not in gone)
    return Account(listing, {uid: found[uid] for uid in selected if uid in found}, failures)
