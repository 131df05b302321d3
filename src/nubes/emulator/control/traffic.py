"""Controls of the request log, faults and tokens."""

from collections.abc import Callable
from typing import Any

from nubes.emulator.control.base import Controls, checked, control
from nubes.emulator.faults import ArmedFault, Fault
from nubes.emulator.records import FaultRecord, RequestRecord
from nubes.emulator.wire import Call


class TrafficControls(Controls):
    @control
    def requests(self, *, writes_only: bool = False) -> list[RequestRecord]:
        return [record for record in self._state.log if not writes_only or record.method != "GET"]

    @control
    def clear_logs(self) -> None:
        """Forgets the requests and the jobs so far."""
        self._state.log.clear()
        self._jobs.history.clear()

    @control
    def add_fault(self, /, kind: str, *, callback: Callable[[Call], object] | None = None, **fields: Any) -> None:
        fault = checked({"kind": kind, **fields}, Fault)
        self._state.faults.append(ArmedFault(fault, callback))

    @control
    def faults(self) -> list[FaultRecord]:
        return [
            FaultRecord(fault=each.fault, seen=each.seen, fired=each.fired, problem=each.problem)
            for each in self._state.faults
        ]

    @control
    def clear_faults(self) -> None:
        """Removes the faults, and forgets what `next_job` asked for."""
        self._state.faults.clear()
        self._jobs.scripts.clear()

    @control
    def expire_token(self) -> None:
        self._state.gateway.expired = True

    @control
    def replace_token(self, token: str | None = None) -> str:
        return self._state.gateway.issue(token)

    @control
    def add_token(self, subject: str, *, same_account: bool) -> str:
        """Gives a further valid token whose `sub` is `subject`: a teammate's, or that of a new and empty account."""
        return self._state.gateway.add(subject, same_account=same_account)
