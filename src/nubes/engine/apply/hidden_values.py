"""Finds the values that the platform never returns.

A modify resets what it is not sent, so it must carry them. The resource that set one may be absent from the apply, and
only the instance's latest job can be asked what it was sent. So that job is read before another takes its place, and
each resource keeps a copy in its private state.
"""

import time
from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from nubes.catalog.model import Operation
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.json_values import is_empty
from nubes.common.sentinels import MASK, is_masked
from nubes.values.attributes import from_params
from nubes.values.basics import Values

if TYPE_CHECKING:
    from nubes.api.client import Client


class HiddenCopy(Struct, frozen=True, omit_defaults=True):
    """The hidden values of one instance, as far as they are known."""

    # By attribute path. None says that the value is not set.
    values: Values = {}
    # When they were last confirmed. The newest copy wins.
    time: float = 0.0
    # The latest job up to which they are known to hold.
    job: str | None = None

    def without(self, paths: Iterable[str]) -> "HiddenCopy":
        """The copy without these values. If it had one, it is no longer whole, and the latest job is asked again."""
        dropped = self.values.keys() & paths
        values = {path: value for path, value in self.values.items() if path not in dropped}
        return HiddenCopy(values, self.time) if dropped else self


def hidden_attributes(resource_type: InstanceType | None) -> list[AttributeSpec]:
    """The attributes that a modify must carry, although they cannot be read."""
    specs = resource_type.attributes.values() if resource_type else ()
    return [spec for spec in specs if spec.param.unreadable and "modify" in spec.by_role]


class HiddenValues:
    """The best copy that this process has for each instance."""

    def __init__(self) -> None:
        self._copies: dict[str, HiddenCopy] = {}

    def of(self, uid: str) -> HiddenCopy:
        """The copy for this instance, which is empty if nothing is known."""
        return self._copies.get(uid.lower(), HiddenCopy())

    def offer(self, uid: str, copy: HiddenCopy) -> None:
        """Takes a copy from a resource's state. An older one only fills gaps."""
        older, newer = sorted((copy, self.of(uid)), key=lambda each: each.time)
        if older.values or newer.values:
            self._copies[uid.lower()] = replace(newer, values=older.values | newer.values)

    async def recall(self, client: "Client", resource_type: InstanceType, uid: str, *, fresh: bool) -> bool:
        """Learns what the instance's latest job was sent. Returns whether the copy is now known to be current."""
        listing = await client.instances.listing(resource_type.service.id, fresh=fresh)
        job = listing.last_operation_uid(uid)
        if job is None or job == self.of(uid).job:
            return job is not None
        record = await client.operations.read(job)
        operation = resource_type.service.operation(record.operation or "")
        if not (record.is_successful and operation and _in_form(resource_type, operation)):
            return False
        sent = await client.operations.sent_params(job)
        if not sent:
            return False
        values = from_params(resource_type, sent)
        client.redactor.add([values.get(spec.path) for spec in hidden_attributes(resource_type) if spec.sensitive])
        known = self.of(uid).values
        # The job's record masks a secret, which only a resource's state or configuration can then supply.
        is_whole = all(spec.path in known or values.get(spec.path) != MASK for spec in hidden_attributes(resource_type))
        self.record(resource_type, uid, operation, job if is_whole else None, values)
        return is_whole

    def record(
        self, resource_type: InstanceType, uid: str, operation: Operation, job: str | None, sent: Values
    ) -> None:
        """Notes what a successful job was sent. A job whose form lacks a value says nothing about it."""
        told = {spec.path: sent.get(spec.path) for spec in _in_form(resource_type, operation)}
        told = {path: None if is_empty(value) else value for path, value in told.items() if not is_masked(value)}
        if told:
            self._copies[uid.lower()] = HiddenCopy(self.of(uid).values | told, time.time(), job)

    def still_holds(self, uid: str, job: str | None) -> None:
        """Notes that a job which leaves the hidden values alone has followed a current copy."""
        self._copies[uid.lower()] = replace(self.of(uid), job=job)


def _in_form(resource_type: InstanceType, operation: Operation) -> list[AttributeSpec]:
    """The hidden attributes that this operation takes."""
    paths = {path for path, _ in operation.walk()} if operation.subresource is None else set()
    return [spec for spec in hidden_attributes(resource_type) if spec.path in paths]
