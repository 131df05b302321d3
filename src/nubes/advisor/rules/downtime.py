"""A suspend or a restart of an instance that others use."""

from collections.abc import AsyncIterator

from nubes.advisor.resources import Resource, listed
from nubes.advisor.rule import INVOKED, Problem, rule
from nubes.advisor.rules.apps import databases_in_text, text_path
from nubes.advisor.rules.operations import run_of
from nubes.advisor.rules.services import DATABASES, ORG, VDC, instances
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Usage, users_of
from nubes.api.models import Status
from nubes.common.messages import Message, Text, tr
from nubes.common.terminal import quoted

_NAMED = 5
# The machines in these keep running through a suspend.
_NO_OUTAGE = (ORG, VDC)


async def _databases_used(snapshot: Snapshot, app: Resource) -> Usage:
    return {await snapshot.instance_key(use.database): {} for use in await databases_in_text(snapshot, app)}


async def _running_users(snapshot: Snapshot, instance: Resource) -> list[Resource]:
    """Returns the instances that use this one, and that run before the apply and after it."""
    found = [await dependants(snapshot, instance)]
    if instance.resource_type.service.id in DATABASES:
        apps = [service_id for service_id, app_type in snapshot.catalog.instances.items() if text_path(app_type)]
        found.append(await users_of(snapshot, instance, _databases_used, apps))
    members = dict.fromkeys(member for group, _ in found for member in group.members.values())
    users = [member for member in members if snapshot.status(member) is Status.RUNNING and not _is_left(member)]
    if not users:
        for _, usage in found:
            usage.require_complete()
    return users


def _is_left(user: Resource) -> bool:
    """Whether the plan lets go of it, and has no way to stop it: a bucket of an account that is frozen whole."""
    return user.change_type == "destroy" and user.resource_type.service.operation("suspend") is None


def _suspends(snapshot: Snapshot, instance: Resource) -> bool:
    return snapshot.status(instance) is Status.SUSPENDED and (instance.prior or {}).get("status") != Status.SUSPENDED


def _remedy(resource: Resource, operation: str) -> Text:
    if operation == "restart":
        return tr("Apply it when an outage is acceptable.")
    if resource.change_type == "destroy":
        return tr("Suspend those instances too. To leave this one running, apply keep_on_destroy = true first.")
    return tr("Suspend those instances too, or leave this one running.")


@rule(
    "downtime-under-dependants",
    "warning",
    85,
    tr("An instance is suspended or restarted while running instances use it."),
    on=instances(),
    change_types=("update", "destroy", *INVOKED),
    only_in_advise=True,
)
async def downtime_under_dependants(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if resource.is_instance:
        instance, operation = resource, "suspend" if _suspends(snapshot, resource) else None
    else:
        run = await run_of(snapshot, resource)
        if run is None or run.name not in ("suspend", "restart"):
            return
        # Asked again, so that an instance that cannot be told gives "not checked".
        if (target := run.instance or await snapshot.parent(resource)) is None:
            return
        instance, operation = target, run.name
    if operation is None or instance.resource_type.service.id in _NO_OUTAGE:
        return
    if not await snapshot.existing_uid(instance) or not (users := await _running_users(snapshot, instance)):
        return
    name, names = quoted(instance.name), listed([user.label for user in users], _NAMED)
    if operation == "restart":
        title = tr("{name} is restarted while others use it", name=name)
        effect = tr("These cannot use it until it is back: {instances}.", instances=names)
    else:
        title = tr("{name} is suspended while others use it", name=name)
        effect = tr("These depend on it, and stop working until it is resumed: {instances}.", instances=names)
    attribute = ("desired_state",) if resource.change_type == "update" else ()
    yield Problem(Message(title, effect), _remedy(resource, operation), attribute, (instance, *users[:_NAMED]))


RULES = (downtime_under_dependants,)
