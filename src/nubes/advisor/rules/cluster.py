"""What a Shturval cluster needs of its Edge, its organization and its vDC."""

from collections.abc import AsyncIterator, Callable
from dataclasses import replace
from typing import Any, NamedTuple

from nubes.advisor.resources import Resource
from nubes.advisor.rule import ANY, NEW, Problem, rule
from nubes.advisor.rules.addresses import ALLOCATION, CLUSTER_NEEDS, SPACE, allocation_of
from nubes.advisor.rules.readers import ip_space, number
from nubes.advisor.rules.services import CLUSTER, EDGE, ORG, instances, instances_and_modifiers
from nubes.advisor.rules.topology import EDGE_OF_CLUSTER, VDC_OF_CLUSTER, ancestors, dependants
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.api.models import Status
from nubes.catalog.model import ValuePath
from nubes.common.messages import Message, Text, tr

_BALANCER, _SERVICES = ValuePath("needEnableAVI"), ValuePath("virtualServicesCount")
_SERVICES_NEEDED = 3
_CLUSTER_OR_EDGE = instances_and_modifiers(CLUSTER, EDGE)


class _Unmet(NamedTuple):
    """A cluster, its Edge, and the setting of the Edge that the cluster cannot work with."""

    cluster: Resource
    edge: Resource
    setting: Setting


async def _unmet(
    snapshot: Snapshot, resource: Resource, path: ValuePath, is_met: Callable[[Any], bool]
) -> AsyncIterator[_Unmet]:
    """Yields each cluster whose Edge lacks something. A change of an Edge is checked against its clusters."""
    if resource.resource_type.service.id == CLUSTER:
        edge = None if resource.change_type == "destroy" else await snapshot.follow(resource, EDGE_OF_CLUSTER)
        if edge and not is_met((setting := await snapshot.setting(edge, path)).value):
            yield _Unmet(resource, edge, setting)
        return
    if path not in resource.resource_type.attributes or not resource.changes(path):
        return
    edge = await snapshot.instance_of(resource)
    if edge is None or await snapshot.existing_uid(edge) is None or snapshot.status(edge) is Status.DELETED:
        return
    setting = await snapshot.setting(edge, path)
    if (
        setting.owner is not resource
        or is_met(setting.value)
        or (resource.change_type == "destroy" and resource is edge)
    ):
        return
    if resource.is_new and not resource.sets(path):
        return
    clusters, usage = await dependants(snapshot, edge, CLUSTER)
    for cluster in clusters.first():
        yield _Unmet(cluster, edge, setting)
    usage.require_complete()


async def _problem(snapshot: Snapshot, found: _Unmet, title: Text, remedy: Text, value: bool | int | None) -> Problem:
    cluster, edge, setting = found
    # The platform checks these when it makes the cluster. Later, a change takes effect and breaks it.
    fails = cluster.is_new and await snapshot.instance_key(cluster) is cluster
    if fails:
        effect = tr(
            "{cluster} is behind this Edge. Its create will fail, after the resources before it are made and billed.",
            cluster=cluster.label,
        )
    else:
        effect = tr("{cluster} is behind this Edge. Without this setting, it stops working.", cluster=cluster.label)
    if setting.owner.change_type == "destroy":
        remedy = tr("Set keep_on_destroy = true on {resource}, and apply that first.", resource=setting.owner.label)
    return Problem(
        Message(title, setting.describe(), effect),
        remedy,
        chain=(cluster, edge, setting.owner),
        fixes=() if value is None else setting.fix(value),
        severity=None if fails else "warning",
        about=await snapshot.instance_key(cluster),
    )


def _set_on_edge(setting: Setting, assignment: str) -> Text:
    if setting.is_editable:
        return tr("Set {assignment} on {owner}.", assignment=assignment, owner=setting.owner.label)
    return tr(
        "Set {assignment} in a nubes_vc_nsxt_network for this Edge, and put that in the cluster's depends_on.",
        assignment=assignment,
    )


