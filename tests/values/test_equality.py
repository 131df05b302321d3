"""What counts as the same value."""

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.common.sentinels import MASK, UNKNOWN
from nubes.values.codec import parse, to_wire
from nubes.values.equality import differing, satisfies
from nubes.values.masks import completed

KINDS = load_catalog([]).resource_types
UID = "0a1b2c3d-0000-4000-8000-00000000000a"
WORKERS = "k8s_sthutrval_cluster:workerConfiguration"


def param(where):
    type_name, path = where.split(":")
    return KINDS[f"nubes_{type_name}"].attributes[path].param


@pytest.mark.parametrize(
    ("where", "desired", "current", "expected"),
    [
        ("vc_vdc:cpuAllocated", 8, "8", True),
        ("vc_vdc:cpuAllocated", 8, 80, False),
        ("vc_vdc:cpuAllocated", UNKNOWN, 8, False),
        ("vc_vdc:providerVdc", " main\n", "main", True),
        ("vc_vdc:providerVdc", "Main", "main", False),
        ("vc_vdc:organizationUid", UID, UID.upper(), True),
        ("vc_vdc:organizationUid", "My-Org", "my-org", True),
        ("vc_nsxt:needEnableAVI", True, "TRUE", True),
        ("vc_nsxt:needEnableAVI", False, "", False),
        ("vc_vdc:storageConfig", '[{"name": "ssd", "size": 5}]', [{"size": "5", "name": "ssd", "used": 1}], True),
        ("vc_vdc:storageConfig", '[{"name": "a"}, {"name": "b"}]', [{"name": "b"}, {"name": "a"}], False),
        ("vc_vdc:storageConfig", "[]", None, True),
        ("vc_org:vIPConfigure", '[{"name": "a"}, {"name": "b"}]', [{"name": "b"}, {"name": "a"}], True),
        ("nodejs:jsonEnv", '{"A": "1"}', {"A": 1}, True),
        ("nodejs:jsonEnv", '{"A": "1"}', {"A": "1", "B": "2"}, False),
        ("nodejs:jsonEnv", '{"A": "x"}', {"a": "x"}, False),
        ("nodejs:jsonEnv", '{"A": "x\\n"}', {"A": "x"}, False),
        ("nodejs:jsonEnv", {"A": UID}, {"A": UID.upper()}, False),
        ("nodejs:jsonEnv", {"A": ""}, {}, False),
        ("nodejs:jsonEnv", {"A": ""}, {"A": None}, False),
        ("nodejs:jsonEnv", {"A": "1.10"}, {"A": 1.1}, False),
        ("nodejs:jsonEnv", {"A": {"B": [" x"]}}, {"A": {"B": ["x"]}}, False),
        ("nodejs:jsonEnv", "{}", None, True),
        ("gitea:iniServerParams", {"A": "x "}, {"A": "x"}, False),
        ("k8s_openbao_secrets:secretData", {"pem": "x\n"}, {"pem": "x"}, False),
        ("mariadb_user:password", "secret\n", "secret", False),
        ("pgadmin:password", UID, UID.upper(), False),
        ("pgadmin:password", " ", None, False),
        ("vc_vm_v3:cloudInit", "#cloud-config\n", "#cloud-config", True),
        ("vc_vm_v3:accessPortList", [{"port": "22"}], [{"port": "22", "type": "tcp"}], True),
        ("vc_vm_v3:accessPortList", [{"port": "22"}], [{"port": 22, "type": "all"}, {"port": 22, "type": "tcp"}], True),
        ("vc_vm_v3:accessPortList", [{"port": "22", "type": "udp"}], [{"port": "22", "type": "tcp"}], False),
        ("vc_vm_v3:accessPortList", "[]", [{"port": "22", "type": "tcp"}], True),
        (WORKERS, [{"count": 2, "autoscale": True}], [{"count": 5, "autoscale": "true"}], True),
        (WORKERS, [{"count": 2}], [{"count": 1, "autoscale": True}], True),
        (WORKERS, [{"count": 2}], [{"count": 5, "autoscale": False}], False),
        (WORKERS, [{"count": 2, "autoscale": True}], [{"count": 2, "autoscale": False}], False),
        ("kafka_user:operations", "Create, Read", ["Create", "Read"], True),
        ("zones_v2:records", "[]", [{"recordName": "www"}], True),
        ("vc_vm_v3:accessIpList", "[]", ["0.0.0.0/0"], True),
        ("vc_vm_v3:accessIpList", '["10.0.0.0/8"]', ["0.0.0.0/0"], False),
    ],
)
def test_satisfies(where, desired, current, expected):
    assert satisfies(param(where), parse(param(where), desired), parse(param(where), current)) is expected


