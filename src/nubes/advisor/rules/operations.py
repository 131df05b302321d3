"""Which operation a resource or an action of the plan runs, and on which instance."""

from contextlib import suppress
from typing import NamedTuple

from nubes.advisor.findings import NotChecked
from nubes.advisor.invocations import Invocation
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import Operation, Service
from nubes.catalog.resource_types import OperationType
from nubes.common.sentinels import UNKNOWN


class Run(NamedTuple):
    """One run of an operation. While the instance cannot be told, each service that has the operation counts."""

    name: str | None  # None while it is unknown
    instance: Resource | None
    operations: list[tuple[Service, Operation]]


async def run_of(snapshot: Snapshot, resource: Resource) -> Run | None:
    """Returns what an invocation or a one-time resource runs, or None if this apply does not run it."""
    resource_type = resource.resource_type
    assert isinstance(resource_type, OperationType)
    if not isinstance(resource, Invocation) and resource.attributes.get("id") is not UNKNOWN:
        return None
    instance = None
    with suppress(NotChecked):
        instance = await snapshot.parent(resource)
    if not isinstance(resource, Invocation):
        return Run(resource_type.name, instance, [(resource_type.service, resource_type.operations["create"])])
    written = resource.attributes.get("service")
    service = snapshot.catalog.find_service(written) if isinstance(written, str) else None
    if instance:
        service = instance.resource_type.service
    services = [service] if service else list(snapshot.catalog.services.values())
    if resource.operation is None:
        return Run(None, instance, [(one, operation) for one in services for operation in one.platform_operations])
    found = ((one, one.operation(resource.operation)) for one in services)
    return Run(resource.operation, instance, [(one, operation) for one, operation in found if operation])
