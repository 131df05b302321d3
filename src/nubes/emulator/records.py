"""What the controls give back: copies, which do not change when the account does."""

from typing import Any

from msgspec import Struct

from nubes.emulator.account import Status
from nubes.emulator.faults import Fault
from nubes.emulator.jobs import Phase


class InstanceRecord(Struct, frozen=True, kw_only=True):
    uid: str
    name: str
    service: str
    service_id: int
    status: Status
    busy: bool
    params: dict[str, Any]  # native types, nothing masked
    subresources: dict[str, dict[str, Any]]  # by type, then by key
    outputs: dict[str, Any]
    vault: dict[str, Any]


class JobRecord(Struct, frozen=True, kw_only=True):
    uid: str  # of the operation
    instance: str
    instance_uid: str
    service: str
    operation: str
    params: dict[str, Any]  # what was sent, decoded
    texts: dict[str, str]  # the same, as it was posted
    phase: Phase
    error_log: str | None
    foreign: bool


class RequestRecord(Struct, frozen=True, kw_only=True):
    time: float
    method: str
    path: str  # without the base URL
    query: dict[str, str]
    headers: dict[str, str]
    body: str
    status: int | None  # None: the connection was dropped
    served: bool  # False: a fault kept it from the API
    faults: list[str]


class FaultRecord(Struct, frozen=True, kw_only=True):
    fault: Fault
    seen: int
    fired: int
    problem: str | None  # why a foreign job could not start
