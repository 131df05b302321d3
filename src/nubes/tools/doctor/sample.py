"""The part of the account that the doctor reads: instances, each with its latest operation."""

import asyncio
import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from nubes.api.account import READERS, Report, read_account
from nubes.api.client import Client
from nubes.api.errors import NubesError
from nubes.api.models import Instance, InstanceSummary, OperationRecord, Status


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
    read = [row for row in account.rows if row.uid in account.instances]
    jobs: dict[str, Job] = {}
    unread_jobs: list[tuple[InstanceSummary, NubesError]] = []
    done = itertools.count(len(chosen) + 1)

    async def read_jobs(queue: Iterator[InstanceSummary]) -> None:
        for row in queue:
            try:
                if uid := (row.last_operation_uid or "").lower():
                    jobs[row.uid] = Job(uid, account.instances[row.uid], await client.operations.read(uid))
            except NubesError as error:
                unread_jobs.append((row, error))
            report(next(done), 2 * len(chosen))

    queue = iter(read)
    await asyncio.gather(*(read_jobs(queue) for _ in range(READERS)))
    return Sample(
        rows=account.rows,
        deleted=[row for row in await client.instances.with_deleted() if row.status is Status.DELETED],
        instances=list(account.instances.values()),
        jobs=[jobs[row.uid] for row in read if row.uid in jobs],
        unread_instances=[(row, account.failures[row.uid]) for row in account.rows if row.uid in account.failures],
        unread_jobs=unread_jobs,
    )


def _most_telling(rows: list[InstanceSummary]) -> list[InstanceSummary]:
    """One of each service and status in turn, the newest first, so that a limit leaves out only more of the same."""
    alike: defaultdict[object, list[InstanceSummary]] = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.instance_config_dt_created or "", reverse=True):
        alike[row.service_id, row.status].append(row)
    return [row for turn in itertools.zip_longest(*alike.values()) for row in turn if row]
