"""Joins service files with their corrections, and fails at the first that is wrong."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from nubes.catalog.loading.checks import problems
from nubes.catalog.loading.corrections import Corrections, apply_corrections
from nubes.catalog.loading.files import read_file
from nubes.catalog.loading.paths import DATA, is_shipped
from nubes.catalog.model import CatalogError, Operation, Service, ServiceInfo
from nubes.catalog.typed import located
from nubes.common.messages import tr

_Overlay = tuple[Path, Corrections]


@dataclass(frozen=True)
class Sources:
    """Files as they were written, before any correction is applied."""

    services: dict[int, tuple[Path, Service]]
    corrections: list[_Overlay]


def read_sources(files: Iterable[Path]) -> Sources:
    """Reads the files. A later file with the same service id replaces an earlier one."""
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
    shipped_corrections = read_sources(_shipped_corrections(user.services)).corrections
    for path, service in user.services.values():
        services[service.id] = _corrected(path, service, shipped_corrections + user.corrections)
    return list(services.values())


def generic_service(service_id: int) -> Service:
    """A service with no operations, and only what the shipped corrections say of every service."""
    service = Service(service=ServiceInfo(id=service_id, name="unknown"), operations=())
    for source, overlay in read_sources(DATA.glob("corrections/all_*.yaml")).corrections:
        service = apply_corrections(service, overlay, str(source), must_match=False)
    return service


def _shipped_corrections(service_ids: Iterable[int]) -> list[Path]:
    prefixes = tuple(f"{service_id}_" for service_id in service_ids)
    if not prefixes:
        return []
    return [path for path in DATA.glob("corrections/*.yaml") if path.name.startswith(("all_", *prefixes))]


def _check_targets(overlays: list[_Overlay], known: set[int]) -> None:
    for path, overlay in overlays:
        if overlay.service is not None and overlay.service not in known:
            problem = tr("no service file has the id {id}.", id=overlay.service)
            raise CatalogError(located(f"{path}: service", problem))
        if overlay.service is None and overlay.modifiers:
            problem = tr("it is missing. Give the id of the service that has these modifiers.")
            raise CatalogError(located(f"{path}: service", problem))


def _corrected(path: Path, service: Service, overlays: list[_Overlay]) -> Service:
    """Applies the corrections to the service in the file at `path`, and checks the result."""
    service = _with_implied_operations(service)
    contributors = [path]
    for source, overlay in sorted(overlays, key=_precedence):
        if overlay.service not in (None, service.id):
            continue
        # A shipped correction may have lost its target in a user's newer service file.
        must_match = overlay.service is not None and (is_shipped(path) or not is_shipped(source))
        service = apply_corrections(service, overlay, str(source), must_match=must_match)
        if must_match or not is_shipped(source):
            contributors.append(source)
    if problem := next(problems(service), None):
        suspects = [file for file in contributors if not is_shipped(file)] or contributors
        raise CatalogError(located(", ".join(map(str, suspects)), problem))
    return service


def _precedence(entry: _Overlay) -> tuple[bool, int]:
    """Sorts shipped corrections before the user's, and those for every service first. The later one wins."""
    source, overlay = entry
    return not is_shipped(source), overlay.service or 0


def _with_implied_operations(service: Service) -> Service:
    """Adds the platform's modify, if the file lists it only as a modifier that carries its ids."""
    for modifier in service.operations:
        has_ids = modifier.id is not None or any(param.id is not None for param in modifier.params)
        if modifier.kind == "modifier" and modifier.action == "modify" and has_ids and not service.operation("modify"):
            modify = Operation(id=modifier.id, name="modify", kind="instance", action="modify", params=modifier.params)
            service = replace(service, operations=(*service.operations, modify))
    return service
