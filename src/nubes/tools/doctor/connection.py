"""Checks the connection to the platform: token, endpoint, TLS and headers."""

import base64
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, StatusError, UntrustedCertificateError, has_status
from nubes.api.models import InstanceSummary, unwrap
from nubes.api.transport import USER_AGENT
from nubes.common.json_values import decode_json, lookup
from nubes.common.messages import Paragraph, tr
from nubes.common.network import is_loopback
from nubes.tools.doctor.check import Check, detail_of, duration_text


def check_expiry(token: str, now: datetime, longest_job: timedelta) -> Check:
    id_ = "connection.token_expiry"
    expiry = _expiry(token)
    if expiry is None:
        return Check(id_, "skipped", tr("The token is no JWT with an expiry, so its expiry is not known."))
    when = f"{expiry:%Y-%m-%d %H:%M} UTC"
    if expiry <= now:
        return Check(
            id_, "failed", tr("The token expired at {when}.", when=when), tr("Issue a new one in the personal cabinet.")
        )
    summary = tr("The token expires at {when}, in {time_left}.", when=when, time_left=duration_text(expiry - now))
    if expiry - now < longest_job:
        remedy = tr(
            "A long job could outlast it. Issue a new one in the personal cabinet. "
            "With api_token_file, a renewed token is picked up during a run."
        )
        return Check(id_, "warning", summary, remedy)
    return Check(id_, "ok", summary)


def _expiry(token: str) -> datetime | None:
    try:
        _, claims, _ = token.split(".")
        return datetime.fromtimestamp(lookup(decode_json(base64.urlsafe_b64decode(claims + "==")), "exp"), UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        return None


async def check_access(client: Client) -> list[Check]:
    """Checks the endpoint, TLS, the headers and the token, all from the result of one small request."""
    connection = client.transport.connection
    started = client.clock.now()
    error = await _try_listing(client)
    seconds = client.clock.now() - started
    return [
        _endpoint(connection, error, seconds),
        _tls(connection, error),
        await _headers(client, error),
        _token(error),
    ]


async def _try_listing(client: Client) -> NubesError | None:
    try:
        reply = await client.transport.get("/instances", {"page": 1, "pageSize": 1})
        unwrap(reply.content, "results", list[InstanceSummary], "GET /instances")
    except NubesError as error:
        return error
    return None


def _endpoint(connection: Connection, error: NubesError | None, seconds: float) -> Check:
    id_ = "connection.endpoint"
    if error is None or has_status(error, 401, 403):
        if "index.cfm" in connection.endpoint:
            summary = tr(
                "{endpoint} answers, but it is the legacy URL, which may be closing.", endpoint=connection.endpoint
            )
            return Check(id_, "warning", summary, tr("Move to your stand's gateway."))
        if error:
            return Check(id_, "ok", tr("{endpoint} answers.", endpoint=connection.endpoint))
        return Check(
            id_,
            "ok",
            tr(
                "{endpoint} answers in {milliseconds} ms.",
                endpoint=connection.endpoint,
                milliseconds=round(seconds * 1000),
            ),
        )
    if isinstance(error, UntrustedCertificateError):
        return Check(id_, "ok", tr("{endpoint} takes connections.", endpoint=connection.endpoint))
    return Check(
        id_,
        "failed",
        tr("{endpoint}: {error}.", endpoint=connection.endpoint, error=error.message.headline),
        detail_of(error),
    )


def _tls(connection: Connection, error: NubesError | None) -> Check:
    id_ = "connection.tls"
    url = urlsplit(connection.endpoint)
    if url.scheme == "http" and is_loopback(url.hostname or ""):
        return Check(id_, "skipped", tr("The endpoint is plain HTTP on this machine."))
    if url.scheme == "http":
        return Check(id_, "warning", tr("The token travels in plain text."), tr("Use an https endpoint."))
    if connection.insecure:
        remedy = tr("Unset NUBES_INSECURE. For a private CA, set NUBES_CA_FILE.")
        return Check(
            id_, "warning", tr("The certificate is not verified, so anyone on the way can take the token."), remedy
        )
    if error and isinstance(error, UntrustedCertificateError):
        return Check(id_, "failed", tr("The certificate is not trusted."), detail_of(error))
    if error and not isinstance(error, StatusError):
        return Check(id_, "skipped", tr("The endpoint gave no answer to judge by."))
    if connection.ca_file:
        return Check(id_, "ok", tr("The certificate is trusted, with {ca_file}.", ca_file=connection.ca_file))
    return Check(id_, "ok", tr("The certificate is trusted."))


async def _headers(client: Client, error: NubesError | None) -> Check:
    """Checks that requests pass the filter in front of the API.

    [UNCERTAINTY] The Referer that the filter wants is not known, so after a refusal the default is tried too.
    """
    id_ = "connection.headers"
    connection = client.transport.connection
    if error and not has_status(error, 403):
        return Check(id_, "skipped", tr("No request got far enough to tell."))
    referer = tr("Referer: from NUBES_REFERER") if connection.referer else tr("Referer: the endpoint's origin")
    sent: list[Paragraph] = [f"User-Agent: {USER_AGENT}", referer]
    if error is None:
        return Check(id_, "ok", tr("Requests pass the filter in front of the API."), details=sent)
    if connection.referer:
        async with Client(replace(connection, referer=None), client.redactor) as second:
            if await _try_listing(second) is None:
                remedy = tr("Unset NUBES_REFERER: they pass with the default.")
                return Check(
                    id_, "failed", tr("Requests are refused with HTTP 403 because of the Referer."), remedy, sent
                )
    return Check(id_, "failed", tr("Requests are refused with HTTP 403."), detail_of(error), sent)


def _token(error: NubesError | None) -> Check:
    id_ = "connection.token"
    if error is None:
        return Check(id_, "ok", tr("The platform accepts the token."))
    if has_status(error, 401):
        return Check(id_, "failed", tr("The platform refuses the token."), detail_of(error))
    return Check(id_, "skipped", tr("No request got far enough to tell."))
