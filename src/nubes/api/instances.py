"""Reading instances. Reads are shared and kept for the life of the client, unless asked for fresh."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING
from urllib.parse import quote

from nubes.api.backoff import ATTEMPTS
from nubes.api.cache import ReadCache
from nubes.api.errors import BadReplyError, NubesError, RequestError, StatusError, has_status
from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary, Status, unwrap
from nubes.api.vault import vault_value
from nubes.common.json_values import as_text, decode_json, is_uuid, lookup
from nubes.common.messages import tr

if TYPE_CHECKING:
    from nubes.api.transport import Transport

MAX_PAGES = 1000
_PAGE_SIZE = 100
_REREADS = 2


class Instances:
    """Reads the listing, instances, their secrets and the realms of a service."""

    def __init__(self, transport: "Transport") -> None:
        self._transport = transport
        self._listings: ReadCache[int | None, Listing] = ReadCache(self._list)
        self._details: ReadCache[str, Instance | None] = ReadCache(self._read)
        self._secrets: ReadCache[tuple[str, str, bool], str] = ReadCache(self._read_secret)
        self._realms: ReadCache[int, list[str]] = ReadCache(self._read_realms)

    async def listing(self, service_id: int | None = None, *, fresh: bool = False) -> Listing:
        """The instances of one service, or of the whole account."""
        if service_id is not None and not fresh and None in self._listings:
            return (await self._listings.get(None)).only(service_id)
        return await self._listings.get(service_id, fresh=fresh)

    async def named(self, service_id: int, name: str, *, fresh: bool = False) -> list[InstanceSummary]:
        """The instances of a service that have this name, without the deleted ones."""
        return (await self.listing(service_id, fresh=fresh)).named(service_id, name)

    async def read(self, uid: str, *, fresh: bool = False) -> Instance | None:
        """The instance, or None on a 404. A deleted instance is returned, with that status."""
        return await self._details.get(uid.strip().lower(), fresh=fresh)

    async def read_existing(self, uid: str, service_id: int | None, *, fresh: bool = False) -> Instance | None:
        """The instance, or None only if it is gone for certain, so that the caller may forget it."""
        instance = await self.read(uid, fresh=fresh)
        if instance is not None:
            return None if instance.status is Status.DELETED else instance
        # A wrong endpoint or a gateway also answers 404. The API's own 404 agrees with its listing.
        if await self.is_listed(uid, service_id, fresh=fresh):
            raise RequestError(
                tr("the Nubes API contradicts itself"),
                tr("Instance {uid} is in the listing, but reading it gives HTTP 404.", uid=uid),
                remedies=[tr("Run again later.")],
            )
        return None

    async def is_listed(self, uid: str, service_id: int | None, *, fresh: bool = True) -> bool:
        """Whether the listing has the instance, and not as deleted."""
        return uid.strip().lower() in (await self.listing(service_id, fresh=fresh)).by_uid

    async def secret(self, uid: str, name: str, accounts_secret: str | None = None, *, fresh: bool = False) -> str:
        """One field of the vault, which the redactor learns. `accounts_secret` is the field keyed by user names."""
        return await self._secrets.get((uid, name, name == accounts_secret), fresh=fresh)

    async def readable_secrets(
        self, instance: Instance, accounts_secret: str | None = None, *, fresh: bool = False
    ) -> tuple[dict[str, str], dict[str, NubesError]]:
        """The secrets that could be read, and the errors of those that could not, both by vault field."""

        async def read(field: str) -> tuple[str, str | NubesError]:
            try:
                return field, await self.secret(instance.uid, field, accounts_secret, fresh=fresh)
            except RequestError as error:
                return field, error

        results = await asyncio.gather(*map(read, instance.vault_fields))
        values = {field: result for field, result in results if isinstance(result, str)}
        return values, {field: result for field, result in results if isinstance(result, NubesError)}

    async def realms(self, service_id: int) -> list[str]:
        """The realms that this account may use for the service. [CONFIDENCE: 70%]"""
        return await self._realms.get(service_id)

    async def _read_realms(self, service_id: int) -> list[str]:
        reply = await self._transport.get("/resourceRealms/available", {"svcId": service_id})
        results = lookup(reply.content, "results")
        names = results if isinstance(results, list) else as_text(results).split(",")
        stripped = (as_text(name).strip() for name in names)
        return [name for name in stripped if name]

    async def _read(self, uid: str) -> Instance | None:
        """Reads again while the status lags, or a running instance could pass for a draft, or be suspended twice."""
        instance = await self._read_once(uid)
        for attempt in range(_REREADS):
            if instance and instance.text_may_lag:
                await self._transport.clock.sleep(self._transport.pace.retry(attempt))
                instance = await self._read_once(uid)
        return instance

    async def _read_once(self, uid: str) -> Instance | None:
        if not is_uuid(uid):
            raise RequestError(tr('"{uid}" is not an instance UUID', uid=uid))
        path = f"/instances/{uid}"
        try:
            reply = await self._transport.get(path)
        except StatusError as error:
            if has_status(error, 404):
                return None
            raise
        return unwrap(reply.content, "instance", Instance, f"GET {path}")

    async def _read_secret(self, key: tuple[str, str, bool]) -> str:
        uid, name, has_accounts = key
        reply = await self._transport.get(f"/instances/{uid}/vault/{quote(name, safe='')}", expect="text")
        value = vault_value(name, reply.body, has_accounts=has_accounts)
        self._transport.redactor.add([value, reply.content])
        with suppress(ValueError):  # the envelope may hold a text that is JSON in turn
            self._transport.redactor.add(decode_json(value))
        return value

    async def _list(self, service_id: int | None) -> Listing:
        """Reads all pages, and starts again if the list shrank meanwhile."""
        query: dict[str, str | int] = {"pageSize": _PAGE_SIZE}
        if service_id is not None:
            query["serviceId"] = service_id
        for attempt in range(ATTEMPTS):
            if attempt:
                await self._transport.clock.sleep(self._transport.pace.retry(attempt - 1))
            rows, shrank = await self._scan(query)
            if not shrank:
                # The filter is not certain to work, so it is applied here again.
                kept = (row for row in rows if service_id is None or row.service_id in (None, service_id))
                return Listing({row.uid: row for row in kept}.values(), service_id)
        raise RequestError(
            tr("the list of instances keeps changing"),
            tr(
                "GET /instances: the list shrank during each of {reads} reads, so an instance may be missing from it.",
                reads=ATTEMPTS,
            ),
            remedies=[tr("Run again when fewer instances are being deleted.")],
            transient=True,
        )

    async def _scan(self, query: dict[str, str | int]) -> tuple[list[InstanceSummary], bool]:
        """The rows, and whether the list shrank meanwhile, which can make a row slip between two pages."""
        rows: list[InstanceSummary] = []
        previous: list[InstanceSummary] = []
        totals: list[int] = []
        for number in range(1, MAX_PAGES + 1):
            content = (await self._transport.get("/instances", query | {"page": number})).content
            page = unwrap(content, "results", list[InstanceSummary], "GET /instances")
            if page and page == previous:
                break
            rows += page
            previous = page
            if isinstance(total := lookup(content, "total"), int):
                totals.append(total)
            # A short page proves nothing: the server may cap the page size.
            if not page or (totals and len(rows) >= totals[-1]):
                return rows, totals != sorted(totals)
            if totals and totals[-1] > MAX_PAGES * _PAGE_SIZE:
                break
        raise BadReplyError(
            tr("the Nubes API sent a list that does not end"),
            tr("GET /instances: it repeats itself or is over the limit of {pages} pages.", pages=MAX_PAGES),
            remedies=[tr("Check api_endpoint.")],
        )
