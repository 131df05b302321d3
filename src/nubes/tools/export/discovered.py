"""The resources that an export has found in the account."""

from dataclasses import dataclass, field

from nubes.api.models import Instance
from nubes.catalog.resource_types import ResourceType
from nubes.common.messages import Paragraph, Text
from nubes.tools.export.owners import Owner
from nubes.values.basics import Values


@dataclass
class DiscoveredResource:
    """A cloud object, as the resource that would manage it."""

    resource_type: ResourceType
    instance: Instance  # itself, or its parent
    import_id: str
    label: str
    values: Values  # as the platform returned them, masks included
    omitted: set[str] = field(default_factory=set)  # paths that this resource must not set
    comments: list[Text] = field(default_factory=list)
    owner: Owner | None = None  # the resource of the folder that already manages it

    @property
    def address(self) -> str:
        return f"{self.resource_type.type_name}.{self.label}"


@dataclass
class Discovery:
    """All that was found, sorted by what the export does with it."""

    found: list[DiscoveredResource] = field(default_factory=list)  # to be added
    managed: list[DiscoveredResource] = field(default_factory=list)
    left_out: list[Paragraph] = field(default_factory=list)  # what, and why
