"""Jobs that need their instance to be running, or to be suspended."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from nubes.advisor.findings import NotChecked
from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, PLANNED, Problem, rule
from nubes.advisor.rules.items import is_deleted
from nubes.advisor.rules.operands import has_check
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.resource_types import InstanceType, ResourceType, SubresourceType
from nubes.common.messages import Message, catalogue_text, tr, trn
from nubes.engine.plan.diff import TRIGGERS

_DESIRED_STATE = ("desired_state",)


@rule(
    "delete-needs-suspend",
    "error",
    80,
    tr("An instance is deleted that the platform deletes only after a suspend, or some days later."),
    on=lambda resource_type: (
        isinstance(resource_type, InstanceType) and resource_type.service.service.delete_needs_suspend
    ),
    change_types=("destroy",),
    uncertain=True,
)
async def delete_needs_suspend(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if snapshot.status(resource) is not Status.DELETED:
        return
    days = resource.resource_type.service.service.delete_wait_days
    wait = trn(
        "The platform deletes this service only {count} day after its suspend.",
        "The platform deletes this service only {count} days after its suspend.",
        days or 0,
    )
    # The state in a plan to destroy can be older than the last refresh.
    row = (await snapshot.cloud.listing()).by_uid.get(resource.uid or "")
    if row and row.status is Status.RUNNING:
        yield Problem(
            Message(
                tr("it must be suspended before it is deleted"),
                tr("It is running, and the platform deletes this service only while it is suspended."),
                wait if days else None,
            ),
            tr('Keep the resource, apply desired_state = "suspended", and destroy it when the platform allows that.'),
        )
    elif row and row.status is Status.SUSPENDED and days:
        since = await snapshot.cloud.last_operation_end(row)
        if since is None:
            raise NotChecked(tr("The platform does not tell when {instance} was suspended.", instance=resource.label))
        if datetime.now(UTC) < (due := since + timedelta(days=days)):
            yield Problem(
                Message(tr("it has not been suspended for long enough"), wait),
                tr("Destroy it after {time}.", time=f"{due.astimezone(UTC):%Y-%m-%d %H:%M} UTC"),
            )


@rule(
    "suspend-not-working",
    "error",
    85,
    tr("An instance is to be suspended, and the platform documents that this fails for its service."),
    on=lambda resource_type: isinstance(resource_type, InstanceType) and resource_type.service.service.suspend_broken,
    change_types=(*NEW, "update"),
    watches=_DESIRED_STATE,
)
async def suspend_not_working(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    was_suspended = not resource.is_new and (resource.prior or {}).get("status") == Status.SUSPENDED
    if resource.attributes.get("desired_state") == Status.SUSPENDED and not was_suspended:
        yield Problem(
            Message(
                tr("it cannot be suspended"),
                tr(
                    "The platform lists a suspend for {type}, and documents that it does not work yet.",
                    type=resource.resource_type.type_name,
                ),
            ),
            tr('Set desired_state = "running". To stop paying for the instance, delete it.'),
            _DESIRED_STATE,
            fixes=(Fix(resource, _DESIRED_STATE, "running"),),
        )


def _needs_job(resource: Resource) -> bool:
    prior = resource.prior or {}
    is_triggered = any(resource.attributes.get(name) not in (None, prior.get(name)) for name in TRIGGERS)
    return is_triggered or any(map(resource.changes, resource.resource_type.attributes))


def _has_jobs(resource_type: ResourceType) -> bool:
    return isinstance(resource_type, InstanceType | SubresourceType)


@rule(
    "change-while-suspended",
    "error",
    80,
    tr("A suspended instance is changed, or one of its items is deleted."),
    on=_has_jobs,
    change_types=("update", "destroy"),
    uncertain=True,
    only_in_advise=True,
)
async def change_while_suspended(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.is_instance:
        is_left_so = resource.change_type == "update" and resource.attributes.get("desired_state") is None
        instance = resource if is_left_so and _needs_job(resource) else None
    else:
        instance = await snapshot.parent(resource) if is_deleted(resource) else None
    if instance is None:
        return
    # An item is deleted before its parent changes, whether that is to suspend it or to resume it.
    status = instance.row.status if instance.row else (instance.prior or {}).get("status")
    if status != Status.SUSPENDED:
        return
    remedy = tr('Resume it: in the personal cabinet, or with desired_state = "running" on its resource.')
    if instance is not resource:
        remedy = tr("Resume {instance} in an earlier apply.", instance=instance.label)
    yield Problem(
        Message(
            tr("this change needs a running instance"),
            tr("{instance} is suspended, and a suspended instance runs no such job.", instance=instance.label),
        ),
        remedy,
        chain=(instance,),
        fixes=(Fix(resource, _DESIRED_STATE, "running"),) if instance is resource else (),
    )


@rule(
    "parent-must-be-suspended",
    "error",
    85,
    tr("A backup or another job needs its instance to be suspended, and it is running."),
    on=has_check("parent_status"),
    change_types=NEW,
)
async def parent_must_be_suspended(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    parent = await snapshot.parent(resource)
    if resource.reattaching or parent is None or snapshot.status(parent) is Status.SUSPENDED:
        return
    remedy = tr("Suspend {instance} in the personal cabinet first.", instance=parent.label)
    if parent.change_type in PLANNED:
        remedy = tr(
            'Set desired_state = "suspended" on {instance}, and set it back in a later apply.', instance=parent.label
        )
    for check in resource.resource_type.checks:
        if check.parent_status:
            yield Problem(
                Message(
                    tr("{instance} must be suspended first", instance=parent.label), catalogue_text(check.explanation)
                ),
                remedy,
                chain=(parent,),
                severity="warning" if check.severity == "warning" else None,
            )


RULES = (delete_needs_suspend, suspend_not_working, change_while_suspended, parent_must_be_suspended)
