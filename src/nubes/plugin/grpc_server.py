"""gRPC on a Unix socket, for methods that take one message. It carries bytes, and knows no message's type."""

import asyncio
import logging
import ssl
import struct
from collections.abc import Callable
from functools import partial

from nubes.plugin.http2 import Connection, Stream, header_block
from nubes.plugin.methods import Handler
from nubes.plugin.servicer import Servicer

log = logging.getLogger(__name__)

# Whether the message is compressed, and its length.
_PREFIX = struct.Struct("!?I")

_HEADERS = ((":status", "200"), ("content-type", "application/grpc"))
_START = header_block(_HEADERS)
_OK = header_block([("grpc-status", "0")])
_FAILURE = (("grpc-status", "13"), ("grpc-message", "The provider could not answer. TF_LOG=error shows why."))
_FAILED = header_block(_FAILURE)
# Terraform takes this quietly, and uses its fallback.
_UNIMPLEMENTED = header_block(
    [*_HEADERS, ("grpc-status", "12"), ("grpc-message", "The provider does not serve this method.")]
)

# The event loop keeps only weak references, and a cancelled call has no stream to hold it while it cleans up.
_running: set[asyncio.Task[None]] = set()


class GrpcServer:
    """Asks `on_connect` for the servicer of each new connection, and gives it to `on_disconnect` afterwards."""

    def __init__(
        self, on_connect: Callable[[], Servicer], on_disconnect: Callable[[Servicer], None] = lambda _servicer: None
    ) -> None:
        self._on_connect = on_connect
        self._on_disconnect = on_disconnect
        self._connections: set[Connection] = set()

    async def start(self, path: str, tls: ssl.SSLContext | None = None) -> None:
        self._server = await asyncio.get_running_loop().create_unix_server(self._connect, path, ssl=tls)

    def close(self) -> None:
        """Stops listening, and cancels the calls in flight."""
        self._server.close()
        for connection in list(self._connections):
            connection.close()

    def _connect(self) -> Connection:
        servicer = self._on_connect()

        def on_lost() -> None:
            self._connections.discard(connection)
            self._on_disconnect(servicer)

        connection = Connection(partial(_accept, servicer), on_lost)
        self._connections.add(connection)
        return connection


class _Call:
    """Runs the handler once the request has come, and stops it if Terraform gives the call up."""

    def __init__(self, handler: Handler, stream: Stream) -> None:
        self._handler = handler
        self._stream = stream
        self._task: asyncio.Task[None] | None = None

    def ended(self, body: bytes) -> None:
        self._task = asyncio.create_task(self._answer(body))
        _running.add(self._task)
        self._task.add_done_callback(_running.discard)

    def cancelled(self) -> None:
        if self._task:
            self._task.cancel()

    async def _answer(self, body: bytes) -> None:
        self._stream.send_headers(_START)
        trailers = _FAILED
        try:
            await self._handler(_message_in(body), self._send)
            trailers = _OK
        except Exception:
            log.exception("A call could not be answered")
        finally:
            self._stream.end(trailers)

    def _send(self, message: bytes) -> None:
        self._stream.send_data(_PREFIX.pack(False, len(message)) + message)


def _accept(servicer: Servicer, stream: Stream, method: str) -> _Call | None:
    try:
        handler = servicer.handler(method)
    except Exception:
        # The first call imports the routes, which fails in a damaged installation.
        log.exception("A call could not be routed")
        stream.end(header_block([*_HEADERS, *_FAILURE]))
        return None
    if handler is None:
        stream.end(_UNIMPLEMENTED)
        return None
    return _Call(handler, stream)


def _message_in(body: bytes) -> bytes:
    is_compressed, length = _PREFIX.unpack_from(body)
    if is_compressed or length != len(body) - _PREFIX.size:
        raise ValueError("The request is not one uncompressed message.")
    return body[_PREFIX.size :]
