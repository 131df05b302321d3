"""What `terraform query` finds: one list resource for each type of instance."""

import asyncio
from collections.abc import Mapping

from nubes.api.models import InstanceSummary, Status
from nubes.catalog.resource_types import InstanceType
from nubes.common.messages import Message, tr
from nubes.common.terminal import printable
from nubes.plugin.contract import Listed, ListResource, Resource
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Object, Schema
from nubes.provider.filters import check_filters, filtered
from nubes.provider.generated_config import without_secrets
from nubes.provider.session import Session

# An instance in one of these has nothing to import.
_NEVER_LISTED = (Status.DELETED, Status.NOT_CREATED, Status.CREATING)
_STATUSES = [status.value for status in Status if status not in _NEVER_LISTED]


class InstanceList:
    schema = Schema(
        description="The instances of this type that pass every filter, by name. Drafts and deleted ones never show.",
        attributes={
            "resource_name": Attribute("string", "Only this display name, ignoring case.", optional=True),
            "name_regex": Attribute("string", "Only names in which this Python pattern is found.", optional=True),
            "status": Attribute(
                "string", f"Only this status: {', '.join(f'`{status}`' for status in _STATUSES)}.", optional=True
            ),
        },
    )

    def __init__(self, session: Session, resource_type: InstanceType, resource: Resource) -> None:
        self._session = session
        self._resource_type = resource_type
        self._resource = resource
        self._subject = f"list.{resource_type.type_name}"

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        check_filters(self._subject, config, _STATUSES, diagnostics)

    async def search(self, config: Object, limit: int, diagnostics: Diagnostics, *, whole: bool) -> list[Listed]:
        found: list[Listed] = []
        async with self._session.reporting(self._subject, diagnostics):
            rows = await self._matching(config, diagnostics)
            # One that has gone since the listing leaves room for the next.
            while rows and len(found) < limit and not diagnostics.failed:
                room = limit - len(found)
                batch, rows = rows[:room], rows[room:]
                states = await self._read_all(batch, diagnostics) if whole else [{"id": row.uid} for row in batch]
                found += [Listed(printable(row.name), state) for row, state in zip(batch, states, strict=True) if state]
            if rows and not diagnostics.failed:
                diagnostics.add_warning(_cut_short(limit, len(found) + len(rows)), subject=self._subject)
        return [] if diagnostics.failed else found

    async def _matching(self, config: Object, diagnostics: Diagnostics) -> list[InstanceSummary]:
        service_id, name = self._resource_type.service.id, config["resource_name"]
        listing = await self._session.client.instances.listing(service_id)
        rows = listing.of(service_id) if name is None else listing.named(service_id, name)
        rows = [row for row in filtered(rows, config) if row.status not in _NEVER_LISTED]
        if unnamed := [row.uid for row in rows if not row.name.strip()]:
            diagnostics.add_warning(_unnamed(unnamed), subject=self._subject)
        return [row for row in rows if row.name.strip()]

    async def _read_all(self, rows: list[InstanceSummary], diagnostics: Diagnostics) -> list[Object | None]:
        """Reads the instances side by side. Only the first failure is reported, as the others mostly repeat it."""
        reports = [Diagnostics() for _ in rows]
        states = await asyncio.gather(*map(self._read, rows, reports))
        for report in reports:
            if not diagnostics.failed:
                diagnostics.extend(report)
        return states

    async def _read(self, row: InstanceSummary, diagnostics: Diagnostics) -> Object | None:
        """The state that an import would give, without its secrets, which `query -json` would print."""
        async with self._session.reporting(self._subject, diagnostics):
            instance = await self._session.client.instances.read_existing(row.uid, self._resource_type.service.id)
            if instance is None or instance.status in _NEVER_LISTED:
                return None
            stored = await self._resource.import_state(row.uid, diagnostics)
            if stored.state is not None:
                stored = await self._resource.read(stored, diagnostics)
            return stored.state and without_secrets(self._resource_type, self._resource.schema.attributes, stored.state)
        return None


def list_resources(session: Session, resources: Mapping[str, Resource]) -> dict[str, ListResource]:
    return {
        each.type_name: InstanceList(session, each, resources[each.type_name])
        for each in session.catalog.instances.values()
    }


def _cut_short(limit: int, total: int) -> Message:
    return Message(
        tr("the list shows only {limit} of {total} instances", limit=limit, total=total),
        tr("Terraform stops at the limit of the list block, which is 100 by default."),
        remedies=[
            tr("To get them all, set limit = {total} or more in the list block.", total=total),
            tr("To get fewer, filter by resource_name, name_regex or status in its config block."),
        ],
    )


def _unnamed(uids: list[str]) -> Message:
    return Message(
        tr("instances with no name are left out"),
        tr("A resource needs a resource_name, and these have none: {uids}.", uids=", ".join(uids)),
    )
