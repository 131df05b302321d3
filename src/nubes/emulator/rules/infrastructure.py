"""Rules of organisations, vDCs, Edges, machines and Kubernetes clusters."""

from nubes.emulator.account import Instance
from nubes.emulator.rules import topology
from nubes.emulator.rules.registry import Change, rule
from nubes.emulator.services import CLUSTER, EDGE, MANAGEMENT_CLUSTER, ORG, VAPP, VDC, VDC_GROUP, VM

_EDGE_OF_CLUSTER = "startupConfiguration.nsxtUid"


def _above(change: Change, target_service_id: int) -> Instance | None:
    return topology.ancestor(change.account, change.instance.service_id, change.params, target_service_id)


@rule("Addresses are allocated only once the organisation has a vDC with an Edge.", ORG, on="modify")
def allocation_needs_edge(change: Change) -> str | None:
    grows = topology.allocation(change.params) - topology.allocation(change.instance.params)
    if grows and not topology.below(change.account, change.instance, EDGE):
        return f"Organization '{change.instance.name}' needs a vDC with an Edge before addresses can be allocated"
    return None


@rule("IP spaces are named once in an allocation.", ORG, on="modify")
def allocation_names(change: Change) -> str | None:
    names = [entry.get("name") for entry in change.get("vIPConfigure") or []]
    return "vIPConfigure: the names of IP spaces must be unique" if len(set(names)) < len(names) else None


@rule("An IP count cannot go below the addresses in use: 1 for SNAT, 1 a VM, 2 a cluster.", ORG, on="modify")
def addresses_in_use(change: Change) -> str | None:
    by_space, total = topology.addresses_in_use(change.account, change.instance)
    old, new = topology.allocation(change.instance.params), topology.allocation(change.params)
    used = max((count for space, count in by_space.items() if new[space] < min(count, old[space])), default=0)
    if used or new.total() < min(total, old.total()):
        return (
            f"Кол-во занятых Ip: {used or total}. Невозможно выставить параметр count ниже этого параметра "
            "(count cannot be below the addresses in use)"
        )
    return None


@rule("SNAT, or a VM's address, needs a free address in an allocated IP space.", EDGE, VM, on="create modify redeploy")
def free_address(change: Change) -> str | None:
    space, org = topology.ip_space(change.params), _above(change, ORG)
    if not space or not org or not change.changed("ipSpaceName"):
        return None
    allocated = topology.allocation(org.params)
    if not allocated[space]:
        return f"IP space '{space}' is not allocated to organization '{org.name}'"
    by_space, total = topology.addresses_in_use(change.account, org, but=change.instance)
    if by_space[space] >= allocated[space] or total >= allocated.total():
        return f"IP space '{space}' of organization '{org.name}' has no free address"
    return None


@rule("An Edge needs the vDC, or the vDC group, that its vdcType names.", EDGE, on="create")
def edge_owner(change: Change) -> str | None:
    needed = "vdcGroupUid" if change.get("vdcType") == "vdcGroup" else "vdcUid"
    return None if change.get(needed) else f"vdcType {change.get('vdcType')} requires {needed}"


@rule("A cluster's nsxtUid must be in lower case.", CLUSTER, on="create")
def cluster_uuid_case(change: Change) -> str | None:
    uid = change.get(_EDGE_OF_CLUSTER) or ""
    return None if uid == uid.lower() else f"Edge {uid} не найден (not found)"


@rule("A vDC holds one cluster.", CLUSTER, on="create")
def one_cluster_per_vdc(change: Change) -> str | None:
    vdc = _above(change, VDC)
    if vdc and (others := change.account.dependants(vdc, CLUSTER)):
        return f"vDC '{vdc.name}' already holds the cluster '{others[0].name}': one cluster per vDC"
    return None


@rule("A cluster needs the load balancer on its Edge.", CLUSTER, on="create")
def cluster_needs_balancer(change: Change) -> str | None:
    edge = change.follow(_EDGE_OF_CLUSTER)
    if edge and not edge.get("needEnableAVI"):
        return f"The load balancer (needEnableAVI) is off on Edge '{edge.name}'"
    return None


