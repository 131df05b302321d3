"""Named outputs, on resources and on the data source."""

import json

import pytest

from tests.support.configuration import POSTGRES, resource

READERS = """
    data "nubes_instance" "db" {
      id = nubes_postgres.db.id
    }
    output "read" {
      value = [data.nubes_instance.db.host, data.nubes_instance.db.url, data.nubes_instance.db.external_host]
    }
"""
MOCKED = """
    mock_provider "nubes" {
      mock_resource "nubes_postgres" {
        defaults = { host = "db.test", id = "0a1b2c3d-0000-4000-8000-000000000001" }
      }
      mock_resource "nubes_kafka" {
        defaults = { port = 9093 }
      }
      mock_resource "nubes_zones_v2" {
        defaults = { name_servers = ["ns.test"] }
      }
      mock_data "nubes_instance" {
        defaults = { host = "read.test" }
      }
    }
    run "outputs" {
      assert {
        condition = alltrue([
          nubes_postgres.db.host == "db.test",
          nubes_kafka.bus.port == 9093,
          nubes_kafka.bus.bootstrap_servers != null,
          nubes_zones_v2.zone.name_servers[0] == "ns.test",
          output.read[0] == "read.test",
        ])
        error_message = "A named output lacks its mocked value."
      }
    }
"""


@pytest.mark.real_cli
def test_the_cloud_and_a_mock_both_fill_them(terraform, cloud, config):
    blocks = [
        resource("postgres.db", resource_name="db", **POSTGRES),
        resource("kafka.bus", resource_name="bus", cluster_configuration={"replicas": 3}),
        resource("zones_v2.zone", resource_name="zone", zone_name="example.com"),
    ]
    terraform.write("\n".join(blocks))
    terraform.write(READERS, "readers.tf")
    terraform.write(MOCKED, "tests/mocked.tftest.hcl")

    assert "1 passed, 0 failed" in terraform.run("test", "-no-color")
    assert cloud.control.requests() == []

    terraform.apply()
    db, bus = terraform.resource("nubes_postgres.db"), terraform.resource("nubes_kafka.bus")
    assert (db["host"], db["read_host"]) == (db["state_out"]["internalMaster"], db["state_out"]["internalSlave"])
    assert terraform.outputs()["read"] == [db["host"], None, None]
    assert (bus["bootstrap_servers"], bus["port"]) == (f"{bus['host']}:9093", 9093)
    assert terraform.resource("nubes_zones_v2.zone")["name_servers"] == ["ns3.ngcloud.ru", "ns4.ngcloud.ru"]

    # A state from before these attributes has their values even with no refresh.
    file = terraform.path / "terraform.tfstate"
    state = json.loads(file.read_text())
    (stored,) = next(each["instances"] for each in state["resources"] if each["type"] == "nubes_postgres")
    del stored["attributes"]["host"]
    file.write_text(json.dumps(state))
    plan = terraform.plan_json("-refresh=false")
    change = next(each["change"] for each in plan["resource_changes"] if each["type"] == "nubes_postgres")
    assert (change["actions"], change["after"]["host"]) == (["no-op"], db["host"])
