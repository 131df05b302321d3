"""The single writes. The API has no idempotency key, so each is read back before it is ever sent again."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from nubes.api.backoff import ATTEMPTS
from nubes.api.errors import BadReplyError, RefusedError, RequestError, UnreachableError, has_status, is_final
from nubes.api.instances import Instances
from nubes.api.models import Status
from nubes.api.operations import Operations
from nubes.common.json_values import UUID, as_text, lookup

if TYPE_CHECKING:
    from nubes.api.transport import Reply, Transport

log = logging.getLogger(__name__)

# A write whose reply was lost may still be on its way, so one look is not enough.
_LOOKS = 3
_NOT_SENT = "not sent"

_Find = Callable[[], Awaitable[str | None]]


@dataclass(frozen=True)
class Opened:
    uid: str
    # Whether the platform has said that it made this one for us. Otherwise another client may have opened it.
    is_confirmed: bool


class Start(Enum):
    """How a request to run an operation has ended."""

    STARTED = auto()
    STARTED_ELSEWHERE = auto()  # each of our requests was turned away, yet the job has started
    NOT_SENT = auto()


class Writes:
    def __init__(self, transport: "Transport", instances: Instances, operations: Operations) -> None:
        self._transport = transport
        self._instances = instances
        self._operations = operations

    async def create_draft(self, service_id: int, name: str) -> str:
        """The caller has just seen that the name is free."""
        body = {"serviceId": service_id, "displayName": name, "descr": ""}
        return await self._once("/instances", body, "instanceUid", lambda: self.find_draft(service_id, name))

    async def find_draft(self, service_id: int, name: str) -> str | None:
        """The draft that a write with a lost reply made: one of that name on which nothing has been started."""
        rows = await self._instances.named(service_id, name, fresh=True)
        if not rows:
            return None
        if len(rows) == 1 and rows[0].status is Status.NOT_CREATED and not rows[0].last_operation_uid:
            return rows[0].uid
        raise RefusedError(
            "the name was taken while it was being created",
            f"It now belongs to {', '.join(row.uid for row in rows)}, which another run may have made. "
            "Check that in the personal cabinet, then choose another resource_name or adopt it.",
        )

    async def remove_draft(self, uid: str, service_id: int | None = None) -> bool:
        """[CONFIDENCE: 55%] The platform allows this while the instance has no state. Returns whether it is gone."""
        try:
            await self._transport.request("DELETE", f"/instances/{uid}")
        except RequestError as error:
            log.info("Draft %s: %s", uid, error)
        return await self._instances.read_existing(uid, service_id, fresh=True) is None

    async def open_operation(self, uid: str, service_id: int, operation: str, catalog_id: int | None) -> Opened:
        found = None

        async def find() -> str | None:
            nonlocal found
            last = await self._operations.last(uid, service_id)
            if last is None or last[1].submitted or last[1].operation != operation:
                return None
            found = None if await self._operations.sent_params(last[0]) else last[0]
            return found

        body: dict[str, Any] = {"instanceUid": uid, "operation": operation}
        if catalog_id is not None:
            body["svcOperationId"] = catalog_id
        opened = await self._once("/instanceOperations", body, "instanceOperationUid", find)
        return Opened(opened, is_confirmed=opened != found)

    async def set_param(
        self, operation_uid: str, param_id: int, code: str, value: str, before_repeating: Callable[[], Awaitable[None]]
    ) -> None:
        async def find() -> str | None:
            return code if lookup(await self._operations.sent_params(operation_uid), code) is not None else None

        body = param_body(operation_uid, param_id, value)
        await self._once("/instanceOperationCfsParams", body, None, find, before_repeating)

    async def run(self, operation_uid: str, is_still_wanted: Callable[[], Awaitable[bool]]) -> Start:
        """Starts the job, which may succeed although the platform answers 500."""

        async def find() -> str | None:
            return operation_uid if (await self._operations.read(operation_uid)).submitted else None

        async def instead_of_repeating() -> str | None:
            is_wanted = await is_still_wanted()
            return await find() or (None if is_wanted else _NOT_SENT)

        path = f"/instanceOperations/{operation_uid}/run"
        failures: list[RequestError] = []
        found = await self._once(path, {}, None, find, instead_of_repeating, failures)
        if found == _NOT_SENT:
            return Start.NOT_SENT
        return Start.STARTED_ELSEWHERE if found and all(map(_was_turned_away, failures)) else Start.STARTED

    async def _once(
        self,
        path: str,
        body: Mapping[str, Any],
        id_key: str | None,
        find: _Find,
        last_look: _Find | None = None,
        failures: list[RequestError] | None = None,
    ) -> str:
        """POSTs so that it takes effect once. `find` looks for the effect, and gives the new thing's id.

        `last_look` runs right before each repeat. `failures` receives the error of each try.
        """
        attempt = 0
        while True:
            try:
                reply = await self._transport.request("POST", path, body=body)
                return _created_id(reply, id_key, path) if id_key else _acknowledged(reply, path)
            except RequestError as error:
                if failures is not None:
                    failures.append(error)
                # The refusal of a second try may only mean that the first has landed after all.
                if not (is_final(error) and attempt == 0) and (found := await self._look(error, find)):
                    return found
                if not (error.transient or has_status(error, 500)) or attempt == ATTEMPTS - 1:
                    raise
                await self._transport.back_off(error, attempt)
            if last_look and (found := await last_look()):
                return found
            attempt += 1

    async def _look(self, error: RequestError, find: _Find) -> str | None:
        for look in range(0 if isinstance(error, UnreachableError) else _LOOKS):
            if look or error.retry_after:
                await self._transport.back_off(error, look)
            if found := await find():
                return found
        return None


def param_body(operation_uid: str, param_id: int, value: str) -> dict[str, Any]:
    return {"instanceOperationUid": operation_uid, "svcOperationCfsParamId": param_id, "paramValue": value}


def _was_turned_away(error: RequestError) -> bool:
    return isinstance(error, UnreachableError) or has_status(error, 401, 429) or is_final(error)


def _acknowledged(reply: "Reply", path: str) -> str:
    """The filter's own page has status 200 too. Taken for a yes, it would let a modify reset the parameter."""
    if reply.content is None and reply.body.strip() and not UUID.search(reply.location):
        detail = f"POST {path}: the reply is not the API's. Check api_endpoint and any proxy."
        raise BadReplyError("the Nubes API sent an unexpected reply", detail, transient=True)
    return ""


def _created_id(reply: "Reply", key: str, path: str) -> str:
    in_body = reply.content if isinstance(reply.content, str) else lookup(reply.content, key)
    found: list[str] = UUID.findall(reply.location) or UUID.findall(as_text(in_body))
    if not found:
        detail = f"POST {path}: the reply names no UUID. Check api_endpoint and any proxy."
        raise BadReplyError("the Nubes API sent an unexpected reply", detail, transient=True)
    return found[-1].lower()
