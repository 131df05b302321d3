"""Actions and nubes_service_operation resources that their instance will refuse."""

from collections.abc import AsyncIterator, Iterator

from nubes.advisor.findings import Severity
from nubes.advisor.fixes import Fix
from nubes.advisor.invocations import Invocation
from nubes.advisor.resources import Resource
from nubes.advisor.rule import INVOKED, Problem, rule
from nubes.advisor.rules.operands import written_values
from nubes.advisor.snapshot import Snapshot
from nubes.api.models import Status
from nubes.catalog.model import Operation, Service
from nubes.common.messages import Message, Text, catalogue_text, tr
from nubes.engine.plan.operation_checks import nearest_operation, no_such_operation, operation_violations


@rule(
    "operation-refused",
    "error",
    85,
    tr("An operation is run that its instance lacks, or cannot run with these values or in its status."),
    on=lambda _: False,
    change_types=INVOKED,
    only_in_advise=True,
)
async def operation_refused(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    assert isinstance(resource, Invocation)
    name = resource.operation
    if name is None or not (instance := await snapshot.parent(resource)):
        return
    service = instance.resource_type.service
    name = "create_backup" if resource.is_action and name == "backup" else name
    operation = service.operation(name)
    if operation is None:
        uid = await snapshot.existing_uid(instance)
        if uid and (await snapshot.cloud.instance(uid)).offer(name):
            return
        nearest, message = nearest_operation([service], name), no_such_operation([service], name)
        yield Problem(
            Message(message.headline, *message.body),
            tr("Correct operation. If it is new on the platform, run `nubes catalog sync`."),
            ("operation",),
            (instance,),
            (Fix(resource, ("operation",), nearest),) if nearest and _is_mild(service, nearest, resource) else (),
        )
        return
    values = await snapshot.remote_values(instance) if instance.change_type == "remote" else written_values(instance)
    for found in operation_violations(service, operation, resource.params, values):
        severity: Severity | None = "warning" if found.check.severity == "warning" else None
        yield Problem(found.message, found.remedy, ("params",), (instance,), severity=severity)
    for evidence, remedy in _wrong_status(service, operation, instance, snapshot.status(instance)):
        yield Problem(
            Message(tr("{instance} cannot run {operation}", instance=instance.label, operation=name), evidence),
            remedy,
            chain=(instance,),
            # Another operation of this plan may suspend or resume it first.
            severity="warning" if len(snapshot.invocations) > 1 or instance.change_type == "update" else None,
        )


def _is_mild(service: Service, name: str, invocation: Invocation) -> bool:
    """Whether a fix may write this operation. It never writes one that loses data or stops the instance."""
    operation = service.operation(name)
    is_harmful = operation is None or operation.loses_data or operation.action in ("delete", "remove", "suspend")
    return not is_harmful and not invocation.is_action


def _wrong_status(
    service: Service, operation: Operation, instance: Resource, status: Status
) -> Iterator[tuple[Text, Text]]:
    """Yields the evidence and the remedy, if the operation fails in this status."""
    target = (operation.subresource, None if operation.subresource else operation.name)
    checks = (check for check in service.checks if check.parent_status and check.severity != "off")
    wish = next((check for check in checks if (check.subresource, check.operation) == target), None)
    if operation.name == "suspend" and service.service.suspend_broken:
        yield (
            tr(
                "The platform lists a suspend for {type}, and documents that it does not work yet.",
                type=instance.resource_type.type_name,
            ),
            tr("Take this operation out."),
        )
    elif wish and status is not Status.SUSPENDED:
        yield catalogue_text(wish.explanation), tr("Suspend {instance} first.", instance=instance.label)
    elif not wish and status is Status.SUSPENDED and operation.name not in ("suspend", "resume", "delete"):
        yield (
            tr("{instance} is suspended, and a suspended instance runs no such job.", instance=instance.label),
            tr('Resume it: in the personal cabinet, or with desired_state = "running" on its resource.'),
        )


RULES = (operation_refused,)
