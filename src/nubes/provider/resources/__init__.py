"""One class for each kind of resource. The catalogue makes the types of them."""

from collections.abc import Iterator, Mapping
from typing import Any

from nubes.catalog.resource_types import AnyOperationType, BaseType, InstanceType, ModifierType, SubresourceType
from nubes.plugin.contract import Resource
from nubes.provider.preflight import Preflight
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.instance import InstanceResource
from nubes.provider.resources.managed import ManagedResource
from nubes.provider.resources.modifier import ModifierResource
from nubes.provider.resources.operation import OperationResource
from nubes.provider.resources.subresource import SubresourceResource
from nubes.provider.session import Session


class Resources(Mapping[str, Resource]):
    """The resources by type name. Each is made on first use, since a run needs only a few of them."""

    def __init__(self, session: Session, preflight: Preflight) -> None:
        self._session = session
        self._preflight = preflight
        self._types = session.catalog.all_types()
        self._made: dict[str, Resource] = {}

    def __getitem__(self, type_name: str) -> Resource:
        if type_name not in self._made:
            self._made[type_name] = ManagedResource(self._kind_of(self._types[type_name]), self._preflight)
        return self._made[type_name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._types)

    def __len__(self) -> int:
        return len(self._types)

    def _kind_of(self, resource_type: BaseType) -> BaseResource[Any]:
        if isinstance(resource_type, InstanceType):
            return InstanceResource(self._session, resource_type)
        if isinstance(resource_type, SubresourceType):
            return SubresourceResource(self._session, resource_type)
        if isinstance(resource_type, ModifierType):
            return ModifierResource(self._session, resource_type)
        assert isinstance(resource_type, AnyOperationType)
        return OperationResource(self._session, resource_type)
