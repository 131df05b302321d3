"""One class for each kind of resource. The catalogue makes the types of them."""

from nubes.catalog.resource_types import (
    AnyOperationType,
    BaseType,
    InstanceType,
    ModifierType,
    ServiceOperationType,
    SubresourceType,
)
from nubes.plugin.contract import Resource
from nubes.provider.preflight import Preflight
from nubes.provider.resources.instance import InstanceResource
from nubes.provider.resources.modifier import ModifierResource
from nubes.provider.resources.operation import OperationResource
from nubes.provider.resources.subresource import SubresourceResource
from nubes.provider.session import Session


def resources(session: Session, preflight: Preflight) -> dict[str, Resource]:
    def make(resource_type: BaseType) -> Resource:
        if isinstance(resource_type, InstanceType):
            return InstanceResource(session, preflight, resource_type)
        if isinstance(resource_type, SubresourceType):
            return SubresourceResource(session, preflight, resource_type)
        if isinstance(resource_type, ModifierType):
            return ModifierResource(session, preflight, resource_type)
        assert isinstance(resource_type, AnyOperationType)
        return OperationResource(session, preflight, resource_type)

    return {
        resource_type.type_name: make(resource_type)
        for resource_type in (*session.catalog.resource_types.values(), ServiceOperationType())
    }
