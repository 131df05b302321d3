"""The emulator over HTTP, on loopback only."""

import asyncio
import contextlib
import math
import socket
import ssl
import struct
import threading
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import msgspec
from aiohttp import web

from nubes.common.messages import Message, Text, tr
from nubes.common.translation import in_language
from nubes.emulator.control import CONTROLS, READING, Control
from nubes.emulator.core import Emulator
from nubes.emulator.errors import ControlError
from nubes.emulator.remote import invoke
from nubes.emulator.wire import CONTROL_PREFIX, GATEWAY_PREFIX, LEGACY_PREFIX, Drop, Reply, Request, json_reply

_HOST = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    emulator: Emulator
    origin: str
    port: int

    @property
    def url(self) -> str:
        return self.origin + GATEWAY_PREFIX

    @property
    def legacy_url(self) -> str:
        return self.origin + LEGACY_PREFIX

    @property
    def control_url(self) -> str:
        return self.origin + CONTROL_PREFIX

    @property
    def token(self) -> str:
        return self.emulator.token

    @property
    def control(self) -> Control:
        return self.emulator.control


@contextlib.asynccontextmanager
async def serve(emulator: Emulator, port: int = 0, tls: ssl.SSLContext | None = None) -> AsyncIterator[Server]:
    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        body = await request.content.read()
        if f"{request.path}/".startswith(f"{CONTROL_PREFIX}/"):
            with in_language("en"):
                reply = _control(emulator.control, request, body)
            return await _send(request, reply)
        outcome = emulator.handle(Request(request.method, request.raw_path, dict(request.headers), body))
        if math.isinf(outcome.delay):
            await asyncio.Event().wait()
        elif outcome.delay:
            await asyncio.sleep(outcome.delay)
        return _reset(request) if isinstance(outcome, Drop) else await _send(request, outcome)

    # Cancellation is what ends a hang when its client gives up.
    runner = web.ServerRunner(web.Server(handle, handler_cancellation=True, access_log=None), shutdown_timeout=0.05)
    await runner.setup()
    try:
        await web.TCPSite(runner, _HOST, port, ssl_context=tls, backlog=1024).start()
        port = runner.addresses[0][1]
        yield Server(emulator, f"{'https' if tls else 'http'}://{_HOST}:{port}", port)
    finally:
        await runner.cleanup()


@contextlib.contextmanager
def serve_in_thread(
    emulator: Emulator | None = None, *, port: int = 0, tls: ssl.SSLContext | None = None, **settings: Any
) -> Iterator[Server]:
    """Serves `emulator`, or a new one made with `settings`, until the block ends."""
    served = emulator or Emulator(**settings)
    started: Future[Server] = Future()
    stop: Future[None] = Future()

    async def run() -> None:
        try:
            async with serve(served, port, tls) as server:
                started.set_result(server)
                await asyncio.wrap_future(stop)
        except OSError as error:
            started.set_exception(error)

    thread = threading.Thread(target=asyncio.run, args=(run(),), name="emulator", daemon=True)
    thread.start()
    try:
        yield started.result()
    finally:
        stop.set_result(None)
        thread.join()


async def _send(request: web.BaseRequest, reply: Reply) -> web.StreamResponse:
    if not (reply.padding or reply.truncated):
        return web.Response(status=reply.status, body=reply.body, headers=reply.headers)
    response = web.StreamResponse(status=reply.status, headers=reply.headers)
    response.content_length = reply.length
    response.force_close()
    with contextlib.suppress(ConnectionError):
        await response.prepare(request)
        for chunk in reply.chunks():
            await response.write(chunk)
    return response


def _reset(request: web.BaseRequest) -> web.StreamResponse:
    if transport := request.transport:
        # With no time to linger, closing sends RST rather than FIN.
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        transport.abort()
    return web.Response()


def _control(control: Control, request: web.BaseRequest, body: bytes) -> Reply:
    name = request.path.removeprefix(CONTROL_PREFIX).strip("/")
    # These two checks keep web pages in the user's browser away from the controls.
    if request.url.host not in (_HOST, "localhost"):
        return _error(403, tr("Controls answer only at {host} or localhost.", host=_HOST))
    if not name:
        return json_reply({"controls": list(CONTROLS)})
    reading = request.method == "GET" and (name in READING or name not in CONTROLS)
    if not reading and (request.method, request.content_type) != ("POST", "application/json"):
        return _error(405, tr("Send a POST with Content-Type: application/json."))
    try:
        arguments = dict(request.query) if reading else msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        return _error(400, tr("The body must be a JSON object of arguments: {error}.", error=error))
    try:
        return json_reply({"result": msgspec.to_builtins(invoke(control, name, arguments))})
    except ControlError as error:
        return _error(400 if name in CONTROLS else 404, error.message)


def _error(status: int, message: Message | Text) -> Reply:
    return json_reply({"error": str(message)}, status)
