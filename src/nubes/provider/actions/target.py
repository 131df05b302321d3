"""Finds the instance that an action names."""

from dataclasses import dataclass

from nubes.api.errors import RefusedError
from nubes.api.models import Instance, Status
from nubes.catalog.model import Service
from nubes.common.json_values import is_uuid
from nubes.common.messages import tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.plan.references import uid_by_name
from nubes.plugin.schema import Object
from nubes.provider.session import Session
from nubes.values.basics import name_key


@dataclass(frozen=True)
class Target:
    """What is known of the instance. At plan it may not exist yet."""

    # The services that it can be of. There is none if the catalogue lacks its service.
    services: list[Service]
    name: str | None = None
    instance: Instance | None = None


async def planned_target(session: Session, config: Object) -> Target:
    """The instance, or as much as a plan can tell of one that is unknown, or that the same apply creates."""
    written, service = config["instance"], _written_service(session, config)
    services = [service] if service else list(session.catalog.services.values())
    if not isinstance(written, str):
        return Target(services)
    created = [each for each in services if _is_created(session, each, written)]
    if config["service"] is UNKNOWN and not is_uuid(written):
        return Target(services, written.strip())
    if created and not await session.client.instances.named(created[0].id, written):
        return Target(created, written.strip())
    return await existing_target(session, config, fresh=False)


async def existing_target(session: Session, config: Object, *, fresh: bool) -> Target:
    """The instance. Raises RefusedError unless exactly one matches."""
    instances, service, uid = session.client.instances, _written_service(session, config), config["instance"]
    service_id = service.id if service else None
    if not is_uuid(uid):
        uid = uid_by_name(await instances.listing(service_id, fresh=fresh), service_id, uid, "instance")
    instance = await instances.read(uid, fresh=fresh)
    if instance is None or instance.status is Status.DELETED:
        raise RefusedError(
            tr("{attribute} matches no instance", attribute="instance"),
            tr("Instance {uid} is deleted or unknown.", uid=uid),
            remedies=[tr("Check the UUID.")],
        )
    if service and instance.service_id not in (None, service.id):
        raise RefusedError(
            tr("the instance is of another service"),
            tr("Instance {name} is of service {id}.", name=quoted(instance.name), id=instance.service_id),
            remedies=[tr("Correct `service`, or leave it out.")],
        )
    session.redactor.keep_visible(instance.name)
    service = service or session.catalog.services.get(instance.service_id or 0)
    return Target([service] if service else [], instance.name or instance.uid, instance)


def _written_service(session: Session, config: Object) -> Service | None:
    return session.catalog.find_service(config["service"]) if isinstance(config["service"], str) else None


def _is_created(session: Session, service: Service, name: str) -> bool:
    type_name = session.catalog.instances[service.id].type_name
    return session.plan_tracker.is_created([f"{type_name}/{name_key(name)}"])
