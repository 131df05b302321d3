"""The server's side of HTTP/2 (RFC 9113), as far as gRPC uses it. `hpack` does the headers.

Terraform makes four calls for each resource of a plan. With `h2` and `grpclib`, carrying them took a third of the
plugin's CPU. The one peer is Terraform itself, so there are no priorities, no push and no limits on the peer.
"""

import asyncio
import struct
from collections.abc import Callable, Iterable
from typing import Protocol, cast

import hpack

_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
# The length with the type in its last byte, the flags, and the stream.
_FRAME_HEADER = struct.Struct("!IBI")
_SETTING = struct.Struct("!HI")

_DATA, _HEADERS, _RST_STREAM, _SETTINGS, _PUSH_PROMISE = 0, 1, 3, 4, 5
_PING, _GOAWAY, _WINDOW_UPDATE, _CONTINUATION = 6, 7, 8, 9
_END_STREAM = _ACK = 0x1
_END_HEADERS, _PADDED, _HAS_PRIORITY = 0x4, 0x8, 0x20
_INITIAL_WINDOW_SIZE = 4
_NO_ERROR, _PROTOCOL_ERROR = 0, 1

_DEFAULT_WINDOW = 65_535
_LARGEST_WINDOW = 2**31 - 1
# Every peer takes a frame of this size.
_FRAME_SIZE = 16_384
_WINDOW_RENEWED_AFTER = 1 << 20


class Receiver(Protocol):
    """Takes one request."""

    def ended(self, body: bytes) -> None:
        """The whole request has come."""

    def cancelled(self) -> None:
        """The peer has reset the stream, or is gone."""


def header_block(headers: Iterable[tuple[str, str]]) -> bytes:
    """Encodes headers with no dynamic table, so that the same bytes serve on any stream of any connection."""
    encoder = hpack.Encoder()
    encoder.header_table_size = 0
    return encoder.encode([hpack.NeverIndexedHeaderTuple(*header) for header in headers], huffman=False)


class Stream:
    """One request and its response. What is sent after the stream has closed is dropped."""

    def __init__(self, connection: "Connection", number: int, window: int) -> None:
        self.number = number
        self.window = window
        self.receiver: Receiver | None = None
        self.received: list[bytes] | None = []  # None once the request has ended
        self.unsent = bytearray()
        self.last_headers: bytes | None = None
        self._connection = connection

    def send_headers(self, block: bytes) -> None:
        self._connection.send_headers(self, block)

    def send_data(self, data: bytes) -> None:
        self.unsent += data
        self._connection.drain(self)

    def end(self, block: bytes) -> None:
        """Ends the response with these headers, once all its data has gone."""
        self.last_headers = block
        self._connection.drain(self)


