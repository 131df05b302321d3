"""The catalogue in force: the shipped services, and the user's from NUBES_CATALOG_PATH."""

from collections.abc import Iterable
from pathlib import Path

from nubes.catalog.loading.paths import catalog_files
from nubes.catalog.loading.shipped import shipped_services
from nubes.catalog.model import CatalogError, NamedOutput, Service
from nubes.catalog.resource_types import BaseType, InstanceType, ResourceType, ServiceOperationType, resource_types_of
from nubes.common.messages import tr
from nubes.common.settings import Settings


class Catalog:
    """Services by id, and the resource types that they give, by name. `instances` has each service's own type."""

    def __init__(self, services: Iterable[Service]) -> None:
        self.services: dict[int, Service] = {service.id: service for service in sorted(services, key=lambda s: s.id)}
        self.resource_types: dict[str, ResourceType] = {}
        self.instances: dict[int, InstanceType] = {}
        # By name, each service that has such an output.
        self.named_outputs: dict[str, list[tuple[Service, NamedOutput]]] = {}
        for service in self.services.values():
            for resource_type in resource_types_of(service):
                self._add(resource_type)
            for output in service.named_outputs:
                self._add_output(service, output)

    def all_types(self) -> dict[str, BaseType]:
        """The services' resource types, and nubes_service_operation, which has no service."""
        return {**self.resource_types, ServiceOperationType.type_name: ServiceOperationType()}

    def find_service(self, name_or_id: str | int) -> Service | None:
        """Finds a service by its id, its name or its resource type."""
        key = str(name_or_id).strip().lower()
        for resource_type in self.instances.values():
            if key in (str(resource_type.service.id), resource_type.service.name, resource_type.type_name):
                return resource_type.service
        return None

    def service_or_generic(self, service_id: int) -> Service:
        """The service with this id. For one that the catalogue lacks, what is assumed of every service."""
        if service_id in self.services:
            return self.services[service_id]
        # Imported late, since only this rare case needs YAML.
        from nubes.catalog.loading import loader

        return loader.generic_service(service_id)

    def _add_output(self, service: Service, output: NamedOutput) -> None:
        namesakes = self.named_outputs.setdefault(output.name, [])
        for other_service, other in namesakes:
            if other.type != output.type:
                raise CatalogError(
                    tr(
                        "Services {first} and {second} give the output {name} different types, and nubes_instance "
                        "has one attribute for both. Change its name or its type in your catalogue file.",
                        first=other_service.id,
                        second=service.id,
                        name=output.name,
                    )
                )
        namesakes.append((service, output))

    def _add(self, resource_type: ResourceType) -> None:
        if other := self.resource_types.get(resource_type.type_name):
            raise CatalogError(
                tr(
                    "Services {first} and {second} both give the resource type {type_name}. "
                    "Change service.name, or the name of the modifier, in your catalogue file.",
                    first=other.service.id,
                    second=resource_type.service.id,
                    type_name=resource_type.type_name,
                )
            )
        self.resource_types[resource_type.type_name] = resource_type
        if isinstance(resource_type, InstanceType):
            self.instances[resource_type.service.id] = resource_type


def user_places() -> list[Path]:
    """The files and folders that NUBES_CATALOG_PATH names."""
    return Settings().catalog_path


def load_catalog(places: Iterable[Path] | None = None) -> Catalog:
    """Loads the shipped catalogue, then the files and folders in `places`, which default to NUBES_CATALOG_PATH."""
    chosen = user_places() if places is None else list(places)
    if not chosen:
        return Catalog(shipped_services())
    # Imported late, since a launch with no files of the user needs no YAML.
    from nubes.catalog.loading import loader

    return Catalog(loader.with_user_sources(shipped_services(), loader.read_sources(catalog_files(chosen))))
