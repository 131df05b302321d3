"""What the rules read from the cloud. The client keeps the answers, and a read that fails raises NotChecked."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Hashable
from datetime import datetime
from typing import TYPE_CHECKING, TypeVar

from nubes.advisor.findings import NotChecked
from nubes.api.cache import ReadCache
from nubes.api.errors import NubesError, StoppedError
from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary
from nubes.common.json_values import is_uuid
from nubes.common.messages import Text, tr
from nubes.common.settings import Settings

if TYPE_CHECKING:
    from nubes.api.client import Client

_T = TypeVar("_T")
# Each failure has had its retries. So many in a row are an outage, and a plan must not sit through a thousand.
_GIVE_UP_AFTER = 8


class Cloud:
    def __init__(self, connect: "Callable[[], Client] | None" = None, arguments: Settings | None = None) -> None:
        """With no `connect` it is offline, and asks no server. `arguments` has the s3_* settings."""
        self._connect = connect
        self._arguments = arguments or Settings({}, {})
        self._buckets: ReadCache[int, list[str]] = ReadCache(self._find_empty_buckets)
        # How each read has ended: with None, or with its failure.
        self._outcomes: dict[tuple[Text, Hashable], NotChecked | None] = {}
        self._failures: defaultdict[Text, list[NotChecked]] = defaultdict(list)  # since a sensor last succeeded

    async def listing(self) -> Listing:
        return await self._sense(tr("The account cannot be listed."), None, lambda client: client.instances.listing())

    async def instance(self, uid: str) -> Instance:
        failure = tr("An instance cannot be read.")
        instance = await self._sense(failure, uid, lambda client: client.instances.read(uid))
        if instance is None:
            raise NotChecked(failure, tr("Instance {uid} no longer exists.", uid=uid), skip_reason=failure)
        return instance

    async def realms(self, service_id: int) -> list[str]:
        failure = tr("The realms on offer cannot be read.")
        realms = await self._sense(failure, service_id, lambda client: client.instances.realms(service_id))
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
            record = await client.operations.read_cached(uid)
            try:
                return datetime.fromisoformat(record.dt_finish or "").astimezone()
            except ValueError:
                return None

        return await self._sense(tr("An instance's last operation cannot be read."), uid, ask)

    async def empty_buckets(self, enough: int) -> list[str]:
        """Of the buckets that the S3 keys own. The search ends once it has found `enough`."""
        return await self._sense(tr("S3 cannot be read."), enough, lambda _: self._buckets.get(enough))

    async def _find_empty_buckets(self, enough: int) -> list[str]:
        from nubes.advisor.s3_probe import empty_buckets

        return await empty_buckets(self._arguments, enough)

    async def _sense(self, sensor: Text, subject: Hashable, ask: "Callable[[Client], Awaitable[_T]]") -> _T:
        """Reads through `ask`, and words a failure as `sensor`. A read that has failed is not tried again."""
        if self._connect is None:
            raise NotChecked(tr("It needs the cloud, and this run is offline."))
        key, failures = (sensor, subject), self._failures[sensor]
        if key not in self._outcomes and len(failures) >= _GIVE_UP_AFTER:
            self._outcomes[key] = failures[-1]
        if earlier := self._outcomes.get(key):
            raise earlier.copy()
        try:
            answer = await ask(self._connect())
        except StoppedError:
            raise
        except NubesError as error:
            failure = NotChecked(sensor, error.message, skip_reason=sensor)
            # Callers that shared one request count as one failure.
            if key not in self._outcomes:
                self._outcomes[key] = failure
                failures.append(failure)
            raise failure.copy() from None
        if key not in self._outcomes:
            self._outcomes[key] = None
            failures.clear()
        return answer
