"""Requests over real sockets, to a server that sends the bytes it is given. httpx's own transport is the reference."""

import asyncio
import gzip
import json
import re
import socket
import ssl
import struct

import httpx
import pytest

from nubes.api import direct_transport
from nubes.api.channel import Channel
from nubes.api.direct_transport import DirectTransport

pytestmark = pytest.mark.slow

HANG_UP, RESET, SILENCE = "hang up", "reset", "silence"


def reply(body=b"ok", *headers):
    return b"\r\n".join([b"HTTP/1.1 200 OK", b"Content-Length: %d" % len(body), *headers, b"", body])


class Server:
    """Answers each request with the next list of steps."""

    def __init__(self):
        self.script, self.requests, self.connections = [], [], 0

    async def serve(self, reader, writer):
        self.connections += 1
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"Content-Length: (\d+)", head)
                self.requests.append(head + await reader.readexactly(int(length[1]) if length else 0))
                for step in self.script.pop(0):
                    if step == RESET:
                        linger = struct.pack("ii", 1, 0)
                        writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
                    if step == SILENCE:
                        await reader.read()
                    if isinstance(step, str):
                        return
                    writer.write(step)
                    await asyncio.sleep(0.01)
        except (asyncio.IncompleteReadError, ConnectionError):
            pass
        finally:
            writer.close()


@pytest.fixture
async def server():
    made = Server()
    listener = await asyncio.start_server(made.serve, "127.0.0.1", 0)
    made.url = f"http://127.0.0.1:{listener.sockets[0].getsockname()[1]}/a?b=c"
    yield made
    listener.close()


@pytest.fixture(params=["direct", "httpx"])
async def get(request, server):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    transports = {"direct": lambda: DirectTransport(tls), "httpx": lambda: httpx.AsyncHTTPTransport(verify=tls)}
    channel = Channel(transports[request.param], {"Accept": "application/json"})

    async def get_body(*steps, url=server.url, body=None):
        server.script.append(steps)
        method, headers = ("GET", {}) if body is None else ("POST", {"Connection": "close"})
        async with channel.stream(method, url, body, headers) as response:
            return await response.aread()

    yield get_body
    await channel.close()


@pytest.mark.parametrize(
    ("steps", "connections"),
    [
        ([reply()], 1),
        ([reply()[:9], reply()[9:-1], reply()[-1:]], 1),
        ([b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\no\r\n", b"1\r\nk\r\n0\r\n\r\n"], 1),
        ([b"HTTP/1.1 103 Early Hints\r\n\r\n", reply()], 1),
        ([reply(gzip.compress(b"ok"), b"Content-Encoding: gzip")], 1),
        ([reply(b"ok", b"Connection: close"), HANG_UP], 2),
        ([b"HTTP/1.0 200 OK\r\n\r\no", b"k", HANG_UP], 2),
        ([reply(), HANG_UP], 2),
        ([reply(), reply(b"unasked")], 2),
    ],
)
async def test_a_reply_is_read_whole_and_its_connection_is_reused_only_if_clean(get, server, steps, connections):
    assert await get(*steps) == b"ok"
    await asyncio.sleep(0.1)
    assert await get(reply(b"next")) == b"next"
    assert server.connections == connections


@pytest.mark.parametrize(
    ("steps", "error"),
    [
        ([HANG_UP], httpx.RemoteProtocolError),
        ([RESET], httpx.ReadError),
        ([reply()[:-1], HANG_UP], httpx.RemoteProtocolError),
        ([b"HTTP/1.0 200 OK\r\n\r\no", RESET], httpx.ReadError),
        ([b"SSH-2.0\r\n\r\n"], httpx.RemoteProtocolError),
        ([b"HTTP/1.1 200 OK\r\nX: " + b"x" * 200_000], httpx.RemoteProtocolError),
        ([SILENCE], TimeoutError),
        ([reply()[:-1], SILENCE], TimeoutError),
    ],
)
@pytest.mark.parametrize("body", [None, {"a": 1}], ids=["read", "write"])
async def test_a_broken_or_abandoned_reply_is_no_connect_error_and_spoils_no_other(get, server, steps, error, body):
    with pytest.raises(error):
        await asyncio.wait_for(get(*steps, body=body), 1 if SILENCE in steps else 60)
    assert await get(reply(b"next")) == b"next"
    assert len(server.requests) == 2


async def test_each_write_goes_whole_on_a_connection_of_its_own(get, server):
    bodies = [{}, {"text": "я" * 1_000_000}]
    assert [await get(reply(), body=body) for body in bodies] == [b"ok", b"ok"]
    assert [json.loads(request.partition(b"\r\n\r\n")[2]) for request in server.requests] == bodies
    assert server.connections == 2


async def test_a_host_is_reached_by_its_name(get, server):
    assert await get(reply(), url=server.url.replace("127.0.0.1", "localhost")) == b"ok"


async def test_a_closed_port_is_a_failure_to_connect(get):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(httpx.ConnectError):
            await get(url=f"http://127.0.0.1:{unused.getsockname()[1]}/")


async def test_the_cookie_of_the_filter_is_sent_back(get, server):
    await get(reply(b"", b"Set-Cookie: pass=1; Path=/"))
    await get(reply())
    assert [b"\r\nCookie: pass=1\r\n" in request for request in server.requests] == [False, True]
    assert server.requests[0].startswith(b"GET /a?b=c HTTP/1.1\r\nHost: 127.0.0.1:")


async def test_requests_in_flight_share_no_connection(get, server):
    for _ in range(2):
        assert await asyncio.gather(*(get(reply()[:-1], b"k") for _ in range(5))) == [b"ok"] * 5
    assert server.connections == 5


@pytest.mark.parametrize("get", ["direct"], indirect=True)
async def test_a_second_reply_in_the_same_packet_is_not_given_to_the_next_request(get):
    assert await get(reply() + reply(b"unasked")) == b"ok"
    assert await get(reply(b"next")) == b"next"


@pytest.mark.parametrize("get", ["direct"], indirect=True)
async def test_a_connection_that_has_long_been_idle_is_not_trusted(get, server, monkeypatch):
    monkeypatch.setattr(direct_transport, "_KEEP_ALIVE_SECONDS", 0)
    assert [await get(reply()), await get(reply())] == [b"ok", b"ok"]
    assert server.connections == 2
