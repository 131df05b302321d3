import pytest

from nubes.common.sentinels import UNKNOWN
from nubes.engine.plan.diff import classify, fires
from nubes.engine.plan.input_checks import change_problems, create_problems

POOL, DNS = "routedNetConfiguration.ipAddrPool", "routedNetConfiguration.mainDns"


def sorted_as(changes):
    return {spec.path: group for group, specs in vars(changes).items() for spec in specs}


@pytest.mark.parametrize(
    ("name", "path", "desired", "current", "group"),
    [
        ("vc_vdc", "cpuAllocated", 80, "80", None),
        ("vc_vdc", "cpuAllocated", 81, 80, "modified"),
        ("vc_vdc", "cpuAllocated", UNKNOWN, 80, "modified"),
        ("vc_vdc", "providerVdc", "b", "a", "immutable"),
        ("vc_vdc", "providerVdc", "A", "a", "immutable"),
        ("vc_vdc", "providerVdc", UNKNOWN, "a", "immutable_unknown"),
        ("vc_vdc", "suffixName", "new", None, "immutable"),
        ("vc_nsxt", DNS, "1.1.1.1", "8.8.8.8", "modified"),
        ("vc_nsxt", POOL, "10.0.1.0/24", "10.0.2.0/24", "immutable"),
        ("vc_nsxt", "qosProfile", "gold", None, "modified"),
        ("vc_nsxt", "qosProfile", "", "gold", "modified"),
        ("vc_nsxt", "ipSpaceName", "internet", None, "modified"),
        ("vc_nsxt", "ipSpaceName", "", None, None),
        ("postgres", "startupConfiguration.resourceRealm", "b", "a", "immutable"),
        ("postgres", "mtlsConfiguration.refreshCert", False, None, None),
        ("postgres", "mtlsConfiguration.refreshCert", True, None, "modified"),
        ("zones_v2", "records", [], [{"recordName": "www"}], None),
        ("vc_vm_v3", "imageVm", "b", "a", "immutable"),
    ],
)
def test_what_a_difference_takes(resource_types, name, path, desired, current, group):
    changes = classify(resource_types[name], {path: desired}, {} if current is None else {path: current})

    assert sorted_as(changes) == ({path: group} if group else {})


def test_what_is_omitted_is_no_change(resource_types):
    assert sorted_as(classify(resource_types["vc_vdc"], {}, {"cpuAllocated": 5, "providerVdc": "a"})) == {}


def test_only_the_first_value_of_a_hidden_leaf_is_recorded(resource_types):
    def changes(current):
        return sorted_as(classify(resource_types["pgadmin"], {"password": "new"}, current, unrecorded={"password"}))

    assert changes({}) == {"password": "state_only"}
    assert changes({"password": "old"}) == {"password": "immutable"}


def test_a_redeploy_frees_only_the_values_that_it_takes(resource_types):
    vm = resource_types["vc_vm_v3"]
    desired, current = (dict.fromkeys(("imageVm", "vappUid", "ipSpaceName"), value) for value in "ab")

    changes = classify(vm, desired, current, redeploy=vm.service.operation("redeploy"))

    assert sorted_as(changes) == {"imageVm": "redeployed", "vappUid": "immutable", "ipSpaceName": "modified"}


@pytest.mark.parametrize(
    ("before", "after", "adopted", "redeploys", "reconciles"),
    [
        (None, None, False, False, False),
        ("a", "a", False, False, False),
        (None, "a", False, True, True),
        ("a", "b", False, True, True),
        ("a", UNKNOWN, False, True, True),
        ("a", None, False, False, True),
        (None, "a", True, False, False),
        ("a", "b", True, True, True),
    ],
)
def test_when_a_trigger_fires(before, after, adopted, redeploys, reconciles):
    triggers = ("git_revision", "reconcile_trigger")

    assert [fires(name, before, after, triggers if adopted else ()) for name in triggers] == [redeploys, reconciles]


def test_a_create_names_all_that_it_lacks(resource_types):
    found = create_problems(resource_types["vc_vdc"], {"storageConfig": [{"size": 5}], "cpuAllocated": UNKNOWN})

    assert [problem.where for _, problem in found] == ["organization_uid", "storage_config[0].name"]


@pytest.mark.parametrize(
    ("written", "places"),
    [
        ('[{"name": "old"}]', []),
        ('[{"name": "new", "count": 1}, {"name": "old"}]', []),
        ('[{"name": "new"}]', ["vip_configure[0].count"]),
        ('[{"name": "old", "count": -1}]', ["vip_configure[0].count"]),
        ("[", ["vip_configure"]),
        (UNKNOWN, []),
    ],
)
def test_only_an_entry_that_exists_may_leave_out_a_required_key(resource_types, written, places):
    spec = resource_types["vc_org_ip_allocation"].attributes["vIPConfigure"]

    found = change_problems(spec, written, {"vIPConfigure": [{"name": "old", "count": 3}]})

    assert [problem.where for problem in found] == places
