"""What counts as drift, and what the state then holds."""

import pytest

from nubes.common.sentinels import MASK
from nubes.engine.plan.drift import drift, hidden, never_sent, observed
from tests.e2e.conformance.rules import KINDS

UID = "0a1b2c3d-0000-4000-8000-00000000000a"
DISK, AUTOSCALE = "clusterConfiguration.disk", "autoscaleConfiguration.enabled"
WEB, SSH, SSD = {"port": "443", "type": "tcp"}, {"port": "22", "type": "tcp"}, {"name": "SSD", "size": 5}
FILE = {"path": "a.xml", "xmlConfig": "<a/>"}
MASKED, OTHER = FILE | {"xmlConfig": MASK}, {"path": "b.xml", "xmlConfig": MASK}
NONE = object()


@pytest.mark.parametrize(
    ("name", "path", "prior", "remote", "new"),
    [
        ("vc_vdc", "cpuAllocated", 80, 80, NONE),
        ("vc_vdc", "cpuAllocated", 80, 90, 90),
        ("vc_vdc", "organizationUid", UID, UID.upper(), NONE),
        ("vc_vdc", "organizationUid", "another", UID.upper(), UID),
        ("vc_vdc", "providerVdc", "pool\n", "pool", NONE),
        ("vc_vdc", "providerVdc", "pool", None, ""),
        ("vc_vdc", "storageConfig", [SSD], [SSD | {"added": 1}], NONE),
        ("vc_vdc", "storageConfig", [SSD], [SSD | {"added": 1, "size": 6}], [SSD | {"size": 6}]),
        ("vc_vdc", "storageConfig", [SSD], None, []),
        ("vc_vm_v3", "accessPortList", [WEB], [SSH, WEB], NONE),
        ("vc_vm_v3", "accessIpList", [], ["0.0.0.0/0"], NONE),
        ("vc_vm_v3", "accessIpList", ["192.0.2.1"], ["0.0.0.0/0"], ["0.0.0.0/0"]),
        ("zones_v2", "records", [], [{"recordName": "www"}], NONE),
        ("zones_v2", "zoneMastersForSlave", "192.0.2.1", "", None),
        ("nodejs", "jsonEnv", {"A": 1}, {"A": "1"}, NONE),
        ("nodejs", "jsonEnv", {"A": 1}, {"A": 1, "B": 2}, {"A": 1, "B": 2}),
        ("nodejs", "jsonEnv", {"A": "secret"}, MASK, NONE),
        ("nodejs", "jsonEnv", {"A": "secret", "B": 1}, {"A": MASK, "B": 2}, {"A": "secret", "B": 2}),
        ("nodejs", "jsonEnv", {"A": 1}, {"A": 1, "B": MASK}, {"A": 1, "B": None}),
        ("nodejs", "jsonEnv", {"A": 1, "B": None}, {"A": 1, "B": MASK}, NONE),
        ("nodejs", "jsonEnv", {"A": "x\n"}, {"A": "x"}, {"A": "x"}),
        ("pgadmin", "password", "secret", MASK, NONE),
        ("vc_nsxt", "qosProfile", "gold", "", NONE),
        ("clickhouse", "clickhouseFilesConfiguration", [FILE], [FILE | {"xmlConfig": MASK}], NONE),
        ("clickhouse", "clickhouseFilesConfiguration", [FILE], [], []),
        ("clickhouse", "clickhouseFilesConfiguration", [FILE], [{"path": "a.xml"}], NONE),
        ("clickhouse", "clickhouseFilesConfiguration", [FILE], [OTHER, MASKED], [{"path": "b.xml"}, FILE]),
        ("clickhouse", "clickhouseFilesConfiguration", [FILE], [OTHER], [{"path": "b.xml"}]),
        ("clickhouse", "clickhouseFilesConfiguration", [{"path": "b.xml"}, FILE], [OTHER, MASKED], NONE),
        ("dummy", "arrayMapFixedExample", [{"param1": 7, "param3": 1}], [{"param1": MASK, "param3": 1}], NONE),
        (
            "dummy",
            "arrayMapFixedExample",
            [{"param1": 7, "param3": 1}],
            [{"param1": MASK, "param3": 2}],
            [{"param3": 2}],
        ),
    ],
)
def test_drift(name, path, prior, remote, new):
    assert drift(KINDS[f"nubes_{name}"], {path: remote}, {path: prior}).get(path, NONE) == new


def test_a_missing_key_is_drift_only_where_it_means_unset():
    prior = {"ipSpaceName": "internet", "virtualServicesCount": 3}
    assert observed(KINDS["nubes_vc_nsxt"], {}, prior) == {"virtualServicesCount": 3}


def test_what_the_state_lacks_is_filled_but_never_with_the_mask():
    assert observed(KINDS["nubes_pgadmin"], {"login": "admin", "password": MASK}, {}) == {"login": "admin"}


@pytest.mark.parametrize(("enabled", "disk", "current"), [(True, 30, 20), (True, 10, 10), (False, 30, 30)])
def test_the_disk_is_a_minimum_while_autoscaling_is_on(enabled, disk, current):
    remote, prior = {DISK: disk, AUTOSCALE: enabled}, {DISK: 20, AUTOSCALE: enabled}
    assert observed(KINDS["nubes_postgres"], remote, prior)[DISK] == current


def test_hidden_values():
    resource_type = KINDS["nubes_vc_nsxt"]
    remote = {path: "any" for path in resource_type.attributes if path not in ("vdcGroupUid", "ipSpaceName")} | {
        "vdcType": MASK
    }
    assert hidden(resource_type, remote) == {"qosProfile", "vdcGroupUid", "vdcType"}


def test_what_the_go_provider_stored_and_never_sent():
    quotas = {"displayName": "acme", "maxSizeGbPerUser": 50, "maxBucketsPerUser": 5}
    assert never_sent(KINDS["nubes_s3"], {"maxBucketsPerUser": 5}, quotas) == {"maxSizeGbPerUser"}
    assert never_sent(KINDS["nubes_zones_v2"], {}, {"records": []}) == set()
    assert never_sent(KINDS["nubes_postgres"], {}, {"mtlsConfiguration.refreshCert": False}) == set()
