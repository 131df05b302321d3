"""What is paid for and not used."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime

from nubes.advisor.resources import Resource
from nubes.advisor.rule import Problem, rule
from nubes.advisor.rules.services import BUCKET, EDGE, instances
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.common.messages import Message, catalogue_text, tr, trn
from nubes.common.terminal import quoted

_EMPTY_BUCKETS = 5
_FORGOTTEN_DAYS = 7


@rule(
    "bucket-beside-empty-ones",
    "warning",
    85,
    tr("A bucket is added while five or more are empty."),
    on=instances(BUCKET),
    change_types=("create",),
)
async def bucket_beside_empty_ones(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if len((await snapshot.cloud.listing()).of(BUCKET)) < _EMPTY_BUCKETS or await snapshot.existing_with_name(resource):
        return
    if len(empty := await snapshot.cloud.empty_buckets(_EMPTY_BUCKETS)) >= _EMPTY_BUCKETS:
        yield Problem(
            Message(
                trn(
                    "a new bucket, while at least {count} is empty",
                    "a new bucket, while at least {count} are empty",
                    len(empty),
                ),
                tr("S3 lists no object in {buckets}.", buckets=", ".join(map(quoted, empty))),
            ),
            tr("Use one of these, or delete those that nobody needs."),
            about=BUCKET,
        )


@rule("edge-unused", "warning", 75, tr("No vApp or cluster stands behind an Edge."), on=instances(EDGE))
async def edge_unused(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    # An Edge is planned before what stands behind it, so only the whole plan can tell.
    if not snapshot.complete or snapshot.status(resource) is not Status.RUNNING:
        return
    users, usage = await dependants(snapshot, resource)
    if not users.members:
        usage.require_complete()
        yield Problem(
            Message(
                tr("nothing stands behind this Edge"),
                tr("No vApp or cluster refers to it. An Edge cannot be suspended, and is billed while it exists."),
            ),
            tr("Delete it, unless machines made in Cloud Director use its network."),
            severity=None if resource.change_type == "remote" else "info",
        )


@rule(
    "suspended-forgotten",
    "warning",
    70,
    tr("An instance has been left suspended."),
    on=instances(),
    change_types=("remote",),
    uncertain=True,
)
async def suspended_forgotten(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.row is None or resource.row.status is not Status.SUSPENDED:
        return
    since = await snapshot.cloud.last_operation_end(resource.row)
    days = (datetime.now(UTC) - since).days if since else None
    if days is not None and days < _FORGOTTEN_DAYS:
        return
    billed = resource.resource_type.service.service.billed_when_frozen
    if days is None:
        title = tr("it is suspended")
    else:
        title = trn(
            "it has been suspended for at least {count} day", "it has been suspended for at least {count} days", days
        )
    yield Problem(
        Message(
            title,
            tr("The platform may remove a suspended instance, with its data, after 14 days."),
            tr("Until then it bills {billed}.", billed=catalogue_text(billed)) if billed else None,
        ),
        tr("Resume it, or import it and destroy it with suspend_on_destroy and keep_on_destroy false."),
        severity="info" if days is None else None,
    )


RULES = (bucket_beside_empty_ones, edge_unused, suspended_forgotten)
