"""Reads what the platform says about its services. It sends only GETs."""

import itertools
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace

from msgspec import Struct

from nubes.api.client import Client
from nubes.api.errors import BadReplyError, RequestError, has_status
from nubes.api.listing import Listing
from nubes.api.models import AvailableOperation, InstanceSummary, unwrap
from nubes.api.pool import for_each
from nubes.catalog.model import Operation, Service
from nubes.common.json_values import lookup
from nubes.common.messages import Paragraph, tr
from nubes.tools.sync.forms import plain_text, reported_params, with_random_defaults
from nubes.tools.sync.reported import ReportedOperation, ReportedService

Progress = Callable[[int, int | None], None]

_SERVICES_AT_ONCE = 6


@dataclass
class Discovered:
    services: dict[int, ReportedService] = field(default_factory=dict)
    absent: set[int] = field(default_factory=set)  # the platform says that it has no such service
    failures: dict[int, Paragraph] = field(default_factory=dict)  # why a service, or a part of it, was not read
    lists_operations: bool = False


class _Outline(Struct, frozen=True, rename="camel"):
    operations: tuple[AvailableOperation, ...]
    svc_short: str | None = None


async def discover(
    client: Client, known: Mapping[int, Service], requested: Collection[int], progress: Progress
) -> Discovered:
    """Reads the known services, the account's and the `requested`. Raises RequestError if the listing fails."""
    listing = await client.instances.listing()
    ids = sorted({*known, *requested, *(row.service_id for row in listing if row.service_id is not None)})
    reader = _Reader(client, listing, known)
    outlines = await for_each(ids, reader.outline, _SERVICES_AT_ONCE)
    reader.found.lists_operations = any(isinstance(outline, _Outline) for outline in outlines)
    outline_of = dict(zip(ids, outlines, strict=True))
    done = itertools.count(1)

    async def read(service_id: int) -> None:
        await reader.read(service_id, outline_of[service_id])
        progress(next(done), len(ids))

    await for_each(ids, read, _SERVICES_AT_ONCE)
    return reader.found


class _Reader:
    def __init__(self, client: Client, listing: Listing, known: Mapping[int, Service]) -> None:
        self.found = Discovered()
        self._client = client
        self._listing = listing
        self._known = known

    async def outline(self, service_id: int) -> _Outline | RequestError:
        """Reads a service's list of operations.

        [UNCERTAINTY] This request has been seen only on the legacy URL.
        """
        path = f"/services/{service_id}"
        try:
            return unwrap((await self._client.transport.get(path)).content, "svc", _Outline, f"GET {path}")
        except RequestError as error:
            return error

    async def read(self, service_id: int, outline: _Outline | RequestError) -> None:
        if isinstance(outline, _Outline):
            ids = {plain_text(offer.operation): offer.svc_operation_id for offer in outline.operations}
            await self._read_forms(service_id, outline.svc_short, ids, {}, offered=frozenset(ids))
        elif self.found.lists_operations and has_status(outline, 404):
            self.found.absent.add(service_id)
        else:
            await self._read_without_outline(service_id)

    async def _read_without_outline(self, service_id: int) -> None:
        known = self._known.get(service_id)
        rows = self._listing.of(service_id)
        try:
            seen = await self._ids_in_account(rows)
        except RequestError as error:
            self._fail(service_id, error)
            return
        guessed = (
            {catalogued.name: catalogued for catalogued in known.platform_operations if catalogued.name not in seen}
            if known
            else {}
        )
        if not seen and not guessed:
            self.found.failures[service_id] = tr("The API does not list its operations, and no instance shows them.")
            return
        ids = {name: catalogued.id for name, catalogued in guessed.items()} | seen
        await self._read_forms(service_id, rows[0].svc if rows else None, ids, guessed, offered=None)

    async def _ids_in_account(self, rows: list[InstanceSummary]) -> dict[str, int | None]:
        """Finds operation ids on the account's instances.

        What an instance offers depends on its status, and create shows only as an instance's last operation.
        """
        ids: dict[str, int | None] = {}
        for row in {row.status: row for row in rows}.values():
            instance = await self._client.instances.read(row.uid)
            if instance and instance.available_operations:
                ids |= {plain_text(offer.operation): offer.svc_operation_id for offer in instance.available_operations}
        created = (row.last_operation_uid for row in rows if row.last_operation == "create" and row.last_operation_uid)
        if uid := next(created, None):
            ids["create"] = (await self._client.operations.read(uid.lower())).svc_operation_id
        return {name: id_ for name, id_ in ids.items() if id_ is not None}

    async def _read_forms(
        self,
        service_id: int,
        name: str | None,
        ids: Mapping[str, int | None],
        guessed: Mapping[str, Operation],
        offered: frozenset[str] | None,
    ) -> None:
        operations = []
        for operation_name, operation_id in ids.items():
            try:
                if operation_id is None:
                    raise RequestError(tr("the id of {operation} is not known", operation=operation_name))
                operation = await self._form(operation_id, operation_name)
                if operation_name in guessed and not _resembles(operation, guessed[operation_name]):
                    raise RequestError(
                        tr("operation {id} seems to belong to another service on this stand", id=operation_id)
                    )
                if _has_new_default(operation, self._known.get(service_id)):
                    again = await self._form(operation_id, operation_name)
                    operation = replace(operation, params=with_random_defaults(operation.params, again.params))
                operations.append(operation)
            except RequestError as error:
                self._fail(service_id, error)
        if operations:
            unread = tuple(sorted(ids.keys() - {operation.name for operation in operations}))
            title = plain_text(name) or None
            self.found.services[service_id] = ReportedService(service_id, title, tuple(operations), unread, offered)
        else:
            self.found.failures.setdefault(service_id, tr("The platform lists no operation for it."))

    async def _form(self, operation_id: int, name: str) -> ReportedOperation:
        path = f"/instanceOperations/default/{operation_id}"
        try:
            reply = await self._client.transport.get(path)
        except RequestError as error:
            if not has_status(error, 404, 500):
                raise
            path = f"/serviceOperation/{operation_id}"
            reply = await self._client.transport.get(path)
        form = lookup(reply.content, "svcOperation")
        if not isinstance(form, dict) or "cfsParams" not in form:
            raise BadReplyError(
                tr("the Nubes API sent an unexpected reply"), tr("GET {path}: it holds no form.", path=path)
            )
        if plain_text(form.get("operation") or name) != name:
            raise RequestError(tr("operation {id} is not {name} on this stand", id=operation_id, name=name))
        return ReportedOperation(operation_id, name, reported_params(form, f"GET {path}"))

    def _fail(self, service_id: int, error: RequestError) -> None:
        message = error.message
        reason = message.headline
        if message.body:
            reason = tr("{error} ({cause})", error=message.headline, cause=message.body[0])
        self.found.failures.setdefault(service_id, reason)


def _resembles(remote: ReportedOperation, catalogued: Operation) -> bool:
    """Whether a form shares most parameters with ours. It names no service, and ids differ between stands."""
    shared = sum(catalogued.param(param.code) is not None for param in remote.params)
    return 2 * shared > max(len(remote.params), len(catalogued.params)) or not (remote.params or catalogued.params)


def _has_new_default(remote: ReportedOperation, known: Service | None) -> bool:
    catalogued = known.operation(remote.name) if known else None
    defaults: set[str | None] = {None}
    if catalogued:
        defaults.update(param.default for _, param in catalogued.walk())
    params = (each for param in remote.params for each in (param, *(param.fields or ())))
    return any(param.facts.get("default") not in defaults for param in params)
