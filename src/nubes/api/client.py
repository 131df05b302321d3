"""The parts of the platform client, put together."""

from typing import Self

import httpx

from nubes.api.backoff import Clock, SystemClock
from nubes.api.connection import Connection
from nubes.api.instances import Instances
from nubes.api.operations import Operations
from nubes.api.runner import Runner
from nubes.api.transport import Transport
from nubes.api.waiting import Waiter
from nubes.api.writes import Writes
from nubes.common.secrets import Redactor


class Client:
    """Everything that talks to the platform, over one transport and one cache."""

    def __init__(
        self,
        connection: Connection,
        redactor: Redactor | None = None,
        clock: Clock | None = None,
        network: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        """Raises SettingsError when there is no token. `network` stands in for real sockets."""
        self.clock = clock or SystemClock()
        self.redactor = redactor or Redactor()
        self.transport = Transport(connection, self.redactor, self.clock, network)
        self.instances = Instances(self.transport)
        self.operations = Operations(self.transport, self.instances)
        self.writes = Writes(self.transport, self.instances, self.operations)
        self.waiter = Waiter(self.transport, self.instances, self.operations)
        self.runner = Runner(self.transport, self.operations, self.writes, self.waiter)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.transport.close()
