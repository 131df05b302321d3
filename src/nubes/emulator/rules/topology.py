"""How organisations, vDCs, Edges, machines and clusters hang together, and what they use up."""

from collections import Counter

from nubes.emulator import services
from nubes.emulator.account import Account, Instance, Params, dig

CLUSTER_ADDRESSES = 2  # the API and the ingress
# Sizing policies are free text, so a node counts as the least that is documented.
_NODE_CPU, _NODE_RAM = 4, 8
_PARENT = {
    services.VDC: ("organizationUid",),
    services.VDC_GROUP: ("vdcUid",),
    services.EDGE: ("vdcUid", "vdcGroupUid"),
    services.VAPP: ("vdcUid",),
    services.VM: ("vappUid",),
    services.CLUSTER: ("startupConfiguration.vdcUid",),
}


def ancestor(account: Account, service_id: int, params: Params, target_service_id: int) -> Instance | None:
    """The vDC or the organisation above an instance with these parameters."""
    for path in _PARENT.get(service_id, ()):
        parent = account.find(dig(params, path))
        param = account.params_by_path(service_id).get(path)
        if parent and param and parent.service_id == param.ref:
            return (
                parent
                if parent.service_id == target_service_id
                else ancestor(account, parent.service_id, parent.params, target_service_id)
            )
    return None


def below(account: Account, top: Instance, service_id: int) -> list[Instance]:
    return [
        each
        for each in account.existing(service_id)
        if ancestor(account, service_id, each.params, top.service_id) is top
    ]


def allocation(params: Params) -> Counter[str]:
    return Counter(
        {
            entry["name"]: entry["count"]
            for entry in params.get("vIPConfigure", [])
            if "count" in entry and "name" in entry
        }
    )


def ip_space(params: Params) -> str | None:
    space: str | None = params.get("ipSpaceName")
    return space if space and space != services.NO_ADDRESS else None


def addresses_in_use(account: Account, org: Instance, *, but: Instance | None = None) -> tuple[Counter[str], int]:
    """By IP space, and in all: clusters take theirs from any space. Suspending frees none."""
    holders = below(account, org, services.EDGE) + below(account, org, services.VM)
    by_space = Counter(space for holder in holders if holder is not but and (space := ip_space(holder.params)))
    return by_space, by_space.total() + CLUSTER_ADDRESSES * len(below(account, org, services.CLUSTER))


def with_bound_spaces(account: Account, org: Instance, params: Params) -> Params:
    """An IP space that still has an address bound survives a modify that leaves it out."""
    bound, named = addresses_in_use(account, org)[0], allocation(params)
    kept = [entry for entry in org.get("vIPConfigure") or [] if bound[entry["name"]] and entry["name"] not in named]
    return params | {"vIPConfigure": params.get("vIPConfigure", []) + kept}


def demand(service_id: int, params: Params) -> Counter[str]:
    if service_id == services.VM:
        return Counter(cpu=params.get("vmCpu", 0), ram=params.get("vmRam", 0))
    used: Counter[str] = Counter()
    for group in (params.get("controlPlaneConfiguration", {}), *params.get("workerConfiguration", [])):
        nodes = group.get("autoscaleMin" if group.get("autoscale") else "count", 0)
        used.update(cpu=nodes * _NODE_CPU, ram=nodes * _NODE_RAM, disk=nodes * group.get("sizingDisk", 0))
    return used


def load(account: Account, vdc: Instance, *, but: Instance | None = None) -> Counter[str]:
    tenants = below(account, vdc, services.VM) + below(account, vdc, services.CLUSTER)
    return sum((demand(each.service_id, each.params) for each in tenants if each is not but), Counter())


def shortage(vdc_params: Params, needed: Counter[str]) -> str | None:
    # Node disks go to the first storage policy.
    storage = (vdc_params.get("storageConfig") or [{}])[0].get("size")
    limits = {"cpu": vdc_params.get("cpuAllocated"), "ram": vdc_params.get("memAllocated"), "disk": storage}
    units = {"cpu": "vCPU", "ram": "GB of RAM", "disk": "GB of storage"}
    for resource, limit in limits.items():
        if limit is not None and needed[resource] > limit:
            return f"{needed[resource]} {units[resource]} are needed, and it has {limit}"
    return None
