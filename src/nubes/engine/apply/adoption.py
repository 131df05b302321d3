"""Looks a name up in the cloud before a create."""

from typing import TYPE_CHECKING

from nubes.api.models import Status
from nubes.catalog.resource_types import InstanceType
from nubes.engine.plan.adoption import Decision, Namesake, decide
from nubes.values.basics import Values

if TYPE_CHECKING:
    from nubes.api.client import Client


async def look_up(
    client: "Client", resource_type: InstanceType, name: str, *, adopt: bool, desired: Values, wake: bool = True
) -> Decision:
    """Decides on fresh reads. The listing has no busy flags, so each namesake that is not deleted is read too."""
    namesakes: list[Namesake] = []
    listing = await client.instances.listing(resource_type.service.id, fresh=True)
    for row in listing.namesakes(resource_type.service.id, name):
        instance = None if row.status is Status.DELETED else await client.instances.read(row.uid, fresh=True)
        if instance and await client.waiter.only_looks_busy(instance):
            instance = instance.at_rest()
        namesakes.append(instance or row)
    return decide(resource_type, name, namesakes, adopt=adopt, desired=desired, wake=wake)
