"""Reading operations and their schemas, which the platform calls forms."""

from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec

from nubes.api.backoff import ATTEMPTS
from nubes.api.cache import ReadCache
from nubes.api.errors import StatusError, has_status, unexpected_reply
from nubes.api.instances import Instances
from nubes.api.models import FormParam, JobDetails, OperationRecord, OperationSchema, Payload, unwrap
from nubes.catalog.model import Code
from nubes.common.json_values import as_text, lookup
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.api.transport import Transport


def _fields_of(shape: type[OperationRecord]) -> dict[str, str]:
    """The query for these fields. [CONFIDENCE: 85%] A read that names none includes the form, and fails with it."""
    return {"fields": ",".join(field.encode_name for field in msgspec.structs.fields(shape))}


_RECORD_FIELDS = _fields_of(OperationRecord)


class LastOperation(NamedTuple):
    """The latest operation of an instance."""

    uid: str
    record: OperationRecord


class Operations:
    """Reads operations, the values that they hold, and the parameters that they take."""

    def __init__(self, transport: "Transport", instances: Instances) -> None:
        self._transport = transport
        self._instances = instances
        self._forms: dict[tuple[int | None, str], OperationSchema] = {}
        self._records: ReadCache[str, OperationRecord] = ReadCache(self.read)

    async def read(self, uid: str) -> OperationRecord:
        path = f"/instanceOperations/{uid}"
        return _record((await self._transport.get(path, _RECORD_FIELDS)).content, path)

    async def details(self, uid: str) -> JobDetails:
        """The operation, with its durations and its user."""
        path = f"/instanceOperations/{uid}"
        reply = await self._transport.get(path, _fields_of(JobDetails))
        return unwrap(reply.content, "instanceOperation", JobDetails, f"GET {path}")

    async def read_cached(self, uid: str) -> OperationRecord:
        """The operation as it was first read. It is for reports, never for waiting."""
        return await self._records.get(uid)

    async def read_existing(self, uid: str, instance_uid: str, service_id: int | None) -> OperationRecord | None:
        """The operation, or None only if the platform has none. A gateway answers 404 too, so one is not enough."""
        for attempt in range(ATTEMPTS):
            try:
                return await self.read(uid)
            except StatusError as error:
                if not has_status(error, 404):
                    raise
                await self._transport.back_off(error, attempt)
        # If operations cannot be read at all, this raises.
        last = await self.last(instance_uid, service_id)
        return last.record if last and last.uid == uid else None

    async def poll(self, uid: str, patience: float) -> OperationRecord:
        """Reads the operation in one try, since the waiter has a schedule of its own."""
        path = f"/instanceOperations/{uid}"
        reply = await self._transport.request("GET", path, query=_RECORD_FIELDS, expect="json", patience=patience)
        return _record(reply.content, path)

    async def last(self, instance_uid: str, service_id: int | None) -> LastOperation | None:
        """The instance's latest operation. Only the listing names it."""
        uid = (await self._instances.listing(service_id, fresh=True)).last_operation_uid(instance_uid)
        return LastOperation(uid, await self.read(uid)) if uid else None

    async def sent_params(self, uid: str) -> Payload:
        """The values that the operation holds, by parameter code."""
        return {Code(code): as_text(row["paramValue"]) for code, row in (await self.sent_rows(uid)).items()}

    async def sent_rows(self, uid: str) -> dict[str, dict[str, Any]]:
        """Like `sent_params`, with the platform's whole record of each value."""
        reply = await self._transport.get("/instanceOperationCfsParams", {"instanceOperationUid": uid})
        rows = unwrap(reply.content, "results", list[dict[str, Any]], "GET /instanceOperationCfsParams")
        return {as_text(row.get("svcOperationCfsParam")): row for row in rows if row.get("paramValue") is not None}

    async def form(
        self, service_id: int | None, operation: str, uid: str, catalog_id: int | None = None
    ) -> OperationSchema:
        """The operation's parameters, read once in a run. Their ids differ between operations and stands."""
        if (service_id, operation) not in self._forms:
            self._forms[service_id, operation] = await self._read_form(operation, uid, catalog_id)
        return self._forms[service_id, operation]

    async def validate(self, uid: str) -> None:
        """Has the platform check the operation's values. Raises StatusError if it refuses them."""
        await self._transport.get(f"/instanceOperations/{uid}/validate-cfs", expect="anything")

    async def _read_form(self, operation: str, uid: str, catalog_id: int | None) -> OperationSchema:
        path = f"/instanceOperations/{uid}"
        try:
            return _form(await self._document(path, "instanceOperation", "cfsParams"), path)
        except StatusError as error:
            if not has_status(error, 500, 200):
                raise
            # Evaluating the form for an instance fails on some services. The plain form has the same ids.
            form = await self._plain_form(operation, catalog_id)
            if form is None:
                # Our catalogue gave no id, or this stand numbers its operations differently.
                form = await self._plain_form(operation, (await self.read(uid)).svc_operation_id)
            if form is None:
                raise
            return form

    async def _plain_form(self, operation: str, catalog_id: int | None) -> OperationSchema | None:
        """The form without an instance, or None if the id is not that of such an operation."""
        if catalog_id is None:
            return None
        path = f"/instanceOperations/default/{catalog_id}"
        try:
            document = await self._document(path, "svcOperation", "operation,svcOperationId,cfsParams")
        except StatusError as error:
            if has_status(error, 404, 500):
                return None
            raise
        return _form(document, path) if document.get("operation") in (None, operation) else None

    async def _document(self, path: str, wrapper: str, fields: str) -> dict[str, Any]:
        document = lookup((await self._transport.get(path, {"fields": fields})).content, wrapper)
        if not isinstance(document, dict):
            raise unexpected_reply(tr('GET {path}: the reply has no "{key}".', path=path, key=wrapper))
        return document


def _form(document: dict[str, Any], path: str) -> OperationSchema:
    return tuple(unwrap(document, "cfsParams", list[FormParam], f"GET {path}")) if document.get("cfsParams") else ()


def _record(content: Any, path: str) -> OperationRecord:
    return unwrap(content, "instanceOperation", OperationRecord, f"GET {path}")
