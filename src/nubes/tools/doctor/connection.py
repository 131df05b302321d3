"""Checks of the way to the platform: token, endpoint, TLS and headers."""

import base64
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, StatusError, UnreachableError, has_status
from nubes.api.models import InstanceSummary, unwrap
from nubes.api.transport import USER_AGENT
from nubes.common.json_values import decode_json, lookup
from nubes.common.network import is_loopback
from nubes.tools.doctor.report import Check

_RENEW = "Issue a new one in the personal cabinet."


def check_expiry(token: str, now: datetime, longest_job: timedelta) -> Check:
    id_ = "connection.token_expiry"
    expiry = _expiry(token)
    if expiry is None:
        return Check(id_, "skipped", "The token is no JWT with an expiry, so its end cannot be told.")
    when = f"{expiry:%Y-%m-%d %H:%M} UTC"
    if expiry <= now:
        return Check(id_, "failed", f"The token expired at {when}.", _RENEW)
    summary = f"The token expires at {when}, in {spoken(expiry - now)}."
    if expiry - now < longest_job:
        remedy = f"A long job could outlast it. {_RENEW} With api_token_file, a renewed token is picked up in mid-run."
        return Check(id_, "warning", summary, remedy)
    return Check(id_, "ok", summary)


def spoken(span: timedelta) -> str:
    minutes = int(span.total_seconds() // 60)
    if minutes < 120:
        return f"{minutes} min"
    return f"{minutes // 60} hours" if span.days < 2 else f"{span.days} days"


def _expiry(token: str) -> datetime | None:
    try:
        _, claims, _ = token.split(".")
        return datetime.fromtimestamp(lookup(decode_json(base64.urlsafe_b64decode(claims + "==")), "exp"), UTC)
    except (ValueError, TypeError, OverflowError, OSError):
        return None


async def check_access(client: Client) -> list[Check]:
    """One small listing tells them all: each step of the way is passed only if those before it were."""
    connection = client.transport.connection
    began = client.clock.now()
    error = await _knock(client)
    took = client.clock.now() - began
    return [
        _endpoint(connection, error, took),
        _tls(connection, error),
        await _headers(client, error),
        _token(error),
    ]


async def _knock(client: Client) -> NubesError | None:
    try:
        reply = await client.transport.get("/instances", {"page": 1, "pageSize": 1})
        unwrap(reply.content, "results", list[InstanceSummary], "GET /instances")
    except NubesError as error:
        return error
    return None


def _endpoint(connection: Connection, error: NubesError | None, took: float) -> Check:
    id_ = "connection.endpoint"
    if error is None or has_status(error, 401, 403):
        timing = "" if error else f" in {took * 1000:.0f} ms"
        if "index.cfm" in connection.endpoint:
            summary = f"{connection.endpoint} answers{timing}, but it is the legacy URL, which may be closing."
            return Check(id_, "warning", summary, "Move to your stand's gateway.")
        return Check(id_, "ok", f"{connection.endpoint} answers{timing}.")
    if _is_untrusted(error):
        return Check(id_, "ok", f"{connection.endpoint} takes connections.")
    return Check(id_, "failed", f"{connection.endpoint}: {error.summary}.", error.detail)


def _tls(connection: Connection, error: NubesError | None) -> Check:
    id_ = "connection.tls"
    url = urlsplit(connection.endpoint)
    if url.scheme == "http" and is_loopback(url.hostname or ""):
        return Check(id_, "skipped", "The endpoint is plain HTTP on this machine.")
    if url.scheme == "http":
        return Check(id_, "warning", "The token travels in plain text.", "Use an https endpoint.")
    if connection.insecure:
        remedy = "Unset NUBES_INSECURE. For a private CA, set NUBES_CA_FILE."
        return Check(
            id_, "warning", "The certificate is not verified, so anyone on the way can take the token.", remedy
        )
    if error and _is_untrusted(error):
        return Check(id_, "failed", "The certificate is not trusted.", error.detail)
    if error and not isinstance(error, StatusError):
        return Check(id_, "skipped", "The endpoint gave no answer to judge by.")
    return Check(
        id_, "ok", f"The certificate is trusted{f', with {connection.ca_file}' if connection.ca_file else ''}."
    )


async def _headers(client: Client, error: NubesError | None) -> Check:
    """[UNCERTAINTY] The Referer that the filter wants is not known, so after a refusal the default is tried too."""
    id_ = "connection.headers"
    connection = client.transport.connection
    if error and not has_status(error, 403):
        return Check(id_, "skipped", "No request got far enough to tell.")
    referer = "from NUBES_REFERER" if connection.referer else "the endpoint's origin"
    sent = [f"User-Agent: {USER_AGENT}", f"Referer: {referer}"]
    if error is None:
        return Check(id_, "ok", "Requests pass the filter in front of the API.", details=sent)
    if connection.referer:
        async with Client(replace(connection, referer=None), client.redactor) as second:
            if await _knock(second) is None:
                remedy = "Unset NUBES_REFERER: they pass with the default."
                return Check(id_, "failed", "Requests are refused with HTTP 403 because of the Referer.", remedy, sent)
    return Check(id_, "failed", "Requests are refused with HTTP 403.", error.detail, sent)


def _token(error: NubesError | None) -> Check:
    id_ = "connection.token"
    if error is None:
        return Check(id_, "ok", "The platform accepts the token.")
    if has_status(error, 401):
        return Check(id_, "failed", "The platform refuses the token.", error.detail)
    return Check(id_, "skipped", "No request got far enough to tell.")


def _is_untrusted(error: NubesError) -> bool:
    return isinstance(error, UnreachableError) and "certificate" in error.summary
