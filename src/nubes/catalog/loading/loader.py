"""Joins service files with their corrections, and fails at the first that is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from nubes.catalog.loading.checks import problems
from nubes.catalog.loading.corrections import Corrections, apply_corrections
from nubes.catalog.loading.files import read_file
from nubes.catalog.loading.shipped import DATA, shipped_files
from nubes.catalog.model import CatalogError, Operation, Service
from nubes.common.files import unreadable

__all__ = [
    "Sources", "catalog_files", "corrected_services", "read_sources", "shipped_files", "with_user_sources",
]  # fmt: skip

_Overlay = tuple[Path, Corrections]


@dataclass(frozen=True)
class Sources:
    """Files as they were written, before any correction is applied."""

    services: dict[int, tuple[Path, Service]]
    corrections: list[_Overlay]


def catalog_files(places: Iterable[Path]) -> list[Path]:
    files = []
    for place in places:
        try:
            files += sorted(filter(_is_catalog_file, place.iterdir()))
        except NotADirectoryError:
            files.append(place)
        except OSError as error:
            raise CatalogError(f"{unreadable(place, error)} Check NUBES_CATALOG_PATH.") from None
    return files


def read_sources(files: Iterable[Path]) -> Sources:
    """A later file with the same service id replaces an earlier one."""
    sources = Sources({}, [])
    for path in files:
        content = read_file(path)
        if isinstance(content, Service):
            sources.services[content.id] = (path, content)
        else:
            sources.corrections.append((path, content))
    return sources


def corrected_services(sources: Sources) -> list[Service]:
    _check_targets(sources.corrections, set(sources.services))
    return [_corrected(path, service, sources.corrections) for path, service in sources.services.values()]


def with_user_sources(shipped: Iterable[Service], user: Sources) -> list[Service]:
    """The corrected shipped services, replaced, added to and further corrected by the user's files."""
    services = {service.id: service for service in shipped}
    _check_targets(user.corrections, {*services, *user.services})
    for service in list(services.values()):
        is_touched = any(overlay.service in (None, service.id) for _, overlay in user.corrections)
        if is_touched and service.id not in user.services:
            path = DATA / "services" / f"{service.id}_{service.name}.yaml"
            services[service.id] = _corrected(path, service, user.corrections)
    ours = read_sources(_shipped_corrections(user.services)).corrections
    for path, service in user.services.values():
        services[service.id] = _corrected(path, service, ours + user.corrections)
    return list(services.values())


def _shipped_corrections(service_ids: Iterable[int]) -> list[Path]:
    prefixes = tuple(f"{service_id}_" for service_id in service_ids)
    files = DATA.glob("corrections/*.yaml") if prefixes else ()
    return [path for path in files if path.name.startswith(("all_", *prefixes))]


def _check_targets(overlays: list[_Overlay], known: set[int]) -> None:
    for path, overlay in overlays:
        if overlay.service is not None and overlay.service not in known:
            raise CatalogError(f"{path}: service: no service file has the id {overlay.service}.")
        if overlay.service is None and overlay.modifiers:
            raise CatalogError(f"{path}: service: it is missing. Give the id of the service that has these modifiers.")


def _corrected(path: Path, service: Service, overlays: list[_Overlay]) -> Service:
    service = _with_implied_operations(service)
    blamed = [path]
    # Ours before the user's, and among each those for every service first, so that the more particular wins.
    for source, overlay in sorted(overlays, key=lambda entry: (not _is_shipped(entry[0]), entry[1].service or 0)):
        if overlay.service not in (None, service.id):
            continue
        is_current = overlay.service is not None and (_is_shipped(path) or not _is_shipped(source))
        service = apply_corrections(service, overlay, str(source), must_match=is_current)
        if is_current or not _is_shipped(source):
            blamed.append(source)
    for problem in problems(service):
        suspects = [file for file in blamed if not _is_shipped(file)] or blamed
        raise CatalogError(f"{' with '.join(map(str, suspects))}: {problem}")
    return service


def _with_implied_operations(service: Service) -> Service:
    """A file may list the platform's modify only as a modifier, which then carries its ids."""
    for modifier in service.operations:
        has_ids = modifier.id is not None or any(param.id is not None for param in modifier.params)
        if modifier.kind == "modifier" and modifier.action == "modify" and has_ids and not service.operation("modify"):
            modify = Operation(id=modifier.id, name="modify", kind="instance", action="modify", params=modifier.params)
            service = replace(service, operations=(*service.operations, modify))
    return service


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(DATA)


def _is_catalog_file(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml") and not path.name.startswith(".")
