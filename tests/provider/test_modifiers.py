"""The four modifiers, and two from a user's catalogue."""

import json

import pytest

from nubes.emulator.sample import IP_SPACE, seed_stand
from nubes.hcl.writing import Expression
from tests.support.outcome import about, jobs, sent, writes

DNS = {"ipAddrPool": "10.10.102.0/24", "mainDns": "81.22.46.22", "secondDns": "185.247.187.77"}
USER_CATALOGUE = """
format: 1
service: 21
modifiers:
- {kind: modifier, modifier: cpu, action: modify, delete_strategy: error, params: [{code: cpuAllocated}]}
- {kind: modifier, modifier: memory, action: modify, parent_attribute: vdc, params: [{code: memAllocated}]}
"""


def addresses(**counts):
    return json.dumps([{"name": name, "count": str(count)} for name, count in counts.items()])


def allocated(cloud, name="my-stand-org"):
    return {entry["name"]: int(entry["count"]) for entry in cloud.control.instance(name).params["vIPConfigure"]}


@pytest.fixture
def stand(cloud, config):
    """An organisation with 3 addresses, a vDC, and an Edge with the balancer and SNAT."""
    return seed_stand(cloud.control, "my-stand", cluster=False)


@pytest.mark.also_opentofu
def test_modifiers_share_a_parent_without_undoing_each_other(terraform, cloud, config, stand):
    edge = Expression("nubes_vc_nsxt.edge.id")
    config.instance("vc_nsxt.edge", vdc_uid=stand["vdc"])
    config.set("vc_nsxt_network.it", nsxt_uid=edge, need_enable_avi=True, virtual_services_count=3, qos_profile="gold")
    config.set("vc_nsxt_snat.it", nsxt_uid=edge, ip_space_name=IP_SPACE)
    whole = {
        "needEnableAVI": True,
        "virtualServicesCount": 3,
        "qosProfile": "gold",
        "ipSpaceName": IP_SPACE,
        "routedNetConfiguration": DNS,
    }

    # Each sends the whole form, and has an id of its own.
    terraform.apply()
    assert cloud.control.jobs()[-1].params == whole
    assert jobs(cloud) == {"edge": ["create", "modify", "modify"]}
    uid = cloud.control.instance("edge").uid
    ids = [terraform.resource(f"nubes_vc_nsxt_{name}.it")["id"] for name in ("network", "snat")]
    assert ids == [f"{uid}:network", f"{uid}:snat"]

    # One field changes in place, and its neighbours stay.
    config.set("vc_nsxt_network.it", need_enable_avi=False)
    assert terraform.apply().changes == {"nubes_vc_nsxt_network.it": "update"}
    assert sent(cloud, "edge") == whole | {"needEnableAVI": False}

    # The parent and the other modifier carry the value that the platform never shows.
    config.set("vc_nsxt.edge", routed_net_configuration={"main_dns": "1.1.1.1"})
    config.set("vc_nsxt_snat.it", ip_space_name="no-needed")
    cloud.control.clear_logs()
    terraform.apply()
    assert [job.params["qosProfile"] for job in cloud.control.jobs()] == ["gold", "gold"]

    # They go with their parent, and come back with it.
    cloud.control.delete("edge")
    assert list(terraform.apply().changes.values()) == ["create"] * 3
    assert terraform.resource("nubes_vc_nsxt_network.it")["id"] == f"{cloud.control.instance('edge').uid}:network"


def test_a_run_is_skipped_only_if_all_live_values_match(terraform, cloud, config, stand):
    config.set("vc_nsxt_snat.it", nsxt_uid="my-stand-edge", ip_space_name=IP_SPACE)
    config.set("vc_nsxt_network.it", nsxt_uid=stand["edge"].upper(), need_enable_avi=True)
    config.set("vc_org_ip_allocation.it", organization="my-stand-org", vip_configure=addresses(**{IP_SPACE: 3}))

    # Create, replace and taint find the values in place, and what is not returned is null.
    terraform.apply()
    terraform.run("taint", "nubes_vc_nsxt_snat.it")
    replaced = terraform.apply("-replace=nubes_vc_nsxt_network.it", "-replace=nubes_vc_org_ip_allocation.it")
    assert list(replaced.changes.values()) == ["replace"] * 3
    assert writes(cloud) == []
    network = terraform.resource("nubes_vc_nsxt_network.it")
    assert (network["virtual_services_count"], network["qos_profile"]) == (3, None)

    # A changed unreadable field always runs.
    config.set("vc_nsxt_network.it", qos_profile="gold")
    terraform.apply()
    assert jobs(cloud) == {"my-stand-edge": ["modify"]}

    # Drift shows, also where the platform drops the key.
    cloud.control.change("my-stand-edge", {"ipSpaceName": None, "needEnableAVI": False})
    cloud.control.change("my-stand-org", {"vIPConfigure": [{"name": IP_SPACE, "count": 5}]})
    assert list(terraform.apply().changes.values()) == ["update"] * 3
    assert jobs(cloud) == {"my-stand-edge": ["modify", "modify"], "my-stand-org": ["modify"]}
    assert cloud.control.instance("my-stand-edge").params["qosProfile"] == "gold"


