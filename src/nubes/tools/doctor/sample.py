"""The part of the account that the doctor reads: instances, each with its latest operation."""

import itertools
from collections import defaultdict
from dataclasses import dataclass

from nubes.api.account import Report, read_account
from nubes.api.client import Client
from nubes.api.errors import NubesError
from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary, OperationRecord, Status
from nubes.api.pool import for_each


@dataclass(frozen=True)
class Job:
    uid: str
    instance: Instance
    record: OperationRecord


@dataclass(frozen=True)
class Sample:
    rows: list[InstanceSummary]  # the whole listing, but for deleted instances
    deleted: list[InstanceSummary]
    instances: list[Instance]
    jobs: list[Job]
    unread_instances: list[tuple[InstanceSummary, NubesError]]
    unread_jobs: list[tuple[InstanceSummary, NubesError]]

    def having(self, status: Status) -> list[Instance]:
        return [instance for instance in self.instances if instance.status is status]


async def take_sample(client: Client, limit: int, report: Report) -> Sample:
    """Raises NubesError if the account cannot be listed."""
    chosen = {row.uid for row in _most_telling(await client.instances.listing())[:limit]}
    account = await read_account(client, lambda row: row.uid in chosen, lambda done, total: report(done, 2 * total))
    read = [row for row in account.listing if row.uid in account.instances]
    jobs: dict[str, Job] = {}
    unread_jobs: list[tuple[InstanceSummary, NubesError]] = []
    done = itertools.count(len(chosen) + 1)

    async def read_job(row: InstanceSummary) -> None:
        try:
            if uid := account.listing.last_operation_uid(row.uid):
                jobs[row.uid] = Job(uid, account.instances[row.uid], await client.operations.read(uid))
        except NubesError as error:
            unread_jobs.append((row, error))
        report(next(done), 2 * len(chosen))

    await for_each(read, read_job)
    return Sample(
        rows=list(account.listing),
        deleted=account.listing.deleted,
        instances=list(account.instances.values()),
        jobs=[jobs[row.uid] for row in read if row.uid in jobs],
        unread_instances=[(row, account.failures[row.uid]) for row in account.listing if row.uid in account.failures],
        unread_jobs=unread_jobs,
    )


def _most_telling(rows: Listing) -> list[InstanceSummary]:
    """One of each service and status in turn, the newest first, so that a limit leaves out only more of the same."""
    alike: defaultdict[object, list[InstanceSummary]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.instance_config_dt_created or "", reverse=True):
        alike[row.service_id, row.status].append(row)
    return [row for turn in itertools.zip_longest(*alike.values()) for row in turn if row]
