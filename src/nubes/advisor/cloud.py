"""The sensors. Each asks at most once, and one that cannot read raises NotChecked."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from nubes.advisor.findings import NotChecked
from nubes.api.errors import NubesError, StoppedError
from nubes.api.models import Instance, InstanceSummary, Status
from nubes.common.json_values import is_uuid
from nubes.common.messages import Text, tr
from nubes.common.settings import Settings
from nubes.values.basics import name_key

if TYPE_CHECKING:
    from nubes.api.client import Client

_T = TypeVar("_T")
# Each failure has had its retries. So many in a row are an outage, and a plan must not sit through a thousand.
_GIVE_UP_AFTER = 8


class Listing:
    """The account's listing, indexed."""

    def __init__(self, rows: Iterable[InstanceSummary]) -> None:
        self.by_uid: dict[str, InstanceSummary] = {}  # without the deleted ones
        self._by_service: defaultdict[int | None, list[InstanceSummary]] = defaultdict(list)
        self._by_name: defaultdict[tuple[int | None, str], list[InstanceSummary]] = defaultdict(list)
        for row in rows:
            self._by_name[row.service_id, name_key(row.name)].append(row)
            if row.status is not Status.DELETED:
                self.by_uid[row.uid] = row
                self._by_service[row.service_id].append(row)

    def of(self, service_id: int) -> list[InstanceSummary]:
        return self._by_service.get(service_id, [])

    def namesakes(self, service_id: int, name: str) -> list[InstanceSummary]:
        """Deleted ones too."""
        return self._by_name.get((service_id, name_key(name)), [])

    def named(self, service_id: int, name: str) -> list[InstanceSummary]:
        return [row for row in self.namesakes(service_id, name) if row.uid in self.by_uid]


class Cloud:
    def __init__(self, connect: "Callable[[], Client] | None" = None, arguments: Settings | None = None) -> None:
        """With no `connect` it is offline, and asks no server. `arguments` has the s3_* settings."""
        self._connect = connect
        self._arguments = arguments or Settings({}, {})
        self._turns: defaultdict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._answers: dict[Hashable, Any] = {}
        self._failures: defaultdict[Text, list[NotChecked]] = defaultdict(list)  # since a sensor last succeeded

    async def listing(self) -> Listing:
        async def ask(client: "Client") -> Listing:
            return Listing(await client.instances.with_deleted())

        return await self._once(tr("The account cannot be listed."), None, ask)

    async def instance(self, uid: str) -> Instance:
        failure = tr("An instance cannot be read.")
        instance = await self._once(failure, uid, lambda client: client.instances.read(uid))
        if instance is None:
            raise NotChecked(failure, tr("Instance {uid} no longer exists.", uid=uid), skip_reason=failure)
        return instance

    async def realms(self, service_id: int) -> list[str]:
        failure = tr("The realms on offer cannot be read.")
        realms = await self._once(failure, service_id, lambda client: client.instances.realms(service_id))
        if not realms:
            raise NotChecked(
                failure,
                tr("The platform names none for service {service_id}.", service_id=service_id),
                skip_reason=failure,
            )
        return realms

    async def last_operation_end(self, row: InstanceSummary) -> datetime | None:
        if not is_uuid(row.last_operation_uid):
            return None
        uid = str(row.last_operation_uid).lower()

        async def ask(client: "Client") -> datetime | None:
            record = await client.operations.read(uid)
            try:
                return datetime.fromisoformat(record.dt_finish or "").astimezone()
            except ValueError:
                return None

        return await self._once(tr("An instance's last operation cannot be read."), uid, ask)

    async def empty_buckets(self, enough: int) -> list[str]:
        """Of the buckets that the S3 keys own. The search ends once it has found `enough`."""
        from nubes.advisor.s3_probe import empty_buckets

        return await self._once(tr("S3 cannot be read."), enough, lambda _: empty_buckets(self._arguments, enough))

    async def _once(self, sensor: Text, subject: Hashable, ask: "Callable[[Client], Awaitable[_T]]") -> _T:
        """`sensor` is how its failure is worded. That is kept too, or each resource would sit through the retries."""
        key = (sensor, subject)
        if key not in self._answers:
            async with self._turns[key]:
                if key not in self._answers:
                    self._answers[key] = await self._answer(sensor, ask)
            self._turns.pop(key, None)
        answer: _T = self._answers[key]
        if isinstance(answer, NotChecked):
            raise answer.copy()
        return answer

    async def _answer(self, sensor: Text, ask: "Callable[[Client], Awaitable[_T]]") -> _T | NotChecked:
        if self._connect is None:
            return NotChecked(tr("It needs the cloud, and this run is offline."))
        failures = self._failures[sensor]
        if len(failures) < _GIVE_UP_AFTER:
            try:
                answer = await ask(self._connect())
            except StoppedError:
                raise
            except NubesError as error:
                failures.append(NotChecked(sensor, error.message, skip_reason=sensor))
            else:
                failures.clear()
                return answer
        return failures[-1]
