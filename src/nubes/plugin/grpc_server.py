"""A grpclib server that is adapted to Terraform's client. It uses private parts of grpclib, so that is pinned."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial
from typing import Any

from grpclib import const
from grpclib.encoding.base import CodecBase
from grpclib.exceptions import GRPCError
from grpclib.protocol import H2Protocol
from grpclib.server import Handler, Server, Stream
from h2.settings import SettingCodes

from nubes.plugin.servicer import Servicer

log = logging.getLogger(__name__)

_MAX_STREAMS = 2**31 - 1


class GrpcServer(Server):
    """Asks `on_connect` for the servicer of each new connection, and gives it to `on_disconnect` afterwards."""

    def __init__(
        self, on_connect: Callable[[], Servicer], on_disconnect: Callable[[Servicer], None] = lambda _servicer: None
    ) -> None:
        super().__init__([], codec=_Bytes())
        self._on_connect = on_connect
        self._on_disconnect = on_disconnect

    def _protocol_factory(self) -> H2Protocol:
        servicer = self._on_connect()
        plain = super()._protocol_factory()
        assert isinstance(plain.handler, Handler)
        plain.handler.mapping = _Routes(servicer)
        return _Connection(plain, on_lost=lambda: self._on_disconnect(servicer))


class _Connection(H2Protocol):
    def __init__(self, plain: H2Protocol, on_lost: Callable[[], None]) -> None:
        super().__init__(plain.handler, plain.config, plain.h2_config)
        self._on_lost = on_lost

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        super().connection_made(_JoinedWrites(transport))
        # With the default of 100 streams, StopProvider would queue behind the very calls that it is to stop.
        self.connection._connection.update_settings({SettingCodes.MAX_CONCURRENT_STREAMS: _MAX_STREAMS})
        self.connection.flush()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._on_lost()


class _JoinedWrites(asyncio.Transport):
    """Sends all that one turn of the loop writes at once. grpclib writes a reply's headers, body and trailers apart."""

    def __init__(self, transport: asyncio.Transport) -> None:
        super().__init__()
        self._transport = transport
        self._waiting = bytearray()

    def write(self, data: bytes | bytearray | memoryview) -> None:
        if not self._waiting:
            asyncio.get_running_loop().call_soon(self._flush)
        self._waiting += data

    def is_closing(self) -> bool:
        return self._transport.is_closing()

    def close(self) -> None:
        self._flush()
        self._transport.close()

    def _flush(self) -> None:
        data, self._waiting = self._waiting, bytearray()
        if data and not self.is_closing():
            self._transport.write(data)


class _Bytes(CodecBase):
    """Leaves messages encoded, so that a stored reply needs no protobuf."""

    __content_subtype__ = "proto"

    def encode(self, message: bytes, message_type: Any) -> bytes:
        return message

    def decode(self, data: bytes, message_type: Any) -> bytes:
        return data


class _Routes(dict[str, const.Handler]):
    """Has a handler for every method, which asks the servicer for the real one.

    grpclib's own Unimplemented lacks a content type, so Terraform logs it as an error and does not use its fallback.
    """

    def __init__(self, servicer: Servicer) -> None:
        self._servicer = servicer

    def get(self, method: str, default: object = None, /) -> const.Handler:
        # On the wire, a single reply is a stream of one message.
        return const.Handler(partial(self._answer, method), const.Cardinality.UNARY_STREAM, bytes, bytes)

    async def _answer(self, method: str, stream: Stream[bytes, bytes]) -> None:
        try:
            handler = self._servicer.handler(method)
            if handler is not None:
                await handler(await stream.recv_message() or b"", stream.send_message)
                return
        except Exception:
            # As in a damaged installation. grpclib's own log is silenced, since nobody masks it.
            log.exception("A call could not be answered")
            raise GRPCError(const.Status.INTERNAL, "The provider could not answer. TF_LOG=error shows why.") from None
        raise GRPCError(const.Status.UNIMPLEMENTED, "The provider does not serve this method.")
