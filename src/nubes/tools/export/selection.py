"""Applies the --service and --name filters of `nubes export`."""

from collections.abc import Iterable
from difflib import get_close_matches
from fnmatch import fnmatchcase

from nubes.api.listing import Listing
from nubes.api.models import InstanceSummary
from nubes.catalog.catalog import Catalog
from nubes.common.messages import tr
from nubes.tools.export.errors import ExportError
from nubes.values.basics import name_key


class Selection:
    """Tells whether an instance passes the filters."""

    def __init__(self, catalog: Catalog, services: Iterable[str], names: Iterable[str]) -> None:
        """Raises ExportError for a service that the catalogue does not have."""
        self._service_ids = {_service_id(catalog, service) for service in services}
        self._patterns = [name_key(name) for name in names]

    def __call__(self, summary: InstanceSummary) -> bool:
        return self._has_service(summary) and (
            not self._patterns or any(_matches(summary, each) for each in self._patterns)
        )

    def check_patterns(self, listing: Listing) -> None:
        """Raises ExportError if a name matches no instance, which is most often a typo."""
        candidates = [summary for summary in listing if self._has_service(summary)]
        names = {name_key(summary.name): summary.name for summary in candidates}
        problems = []
        for pattern in self._patterns:
            if any(_matches(summary, pattern) for summary in candidates):
                continue
            if nearest := get_close_matches(pattern, names, n=1):
                problems.append(
                    tr(
                        'No instance matches --name "{pattern}". Did you mean "{name}"?',
                        pattern=pattern,
                        name=names[nearest[0]],
                    )
                )
            else:
                problems.append(tr('No instance matches --name "{pattern}".', pattern=pattern))
        if problems:
            raise ExportError(
                problems[0], *problems[1:], remedies=[tr("Nothing was written. Correct --name, then export again.")]
            )

    def _has_service(self, summary: InstanceSummary) -> bool:
        return not self._service_ids or summary.service_id in self._service_ids


def _matches(summary: InstanceSummary, pattern: str) -> bool:
    name = name_key(summary.name)
    # A name may itself hold brackets or a star.
    return pattern in (name, summary.uid) or fnmatchcase(name, pattern.replace("[", "[[]"))


def _service_id(catalog: Catalog, written: str) -> int:
    if service := catalog.find_service(written):
        return service.id
    if resource_type := catalog.resource_types.get(written) or catalog.resource_types.get(f"nubes_{written}"):
        raise ExportError(
            tr(
                "{type} is exported with its parent. Write --service {service}.",
                type=resource_type.type_name,
                service=resource_type.service.name,
            )
        )
    names = sorted(service.name for service in catalog.services.values())
    if nearest := get_close_matches(written.lower(), names, n=1):
        raise ExportError(tr('There is no service "{name}". Did you mean {nearest}?', name=written, nearest=nearest[0]))
    raise ExportError(
        tr('There is no service "{name}". The services are {names}.', name=written, names=", ".join(names))
    )
