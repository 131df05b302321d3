"""Which instances the filters of `nubes export` let through."""

from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase

from nubes.api.models import InstanceSummary
from nubes.catalog.catalog import Catalog
from nubes.tools.export.errors import ExportError
from nubes.values.basics import name_key


class Selection:
    def __init__(self, catalog: Catalog, services: Iterable[str], names: Iterable[str]) -> None:
        """Raises ExportError for a service that the catalogue does not have."""
        self._service_ids = {_service_id(catalog, service) for service in services}
        self._patterns = [name_key(name) for name in names]

    def __call__(self, row: InstanceSummary) -> bool:
        return self._has_service(row) and (not self._patterns or any(_fits(row, each) for each in self._patterns))

    def idle_patterns(self, rows: list[InstanceSummary]) -> list[str]:
        """A sentence for each name that matches nothing, which is most often a typo."""
        candidates = [row for row in rows if self._has_service(row)]
        names = {name_key(row.name): row.name for row in candidates}
        return [
            f'No instance matches --name "{pattern}".'
            + "".join(f' Did you mean "{names[key]}"?' for key in get_close_matches(pattern, names, n=1))
            for pattern in self._patterns
            if not any(_fits(row, pattern) for row in candidates)
        ]

    def _has_service(self, row: InstanceSummary) -> bool:
        return not self._service_ids or row.service_id in self._service_ids


def _fits(row: InstanceSummary, pattern: str) -> bool:
    name = name_key(row.name)
    # A name may itself hold brackets or a star.
    return pattern in (name, row.uid) or fnmatchcase(name, pattern.replace("[", "[[]"))


def _service_id(catalog: Catalog, written: str) -> int:
    if service := catalog.find_service(written):
        return service.id
    if resource_type := catalog.resource_types.get(written) or catalog.resource_types.get(f"nubes_{written}"):
        raise ExportError(
            f"{resource_type.type_name} is exported with its parent. Write --service {resource_type.service.name}."
        )
    names = sorted(service.name for service in catalog.services.values())
    nearest = get_close_matches(written.lower(), names, n=1)
    remedy = f"Did you mean {nearest[0]}?" if nearest else f"The services are {', '.join(names)}."
    raise ExportError(f'There is no service "{written}". {remedy}')
