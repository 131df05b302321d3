"""Values that come back spelled otherwise, are unknown at plan, or change in the catalogue."""

import json

import pytest

from nubes.catalog.catalog import load_catalog
from tests.faults.flows import seed_network
from tests.faults.snippets import ACCESS, block, bucket


def test_an_omitted_value_echoed_as_empty_is_no_change(terraform, cloud):
    cloud.control.set_switches(empty_values="blurred")
    access = 'master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = "[]"'
    terraform.write(
        block("redis", "cache", 'resource_name = "cache"', f"access_configuration = {{ {access} }}")
        + block("vc_nsxt", "edge", 'resource_name = "edge"', 'vdc_uid = "vdc"')
    )
    seed_network(cloud.control, edge=None)
    terraform.apply()
    assert [each.get("status") for each in terraform.state().values()] == [None, None]
    assert terraform.resource("nubes_vc_nsxt.edge")["state_params"]["vdcGroupUid"] == ""


def test_respelled_json_is_no_change_but_a_reordered_array_is(terraform, cloud):
    owner = cloud.control.seed("s3", "files")
    networks = '["10.0.0.0/8",   "192.0.2.0/24"]'
    access = f'master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = {json.dumps(networks)}'
    env = json.dumps(f'{{ "A": 1,\n "B": true, "OWNER": "{owner}" }}')
    app = 'app_configuration = { git_path = "https://git.example.com/app.git" }'
    terraform.write(
        block("redis", "cache", 'resource_name = "cache"', f"access_configuration = {{ {access} }}")
        + block("nodejs", "app", 'resource_name = "app"', app, f"json_env = {env}")
        + bucket(f'"{owner}"')
    )
    terraform.apply()
    assert terraform.resource("nubes_s3bucket.photos")["state_params"]["s3UserUid"] == owner.upper()
    cloud.control.change("cache", {"accessConfiguration": {"masterAccessList": ["192.0.2.0/24", "10.0.0.0/8"]}})
    assert terraform.plan().changes == {"nubes_redis.cache": "update"}


def test_unknown_values_pass_the_plan_and_a_bad_one_fails_once_known(terraform, cloud):
    cloud.control.seed("s3", "files")
    late = 'resource "terraform_data" "late" {{\n input = {{ name = "late", owner = "files", cpu = {} }}\n}}\n'
    value = "terraform_data.late.output"
    resources = bucket(f"{value}.owner") + block(
        "redis", "cache", f"resource_name = {value}.name", ACCESS, f"cluster_configuration = {{ cpu = {value}.cpu }}"
    )
    terraform.write(late.format(-1) + resources)
    terraform.validate()
    terraform.plan()
    assert "cluster_configuration.cpu" in terraform.apply(ok=False).error
    assert not cloud.control.instances("redis")
    terraform.write(late.format(700) + resources)
    terraform.apply()
    assert cloud.control.instance("late").params["clusterConfiguration"]["cpu"] == 700


SERVICE = """\
format: 1
service: {{id: 900, name: queue}}
operations:
- {{id: 9001, name: create, kind: instance, action: create, params: [{0}]}}
- {{id: 9002, name: modify, kind: instance, action: modify, params: [{0}]}}
"""


def test_the_catalogue_gains_loses_and_renumbers_parameters(terraform, cloud, tmp_path):
    def write_catalogue(*codes):
        params = (f"{{id: {n}, code: {code}, type: integer > 0, default: 1}}" for n, code in enumerate(codes, 9100))
        (tmp_path / "queue.yaml").write_text(SERVICE.format(", ".join(params)))

    write_catalogue("nodeCount", "oldLimit")
    terraform.env["NUBES_CATALOG_PATH"] = str(tmp_path / "queue.yaml")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NUBES_CATALOG_PATH", str(tmp_path / "queue.yaml"))
        cloud.emulator.account.serve(load_catalog())
    terraform.write(block("queue", "jobs", 'resource_name = "jobs"', "node_count = 2"))
    terraform.apply(converges=False)

    # First the platform moves on, and then the provider's catalogue.
    cloud.control.renumber("queue")
    cloud.control.change("jobs", {"oldLimit": None})
    cloud.control.drop_param("queue", "oldLimit")
    cloud.control.add_param("queue", "newLimit", type="integer > 0", default="1")
    cloud.control.change("jobs", {"newLimit": 7})
    terraform.write(block("queue", "jobs", 'resource_name = "jobs"', "node_count = 3"))
    terraform.apply(converges=False)
    assert cloud.control.instance("jobs").params == {"nodeCount": 3, "newLimit": 7}
    write_catalogue("newLimit", "nodeCount")
    assert not terraform.apply().changes
    assert terraform.resource("nubes_queue.jobs")["new_limit"] == 7
