"""What is wrong with an operation that a configuration names by itself, and with its parameters."""

from collections.abc import Collection, Iterator
from difflib import get_close_matches

from nubes.catalog.model import Operation, Params, Service
from nubes.catalog.resource_types import operation_type, resource_types_of
from nubes.common.json_values import lookup
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.value_checks import Reading, Violation, compares_values, own_readings, violations
from nubes.values.basics import Values
from nubes.values.codec import parse


def _names(services: Collection[Service]) -> list[str]:
    return sorted({each.name for service in services for each in service.platform_operations} - {"create"})


def nearest_operation(services: Collection[Service], name: str) -> str | None:
    """The operation that `name` seems to be a typo of."""
    return next(iter(get_close_matches(name, _names(services), n=1, cutoff=0.8)), None)


def no_such_operation(services: Collection[Service], name: str) -> Message:
    names = _names(services)
    nearest = next(iter(get_close_matches(name, names, n=1, cutoff=0)), None)
    return Message(
        tr("there is no operation {name}", name=quoted(name)),
        tr("The instance has these: {names}.", names=", ".join(names)) if len(services) == 1 and names else None,
        tr("The nearest is {nearest}.", nearest=nearest) if nearest else None,
        remedies=[tr("Correct operation. If it is new on the platform, run `nubes catalog sync`.")],
    )


def operation_violations(service: Service, operation: Operation, params: Params, parent: Values) -> Iterator[Violation]:
    """The checks that the parameters break. `parent` has the instance's values, as far as they are known."""
    if operation.kind == "instance" or operation.action in ("delete", "remove"):
        return
    target = (operation.subresource, None if operation.subresource else operation.name)
    own_type, instance_type = operation_type(service, operation), next(resource_types_of(service))
    # What is left out may come from the cloud.
    desired = {
        path: parse(spec.param, lookup(params, spec.code, UNKNOWN)) for path, spec in own_type.attributes.items()
    }
    for check in service.checks:
        if (check.subresource, check.operation) != target or check.severity == "off" or check.no_effect:
            continue
        if not compares_values(own_type, check):
            continue
        readings = own_readings(own_type, check, desired, None)
        for operand in check.operands:
            if operand.startswith("parent:") and (found := instance_type.locate(operand.removeprefix("parent:"))):
                readings[operand] = Reading(*found, parent.get(found[0].path, UNKNOWN), instance_type.type_name)
        yield from violations(check, readings)
