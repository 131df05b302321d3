"""The single writes. The API has no idempotency key, so each is read back before it is ever sent again."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from nubes.api.backoff import ATTEMPTS
from nubes.api.errors import (
    RefusedError,
    RequestError,
    UnreachableError,
    has_status,
    is_final,
    unexpected_reply,
)
from nubes.api.instances import Instances
from nubes.api.models import Status
from nubes.api.operations import Operations
from nubes.common.json_values import UUID, as_text, lookup
from nubes.common.messages import in_english, tr

if TYPE_CHECKING:
    from nubes.api.transport import Reply, Transport

log = logging.getLogger(__name__)

# A write whose reply was lost may still be on its way, so one look is not enough.
_LOOKS = 3
_NOT_SENT = "not sent"

_Find = Callable[[], Awaitable[str | None]]


@dataclass(frozen=True)
class Opened:
    """An operation that is ready to take values."""

    uid: str
    # Whether the platform has said that it made this one for us. Otherwise another client may have opened it.
    is_confirmed: bool


class Start(Enum):
    """How a request to run an operation has ended."""

    STARTED = auto()
    STARTED_ELSEWHERE = auto()  # each of our requests was turned away, yet the job has started
    NOT_SENT = auto()


class Writes:
    """Sends each write so that it takes effect once."""

    def __init__(self, transport: "Transport", instances: Instances, operations: Operations) -> None:
        self._transport = transport
        self._instances = instances
        self._operations = operations

    async def create_draft(self, service_id: int, name: str) -> str:
        """Makes a draft of an instance, and returns its UUID. The caller has seen that the name is free."""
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
            tr("the name was taken while it was being created"),
            tr("It now belongs to {uids}, which another run may have made.", uids=", ".join(row.uid for row in rows)),
            remedies=[tr("Check that in the personal cabinet, then choose another resource_name or adopt it.")],
        )

    async def remove_draft(self, uid: str, service_id: int | None = None) -> bool:
        """Deletes a draft, and returns whether it is gone. [CONFIDENCE: 55%] It must have no state."""
        try:
            await self._transport.request("DELETE", f"/instances/{uid}")
        except RequestError as error:
            log.info("Draft %s: %s", uid, in_english(error))
        return await self._instances.read_existing(uid, service_id, fresh=True) is None

    async def open_operation(self, uid: str, service_id: int | None, operation: str, catalog_id: int | None) -> Opened:
        """Makes an operation on the instance, without running it."""
        found = None

        async def find() -> str | None:
            nonlocal found
            last = await self._operations.last(uid, service_id)
            if last is None or last.record.submitted or last.record.operation != operation:
                return None
            found = None if await self._operations.sent_params(last.uid) else last.uid
            return found

        body: dict[str, Any] = {"instanceUid": uid, "operation": operation}
        if catalog_id is not None:
            body["svcOperationId"] = catalog_id
        opened = await self._once("/instanceOperations", body, "instanceOperationUid", find)
        return Opened(opened, is_confirmed=opened != found)

    async def set_param(
        self, operation_uid: str, param_id: int, code: str, value: str, before_repeating: Callable[[], Awaitable[None]]
    ) -> None:
        """Posts one value. `before_repeating` may raise, to stop a second try."""

        async def find() -> str | None:
            return code if lookup(await self._operations.sent_params(operation_uid), code) is not None else None

        body = param_body(operation_uid, param_id, value)
        await self._once("/instanceOperationCfsParams", body, None, find, before_repeating)

    async def run(self, operation_uid: str, is_still_valid: Callable[[], Awaitable[bool]]) -> Start:
        """Starts the job, which may succeed although the platform answers 500."""

        async def find() -> str | None:
            return operation_uid if (await self._operations.read(operation_uid)).submitted else None

        async def instead_of_repeating() -> str | None:
            is_valid = await is_still_valid()
            return await find() or (None if is_valid else _NOT_SENT)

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
                is_refused = is_final(error) and attempt == 0
                found = None if is_refused else await self._look(error, find)
                if found:
                    return found
                if not (error.transient or has_status(error, 500)) or attempt == ATTEMPTS - 1:
                    raise
                await self._transport.back_off(error, attempt)
            if last_look and (found := await last_look()):
                return found
            attempt += 1

    async def _look(self, error: RequestError, find: _Find) -> str | None:
        """Looks for the effect of a write that has failed."""
        if isinstance(error, UnreachableError):
            return None
        for look in range(_LOOKS):
            if look or error.retry_after:
                await self._transport.back_off(error, look)
            if found := await find():
                return found
        return None


def param_body(operation_uid: str, param_id: int, value: str) -> dict[str, Any]:
    """The body of a request that sets one value."""
    return {"instanceOperationUid": operation_uid, "svcOperationCfsParamId": param_id, "paramValue": value}


def _was_turned_away(error: RequestError) -> bool:
    return isinstance(error, UnreachableError) or has_status(error, 401, 429) or is_final(error)


def _acknowledged(reply: "Reply", path: str) -> str:
    """Checks that the reply is the API's own.

    The filter's page has status 200 too. If it were taken for a yes, a modify would reset the parameter.
    """
    if reply.content is None and reply.body.strip() and not UUID.search(reply.location):
        raise unexpected_reply(tr("POST {path}: the reply is not the API's.", path=path), transient=True)
    return ""


def _created_id(reply: "Reply", key: str, path: str) -> str:
    in_body = reply.content if isinstance(reply.content, str) else lookup(reply.content, key)
    found: list[str] = UUID.findall(reply.location) or UUID.findall(as_text(in_body))
    if not found:
        raise unexpected_reply(tr("POST {path}: the reply names no UUID.", path=path), transient=True)
    return found[-1].lower()
