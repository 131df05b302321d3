"""The `depends_on` that an export writes."""

from msgspec.structs import replace

from nubes.catalog.catalog import Catalog
from nubes.tools.export.folder import read_folder
from tests.tools.export.accounts import CATALOG, Export, in_state, instance, uid_of


def stand(name):
    org, vdc, edge, vapp = (uid_of(f"{name}-{part}") for part in ("org", "vdc", "edge", "vapp"))
    startup = {"startupConfiguration": {"vdcUid": vdc, "nsxtUid": edge}}
    return [
        instance("vc_org", f"{name}-org", {"vIPConfigure": [{"name": "internet", "count": "4"}]}),
        instance("vc_vdc", f"{name}-vdc", {"organizationUid": org}),
        instance("vc_nsxt", f"{name}-edge", {"vdcUid": vdc, "ipSpaceName": "internet", "needEnableAVI": True}),
        instance("vapp", f"{name}-vapp", {"vdcUid": vdc, "nsxtUid": edge}),
        instance("vc_vm_v3", f"{name}-vm", {"vappUid": vapp}),
        instance("k8s_sthutrval_cluster", f"{name}-cluster", startup),
    ]


def order_of(name):
    allocation, snat = f"nubes_vc_org_ip_allocation.{name}_org", f"nubes_vc_nsxt_snat.{name}_edge"
    return {
        allocation: [f"nubes_vc_nsxt.{name}_edge"],
        snat: [allocation],
        f"nubes_vc_vm_v3.{name}_vm": [snat, allocation],
        f"nubes_k8s_sthutrval_cluster.{name}_cluster": [f"nubes_vc_nsxt_network.{name}_edge", snat, allocation],
    }


def test_the_shipped_order_names_only_types_that_exist():
    holders = [each for service in CATALOG.services.values() for each in (service.service, *service.operations)]
    named = {type_name for holder in holders for type_name in holder.create_after}
    assert named
    assert named <= CATALOG.resource_types.keys()


def test_each_stand_is_ordered_on_its_own():
    assert Export(*stand("a"), *stand("b")).depends_on() == order_of("a") | order_of("b")


def test_the_order_passes_through_an_instance_that_is_not_exported():
    org, vdc, edge, *_ = stand("a")
    assert Export(org, edge, filtered_out=[vdc]).depends_on().items() <= order_of("a").items()
    assert len(Export(org, edge, filtered_out=[vdc]).depends_on()) == 2


def test_a_block_of_the_folder_that_should_come_later_is_named(tmp_path):
    (tmp_path / "main.tf").write_text('resource "nubes_vc_vm_v3" "web" {}')
    export = Export(*stand("a"), folder=read_folder(tmp_path), state=in_state("nubes_vc_vm_v3.web", id=uid_of("a-vm")))
    ((owner, missing),) = export.links.missing_in_folder()
    assert (owner.reference, missing) == ("nubes_vc_vm_v3.web", order_of("a")["nubes_vc_vm_v3.a_vm"])


def test_an_order_that_runs_against_a_reference_is_not_written():
    org = CATALOG.find_service("vc_org")
    contrary = replace(org, service=replace(org.service, create_after=("nubes_vc_nsxt", "nubes_vc_org")))
    assert Export(
        *stand("a"), catalog=Catalog((CATALOG.services | {org.id: contrary}).values())
    ).depends_on() == order_of("a")
