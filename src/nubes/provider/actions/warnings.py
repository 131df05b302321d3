"""What a plan says of an operation before the action runs it."""

from collections.abc import Iterator

from nubes.api.models import Instance
from nubes.catalog.model import Operation, Params, Service
from nubes.common.json_values import lookup
from nubes.common.messages import Message, Text, tr
from nubes.common.terminal import quoted
from nubes.engine.plan.payload import Sources
from nubes.engine.plan.resets import lost_secrets

_CHANGING = ("modify", "update")


def data_loss(instance_name: str | None, cause: Text) -> Message:
    """Warns of a loss, by the instance's name where that is known."""
    if instance_name is None:
        summary, doubt = tr("data will be lost"), tr("The instance is not known until apply.")
    else:
        summary, doubt = tr("data will be lost in {name}", name=quoted(instance_name)), None
    return Message(
        summary, cause, doubt, remedies=[tr("Save what it holds before you apply.")], facts={"loses": "data"}
    )


def unknown_operation(instance_name: str | None) -> Message:
    return data_loss(instance_name, tr("The operation is not known until apply. It may be a restore."))


def unlisted_operation(name: str, instance: Instance) -> Message:
    return Message(
        tr("{operation} is not in the catalogue", operation=name),
        tr(
            "Instance {name} offers it, so it will be run. Its parameters cannot be checked, and it may lose data.",
            name=quoted(instance.name),
        ),
        remedies=[tr("Run `nubes catalog sync` and point NUBES_CATALOG_PATH at the result.")],
    )


def secrets_in_plan(operation: Operation, params: Params) -> Iterator[Message]:
    """Warns of the sensitive parameters in `params`, which Terraform prints and saves."""
    if codes := [param.code for param in operation.params if param.sensitive and lookup(params, param.code)]:
        yield Message(
            tr("params holds a secret"),
            tr("The value of {codes} is saved in a plan file, and may be printed.", codes=", ".join(codes)),
            remedies=[tr("Move it to params_wo.")],
        )


def side_effects(
    service: Service, operation: Operation, desired: Params, instance: Instance | None
) -> Iterator[Message]:
    """Warns of what the operation does beside what was asked."""
    if operation.name == "suspend" and service.service.suspend_broken:
        yield Message(
            tr("suspend is known not to work for this service"),
            remedies=[tr("Look at the instance in the personal cabinet afterwards.")],
        )
    if operation.action in _CHANGING:
        yield Message(
            tr("{operation} changes what a resource may own", operation=operation.name),
            tr("If a resource sets the same values, its next apply changes them back."),
            remedies=[tr("Change the resource instead.")],
        )
    if instance and not operation.subresource and (paths := _hidden_and_unsent(operation, desired, instance)):
        yield Message(
            tr("hidden values of {name} may be reset", name=quoted(instance.name)),
            tr(
                "The platform never shows {paths}, and {operation} resets what it is not sent.",
                paths=", ".join(paths),
                operation=operation.name,
            ),
            remedies=[tr("Give them in params, or in params_wo if they are secret.")],
        )


def _hidden_and_unsent(operation: Operation, desired: Params, instance: Instance) -> list[str]:
    unreadable = (param.code for param in operation.params if param.unreadable and param.code not in desired)
    return sorted({*unreadable, *lost_secrets(operation, Sources(desired, instance.params))})
