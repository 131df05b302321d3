"""Faults: which requests they match, and what the client gets in place of the true reply."""

import dataclasses
import json
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias, get_args

from msgspec import Meta, Struct

from nubes.common.messages import tr
from nubes.emulator.account import Account
from nubes.emulator.errors import ControlError
from nubes.emulator.wire import Call, Drop, Outcome, Reply, gateway_error, html_reply, json_reply, server_error

# These take the place of the reply.
ReplyKind: TypeAlias = Literal[
    "status", "rate_limit", "html", "error_in_200", "redirect", "reset", "hang", "truncated", "huge", "deep",
    "endless_list",
]  # fmt: skip
# These happen beside the request, which is still served.
EventKind: TypeAlias = Literal[
    "delay", "expire_token", "foreign_job", "stall_job", "refuse_job", "fail_job", "callback"
]  # fmt: skip
REPLY_KINDS: tuple[str, ...] = get_args(ReplyKind)
EVENT_KINDS: tuple[str, ...] = get_args(EventKind)

Positive: TypeAlias = Annotated[int, Meta(ge=1)]
Seconds: TypeAlias = Annotated[float, Meta(ge=0, le=1e10)]


class Fault(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    kind: Literal[ReplyKind, EventKind]

    method: str | None = None
    path: str | None = None  # * stands for one segment or part of it, ** for anything
    query: str | None = None  # text that the query holds
    body: str | None = None  # text that the body holds
    nth: Positive = 1
    times: Positive | None = 1  # None: for ever
    when: Literal["before", "after"] = "before"

    status: Annotated[int, Meta(ge=200, le=599)] | None = None
    text: str | None = None
    retry_after: Annotated[str, Meta(pattern=r"^[ -~]*\Z")] | int | None = None
    location: Annotated[str, Meta(pattern=r"^[!-~]+\Z")] | None = None
    seconds: Seconds | None = None
    size: Positive | None = None
    instance: str | None = None
    operation: str | None = None
    params: dict[str, Any] = {}


@dataclass(slots=True)
class ArmedFault:
    """A fault that waits for its requests."""

    fault: Fault
    callback: Callable[[Call], object] | None = None
    seen: int = 0
    fired: int = 0
    problem: str | None = None

    def __post_init__(self) -> None:
        fault = self.fault
        if fault.path is not None and not fault.path.startswith(("/", "*")):
            raise ControlError(
                tr('The path "{path}" can match nothing. Start it with /, as in /instances/*.', path=fault.path)
            )
        if fault.method is not None and fault.method.upper() not in ("GET", "POST", "PUT", "DELETE"):
            raise ControlError(
                tr('The API has no method "{method}". Use GET, POST, PUT or DELETE.', method=fault.method)
            )
        needs = (
            ("redirect", "location", fault.location),
            ("delay", "seconds", fault.seconds),
            ("callback", "callback", self.callback),
        )
        for kind, key, value in needs:
            if fault.kind == kind and value is None:
                raise ControlError(tr("A fault of kind {kind} needs {key}. Add it.", kind=kind, key=key))

    def fires_on(self, call: Call) -> bool:
        """Counts a request that matches, and says whether the fault fires on it."""
        if not _matches(self.fault, call):
            return False
        self.seen += 1
        if self.seen < self.fault.nth or self.fired == self.fault.times:
            return False
        self.fired += 1
        return True


def _matches(fault: Fault, call: Call) -> bool:
    pattern = re.escape(fault.path or "**").replace(r"\*\*", ".*").replace(r"\*", "[^/]*")
    return (
        (fault.method or call.method).upper() == call.method
        and re.fullmatch(pattern, call.path, re.IGNORECASE) is not None
        and (fault.query or "") in "&".join(f"{name}={value}" for name, value in call.query.items())
        and (fault.body or "") in call.text
    )


def replacement(fault: Fault, true_reply: Reply | None, account: Account) -> Outcome:
    """What the client gets in place of `true_reply`, which is None if the request was never served."""
    retry = {} if fault.retry_after is None else {"Retry-After": str(fault.retry_after)}
    base = true_reply if true_reply and true_reply.body else json_reply({"message": "This reply is not complete"})
    match fault.kind:
        case "status":
            return _status(fault.status or 500, fault.text or "Injected fault", retry)
        case "rate_limit":
            return _status(429, fault.text or "Too many requests", retry or {"Retry-After": "1"})
        case "html":
            return html_reply(fault.status or 200, fault.text or "Checking your browser")
        case "error_in_200":
            return server_error(fault.text or "Injected fault", 200).reply
        case "redirect":
            return Reply(fault.status or 307, headers={"Location": fault.location or ""})
        case "reset":
            return Drop()
        case "hang":
            return Drop(math.inf if fault.seconds is None else fault.seconds)
        case "truncated":
            return dataclasses.replace(base, status=200 if base.status == 204 else base.status, truncated=True)
        case "huge":
            return dataclasses.replace(base, padding=fault.size or 100_000_000)
        case "deep":
            depth = fault.size or 10_000
            return dataclasses.replace(base, body=b'{"instance":' + b"[" * depth + b"]" * depth + b"}")
    return json_reply({"total": 10**9, "results": [_made_up_row(account) for _ in range(fault.size or 100)]})


def _status(status: int, text: str, headers: dict[str, str]) -> Reply:
    """An error reply, in the words of whoever gives this status on the platform."""
    if status in (401, 429, 502, 503, 504):
        return gateway_error(status, "AUTHENTICATION_REQUIRED" if status == 401 else "GATEWAY", text, headers).reply
    if status == 403:
        return html_reply(status, text)
    return json_reply(json.loads(server_error(text).reply.body), status, headers)


def _made_up_row(account: Account) -> dict[str, Any]:
    uid = account.new_uid()
    return {"instanceUid": uid, "displayName": uid, "serviceId": 1, "explainedStatus": "running", "isDeleted": False}
