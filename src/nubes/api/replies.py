"""Reads what the platform says, in any of its error shapes, and makes it safe to show."""

import html
import re
import time
from contextlib import suppress
from typing import Any

from nubes.api.errors import Cause
from nubes.common.json_values import as_text, decode_json, lookup
from nubes.common.messages import Message, tr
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


def platform_text(text: str, redactor: Redactor) -> str:
    """The platform's text, masked, printable and shortened.

    It is masked both before and after its HTML entities are decoded, since a secret can look like an entity.
    """
    clean = redactor.redact(printable(html.unescape(redactor.redact(text)))).strip()
    return clean if len(clean) <= _LONGEST_TEXT else f"{clean[:_LONGEST_TEXT]}…"


def error_text(body: bytes) -> str:
    """The raw text of an error reply, which may be JSON or a web page."""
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
    references = {key: lookup(content, key) for key in ("requestId", "TAGCONTEXT")}
    return [f"{key}: {as_text(value)}" for key, value in references.items() if value]


def is_web_page(body: bytes) -> bool:
    """Whether the body is HTML. The filter in front of the API can answer with a page, under status 200."""
    return _WEB_PAGE.match(body[:1000].lstrip()) is not None


def reports_error(content: Any) -> bool:
    """Whether a reply with a success status holds one of the platform's error shapes."""
    if not isinstance(content, dict):
        return False
    return bool(lookup(content, "error") or lookup(content, "errors") or ("TITLE" in content and "DETAIL" in content))


def with_remedies(message: Message, status: int) -> Message:
    """The message about an HTTP error, with what the user can do about that status."""
    doubt = None
    if status == 401:
        remedies = [
            tr(
                "The token has probably expired. Issue a new one in the personal cabinet and run again. "
                "With api_token_file, a renewed token is picked up in mid-run."
            )
        ]
    elif status == 403:
        message = message.extended(
            tr("Either the token lacks the right, or the filter in front of the API refused the request.")
        )
        remedies = [
            tr("Check the token's rights in the personal cabinet."),
            tr("If they are enough, set referer or NUBES_REFERER to the address of your personal cabinet."),
        ]
        doubt = tr("The filter may want a browser-style User-Agent, which is sent, and a Referer.")
    elif status == 404:
        remedies = [tr("If every request fails in this way, check api_endpoint.")]
    elif status == 429:
        remedies = [tr("The platform limits the rate of requests. Run again later, or with a lower -parallelism.")]
    elif 300 <= status < 400:
        remedies = [
            tr("Redirects are never followed, so that the token stays with the configured host. Check api_endpoint.")
        ]
    elif status >= 500 or status in (200, 201, 424):
        remedies = [
            tr("The fault is on the platform's side. Run again later. If it stays, send this text to Nubes support.")
        ]
    else:
        remedies = []
    return message.extended(remedies=remedies, doubt=doubt)


def retry_after(header: str | None) -> float:
    """The seconds that a Retry-After header asks us to wait, or 0."""
    if not header:
        return 0.0
    if (seconds := header.strip()).isascii() and seconds.isdigit():
        return float(seconds)
    # Imported late, since `validate` loads this module and makes no request.
    from email.utils import parsedate_to_datetime

    with suppress(ValueError, OverflowError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return 0.0


def _error_parts(content: Any) -> list[str]:
    if isinstance(content, dict):
        return [part for key in _ERROR_KEYS for part in _error_parts(lookup(content, key))]
    if isinstance(content, list):
        return [part for item in content for part in _error_parts(item)]
    return [content.strip()] if isinstance(content, str) and content.strip() else []
