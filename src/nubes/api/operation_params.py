"""Posts an operation's values, and makes sure that they are still ours when it runs.

The API has no lock. A client that is handed an unrun operation takes it over once it has stood still for
QUIET_SECONDS (see `leftovers`). So whoever lets its operation stand still that long, or has taken one over, reads
the values back before each further write, and again once the job has started and they can no longer change.
"""

import html
import logging
import math
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from nubes.api.errors import OperationTakenError, RefusedError, RequestError, StatusError, has_status, is_final
from nubes.api.models import FormParam, OperationSchema, Payload
from nubes.api.operations import Operations
from nubes.api.orphaned_operations import QUIET_SECONDS, OrphanedOperations
from nubes.api.waiting import Job
from nubes.api.writes import Writes
from nubes.common.json_values import UUID, as_text, decode_json, is_empty, lookup
from nubes.common.sentinels import MASK

if TYPE_CHECKING:
    from nubes.api.transport import Transport

log = logging.getLogger(__name__)


class Filling:
    """The values of one operation, from its opening until its job starts."""

    def __init__(
        self,
        transport: "Transport",
        operations: Operations,
        writes: Writes,
        job: Job,
        form: OperationSchema,
        opened_at: float | None,
    ) -> None:
        """`opened_at` is None for an operation that we have taken over."""
        assert job.uid
        self._clock = transport.clock
        self._operations = operations
        self._writes = writes
        self._leftovers = OrphanedOperations(transport, operations)
        self._job, self._uid = job, job.uid
        self._params = {param.code: param for param in form}
        self._is_taken_over = opened_at is None
        self._still_since = -math.inf if opened_at is None else opened_at
        self._expected: Payload = {}

    async def fill(self, payload: Payload) -> None:
        """Sends and validates the payload. Raises OperationTakenError if another client has got in between."""
        if missing := [code for code in payload if lookup(self._params, code) is None]:
            raise RefusedError(
                f"{self._job.operation} has no parameter {', '.join(missing)} on this stand",
                "The platform's catalogue differs from the provider's. Leave the value out, or run "
                "`nubes catalog sync` and point NUBES_CATALOG_PATH at the result.",
            )
        if self._is_taken_over:
            self._expected = await self._leftovers.values_of(self._uid, payload)
        # Hidden values go last: the earlier owner would not notice if only those had been replaced.
        for code in sorted(payload, key=lambda code: MASK in lookup(self._expected, code, "")):
            await self.check()
            try:
                await self._send(lookup(self._params, code), payload[code])
            except StatusError as error:
                raise await self._explained(error, f"the parameter {code}") from None
        if payload:
            try:
                await self._operations.validate(self._uid)
            except StatusError as error:
                raise await self._explained(error, "the parameters") from None

    async def check(self) -> None:
        """Raises OperationTakenError if the operation holds values that we have not sent."""
        if changed := await self.foreign_values():
            raise self._taken(f"It holds values for {', '.join(changed)} that this run did not send.")

    async def foreign_values(self) -> list[str]:
        """The codes whose values are not ours. It makes no request unless the operation can have changed hands."""
        if not (self._params and self._may_have_changed_hands):
            return []
        try:
            held = await self._operations.sent_params(self._uid)
        except StatusError as error:
            # Where values cannot be read back, nobody can take an operation over either.
            if self._is_taken_over or not has_status(error, 400, 404, 405, 500):
                raise
            log.info("The values of operation %s cannot be read back: %s", self._uid, error.summary)
            return []
        return sorted(code for code, text in held.items() if not self._is_ours(code, text))

    @property
    def _may_have_changed_hands(self) -> bool:
        return self._clock.now() - self._still_since >= QUIET_SECONDS

    def _is_ours(self, code: str, text: str) -> bool:
        param, expected = lookup(self._params, code), lookup(self._expected, code)
        if expected is not None:
            return _reads_as(param, expected, text)
        # [UNCERTAINTY] The server may fill in defaults.
        default = html.unescape(as_text(param.default_value)) if param else ""
        return is_empty(_decoded(text)) or (MASK not in text and _reads_as(param, default, text))

    async def _send(self, param: FormParam, value: str) -> None:
        began, held = self._clock.now(), lookup(self._expected, param.code)
        if held is not None and held in (value, _other_array_form(param, value)):
            return
        self._expected[param.code] = value
        if held is None:
            await self._post(param, value)
        else:
            # The platform has accepted the form that it holds.
            is_other_form = held and _is_json_array(held) != _is_json_array(value)
            replacement = _other_array_form(param, value) if is_other_form else None
            await self._leftovers.replace(self._uid, param, replacement or value)
        # An empty value may be invisible to a client that watches the operation.
        if value and not self._may_have_changed_hands:
            self._still_since = began

    async def _post(self, param: FormParam, value: str) -> None:
        try:
            await self._writes.set_param(self._uid, param.id, param.code, value, self.check)
        except StatusError as error:
            other = _other_array_form(param, value) if has_status(error, 400) else None
            if not other:
                raise
            try:
                await self._writes.set_param(self._uid, param.id, param.code, other, self.check)
            except StatusError as second:
                raise error if is_final(second) else second from None

    async def _explained(self, error: StatusError, step: str) -> Exception:
        """The error to raise for a refused step, which may have been refused because of another client."""
        if not is_final(error) and not has_status(error, 200, 500):
            return error
        if is_final(error) and self._may_have_changed_hands:
            await self.check()
            if (await self._operations.read(self._uid)).submitted:
                return self._taken("It was run before this run had filled it in.")
        detail = f"The platform says: {error.text}\n\nNothing was run. Put that right and apply again."
        # A server error may be its way to say no, or a fault that passes.
        failure = RefusedError if is_final(error) else RequestError
        return failure(f"the platform refused {step} of {self._job.operation}", f"{detail}\n\n{self._job.facts}")

    def _taken(self, evidence: str) -> OperationTakenError:
        return OperationTakenError(
            f"another client took over the {self._job.operation} operation",
            f"{evidence} Apply again when no other run is changing this instance.\n\n{self._job.facts}",
        )


