"""`terraform validate` finds a bad value at any depth, with no cloud, and says where it is and what is nearest."""

import json
from dataclasses import replace

import pytest

from nubes.hcl.writing import Expression
from scripts.docgen.examples import Examples, render
from tests.e2e.conformance.rules import CATALOG
from tests.support import Workspace, private_environment

WORKERS = {"groupName": "workers", "sizingPolicy": "small"}
# The type, the attribute and its value, then what the error must say.
BAD = {
    "too large": ("vc_vdc", "cpu_allocated", 1001, "cpu_allocated", "The most is 1000"),
    "zero": ("postgres", "cluster_configuration.cpu", 0, "cluster_configuration.cpu", "The least is"),
    "fraction": ("postgres", "cluster_configuration.disk", Expression("1.5"), "cluster_configuration.disk", "whole"),
    "number in a list": ("postgres", "cluster_configuration.replicas", 8, "replicas", "The nearest is 7"),
    "case": ("s3bucket", "placement", "cold", "placement", "The nearest is COLD"),
    "typo": ("postgres_user", "role", "ddl-user", "role", "The nearest is ddl_user"),
    "too short": ("postgres_user", "username", "a", "username", "at least 2 characters"),
    "too long": ("vc_vdc", "suffix_name", "x" * 17, "suffix_name", "at most 16 characters"),
    "pattern": ("vc_nsxt", "routed_net_configuration.main_dns", "dns", "main_dns", "an IPv4 address"),
    "slow pattern": ("postgres", "backup_configuration.schedule", "1" * 400 + "!", "schedule", "a cron expression"),
    "no JSON": ("vc_vdc", "storage_config", "[{name: SSD}]", "storage_config", "jsonencode"),
    "deep JSON": ("nodejs", "json_env", "[" * 10_000, "json_env", "nested more than"),
    "no array": ("vc_vdc", "storage_config", {"name": "SSD"}, "storage_config", "JSON array"),
    "no object": ("nodejs", "json_env", ["A=1"], "json_env", "JSON object"),
    "key": ("vc_vdc", "storage_config", [{"name": "a", "size": 1}, {"sise": 1}], "storage_config[1].sise", "is size"),
    "snake case": (
        "k8s_sthutrval_cluster",
        "worker_configuration",
        [{"group_name": "a"}],
        "[0].group_name",
        "groupName",
    ),
    "type in JSON": (
        "k8s_sthutrval_cluster",
        "worker_configuration",
        [WORKERS | {"count": "two"}],
        "[0].count",
        "whole",
    ),
    "list in JSON": ("vc_vm_v3", "access_port_list", [{"port": "80", "type": "tpc"}], "[0].type", "nearest is tcp"),
    "element": ("kafka_user", "operations", ["Read", "Wirte"], "operations[1]", "The nearest is Write"),
    "comma form": ("kafka_user", "operations", "Read,Wirte", "operations[1]", "The nearest is Write"),
    "JSON in an object": ("postgres", "access_configuration.master_access_list", "[1,", "master_access_list", "JSON"),
    "pattern on JSON": ("vc_vm_v3", "access_ip_list", ["everyone"], "access_ip_list", "IPv4"),
    "modifier": ("vc_org_ip_allocation", "vip_configure", [{"name": "a", "count": "-1"}], "[0].count", "least is 0"),
    "twice": (
        "vc_org_ip_allocation",
        "vip_configure",
        [{"name": "a", "count": "1"}] * 2,
        "vip_configure",
        "two entries",
    ),
    "mask": ("pgadmin", "password", "*******", "password", "Write the real value"),
    "mask in a text": ("nodejs", "json_env", {"URL": "postgres://admin:*******@pg"}, "json_env", "state_out_secrets"),
    "secret": ("dummy", "array_map_fixed_example", [{"param1": "hunter-22"}], "[0].param1", "(sensitive value) is not"),
}
GOOD = {
    "bound": ("vc_vdc", "cpu_allocated", 1000),
    "unknown": ("postgres", "cluster_configuration.cpu", Expression("length(nubes_s3.example.id)")),
    "unknown JSON": ("vc_vdc", "storage_config", [{"name": Expression("nubes_s3.example.id")}]),
    "quoted number": ("vc_vdc", "storage_config", [{"name": "SSD", "size": "500"}]),
    "byte order mark": ("vc_vdc", "storage_config", "\ufeff" + json.dumps([{"name": "SSD", "size": 5}]) + "\r\n"),
    "blank form": ("vc_vdc", "storage_config", "[{}]"),
    "another realm": ("postgres", "startup_configuration.resource_realm", "k8s-9"),
    "real policy": ("k8s_sthutrval_cluster", "control_plane_configuration.sizing_policy", "TKG 4CPU 8RAM"),
    "empty list": ("vc_vm_v3", "access_ip_list", []),
    "no addresses": ("vc_org_ip_allocation", "vip_configure", [{"name": "a", "count": "0"}]),
    "name": ("k8s_sthutrval_cluster", "startup_configuration.vdc_uid", "Мой vDC"),
}


@pytest.fixture(scope="module")
def errors(tmp_path_factory, default_binary, mirror):
    """By case. Terraform names the file of each error, so each case has its own."""
    folder = tmp_path_factory.mktemp("validation")
    terraform = Workspace(default_binary, folder, private_environment(folder / "home", mirror))
    resources = Examples(CATALOG).resources
    terraform.write(render(resources.values()))
    for case, (type_name, name, value, *_) in (BAD | GOOD).items():
        example = resources[f"nubes_{type_name}.example"]
        (path,) = (spec.path for spec in example.resource_type.attributes.values() if spec.name == name)
        changed = replace(example, label=case.replace(" ", "_"), values=example.values | {path: value})
        terraform.write(render([changed]), f"{case}.tf")
    found = {case: [] for case in (*BAD, *GOOD, "main")}
    for each in terraform.validate(ok=False).json()["diagnostics"]:
        found[each["range"]["filename"].removesuffix(".tf")].append(f"{each['summary']}\n{each['detail']}")
    return found


@pytest.mark.parametrize("case", BAD)
def test_refused(errors, case):
    (error,) = errors[case]
    where, remedy = BAD[case][3:]
    assert where in error
    assert remedy in error
    assert "hunter-22" not in error


@pytest.mark.parametrize("case", [*GOOD, "main"])
def test_accepted(errors, case):
    assert errors[case] == []
