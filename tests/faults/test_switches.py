"""The core cycle under every reading of every doubtful fact, and the manual's list of them."""

import json
import re
from pathlib import Path

import pytest

from nubes.emulator.sample import IP_SPACE
from nubes.emulator.switches import SWITCHES, other_settings
from tests.faults.flows import ACCESS, seed_network
from tests.support.standin import Ref, StandIn

DB, BUCKET = "nubes_postgres.db", "nubes_s3bucket.photos"
KEPT = {"adopt_existing_on_create": True, "keep_on_destroy": True}


def new_stand(**switches):
    terraform = StandIn({"preflight": "warn"}, job_seconds=0.3, max_page_size=3, switches=switches)
    cloud = terraform.cloud
    cloud.seed_many("s3", 4, "other")
    cloud.seed("s3", "files")
    edge, zone, kafka = seed_network(cloud), cloud.seed("zones_v2", "zone"), cloud.seed("kafka", "bus")
    cloud.add_subresource("bus", "topic", {"nameTopic": "events"})
    terraform.config = {
        DB: {
            "resource_name": "db",
            "access_configuration": ACCESS,
            "backup_configuration": {"s3_uid": "files"},
            "adopt_existing_on_create": True,
        },
        "nubes_postgres_user.app": {"postgres_id": Ref(DB), "username": "app", "role": "ddl_user", **KEPT},
        BUCKET: {"resource_name": "photos", "bucket_name": "photos", "s3_user_uid": "files"},
        "nubes_vc_nsxt_snat.out": {"nsxt_uid": edge, "ip_space_name": IP_SPACE},
        "nubes_kafka_user.reader": {
            "kafka_id": kafka,
            "username": "reader",
            "name_topic": "events",
            "operations": '["Read"]',
        },
        "nubes_zones_v2_record.www": {
            "zones_v2_id": zone,
            "record_name": "www",
            "record_type": "A",
            "record_input": json.dumps([{"record": "192.0.2.1"}]),
        },
    }
    return terraform


def applied(terraform):
    run = terraform.apply()
    assert run.ok, run
    plan = terraform.plan()
    assert plan.ok, plan
    assert not plan.changes


def destroyed(terraform):
    run = terraform.destroy()
    assert run.ok, run
    assert not terraform.state


def live_the_cycle(terraform):
    """Create, modify after a failed modify, freeze, wake, and delete."""
    cloud, config = terraform.cloud, terraform.config
    switches = cloud.switches()
    applied(terraform)
    (account,) = cloud.instance("db").vault["users"].values()
    assert terraform.state["nubes_postgres_user.app"].attributes["password"] == account["password"]

    config[DB]["cluster_configuration"] = {"cpu": 900}
    cloud.next_job("fail", "no room")
    assert "no room" in terraform.apply()
    applied(terraform)

    destroyed(terraform)
    assert cloud.instance("db").status == "suspended"
    assert cloud.instance("edge").params["ipSpaceName"] == "no-needed"
    if switches["deleted_names"] == "held":
        assert "the name is held" in terraform.apply()
        config[BUCKET]["resource_name"] = "photos-2"
    config[DB] |= {"suspend_on_destroy": False, "keep_on_destroy": False}
    applied(terraform)
    assert cloud.instance("db").params["clusterConfiguration"]["cpu"] == 900

    if switches["delete_when"] == "suspended":
        assert "does not offer delete" in terraform.destroy()
        assert cloud.instance("db").status == "running"
        config[DB]["desired_state"] = "suspended"
        terraform.config = {DB: config[DB]}
        applied(terraform)
    destroyed(terraform)
    assert not cloud.instances("postgres") + cloud.instances("s3bucket")
    assert [job.operation for job in cloud.jobs("db")].count("create") == 1


@pytest.mark.slow
@pytest.mark.parametrize(("name", "value"), list(other_settings()))
def test_the_core_cycle_under_each_reading(name, value):
    live_the_cycle(new_stand(**{name: value}))


@pytest.mark.slow
def test_the_core_cycle_on_the_legacy_url():
    terraform = new_stand()
    terraform.provider["api_endpoint"] = "http://127.0.0.1/api/v1/index.cfm"
    live_the_cycle(terraform)


def test_a_platform_that_refuses_a_count_of_zero_keeps_the_allocation_in_the_state():
    terraform = StandIn(switches={"zero_count": "refused"})
    seed_network(terraform.cloud)
    wanted = json.dumps([{"name": IP_SPACE, "count": "4"}])
    terraform.config["nubes_vc_org_ip_allocation.ips"] = {"organization": "org", "vip_configure": wanted}
    applied(terraform)
    assert "keep_on_destroy = true" in terraform.destroy().errors[0].detail
    assert terraform.state


def test_a_frozen_instance_that_has_expired_is_made_anew():
    terraform = StandIn(switches={"suspended_expiry": "deleted"})
    terraform.config["nubes_s3.files"] = {
        "resource_name": "a",
        "display_name": "Acme",
        "adopt_existing_on_create": True,
    }
    applied(terraform)
    destroyed(terraform)
    terraform.cloud.advance(days=15)
    assert "status: deleted" in terraform.apply()
    assert [job.operation for job in terraform.cloud.jobs()] == ["create", "suspend", "create"]


def test_the_manual_names_every_switch_and_no_other():
    manual = (Path(__file__).parents[2] / "docs/reference/assumptions.md").read_text()
    last_cells = (line.rsplit("|", 2)[1] for line in manual.splitlines() if line.startswith("|"))
    assert {name for cell in last_cells for name in re.findall(r"`(\w+)`", cell)} == SWITCHES.keys()
