"""The emulator without a transport: a request goes in, a reply or a dropped connection comes out."""

import dataclasses
import time
from collections.abc import Callable, Mapping

from nubes.catalog.catalog import Catalog, load_catalog
from nubes.common.translation import in_language
from nubes.emulator import faults
from nubes.emulator.control import Control
from nubes.emulator.errors import ControlError
from nubes.emulator.faults import ArmedFault
from nubes.emulator.jobs import JobScript
from nubes.emulator.platform import Platform
from nubes.emulator.records import RequestRecord
from nubes.emulator.state import EmulatorState
from nubes.emulator.wire import Call, Outcome, Refusal, Reply, Request


class Emulator(EmulatorState):
    """Answers requests as the platform does. `control` changes it from outside the API."""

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
        platform = Platform(
            catalog or load_catalog(), clock, random_seed, job_seconds=job_seconds, max_page_size=max_page_size
        )
        super().__init__(platform, token, latency)
        self.control = Control(self)
        self.control.set_switches(**(switches or {}))

    @property
    def token(self) -> str:
        return self.gateway.token

    def handle(self, request: Request) -> Outcome:
        """Answers one request at once. The transport then waits for the outcome's `delay`."""
        call = Call.of(request)
        # A reply stands for the platform's, so it does not follow the user's language.
        with self.lock, in_language("en"):
            self.jobs.settle()
            fired = [armed for armed in self.faults if armed.fires_on(call)]
            replacing = next((armed.fault for armed in fired if armed.fault.kind in faults.REPLY_KINDS), None)
            self._trigger(fired, "before", call)
            is_kept_from_api = replacing is not None and replacing.when == "before"
            reply = None if is_kept_from_api else self._serve(call)
            outcome = faults.replacement(replacing, reply, self.account) if replacing else reply
            assert outcome
            self._record(call, outcome, served=reply is not None, fired=fired)
            self._trigger(fired, "after", call)
        delay = self.latency + sum(armed.fault.seconds or 0 for armed in fired if armed.fault.kind == "delay")
        return dataclasses.replace(outcome, delay=outcome.delay + delay) if delay else outcome

    def _serve(self, call: Call) -> Reply:
        try:
            return self.gateway.admit(call).answer(call)
        except Refusal as refusal:
            return refusal.reply

    def _trigger(self, fired: list[ArmedFault], when: str, call: Call) -> None:
        """Carries out the faults that happen beside a request, before or after it is served."""
        for armed in fired:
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
                    self.jobs.scripts.append(JobScript("stall", fault.operation, fault.instance))
                case "refuse_job":
                    self.jobs.scripts.append(JobScript("refuse", fault.operation, fault.instance, text=fault.text))
                case "fail_job":
                    self.jobs.scripts.append(JobScript("fail", fault.operation, fault.instance, text=fault.text))
            if armed.callback:
                armed.callback(call)

    def _record(self, call: Call, outcome: Outcome, *, served: bool, fired: list[ArmedFault]) -> None:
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
                faults=[armed.fault.kind for armed in fired],
            )
        )
