"""The resource types that a service gives, each with its parameters as a flat map of attributes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

import msgspec

from nubes.catalog.model import Check, NamedOutput, Operation, Param, Service, SubresourceInfo, ValuePath
from nubes.catalog.names import TYPE_PREFIX, attribute_name

Role: TypeAlias = Literal["create", "modify", "delete"]

_ROLE_OF_ACTION: dict[str, Role] = {
    "create": "create", "add": "create",
    "modify": "modify", "update": "modify",
    "delete": "delete", "remove": "delete",
}  # fmt: skip
# These are run by a trigger attribute or by nubes_service_operation, and have no type of their own.
_COMMON_ACTIONS = ("reconcile", "redeploy", "restart", "recovery")


@dataclass(frozen=True, slots=True)
class AttributeSpec:
    """One attribute that holds a value: a parameter, or a field of an object."""

    path: ValuePath  # in catalogue codes: "clusterConfiguration.cpu"
    attribute: tuple[str, ...]  # in Terraform names: ("cluster_configuration", "cpu")
    param: Param  # as the first operation that takes it has it
    by_role: Mapping[Role, Param]  # as each operation has it, since their limits differ
    required: bool  # in the schema
    sensitive: bool

    @property
    def name(self) -> str:
        return ".".join(self.attribute)

    @property
    def code(self) -> str:
        """The parameter that this attribute is, or is a field of."""
        return self.path.partition(".")[0]

    @property
    def create_only(self) -> bool:
        return "modify" not in self.by_role or self.param.immutable


@dataclass(frozen=True, slots=True)
class ObjectSpec:
    """An object attribute. Each of its fields has an AttributeSpec."""

    attribute: str
    param: Param
    required: bool


@dataclass(frozen=True, kw_only=True)
class BaseType:
    """What every Terraform resource type has, whether or not it belongs to a service."""

    type_name: str
    operations: Mapping[Role, Operation]
    attributes: Mapping[ValuePath, AttributeSpec]  # by path
    objects: Mapping[str, ObjectSpec] = field(default_factory=dict)  # by code

    @property
    def service_id(self) -> int | None:
        """The id of its service, if it has one."""
        return self.service.id if isinstance(self, InstanceType | ChildType) else None

    @cached_property
    def checks(self) -> tuple[Check, ...]:
        """The catalogue's checks that apply to it. A modifier has those of its parent that read only its fields."""
        if not isinstance(self, InstanceType | ChildType):
            return ()
        target = (
            self.name if isinstance(self, SubresourceType) else None,
            self.name if isinstance(self, OperationType) else None,
        )
        checks = [
            check
            for check in self.service.checks
            if check.severity != "off" and (check.subresource, check.operation) == target
        ]
        if isinstance(self, ModifierType):
            return tuple(check for check in checks if check.param and all(map(self.locate, check.operands)))
        return tuple(checks)

    def locate(self, path: str) -> tuple[AttributeSpec, Param | None] | None:
        """The attribute that a path leads to, and the field, if the path goes on into the attribute's JSON."""
        if spec := self.attributes.get(ValuePath(path)):
            return spec, None
        code, _, field_code = path.partition(".")
        spec = self.attributes.get(ValuePath(code))
        member = spec.param.field(field_code) if spec else None
        return (spec, member) if spec and member else None


@dataclass(frozen=True, kw_only=True)
class InstanceType(BaseType):
    """An instance of a service."""

    service: Service
    named_outputs: tuple[NamedOutput, ...] = ()  # the service's, but for any whose name a parameter has

    def offers(self, operation: str) -> bool:
        """Whether the service has this operation."""
        return self.service.operation(operation) is not None


@dataclass(frozen=True, kw_only=True)
class ChildType(BaseType):
    """Something that lives on an instance of `service`."""

    service: Service
    name: str
    parent_attribute: str


@dataclass(frozen=True, kw_only=True)
class SubresourceType(ChildType):
    """An item that operations on its parent make and remove, such as a user or a database."""

    info: SubresourceInfo
    key: tuple[ValuePath, ...]  # paths of the attributes that tell items apart

    @property
    def collection(self) -> str:
        """The key under which the parent lists these items."""
        return self.info.collection or (self.name if self.name.endswith("s") else f"{self.name}s")

    @property
    def generates_password(self) -> bool:
        """Whether the platform makes a password for each item. It does not if the operation takes one."""
        return self.info.password_owner in self.attributes and "password" not in self.attributes

    def forces_replacement(self, spec: AttributeSpec) -> bool:
        """Whether a change of this attribute needs a new item."""
        return "create" in spec.by_role and (spec.create_only or "delete" in spec.by_role or spec.path in self.key)


@dataclass(frozen=True, kw_only=True)
class ModifierType(ChildType):
    """A view of some fields of its parent, which a modify sets."""

    definition: Operation


@dataclass(frozen=True, kw_only=True)
class OperationType(ChildType):
    """An operation that runs once, such as a rollback. It is in the role "create"."""


@dataclass(frozen=True, kw_only=True)
class ServiceOperationType(BaseType):
    """Any operation on an instance of any service. It has no service, and so is not in the catalogue."""

    type_name: str = "nubes_service_operation"
    operations: Mapping[Role, Operation] = field(default_factory=dict)
    attributes: Mapping[ValuePath, AttributeSpec] = field(default_factory=dict)
    parent_attribute: str = "instance_uid"


