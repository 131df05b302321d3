"""Sends requests over httpx's transports, with the same headers each time and the cookies that the filter has set.

`httpx.AsyncClient` costs far more CPU: it probes every pooled socket twice for each request, and looks
for cookies in replies that have none.
"""

from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from typing import Any

import httpx

_CONNECT_TIMEOUT = 10.0
_TIMEOUTS = httpx.Timeout(None, connect=_CONNECT_TIMEOUT).as_dict()
_DEFAULT_HEADERS = {"Accept-Encoding": "gzip, deflate", "Connection": "keep-alive"}


class Channel:
    """Gives each request in flight a transport of its own, which so holds one connection at most."""

    def __init__(self, new_transport: Callable[[], httpx.AsyncBaseTransport], headers: Mapping[str, str]) -> None:
        self._new_transport = new_transport
        self._headers = {**_DEFAULT_HEADERS, **headers}
        self._cookies = httpx.Cookies()
        self._all: list[httpx.AsyncBaseTransport] = []
        # The latest first, since its connection is the likeliest to be alive.
        self._idle: list[httpx.AsyncBaseTransport] = []

    @asynccontextmanager
    async def stream(
        self, method: str, url: str, body: Mapping[str, Any] | None, headers: Mapping[str, str]
    ) -> AsyncIterator[httpx.Response]:
        """Sends the request once, follows no redirect, and yields the response with its body unread."""
        request = httpx.Request(
            method, _parsed(url), headers={**self._headers, **headers}, json=body, extensions={"timeout": _TIMEOUTS}
        )
        if self._cookies:
            self._cookies.set_cookie_header(request)
        if not self._idle:
            self._all.append(self._new_transport())
            self._idle.append(self._all[-1])
        transport = self._idle.pop()
        try:
            response = await transport.handle_async_request(request)
            try:
                response.request = request
                if "set-cookie" in response.headers:
                    self._cookies.extract_cookies(response)
                yield response
            finally:
                await response.aclose()
        finally:
            self._idle.append(transport)

    async def close(self) -> None:
        for transport in self._all:
            await transport.aclose()


@lru_cache(maxsize=64)
def _parsed(url: str) -> httpx.URL:
    """Polls, parameters and the reads of a parent go to the same few URLs, and httpx parses one slowly."""
    return httpx.URL(url)
