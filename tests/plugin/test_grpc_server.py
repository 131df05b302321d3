"""The gRPC server, with a stand-in for the servicer."""

import asyncio
import os

import pytest
from grpclib.client import Channel, UnaryStreamMethod, UnaryUnaryMethod
from grpclib.config import Configuration
from grpclib.const import Status
from grpclib.encoding.base import CodecBase
from grpclib.exceptions import GRPCError

from nubes.plugin.grpc_server import GrpcServer


class Bytes(CodecBase):
    __content_subtype__ = "proto"

    def encode(self, message, message_type):
        return message

    def decode(self, data, message_type):
        return data


class Methods:
    """Stands in for the servicer."""

    def __init__(self):
        self.waiting, self.cancelled = asyncio.Semaphore(0), asyncio.Semaphore(0)
        self.release = asyncio.Event()

    def handler(self, path):
        if path == "/t/unroutable":
            raise ImportError("damaged")
        return getattr(self, path.removeprefix("/t/"), None)

    async def echo(self, request, send):
        await send(request)

    async def wait(self, request, send):
        self.waiting.release()
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.cancelled.release()
            raise
        await send(request)

    async def progress(self, request, send):
        await send(b"first")
        await self.wait(request, send)

    async def fail(self, request, send):
        raise RuntimeError("hunter2")


@pytest.fixture
async def methods(sockets):
    served = Methods()
    server = GrpcServer(lambda: served)
    await server.start(path=str(sockets / "socket"))
    yield served
    server.close()


@pytest.fixture
async def channel(methods, sockets):
    small = Configuration(http2_connection_window_size=65_535, http2_stream_window_size=65_535)
    async with Channel(path=str(sockets / "socket"), codec=Bytes(), config=small) as opened:
        yield opened


def call(channel, name, request=b""):
    return UnaryUnaryMethod(channel, f"/t/{name}", bytes, bytes)(request, timeout=60)


async def test_messages_of_any_size_come_back_whole_through_small_windows(channel):
    messages = [os.urandom(size) for size in (0, 1, 16_379, 16_380, 65_530, 65_531, 300_000, 5_000_000)]
    assert await asyncio.gather(*(call(channel, "echo", message) for message in messages)) == messages


async def test_a_call_does_not_queue_behind_hundreds_that_wait(channel, methods):
    slow = [asyncio.ensure_future(call(channel, "wait", b"%d" % number)) for number in range(300)]
    for _ in slow:
        await methods.waiting.acquire()
    assert await call(channel, "echo", b"stop") == b"stop"
    methods.release.set()
    assert await asyncio.gather(*slow) == [b"%d" % number for number in range(300)]


async def test_a_streamed_message_is_sent_before_its_call_ends(channel, methods):
    async with UnaryStreamMethod(channel, "/t/progress", bytes, bytes).open() as stream:
        await stream.send_message(b"last", end=True)
        assert await stream.recv_message() == b"first"
        methods.release.set()
        assert [message async for message in stream] == [b"last"]


@pytest.mark.parametrize(
    ("name", "status"), [("fail", Status.INTERNAL), ("unroutable", Status.INTERNAL), ("other", Status.UNIMPLEMENTED)]
)
async def test_a_failure_ends_its_call_alone_and_quotes_nothing(channel, name, status):
    with pytest.raises(GRPCError) as caught:
        await call(channel, name)
    assert caught.value.status is status
    assert "hunter2" not in caught.value.message
    assert await call(channel, "echo", b"next") == b"next"


async def test_a_call_that_is_given_up_is_cancelled(channel, methods):
    slow = asyncio.ensure_future(call(channel, "wait"))
    await methods.waiting.acquire()
    slow.cancel()
    await asyncio.wait_for(methods.cancelled.acquire(), 60)
    assert await call(channel, "echo", b"next") == b"next"