def test_a_busy_parent_is_waited_for_and_read_again(terraform, cloud, config, stand):
    """The values match now, but will not once the other job has ended."""
    config.set("vc_nsxt_network.it", nsxt_uid=stand["edge"], need_enable_avi=True)
    cloud.control.start_job("my-stand-edge", params={"needEnableAVI": False, "virtualServicesCount": 4}, hold=True)
    cloud.control.add_fault(
        "callback", path=f"/instances/{stand['edge']}", nth=10, callback=lambda _: cloud.control.finish_jobs()
    )

    terraform.apply()

    theirs, ours = cloud.control.jobs()
    assert (theirs.foreign, ours.params["needEnableAVI"], ours.params["virtualServicesCount"]) == (True, True, 4)


def test_each_modifier_is_undone_as_its_strategy_says(terraform, cloud, config, stand):
    cloud.control.change("my-stand-org", {"vIPConfigure": [{"name": "theirs", "count": 2}]})
    cloud.control.change("my-stand-edge", {"ipSpaceName": None, "needEnableAVI": False})
    config.set("vc_org_ip_allocation.it", organization=stand["org"], vip_configure=addresses(ours=3))
    after = Expression("[nubes_vc_org_ip_allocation.it]")
    config.set("vc_nsxt_snat.it", nsxt_uid=stand["edge"], ip_space_name="ours", depends_on=after)
    config.set("vc_nsxt_network.it", nsxt_uid=stand["edge"], need_enable_avi=True, virtual_services_count=4)
    config.set("s3_quota.it", s3_uid="my-s3", max_buckets_per_user=7)
    terraform.apply()
    assert sent(cloud, "my-s3") == {"maxBucketsPerUser": 7}
    assert terraform.resource("nubes_s3_quota.it")["max_size_gb_per_user"] is None
    assert allocated(cloud) == {"theirs": 2, "ours": 3}
    cloud.control.clear_logs()

    destroyed = terraform.destroy()

    assert len([warning for warning in destroyed.warnings if "will be undone" in warning.summary]) == 3
    assert "no way to undo it" in about(destroyed.warnings, "my-s3", '"my-s3": left as is')
    assert jobs(cloud) == {"my-stand-edge": ["modify", "modify"], "my-stand-org": ["modify"]}
    assert allocated(cloud) == {"theirs": 2, "ours": 0}
    undone = {"ipSpaceName": "no-needed", "needEnableAVI": False, "virtualServicesCount": 4}
    assert undone.items() <= cloud.control.instance("my-stand-edge").params.items()


def test_addresses_in_use_are_not_released_and_keep_on_destroy_is_the_way_out(terraform, cloud, config, stand):
    config.set("vc_org_ip_allocation.it", organization=stand["org"], vip_configure=addresses(**{IP_SPACE: 3}))
    config.set("vc_nsxt_snat.it", nsxt_uid=stand["edge"], ip_space_name=IP_SPACE, keep_on_destroy=True)
    terraform.apply()

    refused = terraform.destroy(ok=False)
    assert "set keep_on_destroy = true" in refused.error
    assert "SNAT was not turned off" in refused
    assert list(terraform.state()) == ["nubes_vc_org_ip_allocation.it"]

    config.remove("vc_nsxt_snat.it")
    config.set("vc_org_ip_allocation.it", keep_on_destroy=True)
    cloud.control.clear_logs()
    terraform.apply()
    assert "IP allocation was not released" in terraform.destroy()
    assert writes(cloud) == []


def test_entries_of_a_list_are_managed_by_name(terraform, cloud, config, stand):
    def allocate(label, **counts):
        config.set(f"vc_org_ip_allocation.{label}", organization=stand["org"], vip_configure=addresses(**counts))

    allocate("one", a=1, b=2, moving=6)
    allocate("two", c=3, handed=4)
    terraform.apply()
    allocate("one", moving=6, b=2, a=1)
    terraform.assert_no_changes()

    allocate("one", a=1)
    config.remove("vc_org_ip_allocation.two")
    allocate("three", handed=4, moving=6)
    assert "moved {" in terraform.plan(ok=False).error
    terraform.write(
        "moved {\n from = nubes_vc_org_ip_allocation.two\n to = nubes_vc_org_ip_allocation.three\n}\n", "moved.tf"
    )
    terraform.apply()
    assert allocated(cloud) == {IP_SPACE: 3, "a": 1, "b": 0, "c": 0, "handed": 4, "moving": 6}

    config.set("vc_org_ip_allocation.one", vip_configure='[{"name": "a"}, {"name": "new"}]')
    assert "vip_configure[1].count: every entry needs this key" in terraform.plan(ok=False).error


