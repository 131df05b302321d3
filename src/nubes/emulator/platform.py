"""What all accounts share: the catalogue, the clock, the switches and the settings."""

import random
from collections import defaultdict
from collections.abc import Callable

from nubes.catalog.catalog import Catalog
from nubes.catalog.model import Param
from nubes.catalog.resource_types import SubresourceType
from nubes.emulator.catalog_edits import numbered
from nubes.emulator.switches import SWITCHES


class Platform:
    def __init__(
        self, catalog: Catalog, clock: Callable[[], float], seed: int | None, *, job_seconds: float, max_page_size: int
    ) -> None:
        self.switches = {switch.name: switch.default for switch in SWITCHES.values()}
        self.disabled_rules: set[str] = set()
        self.job_seconds, self.max_page_size = job_seconds, max_page_size
        self.clock, self.clock_offset = clock, 0.0
        self.random = random.Random(seed)
        self.serve(numbered(catalog))

    def serve(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.params_by_path: dict[int, dict[str, Param]] = {}
        self.subresource_types: dict[int, dict[str, SubresourceType]] = defaultdict(dict)
        for service_id, instance_type in catalog.instances.items():
            self.params_by_path[service_id] = {
                path: attribute.param for path, attribute in instance_type.attributes.items()
            }
        for resource_type in catalog.resource_types.values():
            if isinstance(resource_type, SubresourceType):
                self.subresource_types[resource_type.service.id][resource_type.name] = resource_type
