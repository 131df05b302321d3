"""What a rule looks at: a resource of a plan, or an instance that only the cloud knows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Self, TypeAlias

from nubes.advisor.dropped_key import DroppedKey
from nubes.advisor.order import Order
from nubes.api.models import InstanceSummary
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import (
    BaseType,
    ChildType,
    InstanceType,
    ResourceType,
    ServiceOperationType,
    SubresourceType,
)
from nubes.common.messages import Text, tr, trn
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.terminal import one_line, quoted
from nubes.values.attributes import from_attributes, get_attribute
from nubes.values.basics import Values

ChangeType: TypeAlias = Literal["create", "replace", "update", "destroy", "unchanged", "remote", "invoke"]
Attributes: TypeAlias = Mapping[str, Any]


@dataclass(eq=False, kw_only=True)
class Resource:
    """A resource of a plan, or an instance that only the cloud knows. The latter has the change type "remote"."""

    resource_type: ResourceType
    change_type: ChangeType
    # As Terraform holds them, with UNKNOWN. They can hold secrets. For a destroy they are the prior state.
    attributes: Attributes = field(repr=False)
    prior: Attributes | None = field(default=None, repr=False)
    # The paths of the attributes that the configuration sets. None when that cannot be told.
    written: frozenset[str] | None = None
    address: str | None = None
    # For a top-level attribute, the resources that its expression refers to.
    links: dict[str, list["Resource"]] = field(default_factory=dict, repr=False)
    # For an unknown attribute or field, the resource whose id it is, where that is certain.
    id_sources: dict[tuple[str, ...], "Resource"] = field(default_factory=dict, repr=False)
    order: Order | None = field(default=None, repr=False)
    row: InstanceSummary | None = None
    # A create that takes up this configuration's own unfinished instance.
    reattaching: bool = False

    # Only a plan file tells these.
    action_reason: str | None = None  # Terraform's, such as "delete_because_count_index"
    replace_paths: tuple[tuple[str | int, ...], ...] = ()  # the attributes that force a replacement
    previous_address: str | None = None  # of a resource that has moved
    importing: bool = False
    creates_first: bool = False  # a replacement under create_before_destroy
    deposed: str | None = None  # the key of an old object that an earlier replacement failed to destroy
    dropped_keys: tuple[DroppedKey, ...] = ()
    unplanned: Sequence["Resource"] = field(default=(), repr=False)  # what a plan that ended with an error lacks

    @classmethod
    def planned(
        cls,
        resource_type: ResourceType,
        prior: Attributes | None,
        planned: Attributes | None,
        *,
        written: frozenset[str] | None = None,
        address: str | None = None,
        replacing: bool = False,
    ) -> Self:
        """Makes the resource for a planned change.

        `prior` is None for a create, and `planned` is None for a destroy.
        """
        change_type: ChangeType
        if planned is None:
            change_type = "destroy"
        elif replacing or prior is None:
            change_type = "replace" if replacing else "create"
        else:
            change_type = "unchanged" if planned == prior else "update"
        attributes = planned or prior or {}
        return cls(
            resource_type=resource_type,
            change_type=change_type,
            attributes=attributes,
            prior=prior,
            written=written,
            address=address,
        )

    @classmethod
    def from_listing(cls, resource_type: InstanceType, row: InstanceSummary) -> Self:
        return cls(
            resource_type=resource_type,
            change_type="remote",
            attributes={"id": row.uid, "resource_name": row.name},
            row=row,
        )

    @cached_property
    def values(self) -> Values:
        return from_attributes(self.resource_type, self.attributes)

    @cached_property
    def prior_values(self) -> Values:
        return from_attributes(self.resource_type, self.prior or {})

    @property
    def is_instance(self) -> bool:
        return isinstance(self.resource_type, InstanceType)

    @property
    def is_new(self) -> bool:
        return self.change_type in ("create", "replace")

    @property
    def is_changing(self) -> bool:
        return self.change_type not in ("unchanged", "remote")

    @property
    def adopts(self) -> bool:
        return self.change_type == "create" and self.attributes.get("adopt_existing_on_create") is True

    @property
    def name(self) -> str | None:
        """The display name of an instance, once it is known."""
        name = self.attributes.get("resource_name")
        return name if self.is_instance and isinstance(name, str) else None

    @property
    def uid(self) -> str | None:
        uid = self.attributes.get("id")
        return uid.lower() if self.is_instance and isinstance(uid, str) else None

    @property
    def label(self) -> str:
        """The name that messages use for it: its address, or else its type and display name."""
        if self.address:
            return one_line(self.address)
        if not isinstance(self.resource_type, ChildType):
            return label_of(self.resource_type, self.attributes)
        attribute = self.resource_type.parent_attribute
        parents = self.links.get(attribute, [])
        linked = {attribute: parents[0].name} if len(parents) == 1 else {}
        return label_of(self.resource_type, {**self.attributes, **linked})

    def waits_for(self, other: "Resource") -> bool | None:
        """Whether Terraform applies `other` first. None if that cannot be told, as while it plans."""
        return self.order.follows(other.order) if self.order and other.order else None

    def sets(self, path: ValuePath) -> bool:
        """Whether the configuration gives this attribute a value."""
        if self.written is not None:
            return path in self.written
        return self.values.get(path, UNKNOWN) is not UNKNOWN

    def changes(self, path: ValuePath) -> bool:
        """Whether the plan creates or destroys the resource, or updates this value.

        An attribute that is no parameter, such as desired_state, goes by its own name.
        """
        if self.change_type != "update":
            return self.is_changing
        if path not in self.resource_type.attributes:
            return self.attributes.get(path) != (self.prior or {}).get(path)
        return self.values.get(path) != self.prior_values.get(path)


def label_of(resource_type: BaseType, attributes: Attributes) -> str:
    """A resource's type, with its display name or with its key and its parent."""
    if not isinstance(resource_type, ChildType | ServiceOperationType):
        name = attributes.get("resource_name")
        if name and isinstance(name, str):
            return f"{resource_type.type_name} {quoted(name)}"
        return str(tr("{type} (name known after apply)", type=resource_type.type_name))
    words = [resource_type.type_name]
    if isinstance(resource_type, SubresourceType):
        values = from_attributes(resource_type, attributes)
        key = [values.get(path) for path in resource_type.key if not resource_type.attributes[path].sensitive]
        words += [quoted(part) for part in key if part is not None and is_known(part)]
    parent = attributes.get(resource_type.parent_attribute)
    label = " ".join(words)
    return (
        str(tr("{resource} on {parent}", resource=label, parent=quoted(parent))) if isinstance(parent, str) else label
    )


def listed(names: Sequence[object], most: int = 3) -> Text | str:
    """Lists the first few names, and counts the rest."""
    shown, rest = ", ".join(map(str, names[:most])), len(names) - most
    return trn("{names} and {count} more", "{names} and {count} more", rest, names=shown) if rest > 0 else shown


def written_in(resource_type: ResourceType, config: Attributes) -> frozenset[str]:
    """Returns the paths of the attributes that the configuration sets."""
    return frozenset(path for path, spec in resource_type.attributes.items() if get_attribute(config, spec) is not None)