def test_the_plan_says_what_happens_to_a_dropped_entry(terraform, cloud, config, stand):
    config.set("vc_org_ip_allocation.one", organization=stand["org"], vip_configure=addresses(a=1, moving=2, old=3))
    terraform.apply(converges=False)

    config.set("vc_org_ip_allocation.one", vip_configure=addresses(a=1, old=3))
    config.set("vc_org_ip_allocation.two", organization=stand["org"], vip_configure=addresses(moving=2))
    warning = about(terraform.plan().warnings, "my-stand-org", "some entries will be undone")
    assert '"moving"' in warning
    assert "keep_on_destroy = true" in warning

    # That advice hands the entry over with no job.
    config.set("vc_org_ip_allocation.one", keep_on_destroy=True)
    cloud.control.clear_logs()
    terraform.apply(converges=False)
    assert writes(cloud) == []

    config.set("vc_org_ip_allocation.one", vip_configure=addresses(a=1))
    terraform.run("taint", "nubes_vc_org_ip_allocation.one")
    assert '"old"' in about(terraform.plan().warnings, "my-stand-org", "some entries are left as is")


def test_a_replacement_undoes_nothing_however_the_parent_is_spelled(terraform, cloud, config, stand):
    config.set("vc_nsxt_snat.it", nsxt_uid="my-stand-edge", ip_space_name=IP_SPACE)
    config.set("vc_org_ip_allocation.it", organization=stand["org"], vip_configure=addresses(a=1))
    terraform.apply(converges=False)
    # The state keeps the first spelling, as it keeps the UUID after an import.
    config.set("vc_nsxt_snat.it", nsxt_uid=stand["edge"])
    config.set("vc_org_ip_allocation.it", organization="my-stand-org")
    terraform.run("taint", "nubes_vc_nsxt_snat.it")
    cloud.control.clear_logs()

    result = terraform.apply("-replace=nubes_vc_org_ip_allocation.it")

    assert list(result.changes.values()) == ["replace"] * 2
    assert writes(cloud) == []
    assert "will be undone" not in result


def test_a_new_parent_gets_the_values_and_the_old_one_the_inverse(terraform, cloud, config, stand):
    cloud.control.seed("vc_nsxt", "other-edge", {"vdcUid": stand["vdc"]})
    config.set("vc_nsxt_snat.it", nsxt_uid="my-stand-edge", ip_space_name=IP_SPACE)
    terraform.apply()
    config.set("vc_nsxt_snat.it", nsxt_uid=stand["edge"])
    terraform.assert_no_changes()
    config.set("vc_nsxt_snat.it", nsxt_uid="other-edge")

    assert "will be undone" in terraform.apply()

    assert [sent(cloud, name)["ipSpaceName"] for name in ("my-stand-edge", "other-edge")] == ["no-needed", IP_SPACE]


@pytest.mark.real_cli
def test_a_catalogue_file_alone_defines_a_modifier(terraform, cloud, config, stand, tmp_path):
    (catalogue := tmp_path / "modifiers.yaml").write_text(USER_CATALOGUE)
    terraform.env["NUBES_CATALOG_PATH"] = str(catalogue)
    config.set("vc_vdc_cpu.it", vc_vdc_id=stand["vdc"], cpu_allocated=80)
    config.set("vc_vdc_memory.it", vdc="my-stand-vdc", mem_allocated=200)

    # Without check_before_run they run although the values are in place.
    terraform.apply()
    assert jobs(cloud) == {"my-stand-vdc": ["modify", "modify"]}
    assert terraform.resource("nubes_vc_vdc_cpu.it")["id"] == f"{stand['vdc']}:cpu"

    error = terraform.destroy(ok=False).error
    assert "delete_strategy: error" in error
    assert "keep_on_destroy = true" in error
    assert len(terraform.state()) == 2

    config.set("vc_vdc_cpu.it", keep_on_destroy=True)
    terraform.apply()
    assert "no way to undo it" in terraform.destroy()
    assert writes(cloud) == []

    catalogue.write_text(USER_CATALOGUE.replace("delete_strategy: error", "delete_strategy: inverse"))
    refused = terraform.run("plan", "-no-color", ok=False)
    assert "modifiers.yaml" in refused
    assert "delete_params" in refused


def test_a_change_whose_wait_timed_out_is_not_sent_again(terraform, cloud, config, stand):
    config.set("vc_nsxt_network.it", nsxt_uid=stand["edge"], need_enable_avi=True)
    terraform.apply()
    config.set("vc_nsxt_network.it", qos_profile="gold")
    cloud.control.next_job("hold")
    assert "timed out" in terraform.apply(ok=False, env={"NUBES_OPERATION_TIMEOUT": "1s"}).error
    cloud.control.finish_jobs()

    terraform.apply()

    assert sent(cloud, "my-stand-edge")["qosProfile"] == "gold"
