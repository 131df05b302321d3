"""One class for each kind of resource. The catalogue makes the types of them."""

from nubes.catalog.resource_types import ActionKind, InstanceKind, Kind, ModifierKind, SubresourceKind
from nubes.engine.apply.operations import SERVICE_OPERATION
from nubes.plugin.contract import Resource
from nubes.provider.preflight import Preflight
from nubes.provider.resources.instance import InstanceResource
from nubes.provider.resources.modifier import ModifierResource
from nubes.provider.resources.operation import OperationResource
from nubes.provider.resources.subresource import SubresourceResource
from nubes.provider.session import Session


def resources(session: Session, preflight: Preflight) -> dict[str, Resource]:
    def make(kind: Kind) -> Resource:
        if isinstance(kind, InstanceKind):
            return InstanceResource(session, preflight, kind)
        if isinstance(kind, SubresourceKind):
            return SubresourceResource(session, preflight, kind)
        if isinstance(kind, ModifierKind):
            return ModifierResource(session, preflight, kind)
        assert isinstance(kind, ActionKind)
        return OperationResource(session, preflight, kind)

    return {kind.type_name: make(kind) for kind in (*session.catalog.kinds.values(), SERVICE_OPERATION)}
