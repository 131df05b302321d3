"""Compares each of the platform's services with the catalogue in force."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from nubes.api.client import Client
from nubes.catalog.catalog import Catalog
from nubes.catalog.loading.loader import Sources, read_sources, with_user_sources
from nubes.catalog.loading.paths import catalog_files, shipped_files
from nubes.catalog.loading.shipped import shipped_services
from nubes.catalog.model import Service
from nubes.catalog.names import TYPE_PREFIX
from nubes.common.messages import Paragraph, tr
from nubes.tools.sync.differences import Change, compare
from nubes.tools.sync.discovery import Discovered, Progress, discover


@dataclass(frozen=True)
class Baseline:
    """The catalogue in force, and the files that it comes from."""

    user: Sources
    facts: dict[int, Service]  # with no correction applied
    catalog: Catalog

    @classmethod
    def load(cls, places: Iterable[Path]) -> "Baseline":
        """Raises CatalogError."""
        user = read_sources(catalog_files(places))
        sources = read_sources(shipped_files()).services | user.services
        facts = {service_id: service for service_id, (_, service) in sources.items()}
        return cls(user, facts, Catalog(with_user_sources(shipped_services(), user)))


@dataclass(frozen=True)
class Outcome:
    """How one service compares."""

    id: int
    name: str | None
    state: Literal["same", "changed", "new", "absent", "unread"]
    facts: Service | None = None  # up to date
    changes: tuple[Change, ...] = ()
    failure: "Paragraph | None" = None  # why it, or a part of it, was not checked

    @property
    def title(self) -> str:
        return f"{self.id} {self.name}" if self.name else str(self.id)

    @property
    def notable_changes(self) -> list[Change]:
        return [change for change in self.changes if not change.harmless]


@dataclass(frozen=True)
class Survey:
    outcomes: list[Outcome]
    lists_operations: bool

    def having(self, *states: str) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.state in states]


async def take_survey(client: Client, baseline: Baseline, requested: Collection[int], progress: Progress) -> Survey:
    """Reads and compares the known services, the account's, and those in `requested`."""
    found = await discover(client, baseline.facts, requested, progress)
    ids = sorted({*found.services, *found.absent, *found.failures})
    taken = set(baseline.catalog.resource_types)
    return Survey([_outcome(service_id, found, baseline, taken) for service_id in ids], found.lists_operations)


def _outcome(service_id: int, found: Discovered, baseline: Baseline, taken: set[str]) -> Outcome:
    known, reported = baseline.facts.get(service_id), found.services.get(service_id)
    failure = found.failures.get(service_id)
    if reported is None:
        name = known.name if known else None
        return Outcome(service_id, name, "absent" if service_id in found.absent else "unread", failure=failure)
    comparison = compare(reported, known, baseline.catalog.services.get(service_id))
    facts = comparison.facts if known else _with_free_name(comparison.facts, taken)
    if reported.unread:
        failure = tr("{operations}: {reason}", operations=", ".join(reported.unread), reason=failure)
    changes = tuple(comparison.changes)
    if known is None:
        return Outcome(service_id, facts.name, "new", facts, changes, failure)
    return Outcome(service_id, facts.name, "changed" if changes else "same", facts, changes, failure)


def _with_free_name(service: Service, taken: set[str]) -> Service:
    if TYPE_PREFIX + service.name in taken:
        service = replace(service, service=replace(service.service, name=f"{service.name}_{service.id}"))
    taken.add(TYPE_PREFIX + service.name)
    return service
