"""What the data sources share."""

from abc import ABC, abstractmethod
from difflib import get_close_matches
from typing import TYPE_CHECKING, ClassVar

from nubes.api.listing import Listing
from nubes.api.models import Instance, InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Attribute, Nested, Object, Schema, Type

if TYPE_CHECKING:
    from nubes.provider.session import Session

SERVICE_FORMS = "A name such as `postgres`, an id such as `90`, or a resource type such as `nubes_postgres`."
STATUSES = [status.value for status in Status if status is not Status.DELETED]


def output(type_: Type | Nested, description: str, *, sensitive: bool = False) -> Attribute:
    return Attribute(type_, description, computed=True, sensitive=sensitive)


# What the listing says of an instance.
SUMMARY = {
    "id": output("string", "The UUID, in lower case."),
    "resource_name": output("string", "The display name."),
    "service": output("string", "The service's name, or its id if the catalogue lacks it."),
    "service_id": output("number", "The service's id."),
    "resource_type": output("string", "The resource type that manages such an instance, if there is one."),
    "status": output("string", f"One of: {', '.join(f'`{status}`' for status in STATUSES)}."),
    "status_raw": output("string", "The status in the platform's own words."),
}


def summary_of(catalog: Catalog, found: InstanceSummary | Instance) -> Object:
    resource_type = catalog.instances.get(found.service_id or 0)
    return {
        "id": found.uid,
        "resource_name": found.name,
        "service": resource_type.service.name if resource_type else str(found.service_id or "unknown"),
        "service_id": found.service_id,
        "resource_type": resource_type.type_name if resource_type else None,
        "status": found.status.value,
        "status_raw": found.status_raw,
    }


class Source(ABC):
    type_name: ClassVar[str]
    schema: Schema

    def __init__(self, session: "Session") -> None:
        self.session = session
        self.subject = f"data.{self.type_name}"

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        written = config.get("service")
        if isinstance(written, str) and self.service_id(config) is None:
            names = [service.name for service in self.session.catalog.services.values()]
            nearest = get_close_matches(written.lower().removeprefix("nubes_"), names, n=1, cutoff=0)[0]
            diagnostics.add_error(
                Message(
                    tr("no such service"),
                    tr(
                        "{name} is not in the catalogue. The nearest is {nearest}.",
                        name=quoted(written),
                        nearest=nearest,
                    ),
                    remedies=[
                        tr("Write a name such as `postgres`, an id such as `90`, or a type such as `nubes_postgres`.")
                    ],
                ),
                subject=self.subject,
                path=("service",),
            )

    async def read(self, config: Object, diagnostics: Diagnostics) -> Object | None:
        async with self.session.reporting(self.subject, diagnostics):
            found = await self.look(config, diagnostics)
            # Terraform wants what was written to come back as it was.
            written = {name: value for name, value in config.items() if value is not None}
            return dict.fromkeys(self.schema.attributes) | found | written
        return None

    @abstractmethod
    async def look(self, config: Object, diagnostics: Diagnostics) -> Object:
        """Raises NubesError."""

    @property
    def fresh(self) -> bool:
        """During an apply, what was read before may have been changed by a resource since."""
        return self.session.apply_tracker.has_started

    async def listing(self) -> Listing:
        """The one listing of the account that a whole plan shares."""
        return await self.session.client.instances.listing(fresh=self.fresh)

    def service_id(self, config: Object) -> int | None:
        """An id need not be in the catalogue: the account can hold services that are newer than it."""
        written = (config.get("service") or "").strip()
        service = self.session.catalog.find_service(written)
        return service.id if service else int(written) if written.isdecimal() else None