# A type that a service gives.
ResourceType: TypeAlias = InstanceType | ChildType
# A type that stands for one run of an operation.
AnyOperationType: TypeAlias = OperationType | ServiceOperationType


def resource_types_of(service: Service) -> Iterator[ResourceType]:
    """The instance type of a service, then its subresources, modifiers and one-time operations."""
    yield _instance(service)
    for name in dict.fromkeys(operation.subresource for operation in service.operations if operation.subresource):
        yield _subresource(service, name)
    for operation in service.operations:
        if operation.kind == "modifier":
            yield _modifier(service, operation)
        elif operation.kind == "action" and operation.action not in _COMMON_ACTIONS:
            yield operation_type(service, operation)


def _instance(service: Service) -> InstanceType:
    operations = _by_role(operation for operation in service.operations if operation.kind == "instance")
    # The parameters of delete are not state: they are flags, like the other choices about destroy.
    exposed = {role: operation for role, operation in operations.items() if role != "delete"}
    attributes: dict[ValuePath, AttributeSpec] = {}
    objects: dict[str, ObjectSpec] = {}
    for code, specs in _merge({role: operation.params for role, operation in exposed.items()}).items():
        param = _first(specs)
        if not param.is_object:
            attributes[ValuePath(code)] = _attribute(specs)
            continue
        fields = _merge({role: spec.fields for role, spec in specs.items()}).values()
        members = [_attribute(field_specs, within=param) for field_specs in fields]
        attributes.update((member.path, member) for member in members)
        needed = param.required and not param.default and any(member.required for member in members)
        objects[code] = ObjectSpec(_name(param), param, needed)
    taken = {_name(param) for operation in operations.values() for param in operation.params}
    return InstanceType(
        type_name=TYPE_PREFIX + service.name,
        service=service,
        operations=operations,
        attributes=attributes,
        objects=objects,
        named_outputs=tuple(output for output in service.named_outputs if output.name not in taken),
    )


def _subresource(service: Service, name: str) -> SubresourceType:
    operations = _by_role(operation for operation in service.operations if operation.subresource == name)
    merged = _merge({role: operation.params for role, operation in operations.items()})
    info = service.subresources.get(name, SubresourceInfo())
    identifying = tuple(ValuePath(code) for code, specs in merged.items() if "create" in specs and "delete" in specs)
    return SubresourceType(
        type_name=f"{TYPE_PREFIX}{service.name}_{name}",
        service=service,
        operations=operations,
        attributes={ValuePath(code): _attribute(specs) for code, specs in merged.items()},
        name=name,
        parent_attribute=f"{service.name}_id",
        info=info,
        key=identifying if info.key is None else info.key,
    )


def _modifier(service: Service, definition: Operation) -> ModifierType:
    modify = service.operation(definition.action)
    assert modify, "the loader checks this"
    specs = {}
    for own in definition.params:
        # The entry may be as short as a code: the rest comes from modify, except whether it must be written.
        base = msgspec.to_builtins(modify.param(own.code))
        param = msgspec.convert(base | {"required": False} | msgspec.to_builtins(own), Param)
        path = ValuePath(param.code)
        specs[path] = AttributeSpec(path, (_name(param),), param, {"modify": param}, param.required, param.holds_secret)
    return ModifierType(
        type_name=f"{TYPE_PREFIX}{service.name}_{definition.modifier}",
        service=service,
        operations={"modify": modify},
        attributes=specs,
        name=definition.modifier or "",
        parent_attribute=definition.parent_attribute or f"{service.name}_id",
        definition=definition,
    )


def operation_type(service: Service, operation: Operation) -> OperationType:
    """One run of an operation, as a type. An operation that has no resource of its own is checked in this form."""
    return OperationType(
        type_name=f"{TYPE_PREFIX}{service.name}_{operation.name}",
        service=service,
        operations={"create": operation},
        attributes={ValuePath(param.code): _attribute({"create": param}) for param in operation.params},
        name=operation.name,
        parent_attribute=f"{service.name}_id",
    )


def _by_role(operations: Iterator[Operation]) -> dict[Role, Operation]:
    found = {_ROLE_OF_ACTION.get(operation.action): operation for operation in operations}
    roles: tuple[Role, ...] = ("create", "modify", "delete")
    return {role: found[role] for role in roles if role in found}


def _merge(params: Mapping[Role, tuple[Param, ...]]) -> dict[str, dict[Role, Param]]:
    merged: dict[str, dict[Role, Param]] = {}
    for role, members in params.items():
        for param in members:
            merged.setdefault(param.code, {})[role] = param
    return merged


def _attribute(specs: Mapping[Role, Param], within: Param | None = None) -> AttributeSpec:
    param = _first(specs)
    required = "create" in specs and param.required and not param.has_default and not param.if_omitted
    if within is not None:
        path, attribute = ValuePath(f"{within.code}.{param.code}"), (_name(within), _name(param))
        return AttributeSpec(path, attribute, param, specs, required, within.sensitive or param.holds_secret)
    # The Go provider's state can hold null in a reference, so only a create insists on one.
    required = required and param.ref is None
    return AttributeSpec(ValuePath(param.code), (_name(param),), param, specs, required, param.holds_secret)


def _first(specs: Mapping[Role, Param]) -> Param:
    return next(iter(specs.values()))


def _name(param: Param) -> str:
    return param.attribute or attribute_name(param.code)
