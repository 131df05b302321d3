"""Posts an operation's values, and makes sure that they are still ours when it runs.

The API has no lock. A client that is handed an unrun operation takes it over once it has stood still for
QUIET_SECONDS (see `OrphanedOperations`). So whoever lets its operation stand still that long, or has taken one over,
reads the values back before each further write, and again once the job has started and they can no longer change.
"""

import html
import logging
import math
from typing import TYPE_CHECKING

from nubes.api.errors import OperationTakenError, RefusedError, RequestError, StatusError, has_status, is_final
from nubes.api.models import FormParam, OperationSchema, Payload
from nubes.api.operations import Operations
from nubes.api.orphaned_operations import QUIET_SECONDS, OrphanedOperations
from nubes.api.waiting import Job
from nubes.api.wire_values import decoded, is_json_array, other_array_form, reads_as
from nubes.api.writes import Writes
from nubes.common.json_values import as_text, is_empty, lookup
from nubes.common.messages import Text, in_english, tr
from nubes.common.sentinels import MASK

if TYPE_CHECKING:
    from nubes.api.transport import Transport

log = logging.getLogger(__name__)


class ParameterWriter:
    """Writes and guards the values of one operation, from its opening until its job starts."""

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
        self._orphans = OrphanedOperations(transport, operations)
        self._job, self._uid = job, job.uid
        self._params = {param.code: param for param in form}
        self._is_taken_over = opened_at is None
        self._still_since = -math.inf if opened_at is None else opened_at
        self._expected: Payload = {}

    async def fill(self, payload: Payload) -> None:
        """Sends and validates the payload. Raises OperationTakenError if another client has got in between."""
        if missing := [code for code in payload if lookup(self._params, code) is None]:
            raise RefusedError(
                tr(
                    "{operation} has no parameter {codes} on this stand",
                    operation=self._job.operation,
                    codes=", ".join(missing),
                ),
                tr("The platform's catalogue differs from the provider's."),
                remedies=[
                    tr("Leave the value out."),
                    tr("Or run `nubes catalog sync` and point NUBES_CATALOG_PATH at the result."),
                ],
            )
        if self._is_taken_over:
            self._expected = await self._orphans.values_of(self._uid, payload)
        # Hidden values go last: the earlier owner would not notice if only those had been replaced.
        for code in sorted(payload, key=lambda code: MASK in lookup(self._expected, code, "")):
            await self.check()
            try:
                await self._send(lookup(self._params, code), payload[code])
            except StatusError as error:
                summary = tr(
                    "the platform refused the parameter {code} of {operation}", code=code, operation=self._job.operation
                )
                raise await self._explained(error, summary) from None
        if payload:
            try:
                await self._operations.validate(self._uid)
            except StatusError as error:
                summary = tr("the platform refused the parameters of {operation}", operation=self._job.operation)
                raise await self._explained(error, summary) from None

    async def check(self) -> None:
        """Raises OperationTakenError if the operation holds values that we have not sent."""
        if changed := await self.foreign_values():
            raise self._taken(tr("It holds values for {codes} that this run did not send.", codes=", ".join(changed)))

    async def foreign_values(self) -> list[str]:
        """The codes whose values are not ours. It makes no request unless the operation can have changed hands."""
        if not (self._params and self._may_have_changed_hands):
            return []
        try:
            current = await self._operations.sent_params(self._uid)
        except StatusError as error:
            # Where values cannot be read back, nobody can take an operation over either.
            if self._is_taken_over or not has_status(error, 400, 404, 405, 500):
                raise
            log.info(
                "The values of operation %s cannot be read back: %s", self._uid, in_english(error.message.headline)
            )
            return []
        return sorted(code for code, text in current.items() if not self._is_ours(code, text))

    @property
    def _may_have_changed_hands(self) -> bool:
        return self._clock.now() - self._still_since >= QUIET_SECONDS

    def _is_ours(self, code: str, text: str) -> bool:
        param, expected = lookup(self._params, code), lookup(self._expected, code)
        if expected is not None:
            return reads_as(param, expected, text)
        # [UNCERTAINTY] The server may fill in defaults.
        default = html.unescape(as_text(param.default_value)) if param else ""
        return is_empty(decoded(text)) or (MASK not in text and reads_as(param, default, text))

    async def _send(self, param: FormParam, value: str) -> None:
        began, current = self._clock.now(), lookup(self._expected, param.code)
        if current is not None and current in (value, other_array_form(param, value)):
            return
        self._expected[param.code] = value
        if current is None:
            await self._post(param, value)
        else:
            # The platform has accepted the form that it holds.
            is_other_form = current and is_json_array(current) != is_json_array(value)
            replacement = other_array_form(param, value) if is_other_form else None
            await self._orphans.replace(self._uid, param, replacement or value)
        # An empty value may be invisible to a client that watches the operation.
        if value and not self._may_have_changed_hands:
            self._still_since = began

    async def _post(self, param: FormParam, value: str) -> None:
        try:
            await self._writes.set_param(self._uid, param.id, param.code, value, self.check)
        except StatusError as error:
            other = other_array_form(param, value) if has_status(error, 400) else None
            if not other:
                raise
            try:
                await self._writes.set_param(self._uid, param.id, param.code, other, self.check)
            except StatusError as second:
                raise error if is_final(second) else second from None

    async def _explained(self, error: StatusError, summary: Text) -> Exception:
        """The error to raise for a refused step, which may have been refused because of another client."""
        if not is_final(error) and not has_status(error, 200, 500):
            return error
        if is_final(error) and self._may_have_changed_hands:
            await self.check()
            if (await self._operations.read(self._uid)).submitted:
                return self._taken(tr("It was run before this run had filled it in."))
        # A server error may be its way to say no, or a fault that passes.
        failure = RefusedError if is_final(error) else RequestError
        return failure(
            summary,
            tr("The platform says: {text}", text=error.text),
            remedies=[tr("Nothing was run. Fix the cause and apply again.")],
            facts=self._job.facts,
        )

    def _taken(self, evidence: Text) -> OperationTakenError:
        return OperationTakenError(
            tr("another client took over the {operation} operation", operation=self._job.operation),
            evidence,
            remedies=[tr("Apply again when no other run is changing this instance.")],
            facts=self._job.facts,
        )