class Connection(asyncio.Protocol):
    """Gives `accept` each new stream with its path."""

    def __init__(self, accept: Callable[[Stream, str], Receiver | None], on_lost: Callable[[], None]) -> None:
        self._accept = accept
        self._on_lost = on_lost
        self._loop = asyncio.get_running_loop()
        # None until TLS has admitted the peer.
        self._transport: asyncio.Transport | None = None
        self._decoder = hpack.Decoder()
        self._streams: dict[int, Stream] = {}
        self._input = b""
        self._output: list[bytes] = []
        self._has_preface = False
        self._last_stream = 0
        # The stream, the flags and the text so far of headers that go on in the next frame.
        self._open_headers: tuple[int, int, bytes] | None = None
        self._window = self._initial_window = _DEFAULT_WINDOW
        self._unacknowledged = 0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = cast(asyncio.Transport, transport)
        # No limit is set on streams, or StopProvider would queue behind the very calls that it is to stop.
        self._send(_SETTINGS, 0, 0, _SETTING.pack(_INITIAL_WINDOW_SIZE, _LARGEST_WINDOW))
        self._send(_WINDOW_UPDATE, 0, 0, (_LARGEST_WINDOW - _DEFAULT_WINDOW).to_bytes(4))

    def connection_lost(self, exc: Exception | None) -> None:
        self._cancel_all()
        self._on_lost()

    def data_received(self, data: bytes) -> None:
        try:
            self._input = self._read_frames(self._input + data)
        except (ValueError, IndexError, struct.error, hpack.HPACKError):
            self._send(_GOAWAY, 0, 0, self._last_stream.to_bytes(4) + _PROTOCOL_ERROR.to_bytes(4))
            self.close()

    def close(self) -> None:
        """Sends what is ready, and cancels the requests that are not."""
        self._flush()
        self._cancel_all()
        if self._transport:
            self._transport.close()

    def send_headers(self, stream: Stream, block: bytes) -> None:
        if stream.number in self._streams:
            self._send(_HEADERS, _END_HEADERS, stream.number, block)

    def drain(self, stream: Stream) -> None:
        """Sends as much of the stream's response as the peer has room for."""
        if stream.number not in self._streams:
            return
        while stream.unsent:
            size = min(len(stream.unsent), _FRAME_SIZE, stream.window, self._window)
            if size <= 0:
                return
            self._send(_DATA, 0, stream.number, bytes(stream.unsent[:size]))
            del stream.unsent[:size]
            stream.window -= size
            self._window -= size
        if stream.last_headers is not None:
            self._send(_HEADERS, _END_HEADERS | _END_STREAM, stream.number, stream.last_headers)
            if stream.received is not None:
                self._send(_RST_STREAM, 0, stream.number, _NO_ERROR.to_bytes(4))
            del self._streams[stream.number]
            stream.receiver = None

    def _send(self, kind: int, flags: int, number: int, payload: bytes) -> None:
        # One write for each turn of the loop, since a write costs more than a small call.
        if not self._output:
            self._loop.call_soon(self._flush)
        self._output += _FRAME_HEADER.pack(len(payload) << 8 | kind, flags, number), payload

    def _flush(self) -> None:
        output, self._output = self._output, []
        if output and self._transport and not self._transport.is_closing():
            self._transport.write(b"".join(output))

    def _read_frames(self, data: bytes) -> bytes:
        """Acts on each whole frame, and returns the rest. Raises ValueError if the peer breaks the protocol."""
        position = 0
        if not self._has_preface:
            if not _PREFACE.startswith(data[: len(_PREFACE)]):
                raise ValueError("not HTTP/2")
            if len(data) < len(_PREFACE):
                return data
            self._has_preface, position = True, len(_PREFACE)
        while (start := position + _FRAME_HEADER.size) <= len(data):
            length_and_kind, flags, number = _FRAME_HEADER.unpack_from(data, position)
            end = start + (length_and_kind >> 8)
            if end > len(data):
                break
            self._on_frame(length_and_kind & 0xFF, flags, number & _LARGEST_WINDOW, data[start:end])
            position = end
        return data[position:]

    def _on_frame(self, kind: int, flags: int, number: int, payload: bytes) -> None:
        if self._open_headers:
            opened, first_flags, block = self._open_headers
            if (kind, number) != (_CONTINUATION, opened):
                raise ValueError("headers are cut short")
            self._on_headers(first_flags | flags & _END_HEADERS, number, block + payload)
        elif kind == _HEADERS:
            self._on_headers(flags, number, _unpadded(flags, payload)[5 if flags & _HAS_PRIORITY else 0 :])
        elif kind == _DATA:
            self._acknowledge(len(payload))
            self._on_data(flags, number, _unpadded(flags, payload))
        elif kind == _WINDOW_UPDATE:
            self._on_window_update(number, int.from_bytes(payload) & _LARGEST_WINDOW)
        elif kind == _RST_STREAM:
            self._cancel(number)
        elif kind == _PING and not flags & _ACK:
            self._send(_PING, _ACK, 0, payload)
        elif kind == _SETTINGS and not flags & _ACK:
            self._on_settings(dict(_SETTING.iter_unpack(payload)))
        elif kind in (_CONTINUATION, _PUSH_PROMISE):
            raise ValueError("unexpected frame")
        # The rest asks nothing of us. After GOAWAY the calls in flight go on, until the peer closes the socket.

    def _on_headers(self, flags: int, number: int, block: bytes) -> None:
        if not flags & _END_HEADERS:
            self._open_headers = (number, flags, block)
            return
        self._open_headers = None
        # Also those that we have no use for, since each block can change the decoder's table.
        headers = dict(self._decoder.decode(block, raw=True))
        if number > self._last_stream:
            self._last_stream = number
            stream = self._streams[number] = Stream(self, number, self._initial_window)
            stream.receiver = self._accept(stream, headers.get(b":path", b"").decode())
        if flags & _END_STREAM:
            self._on_data(flags, number, b"")

    def _on_data(self, flags: int, number: int, data: bytes) -> None:
        stream = self._streams.get(number)
        if stream is None or stream.received is None:
            return
        stream.received.append(data)
        if flags & _END_STREAM:
            body, stream.received = b"".join(stream.received), None
            if stream.receiver:
                stream.receiver.ended(body)

    def _acknowledge(self, size: int) -> None:
        """Renews the connection's window. A stream's own is larger than any message of Protocol Buffers."""
        self._unacknowledged += size
        if self._unacknowledged >= _WINDOW_RENEWED_AFTER:
            self._send(_WINDOW_UPDATE, 0, 0, self._unacknowledged.to_bytes(4))
            self._unacknowledged = 0

    def _on_window_update(self, number: int, increment: int) -> None:
        if number == 0:
            self._window += increment
            self._drain_all()
        elif stream := self._streams.get(number):
            stream.window += increment
            self.drain(stream)

    def _on_settings(self, settings: dict[int, int]) -> None:
        change = settings.get(_INITIAL_WINDOW_SIZE, self._initial_window) - self._initial_window
        self._initial_window += change
        for stream in self._streams.values():
            stream.window += change
        self._send(_SETTINGS, _ACK, 0, b"")
        self._drain_all()

    def _drain_all(self) -> None:
        for stream in [stream for stream in self._streams.values() if stream.unsent]:
            self.drain(stream)

    def _cancel(self, number: int) -> None:
        stream = self._streams.pop(number, None)
        if stream and stream.receiver:
            stream.receiver.cancelled()

    def _cancel_all(self) -> None:
        for number in list(self._streams):
            self._cancel(number)


def _unpadded(flags: int, payload: bytes) -> bytes:
    if not flags & _PADDED:
        return payload
    if payload[0] >= len(payload):
        raise ValueError("more padding than payload")
    return payload[1 : len(payload) - payload[0]]
