"""Ties the display names in a configuration to the UUIDs that the platform wants."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from nubes.api.models import Status
from nubes.catalog.resource_types import BaseType
from nubes.common.json_values import is_uuid
from nubes.common.messages import Text
from nubes.engine.plan.references import Pins, named_references, uid_by_name
from nubes.values.basics import Values, name_key
from nubes.values.references import references

if TYPE_CHECKING:
    from nubes.api.client import Client


async def find_uid(client: "Client", service_id: int, target: str, attribute: Text | str) -> str:
    """The UUID of the one instance that has this name now. A UUID stands for itself."""
    if is_uuid(target):
        return target.strip().lower()
    return uid_by_name(await client.instances.listing(service_id, fresh=True), service_id, target, attribute)


async def resolve(client: "Client", resource_type: BaseType, values: Values, pins: Pins) -> Pins:
    """Pins every name in `values`. A name that is pinned already keeps its instance."""
    resolved = dict(pins)
    for reference in named_references(resource_type, values):
        if reference.key not in resolved:
            resolved[reference.key] = await find_uid(
                client, reference.service_id, reference.target, reference.spec.name
            )
    return resolved


async def recognise(
    client: "Callable[[], Client]",
    resource_type: BaseType,
    named: Values,
    by_uid: Values,
    pins: Pins,
    *,
    gone_too: bool = False,
) -> Pins:
    """Pins each name in `named` that belongs to an instance which `by_uid` has in the same place.

    With `gone_too`, an instance that no longer exists is taken to have had the name, unless it shows another.
    """
    recognised = dict(pins)
    for name in named_references(resource_type, named):
        in_place = {path: value for path, value in by_uid.items() if path == name.spec.path}
        uids = [each.target.lower() for each in references(resource_type, in_place) if is_uuid(each.target)]
        if pins.get(name.key) in uids:
            continue
        for uid in uids:
            instance = await client().instances.read(uid)
            if instance is None:
                matches = gone_too and name.key not in pins
            else:
                is_there = gone_too or instance.status is not Status.DELETED
                matches = is_there and name_key(instance.name) == name_key(name.target)
            if matches:
                recognised[name.key] = uid
    return recognised