@pytest.mark.parametrize(("autoscale", "remote", "drifts"), [(True, 30, False), (True, 5, True), (False, 30, True)])
def test_a_disk_is_a_minimum_only_while_it_autoscales(autoscale, remote, drifts):
    disk, switch = "clusterConfiguration.disk", "autoscaleConfiguration.enabled"
    specs = KINDS["nubes_postgres"].attributes.values()
    assert bool(differing(specs, {disk: 10, switch: autoscale}, {disk: remote, switch: autoscale})) is drifts


@pytest.mark.parametrize(
    ("one", "other", "equal"),
    [
        ("www", "WWW.Example.com.", True),
        ("@", "example.com.", True),
        ("@", "@.example.com", True),
        ("@", "", True),
        ("www", "www.example.org", False),
        ("my", "myexample.com", False),
        ("www", "@", False),
    ],
)
def test_a_record_name_is_relative_to_its_zone(one, other, equal):
    desired, current = (
        {"records": [{"recordName": one}]},
        {"zoneName": "example.com", "records": [{"recordName": other}]},
    )
    assert (differing(KINDS["nubes_zones_v2"].attributes.values(), desired, current) == []) is equal


@pytest.mark.parametrize(
    ("record_type", "one", "other", "equal"),
    [
        ("AAAA", "2001:DB8:0:0::1", "2001:db8::1", True),
        ("AAAA", "2001:db8::1", "2001:db8::10", False),
        ("AAAA", "nonsense", "other", False),
        ("CNAME", "Host.example.net", "host.example.net.", True),
        ("MX", "10  Mail.example.com", "10 mail.example.com.", True),
        ("MX", "10 mail.example.com", "20 mail.example.com", False),
        ("MX", "0 .", "0", False),
        ("SSHFP", "1 1 ABCDEF", "1 1 abcdef", True),
        ("TXT", "v=spf1 -all", '"v=spf1 -all"', True),
        ("TXT", 'say "hi"', r'"say \"hi\""', True),
        ("TXT", "abcd", '"ab" "cd"', True),
        ("TXT", "Token", "token", False),
        ("TXT", UID, UID.upper(), False),
        ("TXT", "end.", "end", False),
        ("TXT", "a  b", "a b", False),
        ("CAA", "0 ISSUE ca.example", '0 issue "ca.example"', True),
        ("LUA", 'A "x"', "A x", False),
    ],
)
def test_a_record_value_compares_by_its_type(record_type, one, other, equal):
    forms = {
        "nubes_dnsrecord": lambda text: {"recordInput": text},
        "nubes_zones_v2_record": lambda text: {"recordInput": [{"record": text}]},
        "nubes_zones_v2": lambda text: {"records": [{"recordType": record_type, "recordInput": text}]},
    }
    for type_name, form in forms.items():
        current = form(other) | {"recordType": record_type}
        assert (differing(KINDS[type_name].attributes.values(), form(one), current) == []) is equal, type_name


def test_masked_parts_are_completed_and_the_rest_stays_live():
    remote, prior = {"PASSWORD": MASK, "MODE": "new"}, {"PASSWORD": "old", "MODE": "old", "GONE": "old"}
    assert completed(param("nodejs:jsonEnv"), remote, prior) == {"PASSWORD": "old", "MODE": "new"}


@pytest.mark.parametrize(
    ("where", "value", "wire"),
    [
        ("vc_vdc:organizationUid", UID.upper(), UID),
        ("vc_vdc:storageConfig", "", "[]"),
        ("vc_nsxt:needEnableAVI", False, "false"),
        ("kafka_user:operations", ["Create", "Read"], "Create,Read"),
        ("kafka_user:operations", ["Read"], "Read"),
        ("kafka_user:operations", ["a,b"], '["a,b"]'),
        ("kafka_user:operations", [], "[]"),
        ("llm_ai_team:models", ["a", "b"], '["a","b"]'),
        ("vc_vm_v3:accessIpList", [], '["0.0.0.0/0"]'),
        ("mariadb_user:password", f" {UID.upper()}\n", f" {UID.upper()}\n"),
        ("vc_org:vIPConfigure", [{"name": "a", "count": 3}], '[{"name":"a","count":"3"}]'),
        ("nodejs:jsonEnv", {"KEY": UID.upper(), "Q": 'a"b'}, f'{{"KEY":"{UID.upper()}","Q":"a\\"b"}}'),
    ],
)
def test_the_wire_form(where, value, wire):
    assert to_wire(param(where), value) == wire
