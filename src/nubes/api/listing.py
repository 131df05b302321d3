"""The platform's list of instances, and the one look-up from a name or a UUID to an instance."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from nubes.api.models import InstanceSummary, Status
from nubes.values.basics import name_key


class Listing:
    """The instances of the account or of one service. Iterating leaves out the deleted ones.

    Names are compared ignoring case and surrounding spaces. No look-up scans the whole list.
    """

    def __init__(self, summaries: Iterable[InstanceSummary] = (), service_id: int | None = None) -> None:
        """In the listing of `service_id`, an instance that names no service belongs to that one."""
        self.with_deleted = list(summaries)
        self.by_uid: dict[str, InstanceSummary] = {}
        self.deleted: list[InstanceSummary] = []
        self._by_service: defaultdict[int | None, list[InstanceSummary]] = defaultdict(list)
        self._by_name: defaultdict[tuple[int | None, str], list[InstanceSummary]] = defaultdict(list)
        self._parts: dict[int, Listing] = {}
        for summary in self.with_deleted:
            service = service_id if summary.service_id is None else summary.service_id
            name = name_key(summary.name)
            for key in {(service, name), (None, name)}:
                self._by_name[key].append(summary)
            if summary.status is Status.DELETED:
                self.deleted.append(summary)
            else:
                self.by_uid[summary.uid] = summary
                self._by_service[service].append(summary)

    def __iter__(self) -> Iterator[InstanceSummary]:
        return iter(self.by_uid.values())

    def __len__(self) -> int:
        return len(self.by_uid)

    def of(self, service_id: int | None) -> list[InstanceSummary]:
        """The instances of a service, or of any with None."""
        return list(self) if service_id is None else self._by_service.get(service_id, [])

    def named(self, service_id: int | None, name: str) -> list[InstanceSummary]:
        """The instances that have this name, in a service or in any with None."""
        return [summary for summary in self.namesakes(service_id, name) if summary.uid in self.by_uid]

    def namesakes(self, service_id: int | None, name: str) -> list[InstanceSummary]:
        """Like `named`, with the deleted instances too, since they may still hold their names."""
        return self._by_name.get((service_id, name_key(name)), [])

    def last_operation_uid(self, uid: str) -> str | None:
        """The UUID of an instance's latest operation, which only the listing gives."""
        summary = self.by_uid.get(uid)
        return summary.last_operation_uid.lower() if summary and summary.last_operation_uid else None

    def only(self, service_id: int) -> "Listing":
        """The listing of one service."""
        if service_id not in self._parts:
            self._parts[service_id] = Listing(each for each in self.with_deleted if each.service_id == service_id)
        return self._parts[service_id]
