"""HTTP to the platform: URLs, headers, TLS, limits, and the retries that are always safe."""

import asyncio
import logging
import ssl
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Literal
from urllib.parse import urlencode, urlsplit

import httpx

from nubes import __version__
from nubes.api.backoff import ATTEMPTS, Backoff, Clock
from nubes.api.channel import Channel
from nubes.api.connection import Connection
from nubes.api.direct_transport import DirectTransport
from nubes.api.errors import (
    BadReplyError,
    ReplyLostError,
    RequestError,
    SettingsError,
    StatusError,
    UnreachableError,
    UntrustedCertificateError,
)
from nubes.api.replies import (
    cause_of,
    error_text,
    is_web_page,
    platform_text,
    reports_error,
    retry_after,
    support_references,
    with_remedies,
)
from nubes.api.route import Route, route_to, unusable_proxy
from nubes.api.trust import is_untrusted_certificate
from nubes.common.json_values import MAX_DEPTH, TooDeepError, decode_json
from nubes.common.messages import Message, Paragraph, in_english, tr
from nubes.common.secrets import Redactor

log = logging.getLogger(__name__)

MAX_REPLY_MIB = 32
# [UNCERTAINTY] The filter in front of the API may refuse any agent that does not look like a browser.
USER_AGENT = f"Mozilla/5.0 (compatible; terraform-provider-nubes/{__version__})"
_LONGEST_RETRY_AFTER = 300.0

Query = Mapping[str, str | int]
# What the body of a success must be. Text may be JSON too.
Expected = Literal["json", "text", "anything"]


@dataclass(frozen=True, slots=True)
class Reply:
    """A successful reply."""

    location: str
    body: bytes
    content: Any  # the body as JSON, or None


