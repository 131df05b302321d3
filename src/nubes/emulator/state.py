"""All that one emulator holds. Requests and controls both work on it, under its lock."""

import threading
from collections import deque

from nubes.emulator.account import Account
from nubes.emulator.endpoints import Endpoints
from nubes.emulator.faults import ArmedFault
from nubes.emulator.gateway import Gateway
from nubes.emulator.jobs import Jobs
from nubes.emulator.platform import Platform
from nubes.emulator.records import RequestRecord

_LOG_LENGTH = 200_000


class EmulatorState:
    def __init__(self, platform: Platform, token: str | None, latency: float) -> None:
        self.lock = threading.RLock()
        self.latency = latency
        self.account = Account(platform)
        self.jobs = Jobs(self.account)
        self.gateway = Gateway(self.account, Endpoints(self.account, self.jobs), token)
        self.faults: list[ArmedFault] = []
        self.log: deque[RequestRecord] = deque(maxlen=_LOG_LENGTH)
