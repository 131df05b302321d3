"""How organizations, vDCs, Edges, vApps, VMs and clusters refer to each other."""

from collections.abc import Hashable
from functools import cache

from nubes.advisor.resources import Resource
from nubes.advisor.rules.services import CLUSTER, EDGE, VAPP, VDC, VDC_GROUP, VM
from nubes.advisor.snapshot import Snapshot
from nubes.advisor.usage import Group, Measure, Usage, UsageIndex, users_of
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ResourceType

VDC_OF_CLUSTER = ValuePath("startupConfiguration.vdcUid")
EDGE_OF_CLUSTER = ValuePath("startupConfiguration.nsxtUid")
_PARENT_PATHS = {
    VDC: ValuePath("organizationUid"),
    VDC_GROUP: ValuePath("vdcUid"),
    EDGE: ValuePath("vdcUid"),
    VAPP: ValuePath("vdcUid"),
    VM: ValuePath("vappUid"),
    CLUSTER: VDC_OF_CLUSTER,
}


async def ancestors(snapshot: Snapshot, instance: Resource, service_id: int) -> tuple[Resource, ...]:
    """Returns the chain from the instance up to its vDC or its organization. It is empty if a link is missing."""
    chain = [instance]
    while (here := chain[-1].resource_type.service.id) != service_id:
        path = _PARENT_PATHS.get(here)
        if here == EDGE and await snapshot.value(chain[-1], ValuePath("vdcType")) == "vdcGroup":
            path = ValuePath("vdcGroupUid")
        parent = await snapshot.follow(chain[-1], path) if path else None
        if parent is None:
            return ()
        chain.append(parent)
    return tuple(chain)


async def dependants(
    snapshot: Snapshot, target: Resource, *service_ids: int, adding: bool = False
) -> tuple[Group, UsageIndex]:
    """Returns the instances that will refer to `target`: of the given services, or of any."""
    target_id = target.resource_type.service.id
    if not service_ids:
        resource_types = snapshot.catalog.instances.items()
        service_ids = tuple(
            service_id for service_id, resource_type in resource_types if _paths_to(resource_type, target_id)
        )
    return await users_of(snapshot, target, _referring_to(target_id, service_ids), service_ids, adding=adding)


@cache
def _referring_to(target_id: int, _service_ids: tuple[int, ...]) -> Measure:
    """Returns the measure of references to a service. It is cached, because a measure is the key to its index."""

    async def measure(snapshot: Snapshot, instance: Resource) -> Usage:
        amounts_by_group: dict[Hashable, dict[str, int]] = {}
        for path in _paths_to(instance.resource_type, target_id):
            if target := await snapshot.follow(instance, path):
                amounts_by_group[await snapshot.instance_key(target)] = {"planned": instance.change_type != "remote"}
        return amounts_by_group

    return measure


def _paths_to(resource_type: ResourceType, service_id: int) -> list[ValuePath]:
    return [path for path, spec in resource_type.attributes.items() if spec.param.ref == service_id]
