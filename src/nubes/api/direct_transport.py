"""An httpx transport for requests that pass no proxy: `h11` on one asyncio connection.

httpx's own transport spends more CPU on its pool and on `anyio` than on HTTP. This one raises the same errors, which
decide whether a write may be sent again: ConnectError and ConnectTimeout only while nothing has been sent. It never
repeats a request.
"""

import asyncio
import ssl
import time
from collections.abc import AsyncIterator
from typing import cast

import h11
import httpx

# As in httpx. A firewall may forget an idle connection without telling either side.
_KEEP_ALIVE_SECONDS = 5.0
_LONGEST_HEAD = 100 * 1024
_NEXT_ADDRESS_AFTER = 0.25


class DirectTransport(httpx.AsyncBaseTransport):
    """Takes one request at a time, always for the same host. Keeps the connection unless a side says to close it."""

    def __init__(self, tls: ssl.SSLContext) -> None:
        self._tls = tls
        self._connection: _Connection | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        if self._connection is None or not self._connection.is_reusable():
            if self._connection:
                self._connection.abort()
            self._connection = await self._connect(request.url, request.extensions["timeout"]["connect"])
        connection = self._connection
        try:
            head = await connection.exchange(request)
        except BaseException:
            connection.abort()
            raise
        return httpx.Response(head.status_code, headers=head.headers.raw_items(), stream=_Body(connection))

    async def aclose(self) -> None:
        if self._connection:
            self._connection.abort()
            self._connection = None
            # The socket is closed in the loop's next turn.
            await asyncio.sleep(0)

    async def _connect(self, url: httpx.URL, seconds: float) -> "_Connection":
        tls = self._tls if url.scheme == "https" else None
        if tls:
            tls.set_alpn_protocols(["http/1.1"])
        host, port = url.raw_host.decode(), url.port or (443 if tls else 80)
        # Only a name can have several addresses to race.
        delay = None if ":" in host or host.replace(".", "").isdigit() else _NEXT_ADDRESS_AFTER
        try:
            async with asyncio.timeout(seconds):
                _, connection = await asyncio.get_running_loop().create_connection(
                    _Connection, host, port, ssl=tls, happy_eyeballs_delay=delay
                )
        except TimeoutError as error:
            raise httpx.ConnectTimeout("") from error
        except (OSError, UnicodeError) as error:
            raise httpx.ConnectError(str(error) or repr(error)) from error
        return connection


class _Connection(asyncio.Protocol):
    def __init__(self) -> None:
        self._http = h11.Connection(h11.CLIENT, max_incomplete_event_size=_LONGEST_HEAD)
        self._news = asyncio.Event()
        self._is_lost = False
        self._error: Exception | None = None
        self._idle_since: float | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)

    def data_received(self, data: bytes) -> None:
        if self._idle_since is None:
            self._http.receive_data(data)
            self._news.set()
        else:
            # Nothing was asked, so this must not pass for the reply to the next request.
            self.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._is_lost, self._error = True, exc
        self._news.set()

    def is_reusable(self) -> bool:
        is_fresh = self._idle_since is not None and time.monotonic() - self._idle_since < _KEEP_ALIVE_SECONDS
        return is_fresh and not (self._is_lost or self._transport.is_closing())

    async def exchange(self, request: httpx.Request) -> h11.Response:
        """Sends the request, and returns the head of its reply."""
        self._idle_since = None
        try:
            start = h11.Request(method=request.method, target=request.url.raw_path, headers=request.headers.raw)
            body = h11.Data(request.content)
            self._transport.write(self._http.send(start) + self._http.send(body) + self._http.send(h11.EndOfMessage()))
        except h11.LocalProtocolError as error:
            raise httpx.LocalProtocolError(str(error)) from error
        while not isinstance(event := await self.next_event(), h11.Response):
            pass  # an interim reply, such as 103
        return event

    async def next_event(self) -> object:
        try:
            while (event := self._http.next_event()) is h11.NEED_DATA:
                if not self._is_lost:
                    self._news.clear()
                    await self._news.wait()
                elif self._error:
                    raise httpx.ReadError(str(self._error)) from self._error
                elif self._http.their_state is h11.SEND_RESPONSE:
                    raise httpx.RemoteProtocolError("Server disconnected without sending a response.")
                else:
                    self._http.receive_data(b"")
        except h11.RemoteProtocolError as error:
            raise httpx.RemoteProtocolError(str(error)) from error
        return event

    def release(self) -> None:
        """Keeps the connection only if the reply has been read to its end, and nothing has come after it."""
        is_done = self._http.our_state is h11.DONE and self._http.their_state is h11.DONE
        if is_done and self._http.trailing_data == (b"", False):
            self._http.start_next_cycle()
            self._idle_since = time.monotonic()
        else:
            self.abort()

    def abort(self) -> None:
        self._idle_since = None
        if not self._is_lost:
            self._transport.abort()


class _Body(httpx.AsyncByteStream):
    def __init__(self, connection: _Connection) -> None:
        self._connection = connection

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while isinstance(event := await self._connection.next_event(), h11.Data):
            yield bytes(event.data)

    async def aclose(self) -> None:
        self._connection.release()
