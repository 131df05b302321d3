"""How soon the end of a job is noticed, and at what cost. On virtual time, so that an hour takes a moment."""

from dataclasses import dataclass

from bench.lab import LATENCY
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.runner import OperationRequest
from nubes.emulator.core import Emulator
from nubes.emulator.transport import EmulatorTransport
from nubes.engine.apply.context import OperationContext


@dataclass(frozen=True)
class Noticing:
    delay: float
    polls: int


class VirtualClock:
    def __init__(self) -> None:
        self._now = 1e9

    def now(self) -> float:
        return self._now

    async def sleep(self, seconds: float) -> None:
        self._now += seconds


def allowed_delay(job_seconds: float) -> float:
    return min(5.0, max(0.5, 0.2 * job_seconds))


async def notice(job_seconds: float) -> Noticing:
    clock = VirtualClock()
    emulator = Emulator(clock=clock.now, job_seconds=job_seconds, latency=LATENCY)
    uid = emulator.control.seed("dummy", "job")
    connection = Connection(endpoint="http://127.0.0.1/api/v1/svc", token=emulator.token)
    async with Client(connection, clock=clock, network=EmulatorTransport(emulator, clock.sleep)) as client:
        context = OperationContext(client, emulator.control.instance(uid).service_id, seconds=2 * job_seconds + 60)
        await context.run(await context.require(uid), OperationRequest("suspend"))
    requests = emulator.control.requests()
    started = next(request.time for request in requests if request.path.endswith("/run"))
    polls = [request.time for request in requests if request.path == f"/instanceOperations/{context.progress.job.uid}"]
    return Noticing(polls[-1] + LATENCY - (started + job_seconds), len(polls))
