"""Reads what the platform says, in any of its error shapes, and makes it safe to show."""

import html
import re
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from nubes.api.errors import Cause
from nubes.common.json_values import as_text, decode_json, lookup
from nubes.common.secrets import Redactor
from nubes.common.terminal import printable

_LONGEST_TEXT = 2000
_ERROR_KEYS = ("error", "title", "detail", "code", "message", "errors")
_TAG = re.compile(r"<[^<>]{0,2000}>")
_WEB_PAGE = re.compile(rb"<(?:!doctype html|html|head|body|script)\b", re.IGNORECASE)

# The platform gives these causes only as text. The first row that fits decides. [CONFIDENCE: 75%]
_PHRASES = (
    (Cause.NAME_TAKEN, ("not unique",)),
    (Cause.CONCURRENT_OPERATION, ("concurrent operation",)),
    (Cause.ALREADY_EXISTS, ("already exists", "уже существует")),
    (Cause.OTHER, ("orchestrator communication error",)),  # its "404 not found" is not about our object
    (Cause.NOT_FOUND, ("not found", "does not exist", "не найден", "отсутствует")),
)

_ADVICE = {
    401: "The token has probably expired. Issue a new one in the personal cabinet and run again. "
    "With api_token_file, a renewed token is picked up in mid-run.",
    403: "Either the token lacks the right, or the filter in front of the API refused the request. [UNCERTAINTY] "
    "The filter may want a browser-style User-Agent, which is sent, and a Referer: set referer or NUBES_REFERER "
    "to the address of your personal cabinet.",
    404: "If every request ends so, check api_endpoint.",
    429: "The platform limits the rate of requests. Run again later, or with a lower -parallelism.",
}


def platform_text(text: str, redactor: Redactor) -> str:
    """Secrets go before the entities are decoded as well as after, since one can look like an entity."""
    clean = redactor.redact(printable(html.unescape(redactor.redact(text)))).strip()
    return clean if len(clean) <= _LONGEST_TEXT else f"{clean[:_LONGEST_TEXT]}…"


def error_text(body: bytes) -> str:
    try:
        parts = _error_parts(decode_json(body))
    except ValueError:
        parts = []
    if parts:
        return ": ".join(dict.fromkeys(parts))
    return " ".join(_TAG.sub(" ", body[:100_000].decode(errors="replace")).split())


def cause_of(raw_text: str) -> Cause:
    """Types an error or a job's log. The text must not have been masked or shortened."""
    text = " ".join(html.unescape(raw_text).casefold().split())
    return next((cause for cause, phrases in _PHRASES if any(phrase in text for phrase in phrases)), Cause.OTHER)


def support_references(body: bytes) -> list[str]:
    """What lets Nubes support find the failed request, each as `key: value`."""
    try:
        content = decode_json(body)
    except ValueError:
        return []
    return [f"{key}: {as_text(value)}" for key in ("requestId", "TAGCONTEXT") if (value := lookup(content, key))]


def is_web_page(body: bytes) -> bool:
    """The filter in front of the API can answer with a page of its own, under status 200."""
    return _WEB_PAGE.match(body[:1000].lstrip()) is not None


def reports_error(content: Any) -> bool:
    """Whether a reply with a success status holds one of the platform's error shapes."""
    if not isinstance(content, dict):
        return False
    return bool(lookup(content, "error") or lookup(content, "errors") or ("TITLE" in content and "DETAIL" in content))


def advice_for(status: int) -> str:
    if 300 <= status < 400:
        return "Redirects are never followed, so that the token stays with the configured host. Check api_endpoint."
    if status >= 500 or status in (200, 201, 424):
        return "The fault is on the platform's side. Run again later; if it stays, send this text to Nubes support."
    return _ADVICE.get(status, "")


def retry_after(header: str | None) -> float:
    if not header:
        return 0.0
    if header.isascii() and header.strip().isdigit():
        return float(header)
    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0.0


def _error_parts(content: Any) -> list[str]:
    if isinstance(content, dict):
        return [part for key in _ERROR_KEYS for part in _error_parts(lookup(content, key))]
    if isinstance(content, list):
        return [part for item in content for part in _error_parts(item)]
    return [content.strip()] if isinstance(content, str) and content.strip() else []