def _other_array_form(param: FormParam, value: str) -> str | None:
    """[UNCERTAINTY] An array may be accepted only as JSON, or only as a,b,c. None if there is no other form."""
    if param.data_type != "array":
        return None
    items = _items(value)
    if not _is_json_array(value):
        return as_text(items)
    are_words = isinstance(items, list) and all(isinstance(item, str) and item.isalnum() for item in items)
    return ",".join(items) if are_words else None


def _is_json_array(text: str) -> bool:
    return text.lstrip().startswith("[")


def _items(text: str) -> Any:
    return _decoded(text) if _is_json_array(text) else [item.strip() for item in text.split(",") if item.strip()]


def _decoded(text: str) -> Any:
    with suppress(ValueError):
        if isinstance(content := decode_json(text), dict | list):
            return content
    return text


def _reads_as(param: FormParam | None, sent: str, read: str) -> bool:
    """Whether `read` can be what the platform makes of `sent`: masked, escaped or respelled."""
    decode = _items if param and param.data_type == "array" else _decoded
    return read == MASK or any(_matches(decode(sent), decode(text)) for text in (read, html.unescape(read)))


def _matches(sent: Any, read: Any) -> bool:
    if read == MASK or (is_empty(sent) and is_empty(read)):
        return True
    if isinstance(sent, dict) and isinstance(read, dict):
        return all(_matches(sent.get(key), read.get(key)) for key in sent.keys() | read.keys())
    if isinstance(sent, list) and isinstance(read, list):
        return len(sent) == len(read) and all(map(_matches, sent, read))
    return _plain(sent) == _plain(read)


def _plain(value: Any) -> str:
    return UUID.sub(lambda found: found[0].lower(), as_text(value).strip())
