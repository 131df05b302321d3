"""Clients for these tests: one on scripted replies, and any number on one emulator in virtual time."""

import asyncio

import httpx

from nubes.api.backoff import Deadline
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.runner import OperationRequest
from nubes.api.waiting import Job
from nubes.common.settings import Settings
from nubes.emulator.core import Emulator
from nubes.emulator.transport import EmulatorTransport
from tests.support.standin import shipped_catalog
from tests.support.virtual_time import VirtualTime

UID = "0a1b2c3d-0000-4000-8000-000000000001"


def connection(token="token-of-the-test", poll_interval="1ms"):
    given = {"api_endpoint": "http://127.0.0.1/api/v1/svc", "api_token": token, "poll_interval": poll_interval}
    return Connection.from_settings(Settings(given, environ={}))


def answered_by(answer):
    return Client(connection(), network=httpx.MockTransport(answer))


class Platform:
    """An emulator. Each operation gets a client of its own, as separate Terraform runs do."""

    def __init__(self, **switches):
        self.clock = VirtualTime()
        self.emulator = Emulator(
            clock=lambda: 1_790_000_000 + self.clock.now(), catalog=shipped_catalog(), job_seconds=1, switches=switches
        )
        self.cloud = self.emulator.control
        self.network = EmulatorTransport(self.emulator, asyncio.sleep)

    async def operate(self, uid, operation, payload=None, *, after=0, job=None, catalog_id=None):
        await asyncio.sleep(after)
        client = Client(connection(self.emulator.token, "5s"), clock=self.clock, network=self.network)
        deadline = Deadline(self.clock, 3600)
        instance = await client.waiter.idle(uid, deadline)
        order = OperationRequest(operation, None if payload is None else lambda *_: payload, catalog_id=catalog_id)
        await client.runner.run(instance, instance.service_id, order, job or Job(), deadline)

    def run(self, *arguments, **options):
        self.clock.run(self.operate(*arguments, **options))

    def together(self, *operations):
        """The error of each, or None."""

        async def gathered():
            return await asyncio.gather(*operations, return_exceptions=True)

        return self.clock.run(gathered())

    def rewrite_replies(self, rewrite):
        """`rewrite` gets each request and its reply, and returns the reply that the client is to see."""
        network = self.network

        async def answer(request):
            response = await network.handle_async_request(request)
            await response.aread()
            return rewrite(request, response)

        self.network = httpx.MockTransport(answer)

    def postgres(self):
        self.cloud.seed("s3", "backups")
        return self.cloud.seed("postgres", "db", {"backupConfiguration": {"s3Uid": "backups"}})