@rule(
    "cluster-needs-balancer",
    "error",
    95,
    tr("A cluster's Edge has its load balancer off."),
    on=_CLUSTER_OR_EDGE,
    change_types=ANY,
    watches=(_BALANCER,),
)
async def cluster_needs_balancer(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    async for found in _unmet(snapshot, resource, _BALANCER, lambda value: value is True):
        remedy = _set_on_edge(found.setting, "need_enable_avi = true")
        yield await _problem(snapshot, found, tr("the cluster needs the load balancer on its Edge"), remedy, True)


@rule(
    "cluster-needs-virtual-services",
    "error",
    95,
    tr("A cluster's Edge has fewer than 3 virtual services."),
    on=_CLUSTER_OR_EDGE,
    change_types=ANY,
    watches=(_SERVICES,),
)
async def cluster_needs_virtual_services(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    async for found in _unmet(snapshot, resource, _SERVICES, lambda value: number(value) >= _SERVICES_NEEDED):
        title = tr("the cluster needs {needed} virtual services on its Edge", needed=_SERVICES_NEEDED)
        remedy = _set_on_edge(found.setting, f"virtual_services_count = {_SERVICES_NEEDED}")
        yield await _problem(snapshot, found, title, remedy, _SERVICES_NEEDED)


@rule(
    "cluster-needs-snat",
    "error",
    90,
    tr("A cluster's Edge has no SNAT, so the nodes cannot reach the internet."),
    on=_CLUSTER_OR_EDGE,
    change_types=ANY,
    watches=(SPACE,),
)
async def cluster_needs_snat(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    async for found in _unmet(snapshot, resource, SPACE, lambda value: bool(ip_space(value))):
        setting = found.setting
        is_written = setting.is_editable and setting.owner.sets(SPACE)
        remedy = tr("Add a nubes_vc_nsxt_snat for this Edge, and put it in the cluster's depends_on.")
        if is_written:
            remedy = tr("Set ip_space_name on {owner} to an IP space that is allocated.", owner=setting.owner.label)
        problem = await _problem(snapshot, found, tr("the cluster needs SNAT on its Edge"), remedy, None)
        # A nubes_vc_nsxt_snat that the cluster does not depend on may yet come.
        yield problem if snapshot.complete or is_written else replace(problem, severity="warning")


@rule(
    "cluster-needs-addresses",
    "error",
    90,
    tr("A cluster's organization has fewer than 3 external addresses."),
    on=instances(CLUSTER),
    change_types=NEW,
    watches=(ALLOCATION,),
)
async def cluster_needs_addresses(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if not (chain := await ancestors(snapshot, resource, ORG)):
        return
    allocation = await allocation_of(snapshot, chain[-1], lambda counts: counts.total() >= CLUSTER_NEEDS)
    if (lack := CLUSTER_NEEDS - allocation.counts.total()) <= 0:
        return
    remedy = tr(
        "Allocate {needed} with a nubes_vc_org_ip_allocation, and put that in the cluster's depends_on.",
        needed=CLUSTER_NEEDS,
    )
    if allocation.places:
        remedy = tr(
            "Raise the count in vip_configure on {resource} by {missing}.",
            resource=allocation.owners[-1].label,
            missing=lack,
        )
    yield Problem(
        Message(
            tr("the cluster needs {needed} external addresses", needed=CLUSTER_NEEDS),
            tr("They are for the API, the ingress and SNAT."),
            *allocation.describe(chain[-1]),
        ),
        remedy,
        chain=(*chain, *allocation.owners),
        fixes=allocation.fix(None, lack),
        severity=allocation.severity(snapshot),
    )


@rule(
    "cluster-needs-own-vdc",
    "error",
    95,
    tr("Two clusters share one vDC."),
    on=instances(CLUSTER),
    watches=(VDC_OF_CLUSTER,),
)
async def cluster_needs_own_vdc(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    if not (vdc := await snapshot.follow(resource, VDC_OF_CLUSTER)):
        return
    clusters, usage = await dependants(snapshot, vdc, CLUSTER, adding=True)
    if not (others := clusters.first(without=await snapshot.instance_key(resource))):
        usage.require_complete()
        return
    yield Problem(
        Message(
            tr("the cluster needs a vDC of its own"),
            tr(
                "{vdc} also holds {other}. A vDC takes one cluster, and a suspended one also counts.",
                vdc=vdc.label,
                other=others[0].label,
            ),
        ),
        tr("Give this cluster a new nubes_vc_vdc, with its own Edge."),
        resource.resource_type.attributes[VDC_OF_CLUSTER].attribute,
        (vdc, others[0]),
        about=await snapshot.instance_key(vdc),
    )


RULES = (
    cluster_needs_balancer,
    cluster_needs_virtual_services,
    cluster_needs_snat,
    cluster_needs_addresses,
    cluster_needs_own_vdc,
)