@rule("A cluster needs 3 virtual services on its Edge.", CLUSTER, on="create")
def cluster_needs_virtual_services(change: Change) -> str | None:
    edge = change.follow(_EDGE_OF_CLUSTER)
    if edge and (count := edge.get("virtualServicesCount") or 0) < 3:
        return f"Edge '{edge.name}' has virtualServicesCount {count}, and the cluster needs 3"
    return None


@rule("A cluster needs 3 addresses in the organisation, 2 of them free.", CLUSTER, on="create")
def cluster_needs_addresses(change: Change) -> str | None:
    if not (org := _above(change, ORG)):
        return None
    allocated = topology.allocation(org.params).total()
    free = allocated - topology.addresses_in_use(change.account, org)[1]
    if allocated < 3 or free < topology.CLUSTER_ADDRESSES:
        return f"Organization '{org.name}' has {allocated} external addresses, {free} free. The cluster needs 3, 2 free"
    return None


@rule("A cluster needs SNAT on its Edge.", CLUSTER, on="create")
def cluster_needs_snat(change: Change) -> str | None:
    edge = change.follow(_EDGE_OF_CLUSTER)
    if edge and not topology.ip_space(edge.params):
        return f"SNAT (ipSpaceName) is off on Edge '{edge.name}', so the nodes cannot reach the internet"
    return None


@rule(
    "Worker groups have different names and autoscaleMin at most autoscaleMax.",
    CLUSTER,
    MANAGEMENT_CLUSTER,
    on="create modify",
)
def worker_groups(change: Change) -> str | None:
    groups = change.get("workerConfiguration") or []
    if len({group.get("groupName") for group in groups}) < len(groups):
        return "workerConfiguration: groupName must be unique within the cluster"
    if any(group.get("autoscale") and group.get("autoscaleMin", 1) > group.get("autoscaleMax", 1) for group in groups):
        return "workerConfiguration: autoscaleMin exceeds autoscaleMax"
    return None


@rule(
    "VMs and nodes must fit their vDC. A node counts as 4 vCPU and 8 GB.", VM, CLUSTER, VDC, on="create modify redeploy"
)
def vdc_capacity(change: Change) -> str | None:
    account, instance = change.account, change.instance
    if instance.service_id == VDC:
        lack = topology.shortage(change.params, topology.load(account, instance))
        return lack and f"Not enough resources in vDC '{instance.name}': {lack}"
    vdc, needed = _above(change, VDC), topology.demand(instance.service_id, change.params)
    if not vdc or not needed - topology.demand(instance.service_id, instance.params):
        return None
    lack = topology.shortage(vdc.params, needed + topology.load(account, vdc, but=instance))
    return lack and f"Not enough resources in vDC '{vdc.name}': {lack}"


@rule("vappName is unique in the organisation, and vmName in the vApp.", VAPP, VM, on="create")
def machine_names(change: Change) -> str | None:
    service_id = change.instance.service_id
    code, scope = ("vappName", _above(change, ORG)) if service_id == VAPP else ("vmName", _above(change, VAPP))
    if scope and any(each.get(code) == change.get(code) for each in topology.below(change.account, scope, service_id)):
        return f"{code} '{change.get(code)}' уже существует (already exists) in '{scope.name}'"
    return None


@rule("A group's vDCs share one organisation, and its first vDC stays.", VDC_GROUP, on="add_vdc remove_vdc")
def vdc_group_members(change: Change) -> str | None:
    primary, added = change.follow("vdcUid"), change.account.find(change.values.get("vdcUid"))
    if not primary:
        return None
    if change.values.get("vdcName") == primary.name:
        return f"The primary vDC '{primary.name}' cannot leave the group"
    if added is primary:
        return f"vdc '{primary.name}' уже существует (already exists) in the group"
    if added and topology.ancestor(change.account, VDC, added.params, ORG) is not _above(change, ORG):
        return f"vDC '{added.name}' belongs to another organization"
    return None
