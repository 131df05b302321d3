"""Ready accounts."""

from nubes.catalog.model import Service
from nubes.emulator.account import Params
from nubes.emulator.control import Control
from nubes.emulator.core import Emulator

IP_SPACE = "internet-ipv4-v1"


def seed_sample(control: Control) -> None:
    """What people make in the cabinet before they turn to Terraform."""
    control.seed("vc_org", "my-org")
    control.seed("s3", "my-s3")


def seed_stand(control: Control, prefix: str = "stand", *, cluster: bool = True) -> dict[str, str]:
    """An organisation with 3 addresses, a vDC, an Edge with balancer and SNAT, and a cluster. Gives their uids."""
    org = control.seed("vc_org", f"{prefix}-org", {"vIPConfigure": [{"name": IP_SPACE, "count": 3}]})
    vdc = control.seed("vc_vdc", f"{prefix}-vdc", {"organizationUid": org})
    network = {"vdcUid": vdc, "needEnableAVI": True, "virtualServicesCount": 3, "ipSpaceName": IP_SPACE}
    uids = {"org": org, "vdc": vdc, "edge": control.seed("vc_nsxt", f"{prefix}-edge", network)}
    if cluster:
        startup = {"startupConfiguration": {"vdcUid": vdc, "nsxtUid": uids["edge"]}}
        uids["cluster"] = control.seed("k8s_sthutrval_cluster", f"{prefix}-cluster", startup)
    return uids


def seed_every_service(emulator: Emulator) -> dict[str, str]:
    """One instance of each service, named after it, with one of each subresource. Gives their uids by service."""
    account, control = emulator.account, emulator.control
    stand = seed_stand(control)
    uids = {control.instance(uid).service: uid for uid in stand.values()}
    spare = control.seed("vc_vdc", "spare-vdc", {"organizationUid": stand["org"]})
    particular: dict[str, Params] = {
        "vc_vdc_group": {"vdcUid": stand["vdc"]},
        "postgres": {"postgresConfiguration": {"sslRequired": False}, "backupConfiguration": {"s3Uid": "s3"}},
        "harbor": {"s3Uid": "s3"},
    }

    items: dict[str, Params] = {"vdc": {"vdcUid": spare}, "kv": {"kvName": "app"}}

    def seed(service: Service) -> None:
        if service.name in uids:
            return
        uids[service.name] = ""
        for param in account.params_by_path(service.id).values():
            if param.ref in account.catalog.services:
                seed(account.catalog.services[param.ref])
        uids[service.name] = control.seed(service.id, service.name, particular.get(service.name))

    for service in account.catalog.services.values():
        seed(service)
    for service in account.catalog.services.values():
        for name in account.subresource_types(service.id):
            control.add_subresource(uids[service.name], name, items.get(name, {}))
    return uids
