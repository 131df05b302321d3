"""The services that rules know by id, and selectors for their resource types."""

from collections.abc import Callable

from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType

S3, BUCKET = 12, 13
ORG, VDC, EDGE, VAPP, VM, VDC_GROUP = 19, 21, 22, 26, 28, 29
MANAGEMENT_CLUSTER, CLUSTER = 148, 150
NEXTCLOUD = 50
POSTGRES, REDIS, MONGODB, RABBITMQ, MARIADB, KAFKA, CLICKHOUSE = 90, 91, 92, 93, 115, 116, 120
DATABASES = (POSTGRES, REDIS, MONGODB, RABBITMQ, MARIADB, KAFKA, CLICKHOUSE)


def instances(*service_ids: int) -> Callable[[ResourceType], bool]:
    """Selects the instance types of these services, or of all services if none is named."""
    return lambda resource_type: (
        isinstance(resource_type, InstanceType) and (not service_ids or resource_type.service.id in service_ids)
    )


def instances_and_modifiers(*service_ids: int) -> Callable[[ResourceType], bool]:
    return lambda resource_type: (
        isinstance(resource_type, InstanceType | ModifierType) and resource_type.service.id in service_ids
    )


def realm_path(resource_type: ResourceType) -> ValuePath | None:
    return next((path for path, spec in resource_type.attributes.items() if spec.param.realm), None)
