"""The emulator without a transport: a request goes in, a reply or a dropped connection comes out."""

import dataclasses
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping

from nubes.catalog.catalog import Catalog, load_catalog
from nubes.emulator import faults
from nubes.emulator.account import Account
from nubes.emulator.control import Control
from nubes.emulator.endpoints import Endpoints
from nubes.emulator.errors import ControlError
from nubes.emulator.faults import Armed
from nubes.emulator.gateway import Gateway
from nubes.emulator.jobs import Jobs, Script
from nubes.emulator.platform import Platform
from nubes.emulator.records import RequestRecord
from nubes.emulator.wire import Call, Outcome, Refusal, Reply, Request

_LOG_LENGTH = 200_000


class Emulator:
    def __init__(
        self,
        *,
        catalog: Catalog | None = None,
        clock: Callable[[], float] = time.time,
        job_seconds: float = 0,
        latency: float = 0,
        max_page_size: int = 100,
        token: str | None = None,
        switches: Mapping[str, str] | None = None,
        random_seed: int | None = None,
    ) -> None:
        self.lock = threading.RLock()
        self.latency = latency
        platform = Platform(
            catalog or load_catalog(), clock, random_seed, job_seconds=job_seconds, max_page_size=max_page_size
        )
        self.account = Account(platform)
        self.jobs = Jobs(self.account)
        self.gateway = Gateway(self.account, Endpoints(self.account, self.jobs), token)
        self.faults: list[Armed] = []
        self.log: deque[RequestRecord] = deque(maxlen=_LOG_LENGTH)
        self.control = Control(self)
        self.control.set_switches(**(switches or {}))

    @property
    def token(self) -> str:
        return self.gateway.token

    def handle(self, request: Request) -> Outcome:
        """Never waits: the transport spends the outcome's `delay`."""
        call = Call.of(request)
        with self.lock:
            self.jobs.settle()
            striking = [armed for armed in self.faults if armed.strikes(call)]
            replacing = next((armed.fault for armed in striking if armed.fault.kind in faults.REPLY_KINDS), None)
            self._set_off(striking, "before", call)
            reply = None if replacing and replacing.when == "before" else self._serve(call)
            outcome = faults.replacement(replacing, reply, self.account) if replacing else reply
            assert outcome
            self._record(call, outcome, served=reply is not None, striking=striking)
            self._set_off(striking, "after", call)
        delay = self.latency + sum(armed.fault.seconds or 0 for armed in striking if armed.fault.kind == "delay")
        return dataclasses.replace(outcome, delay=outcome.delay + delay) if delay else outcome

    def _serve(self, call: Call) -> Reply:
        try:
            return self.gateway.admit(call).answer(call)
        except Refusal as refusal:
            return refusal.reply

    def _set_off(self, striking: list[Armed], when: str, call: Call) -> None:
        for armed in striking:
            fault = armed.fault
            if fault.when != when:
                continue
            match fault.kind:
                case "expire_token":
                    self.gateway.expired = True
                case "foreign_job":
                    try:
                        self.control.cabinet.interfere(fault, call)
                    except ControlError as error:
                        armed.problem = str(error)
                case "stall_job":
                    self.jobs.scripts.append(Script("stall", fault.operation, fault.instance))
                case "refuse_job":
                    self.jobs.scripts.append(Script("refuse", fault.operation, fault.instance, text=fault.text))
                case "fail_job":
                    self.jobs.scripts.append(Script("fail", fault.operation, fault.instance, text=fault.text))
            if armed.callback:
                armed.callback(call)

    def _record(self, call: Call, outcome: Outcome, *, served: bool, striking: list[Armed]) -> None:
        headers = call.headers
        # A token that the emulator never issued may be a real one, sent here by mistake.
        if headers.get("authorization", "").removeprefix("Bearer ") not in {"", *self.gateway.issued}:
            headers = headers | {"authorization": "(another token)"}
        self.log.append(
            RequestRecord(
                time=self.account.now(),
                method=call.method,
                path=call.path,
                query=call.query,
                headers=headers,
                body=call.text,
                status=outcome.status if isinstance(outcome, Reply) else None,
                served=served,
                faults=[armed.fault.kind for armed in striking],
            )
        )
