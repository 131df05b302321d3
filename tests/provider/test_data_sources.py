"""The four data sources, as sensors in `precondition` and `check` blocks."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_stand

pytestmark = pytest.mark.real_cli

SENSORS = """
data "nubes_instance" "edge" {
  resource_name = "STAND-edge"
}
data "nubes_instances" "suspended" {
  status = "suspended"
}
data "nubes_service" "redis" {
  service = "redis"
}
data "nubes_inventory" "all" {}

resource "nubes_redis" "cache" {
  resource_name         = "cache"
  startup_configuration = { resource_realm = "k8s-example-2" }
  access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }

  lifecycle {
    precondition {
      condition     = data.nubes_instance.edge.state_params_flat["needEnableAVI"] == "true"
      error_message = "no balancer"
    }
    precondition {
      condition     = length(data.nubes_instances.suspended.ids) == 0
      error_message = "asleep: ${join(", ", data.nubes_instances.suspended.names)}"
    }
    precondition {
      condition     = contains(data.nubes_service.redis.realms, "k8s-example-2")
      error_message = "no realm"
    }
    precondition {
      condition     = data.nubes_inventory.all.count_by_service["kafka"] == 0
      error_message = "a queue"
    }
  }
}
"""

CHECKS = """
check "edge" {
  data "nubes_instance" "edge" {
    resource_name = "stand-edge"
  }
  assert {
    condition     = data.nubes_instance.edge.status == "running"
    error_message = "edge down"
  }
}
check "drafts" {
  data "nubes_instances" "drafts" {
    status = "not created"
  }
  assert {
    condition     = length(data.nubes_instances.drafts.ids) == 0
    error_message = "a draft"
  }
}
check "realms" {
  data "nubes_service" "redis" {
    service = "nubes_redis"
  }
  assert {
    condition     = length(data.nubes_service.redis.realms) > 1
    error_message = "one realm"
  }
}
check "budget" {
  data "nubes_inventory" "all" {}
  assert {
    condition     = data.nubes_inventory.all.totals["allocated_ips"] <= 3
    error_message = "over budget"
  }
}
"""


def data(terraform, name):
    return terraform.resource(f"data.{name}")


@pytest.mark.also_opentofu
def test_preconditions_pass_on_a_sound_account_and_stop_an_apply_on_another(terraform, cloud):
    seed_stand(cloud.control)
    terraform.write(SENSORS)
    assert terraform.plan().changes == {"nubes_redis.cache": "create"}
    reads = Counter((request.path, *request.query.items()) for request in cloud.control.requests())
    assert set(reads.values()) == {1}

    cloud.control.change("stand-edge", {"needEnableAVI": False})
    cloud.control.seed("kafka", "queue", status="suspended")
    cloud.control.set_realms("redis", ["elsewhere"])
    result = terraform.apply(ok=False)
    assert {error.detail for error in result.errors} == {"no balancer", "asleep: queue", "no realm", "a queue"}
    assert not cloud.control.requests(writes_only=True)


def test_checks_warn_and_never_stop_a_plan(terraform, cloud):
    seed_stand(cloud.control)
    terraform.write(CHECKS)
    assert not terraform.plan().warnings

    cloud.control.change("stand-edge", status="failed")
    cloud.control.change("stand-org", {"vIPConfigure": [{"name": "internet", "count": 4}]})
    cloud.control.seed("redis", "unfinished", status="draft")
    cloud.control.set_realms("redis", ["elsewhere"])
    assert {one.detail for one in terraform.plan().warnings} == {"edge down", "a draft", "one realm", "over budget"}

    cloud.control.delete("stand-edge")
    assert any("matches no instance" in warning for warning in terraform.plan().warnings)


def test_what_they_give(terraform, nubes, cloud):
    storage = cloud.control.seed("s3", "orders")
    db = cloud.control.seed(
        "postgres",
        "orders",
        {"clusterConfiguration": {"disk": 50}},
        subresources={"user": [{"username": "app", "role": "ddl_user"}]},
    )
    cloud.control.seed("postgres", "Old заказы", status="suspended")
    cloud.control.seed("postgres", "gone", status="deleted")
    terraform.write(f"""
        data "nubes_instance" "by_id" {{ id = "{db.upper()}" }}
        data "nubes_instance" "by_name" {{
          resource_name = "orders"
          service       = "s3"
        }}
        data "nubes_instances" "all" {{}}
        data "nubes_instances" "databases" {{ service = 90 }}
        data "nubes_instances" "matching" {{
          service    = "postgres"
          name_regex = "заказ"
        }}
        data "nubes_service" "postgres" {{ service = "postgres" }}
        data "nubes_service" "bucket" {{ service = "s3bucket" }}
        data "nubes_inventory" "all" {{}}
    """)
    terraform.apply()

    found = data(terraform, "nubes_instance.by_id")
    assert (found["resource_name"], found["service"], found["status"]) == ("orders", "postgres", "running")
    assert found["state_params_flat"]["clusterConfiguration.disk"] == "50"
    assert "suspend" in found["operations"]
    assert found["state_out_flat"]
    password = json.loads(found["vault_secrets"]["users"])["app"]["password"]
    assert [name for name, value in found.items() if password in json.dumps(value)] == ["vault_secrets"]
    assert password not in terraform.run("show", "-no-color").stdout
    assert data(terraform, "nubes_instance.by_name")["id"] == storage

    assert data(terraform, "nubes_instances.all")["names"] == ["Old заказы", "orders", "orders"]
    assert [one["status"] for one in data(terraform, "nubes_instances.databases")["instances"]] == [
        "suspended",
        "running",
    ]
    assert data(terraform, "nubes_instances.matching")["names"] == ["Old заказы"]

    service = data(terraform, "nubes_service.postgres")
    parameters = {one["name"]: one for one in service["parameters"]}
    assert {"create", "suspend", "create_user"} <= set(service["operations"])
    assert parameters["backup_configuration.s3_uid"]["refers_to"] == "s3"
    assert parameters["startup_configuration.resource_realm"]["create_only"]
    assert parameters["cluster_configuration.disk"]["default"] == "10"
    assert "k8s-example-2" in service["realms"]
    assert data(terraform, "nubes_service.bucket")["realms"] == []

    inventory = data(terraform, "nubes_inventory.all")
    assert (inventory["instance_count"], inventory["count_by_status"]["suspended"]) == (3, 1)
    assert json.loads(inventory["json"]) == nubes("inventory", "--json").json()
    assert password not in json.dumps(inventory)


def test_one_that_is_read_during_apply_sees_what_the_apply_made(terraform, cloud):
    terraform.write("""
        resource "nubes_s3" "main" {
          resource_name = "storage"
          display_name  = "Example"
        }
        data "nubes_instance" "made" { id = nubes_s3.main.id }
        data "nubes_instances" "all" { depends_on = [nubes_s3.main] }
        data "nubes_inventory" "all" { depends_on = [nubes_s3.main] }
    """)
    terraform.apply()
    assert data(terraform, "nubes_instance.made")["status"] == "running"
    assert data(terraform, "nubes_instances.all")["names"] == ["storage"]
    assert data(terraform, "nubes_inventory.all")["instance_count"] == 1


def assert_errors(result, wanted):
    assert len(result.errors) == len(wanted), result
    assert [words for words in wanted if not any(words in error for error in result.errors)] == [], result


def test_bad_arguments_fail_at_validate(terraform):
    terraform.write("""
        data "nubes_instance" "neither" {}
        data "nubes_instance" "name_as_id" { id = "orders" }
        data "nubes_instance" "blank" { resource_name = " " }
        data "nubes_instances" "status" { status = "Running" }
        data "nubes_instances" "pattern" { name_regex = "prod-(" }
        data "nubes_service" "typo" { service = "postgress" }
    """)
    wanted = ["exactly one of", "use resource_name", "is empty", "not one of: ", "regular expression", "is postgres."]
    assert_errors(terraform.validate(ok=False), wanted)


def test_what_cannot_be_found_or_read_is_said(terraform, cloud):
    storage, redis = cloud.control.seed("s3", "twin"), cloud.control.seed("redis", "twin")
    gone = cloud.control.seed("s3", "gone", status="deleted")
    cloud.control.set_switches(realms_reply="broken")
    cloud.control.add_fault("status", status=400, path=f"/instances/{redis}", times=None)
    terraform.write(f"""
        data "nubes_instance" "twin" {{ resource_name = "twin" }}
        data "nubes_instance" "typo" {{ resource_name = "twim" }}
        data "nubes_instance" "gone" {{ id = "{gone}" }}
        data "nubes_instance" "other" {{
          id      = "{storage}"
          service = "redis"
        }}
        data "nubes_service" "unknown" {{ service = 99999 }}
        data "nubes_service" "redis" {{ service = "redis" }}
        data "nubes_inventory" "all" {{}}
    """)
    result = terraform.plan(ok=False)
    wanted = ["matches several", 'nearest names are "twin"', "deleted or unknown", "another service", "catalogue lacks"]
    assert_errors(result, wanted)
    assert sorted(warning.summary for warning in result.warnings) == [
        "data.nubes_inventory: some instances were not checked",
        "data.nubes_service: the realms of redis were not checked",
    ]


def test_a_secret_that_cannot_be_read_is_a_warning(terraform, cloud):
    cloud.control.seed("redis", "cache", vault={"adminPass": "vault-password", "adminUser": "administrator"})
    cloud.control.add_fault("status", status=500, path="/instances/*/vault/adminPass", text="sealed", times=None)
    terraform.write('data "nubes_instance" "cache" { resource_name = "cache" }')
    (warning,) = terraform.apply(converges=False).warnings
    assert warning.summary == 'data.nubes_instance "cache": some secrets could not be read'
    assert 'lacks "adminPass"' in warning.detail
    assert "sealed" in warning.detail
    found = terraform.resource("data.nubes_instance.cache")
    assert (found["status"], found["vault_secrets"]) == ("running", {"adminUser": "administrator"})


def test_the_examples_of_the_manual(terraform, cloud):
    page = Path(__file__).parents[2] / "docs/guides/inventory.md"
    terraform.write("\n".join(re.findall(r"```hcl\n(.*?)```", page.read_text(), flags=re.DOTALL)))
    cloud.control.seed("s3", "backups", status="suspended")
    failed = [warning.detail for warning in terraform.plan().warnings if "Check block" in warning.summary]
    assert failed == ["Suspended: backups"]
