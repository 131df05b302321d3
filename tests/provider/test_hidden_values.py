"""A value that the platform never returns survives the jobs of resources that do not own it."""

import pytest

from nubes.emulator.sample import IP_SPACE, seed_stand
from nubes.hcl.writing import Expression
from tests.support.outcome import about


@pytest.fixture
def edge(terraform, cloud, config):
    """An Edge and its two modifiers. One has set the profile `gold`."""
    config.instance("vc_nsxt.edge", vdc_uid=seed_stand(cloud.control, "my", cluster=False)["vdc"])
    uid = Expression("nubes_vc_nsxt.edge.id")
    config.set("vc_nsxt_network.it", nsxt_uid=uid, need_enable_avi=True, qos_profile="gold")
    config.set("vc_nsxt_snat.it", nsxt_uid=uid, ip_space_name=IP_SPACE)
    terraform.apply(converges=False)


def profile(cloud):
    return cloud.control.instance("edge").params.get("qosProfile")


def change_dns(config, address):
    config.set("vc_nsxt.edge", routed_net_configuration={"main_dns": address})


def test_it_survives_a_reconcile_and_a_change_of_the_parent(terraform, cloud, config, edge):
    config.set("vc_nsxt.edge", reconcile_trigger="1")
    terraform.apply("-refresh=false", converges=False)
    change_dns(config, "1.1.1.1")
    assert "may have been reset" not in terraform.apply(converges=False)
    assert profile(cloud) == "gold"

    config.set("vc_nsxt_network.it", qos_profile="silver")
    terraform.apply(converges=False)
    run = {"instance_uid": Expression("nubes_vc_nsxt.edge.id"), "operation": "reconcile", "run_id": "1"}
    config.set("service_operation.sync", **run)
    terraform.apply(converges=False)
    change_dns(config, "8.8.8.8")
    terraform.apply()
    assert profile(cloud) == "silver"


def test_the_newest_value_outranks_the_copy_of_a_sibling(terraform, cloud, config, edge):
    config.set("vc_nsxt_network.it", qos_profile="silver")
    terraform.apply("-target=nubes_vc_nsxt_network.it", converges=False)
    config.set("vc_nsxt_snat.it", ip_space_name="no-needed")

    terraform.apply("-target=nubes_vc_nsxt_snat.it", "-refresh=false", converges=False)

    assert profile(cloud) == "silver"
    terraform.assert_no_changes()


def test_where_nothing_can_supply_it_the_apply_warns_and_the_next_plan_sets_it_again(terraform, cloud, config, edge):
    cloud.control.start_job("edge", "reconcile")
    change_dns(config, "1.1.1.1")

    assert about(terraform.apply(converges=False).warnings, "edge", "a hidden value may have been reset")

    assert terraform.apply().changes == {"nubes_vc_nsxt_network.it": "update"}
    assert profile(cloud) == "gold"


@pytest.mark.parametrize("changed", ["vc_nsxt_snat.it", "vc_nsxt_network.it"])
def test_a_copy_that_a_later_job_may_have_outdated_is_sent_with_a_warning(terraform, cloud, config, edge, changed):
    terraform.apply(converges=False)  # its refresh gives the copy to the modifier that was created first
    cloud.control.start_job("edge", "modify", {"qosProfile": "silver"})
    cloud.control.start_job("edge", "reconcile")
    config.remove(changed)

    warning = about(terraform.apply(converges=False).warnings, "edge", "a hidden value may have been reset")

    assert "qosProfile" in warning
    assert profile(cloud) == "gold"


@pytest.mark.real_cli
def test_it_survives_the_replacement_of_a_tainted_modifier_whose_parent_is_unknown(terraform, cloud, config, edge):
    config.set("vc_nsxt.edge", reconcile_trigger="1")
    terraform.apply(converges=False)
    config.set("vc_nsxt_snat.it", nsxt_uid=config.later("edge", Expression("nubes_vc_nsxt.edge.id")))
    terraform.run("taint", "nubes_vc_nsxt_snat.it")
    terraform.plan("-out=tfplan")

    applied = terraform.run("apply", "-json", "tfplan")

    assert profile(cloud) == "gold"
    assert "may have been reset" not in applied
