"""Reading operations and their forms."""

from typing import TYPE_CHECKING, Any

import msgspec

from nubes.api.backoff import ATTEMPTS
from nubes.api.errors import RequestError, StatusError, has_status
from nubes.api.instances import Instances
from nubes.api.models import FormParam, OperationRecord, OperationSchema, unwrap
from nubes.common.json_values import as_text, lookup

if TYPE_CHECKING:
    from nubes.api.transport import Transport


# [CONFIDENCE: 85%] A read that names no fields includes the form, and fails wherever the form does.
_RECORD_FIELDS = {"fields": ",".join(field.encode_name for field in msgspec.structs.fields(OperationRecord))}


class Operations:
    def __init__(self, transport: "Transport", instances: Instances) -> None:
        self._transport = transport
        self._instances = instances
        self._forms: dict[tuple[int, str], OperationSchema] = {}

    async def read(self, uid: str) -> OperationRecord:
        path = f"/instanceOperations/{uid}"
        return _record((await self._transport.get(path, _RECORD_FIELDS)).content, path)

    async def read_existing(self, uid: str, instance_uid: str, service_id: int) -> OperationRecord | None:
        """None only if the platform has no such operation. A gateway answers 404 too, so one is not believed."""
        for attempt in range(ATTEMPTS):
            try:
                return await self.read(uid)
            except StatusError as error:
                if not has_status(error, 404):
                    raise
                await self._transport.back_off(error, attempt)
        # If operations cannot be read at all, this raises.
        last = await self.last(instance_uid, service_id)
        return last[1] if last and last[0] == uid else None

    async def poll(self, uid: str, patience: float) -> OperationRecord:
        """One try, since the waiter has a schedule of its own."""
        path = f"/instanceOperations/{uid}"
        reply = await self._transport.request("GET", path, query=_RECORD_FIELDS, expect="json", patience=patience)
        return _record(reply.content, path)

    async def last(self, instance_uid: str, service_id: int) -> tuple[str, OperationRecord] | None:
        """The instance's latest operation. Only the listing names it."""
        rows = await self._instances.listing(service_id, fresh=True)
        uid = next((row.last_operation_uid for row in rows if row.uid == instance_uid), None)
        return (uid.lower(), await self.read(uid.lower())) if uid else None

    async def sent_params(self, uid: str) -> dict[str, str]:
        return {code: as_text(row["paramValue"]) for code, row in (await self.sent_rows(uid)).items()}

    async def sent_rows(self, uid: str) -> dict[str, dict[str, Any]]:
        reply = await self._transport.get("/instanceOperationCfsParams", {"instanceOperationUid": uid})
        rows = unwrap(reply.content, "results", list[dict[str, Any]], "GET /instanceOperationCfsParams")
        return {as_text(row.get("svcOperationCfsParam")): row for row in rows if row.get("paramValue") is not None}

    async def form(self, service_id: int, operation: str, uid: str, catalog_id: int | None = None) -> OperationSchema:
        """Parameter ids differ between operations and stands, so they are always asked for, once in a run."""
        if (service_id, operation) not in self._forms:
            self._forms[service_id, operation] = await self._read_form(operation, uid, catalog_id)
        return self._forms[service_id, operation]

    async def validate(self, uid: str) -> None:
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
        """None if the id is not that of such an operation."""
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
            raise RequestError("the Nubes API sent an unexpected reply", f'GET {path}: the reply has no "{wrapper}".')
        return document


def _form(document: dict[str, Any], path: str) -> OperationSchema:
    return tuple(unwrap(document, "cfsParams", list[FormParam], f"GET {path}")) if document.get("cfsParams") else ()


def _record(content: Any, path: str) -> OperationRecord:
    return unwrap(content, "instanceOperation", OperationRecord, f"GET {path}")
