"""A planned run of an operation on an instance of any service: an action, or a nubes_service_operation."""

from dataclasses import dataclass
from typing import Any

from nubes.advisor.resources import Resource
from nubes.catalog.model import Params, Service, ServiceInfo
from nubes.catalog.resource_types import OperationType, ServiceOperationType

# Only the target tells the service.
_ANY_SERVICE = Service(service=ServiceInfo(id=0, name=""), operations=())


def _type(type_name: str, parent_attribute: str) -> OperationType:
    return OperationType(
        type_name=type_name,
        service=_ANY_SERVICE,
        operations={},
        attributes={},
        name="operation",
        parent_attribute=parent_attribute,
    )


ACTION = _type("nubes_operation", "instance")
SERVICE_OPERATION = _type(ServiceOperationType().type_name, ServiceOperationType().parent_attribute)


@dataclass(eq=False, kw_only=True)
class Invocation(Resource):
    """Its change type is "invoke", so only the rules that ask for that see it. `Snapshot.parent` finds its instance."""

    resource_type: OperationType
    trigger: Resource | None = None  # the resource whose change runs the action, if it is one of ours

    @property
    def is_action(self) -> bool:
        return self.resource_type is ACTION

    @property
    def operation(self) -> str | None:
        """The operation's name as written, in lower case. None while it is unknown."""
        name = self.attributes.get("operation")
        return name.strip().lower() if isinstance(name, str) else None

    @property
    def params(self) -> Params:
        """The parameters by their codes as written. A value may be UNKNOWN."""
        params: Any = self.attributes.get("params")
        return {code: text for code, text in params.items() if text is not None} if isinstance(params, dict) else {}
