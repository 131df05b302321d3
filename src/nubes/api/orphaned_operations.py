"""Takes over an operation that was opened and never run.

[CONFIDENCE: 35%] The platform may answer a new operation with such an older one. Nothing removes it, so it has to be
given our values, and run. Its owner may only be pausing, and then finds out through `ParameterWriter`.
"""

from contextlib import suppress
from typing import TYPE_CHECKING

from nubes.api.errors import RefusedError, StatusError, has_status
from nubes.api.models import FormParam, Payload
from nubes.api.operations import Operations
from nubes.api.writes import param_body
from nubes.common.json_values import UUID, lookup
from nubes.common.messages import Text, tr
from nubes.common.sentinels import MASK

if TYPE_CHECKING:
    from nubes.api.transport import Transport

# An operation whose values change within this time is being filled in, and is left to its owner.
QUIET_SECONDS = 3.0


def named_by(error: StatusError) -> str | None:
    """The UUID of the older operation that a refusal points at, if any."""
    found: list[str] = UUID.findall(error.location) if has_status(error, 400, 409) else []
    return found[-1].lower() if found else None


class OrphanedOperations:
    """Examines and changes an operation that we have not opened."""

    def __init__(self, transport: "Transport", operations: Operations) -> None:
        self._transport = transport
        self._operations = operations

    async def is_abandoned(self, uid: str, operation: str) -> bool:
        """Whether nobody is filling the operation in. Raises RefusedError if it is another operation than ours."""
        sent = await self._operations.sent_params(uid)
        await self._transport.clock.sleep(QUIET_SECONDS)
        record = await self._operations.read(uid)
        if record.operation != operation and not record.submitted:
            raise _in_the_way(uid, tr("It cannot be used: it is a {operation}.", operation=record.operation))
        return not record.submitted and sent == await self._operations.sent_params(uid)

    async def values_of(self, uid: str, payload: Payload) -> Payload:
        """The values that it holds. Raises if it sets more than the payload, since no value can be taken back."""
        sent = await self._operations.sent_params(uid)
        if extra := [code for code, value in sent.items() if value and lookup(payload, code) is None]:
            reason = tr("It cannot be used: it sets {codes}, which nobody asked for.", codes=", ".join(extra))
            raise _in_the_way(uid, reason)
        return sent

    async def replace(self, uid: str, param: FormParam, value: str) -> None:
        """Replaces a value. [UNCERTAINTY] A second POST may do it, or a PUT, so only the read-back is believed."""
        path, body, code = "/instanceOperationCfsParams", param_body(uid, param.id, value), param.code
        with suppress(StatusError):
            await self._transport.request("POST", path, body=body)
        row = lookup(await self._operations.sent_rows(uid), code, {})
        if row.get("paramValue") == value:
            return
        not_replaced = tr("It cannot be used: its {code} cannot be replaced.", code=code)
        key = "instanceOperationCfsParamUid"
        try:
            await self._transport.request("PUT", path, body=body | {key: row.get(key)})
        except StatusError as error:
            if error.transient or (await self._operations.read(uid)).submitted:
                raise
            raise _in_the_way(uid, not_replaced) from None
        if lookup(await self._operations.sent_params(uid), code) not in (value, MASK):
            raise _in_the_way(uid, not_replaced)


def _in_the_way(uid: str, reason: Text) -> RefusedError:
    return RefusedError(
        tr("an operation that was never run is in the way"),
        tr("The platform allows no new operation beside {uid}. Nothing was run.", uid=uid),
        reason,
        remedies=[
            tr("Run or discard that operation in the personal cabinet, or ask Nubes support to. Then apply again.")
        ],
    )
