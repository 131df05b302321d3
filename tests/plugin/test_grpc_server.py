"""gRPC and HTTP/2 on the wire, against two independent clients: `grpclib`, and `h2` frame by frame."""

import asyncio
import os
import struct

import pytest
from grpclib.client import Channel, UnaryStreamMethod, UnaryUnaryMethod
from grpclib.config import Configuration
from grpclib.const import Status
from grpclib.encoding.base import CodecBase
from grpclib.exceptions import GRPCError
from h2 import events
from h2.connection import H2Connection
from h2.errors import ErrorCodes
from h2.settings import SettingCodes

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
        self.release, self.disconnected = asyncio.Event(), asyncio.Event()

    def handler(self, path):
        if path == "/t/unroutable":
            raise ImportError("damaged")
        return getattr(self, path.removeprefix("/t/"), None)

    async def echo(self, request, send):
        send(request)

    async def wait(self, request, send):
        self.waiting.release()
        try:
            await self.release.wait()
        except asyncio.CancelledError:
            self.cancelled.release()
            raise
        send(request)

    async def progress(self, request, send):
        send(b"first")
        await self.wait(request, send)

    async def fail(self, request, send):
        raise RuntimeError("hunter2")


@pytest.fixture
async def methods(sockets):
    served = Methods()
    server = GrpcServer(lambda: served, lambda _: served.disconnected.set())
    await server.start(str(sockets / "socket"))
    yield served
    server.close()


@pytest.fixture
async def channel(methods, sockets):
    small = Configuration(http2_connection_window_size=65_535, http2_stream_window_size=65_535)
    async with Channel(path=str(sockets / "socket"), codec=Bytes(), config=small) as opened:
        yield opened


def call(channel, name, request=b""):
    return UnaryUnaryMethod(channel, f"/t/{name}", bytes, bytes)(request, timeout=60)


class Peer:
    """A client that `h2` holds to the protocol: it raises if the server oversteps a window or a stream's state."""

    def __init__(self, reader, writer):
        self.reader, self.writer, self.h2 = reader, writer, H2Connection()
        self.h2.initiate_connection()

    def request(self, number, name, message=b"", *, headers=(), end=True, padding=None, **options):
        start = [(":method", "POST"), (":scheme", "http"), (":authority", "x"), (":path", f"/t/{name}")]
        self.h2.send_headers(number, [*start, *headers], **options)
        self.h2.send_data(number, framed(message), end_stream=end, pad_length=padding)

    async def until(self, kind):
        """Sends what is queued, and returns the events up to the read that brings one of this kind."""
        seen = []
        while not any(isinstance(event, kind) for event in seen):
            self.writer.write(self.h2.data_to_send())
            data = await asyncio.wait_for(self.reader.read(1 << 20), 60)
            assert data, f"the server hung up after {seen}"
            seen += self.h2.receive_data(data)
        return seen

    async def settled(self):
        """All that the server has to say for now. A handler may need a turn of the loop more than a ping does."""
        seen = []
        for _ in range(2):
            self.h2.ping(b"12345678")
            seen += await self.until(events.PingAckReceived)
        return seen


@pytest.fixture
async def peer(methods, sockets):
    made = Peer(*await asyncio.open_unix_connection(sockets / "socket"))
    yield made
    made.writer.close()


def framed(message):
    return struct.pack("!?I", False, len(message)) + message


def body(seen):
    return b"".join(event.data for event in seen if isinstance(event, events.DataReceived))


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


async def test_a_reset_cancels_its_call_and_a_lost_connection_all(peer, methods):
    for number in (1, 3, 5):
        peer.request(number, "wait")
    await peer.settled()
    peer.h2.reset_stream(3)
    assert not [event for event in await peer.settled() if getattr(event, "stream_id", 0)]
    await methods.cancelled.acquire()
    assert methods.cancelled.locked()

    peer.writer.close()
    await methods.disconnected.wait()
    for _ in range(2):
        await methods.cancelled.acquire()


async def test_a_reply_waits_for_its_window_however_that_is_opened(peer):
    peer.h2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: 10, SettingCodes.HEADER_TABLE_SIZE: 0})
    await peer.settled()
    peer.request(1, "echo", bytes(range(95)))
    first = await peer.settled()
    peer.h2.update_settings({SettingCodes.INITIAL_WINDOW_SIZE: 30})
    second = await peer.settled()
    peer.h2.increment_flow_control_window(70, stream_id=1)
    third = await peer.until(events.StreamEnded)
    assert [len(body(seen)) for seen in (first, second, third)] == [10, 20, 70]
    assert body(first + second + third) == framed(bytes(range(95)))


async def test_padding_priority_and_continued_headers_in_pieces_of_any_size(peer, methods):
    long = [("note", os.urandom(15_000).hex())]
    peer.request(1, "wait", priority_weight=5)
    peer.request(3, "echo", b"whole", headers=long, padding=7)
    data = peer.h2.data_to_send()
    for piece in (*(data[at : at + 1] for at in range(120)), data[120:-3], data[-3:]):
        peer.writer.write(piece)
        await asyncio.sleep(0.001)
    assert body(await peer.until(events.StreamEnded)) == framed(b"whole")
    assert not methods.waiting.locked()


async def test_the_window_for_requests_is_renewed(peer):
    await peer.settled()
    whole = peer.h2.outbound_flow_control_window
    peer.request(1, "echo", end=False)
    for _ in range(200):
        peer.h2.send_data(1, bytes(16_000))
    await peer.settled()
    assert whole - peer.h2.outbound_flow_control_window < 1 << 20


async def test_an_unserved_method_is_refused_though_its_request_never_ends(peer):
    peer.request(1, "other", end=False)
    seen = await peer.until(events.StreamReset)
    (headers,) = (dict(event.headers) for event in seen if isinstance(event, events.ResponseReceived))
    assert (headers[b"grpc-status"], headers[b"content-type"]) == (b"12", b"application/grpc")


async def test_what_is_not_http2_ends_the_connection(peer, methods):
    peer.writer.write(b"GET / HTTP/1.1\r\n\r\n")
    *_, last = peer.h2.receive_data(await peer.reader.read())
    assert last.error_code == ErrorCodes.PROTOCOL_ERROR
    await methods.disconnected.wait()
