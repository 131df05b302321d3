"""A grpclib server that is adapted to Terraform's client. It uses private parts of grpclib, so that is pinned."""

import asyncio
from collections.abc import Callable
from typing import Any

from grpclib import const
from grpclib.encoding.proto import ProtoCodec
from grpclib.exceptions import GRPCError
from grpclib.protocol import H2Protocol
from grpclib.server import Handler, Server, Stream
from h2.settings import SettingCodes

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.servicer import Servicer

_MAX_STREAMS = 2**31 - 1


class GrpcServer(Server):
    """Asks `on_connect` for the servicer of each new connection, and gives it to `on_disconnect` afterwards."""

    def __init__(
        self, on_connect: Callable[[], Servicer], on_disconnect: Callable[[Servicer], None] = lambda _servicer: None
    ) -> None:
        super().__init__([], codec=ProtoCodec())
        self._on_connect = on_connect
        self._on_disconnect = on_disconnect

    def _protocol_factory(self) -> H2Protocol:
        servicer = self._on_connect()
        plain = super()._protocol_factory()
        assert isinstance(plain.handler, Handler)
        plain.handler.mapping = _Routes(servicer.routes())
        return _Connection(plain, on_lost=lambda: self._on_disconnect(servicer))


class _Connection(H2Protocol):
    def __init__(self, plain: H2Protocol, on_lost: Callable[[], None]) -> None:
        super().__init__(plain.handler, plain.config, plain.h2_config)
        self._on_lost = on_lost

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        # With the default of 100 streams, StopProvider would queue behind the very calls that it is to stop.
        self.connection._connection.update_settings({SettingCodes.MAX_CONCURRENT_STREAMS: _MAX_STREAMS})
        self.connection.flush()

    def connection_lost(self, exc: BaseException | None) -> None:
        super().connection_lost(exc)
        self._on_lost()


class _Routes(dict[str, const.Handler]):
    """Answers Unimplemented to every method that has no handler.

    grpclib's own answer lacks a content type, so Terraform logs it as an error and does not use its fallback.
    """

    def get(self, method: str, default: object = None, /) -> const.Handler:
        return self[method] if method in self else _UNIMPLEMENTED  # noqa: SIM401


async def _refuse(stream: Stream[Any, Any]) -> None:
    raise GRPCError(const.Status.UNIMPLEMENTED, "The provider does not serve this method.")


_UNIMPLEMENTED = const.Handler(_refuse, const.Cardinality.STREAM_STREAM, wire.Empty, wire.Empty)