class Transport:
    """Sends requests with the token, and turns every failure into a RequestError."""

    def __init__(
        self, connection: Connection, redactor: Redactor, clock: Clock, network: httpx.AsyncBaseTransport | None = None
    ) -> None:
        self.connection = connection
        self.redactor = redactor
        self.clock = clock
        self.pace = Backoff(connection.poll_interval)
        self._network = network
        self._channels: dict[bool, Channel] = {}
        self._token = self._read_token()

    async def get(self, path: str, query: Query | None = None, *, expect: Expected = "json") -> Reply:
        """Sends a GET, and repeats it after a transient failure."""
        attempt = 0
        while True:
            try:
                return await self.request("GET", path, query=query, expect=expect)
            except RequestError as error:
                if not error.transient or attempt == ATTEMPTS - 1:
                    raise
                await self.back_off(error, attempt)
            attempt += 1

    async def back_off(self, error: RequestError, attempt: int) -> None:
        """Waits before the next attempt, for at least as long as the platform has asked."""
        log.info("%s; trying again", in_english(error.message.headline))
        await self.clock.sleep(max(self.pace.retry(attempt), min(error.retry_after, _LONGEST_RETRY_AFTER)))

    async def request(
        self,
        method: str,
        path: str,
        *,
        query: Query | None = None,
        body: Mapping[str, Any] | None = None,
        expect: Expected = "anything",
        patience: float | None = None,
    ) -> Reply:
        """Sends one request, and never repeats it. `patience` can only shorten request_timeout."""
        what = f"{method} {path}"
        seconds = min(patience or self.connection.request_timeout, self.connection.request_timeout)
        try:
            async with asyncio.timeout(seconds):
                response, content = await self._exchange(method, self._url(path, query or {}), body, what)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise self._unreachable(error) from None
        except (httpx.HTTPError, ssl.SSLError, TimeoutError) as error:
            raise self._reply_lost(what, error, seconds) from None
        log.debug("%s: HTTP %d", what, response.status_code)
        return self._reply(what, response, content, expect)

    def shown(self, text: str) -> str:
        """The platform's text, made safe to show."""
        return platform_text(text, self.redactor)

    async def close(self) -> None:
        for channel in self._channels.values():
            await channel.close()

    async def _exchange(
        self, method: str, url: str, body: Mapping[str, Any] | None, what: str
    ) -> tuple[httpx.Response, bytes]:
        headers = {"Authorization": f"Bearer {self._token}"}
        async with self._channel(method == "GET").stream(method, url, body, headers) as response:
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > MAX_REPLY_MIB << 20:
                    raise BadReplyError(
                        tr("the Nubes API sent too large a reply"),
                        tr("{request}: the reply is over the limit of {size} MiB.", request=what, size=MAX_REPLY_MIB),
                        remedies=[tr("Check api_endpoint.")],
                    )
        return response, bytes(content)

    def _reply(self, what: str, response: httpx.Response, body: bytes, expect: Expected) -> Reply:
        if response.is_success:
            content = _decoded(what, body, expect)
            if not reports_error(content):
                return Reply(response.headers.get("location", ""), body, content)
        error = self._status_error(what, response, body)
        if error.status == 401:
            self._renew_token()
        raise error

    def _status_error(self, what: str, response: httpx.Response, body: bytes) -> StatusError:
        status, raw_text = response.status_code, error_text(body)
        if response.is_success:
            summary = tr("the Nubes API answered HTTP {status} with an error", status=status)
        else:
            summary = tr("the Nubes API answered HTTP {status}", status=status)
        reason = raw_text or f"HTTP {status}"
        text = "\n".join(self.shown(line) for line in (reason, *support_references(body)))
        return StatusError(
            with_remedies(Message(summary, f"{what}: {text}"), status),
            status=status,
            text=text,
            cause=cause_of(raw_text),
            retry_after=retry_after(response.headers.get("retry-after")),
            location=response.headers.get("location", ""),
        )

    def _reply_lost(self, what: str, error: Exception, seconds: float) -> ReplyLostError:
        cause: Paragraph
        if isinstance(error, TimeoutError | httpx.TimeoutException):
            cause = tr("{request}: none came within {seconds:g}s.", request=what, seconds=seconds)
        elif reason := self.shown(str(error)):
            cause = f"{what}: {reason}"
        else:
            cause = tr("{request}: the connection broke.", request=what)
        remedy = tr("Check the network and run again.")
        return ReplyLostError(tr("no reply from the Nubes API"), cause, remedies=[remedy], transient=True)

    def _url(self, path: str, query: Query) -> str:
        base, encoded = self.connection.endpoint, urlencode(query, safe=",")
        if "index.cfm" in base:  # the legacy form
            return f"{base}?endpoint={path}&{encoded}" if query else f"{base}?endpoint={path}"
        return f"{base}{path}?{encoded}" if query else f"{base}{path}"

    def _channel(self, reading: bool) -> Channel:
        """The connections for reads or for writes.

        [CONFIDENCE: 55%] The filter blocks a write on a reused connection, so none is kept for writes.
        """
        if reading not in self._channels:
            url = urlsplit(self.connection.endpoint)
            # [UNCERTAINTY] The filter may want a Referer too, and the value that it expects is not known.
            referer = self.connection.referer or f"{url.scheme}://{url.netloc}/"
            headers = {"User-Agent": USER_AGENT, "Accept": "application/json", "Referer": referer}
            self._channels[reading] = Channel(
                partial(self._new_transport, self._route, reading),
                headers if reading else headers | {"Connection": "close"},
            )
        return self._channels[reading]

    def _new_transport(self, route: Route, reading: bool) -> httpx.AsyncBaseTransport:
        if self._network:
            return self._network
        if route.proxy is None:
            return DirectTransport(route.tls)
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=1 if reading else 0)
        try:
            return httpx.AsyncHTTPTransport(verify=route.tls, proxy=route.proxy, trust_env=False, limits=limits)
        except ImportError as error:
            raise unusable_proxy(error) from None

    @cached_property
    def _route(self) -> Route:
        return route_to(self.connection.endpoint, self.connection.ca_file, insecure=self.connection.insecure)

    def _unreachable(self, error: httpx.HTTPError) -> UnreachableError:
        endpoint, reason = self.connection.endpoint, self.shown(str(error))
        cause = f"{endpoint}: {reason}" if reason else tr("{endpoint}: the connection timed out.", endpoint=endpoint)
        if is_untrusted_certificate(error):
            remedy = tr(
                "If the endpoint or your proxy uses a private CA, set ca_file or NUBES_CA_FILE to its certificate."
            )
            return UntrustedCertificateError(tr("the Nubes API's certificate is not trusted"), cause, remedies=[remedy])
        remedy = tr("Check api_endpoint (NUBES_API_ENDPOINT), the network, and HTTPS_PROXY and NO_PROXY.")
        return UnreachableError(tr("the Nubes API cannot be reached"), cause, remedies=[remedy], transient=True)

    def _read_token(self) -> str:
        token = self.connection.read_token()
        self.redactor.add(token)
        return token

    def _renew_token(self) -> None:
        try:
            self._token = self._read_token()
        except SettingsError as error:
            # The file may be in the middle of being rewritten; the next 401 looks again.
            log.warning("%s", in_english(error))


def _decoded(what: str, body: bytes, expect: Expected) -> Any:
    """The body as JSON, or None if it is something else that the caller accepts. Raises BadReplyError."""
    try:
        return decode_json(body)
    except TooDeepError:
        if expect == "anything":
            return None
        transient = False
        cause = tr(
            "{request}: the reply cannot be read as JSON: it is nested more than {depth} levels deep, "
            "which is the limit.",
            request=what,
            depth=MAX_DEPTH,
        )
    except ValueError as error:
        if expect == "anything" or (expect == "text" and not is_web_page(body)):
            return None
        transient = True
        if is_web_page(body):
            cause = tr("{request}: the reply is a web page.", request=what)
        else:
            cause = tr("{request}: the reply cannot be read as JSON: {reason}.", request=what, reason=str(error))
    remedy = tr("Check api_endpoint and any proxy.")
    raise BadReplyError(tr("the Nubes API sent a broken reply"), cause, remedies=[remedy], transient=transient)
