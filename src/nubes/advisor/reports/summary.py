"""The part of the report that says what a plan does: its changes, their amounts and their cost."""

from decimal import Decimal
from typing import Literal, TypeAlias

from msgspec import Struct

Action: TypeAlias = Literal[
    "created", "adopted", "imported", "moved", "changed", "run", "replaced", "frozen", "left", "undone", "deleted"
]
Unit: TypeAlias = Literal[
    "vdc_cpu",
    "vdc_memory_gb",
    "vdc_disk_gb",
    "vm_cpu",
    "vm_memory_gb",
    "vm_disk_gb",
    "service_cpu",
    "service_memory_gb",
    "service_disk_gb",
    "org_address",
    "service_address",
]


class Change(Struct, frozen=True, kw_only=True):
    """One thing that the apply does. A resource that is moved and changed has two."""

    action: Action
    resource: str
    attributes: list[str] = []  # those that change, or that force a replacement
    detail: str = ""


class Unknown(Struct, frozen=True, kw_only=True):
    """An amount or a price that the totals lack."""

    resource: str
    reason: str


class Room(Struct, frozen=True, kw_only=True):
    total: int
    free: int  # below 0 if the vDC is too small


class Headroom(Struct, frozen=True, kw_only=True):
    """What a vDC has left after the apply. A null is unknown."""

    vdc: str
    cpu: Room | None = None
    memory_gb: Room | None = None
    disk_gb: Room | None = None
    at_most: bool = False  # there may be less, as `reason` says
    reason: str = ""


class Cost(Struct, frozen=True, kw_only=True):
    """Money for one month, by the user's own prices. The sums are exact, and leave out what is `unpriced`."""

    currency: str
    change: Decimal
    frozen: Decimal  # what goes on being billed for the instances that this plan freezes
    left: Decimal  # and for those that it only forgets
    unpriced: list[Unknown]


class Summary(Struct, frozen=True, kw_only=True):
    changes: list[Change]
    other_changes: list[Change]  # of other providers' resources
    changed_outputs: list[str]
    amounts: dict[Unit, int | float]  # the change in each unit, without those that stay the same
    unknown_amounts: list[Unknown]
    headroom: list[Headroom]
    cost: Cost | None = None

    @property
    def changes_anything(self) -> bool:
        return bool(self.changes or self.other_changes or self.changed_outputs)
