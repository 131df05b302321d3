"""The destroy table, and the teardown of the stand."""

from pathlib import Path

import pytest

from tests.support.configuration import DELETE, POSTGRES, REDIS, VDC
from tests.support.outcome import about, jobs, sent, statuses, writes

STAND = Path(__file__).parents[2] / "examples" / "stand"
APPLY_FIRST = "apply the change first"

BASES = {
    "redis": REDIS,
    "rabbitmq": {"access_configuration": {"master_ip_space": "no-needed"}},
    "s3bucket": {"s3_user_uid": "my-s3"},
    "vc_mgmt_sthutrval_cluster": {
        "startup_configuration": {"provider_vdc": "pool", "network_provider": "network"},
        "control_plane_configuration": {"sizing_policy": "small"},
        "worker_configuration": '[{"groupName": "workers", "sizingPolicy": "small"}]',
    },
}
TABLE = [
    # address, keep_on_destroy, suspend_on_destroy, the job, what decided
    ("redis.keep", True, None, None, "keep_on_destroy is true"),
    ("redis.keep-suspend", True, True, None, "keep_on_destroy is true"),
    ("redis.keep-no-suspend", True, False, None, "keep_on_destroy is true"),
    ("redis.default", None, None, "suspend", "suspend_on_destroy is true"),
    ("redis.suspend", False, True, "suspend", "suspend_on_destroy is true"),
    ("redis.one-flag", None, False, None, "its default with suspend_on_destroy = false"),
    ("redis.both-flags", False, False, "delete", "are both false"),
    ("s3bucket.bucket", None, None, "delete", "keep_on_destroy is false"),
    ("s3bucket.kept-bucket", True, None, None, "keep_on_destroy is true"),
    ("rabbitmq.broken", None, None, None, "known not to work"),
    ("rabbitmq.broken-deleted", False, False, "delete", "are both false"),
    ("vc_mgmt_sthutrval_cluster.undeletable", False, None, None, "no operation that deletes it"),
]


@pytest.mark.also_opentofu
def test_every_row_of_the_table_is_shown_by_plan_and_reported_by_destroy(terraform, cloud, config):
    for address, keep, suspend, *_ in TABLE:
        service, name = address.split(".")
        own = {"bucket_name": name} if service == "s3bucket" else {}
        config.instance(address, BASES[service], keep_on_destroy=keep, suspend_on_destroy=suspend, **own)
    built = terraform.apply()
    (warning,) = {each for each in built.warnings if "The Go provider deletes" in each}
    assert '"one-flag"' in warning.summary
    cloud.control.clear_logs()

    plan = terraform.plan("-destroy", "-out=tfplan")
    assert writes(cloud) == []
    done = terraform.apply("tfplan", converges=False)

    assert terraform.state() == {}
    for address, _, _, job, decided in TABLE:
        name = address.partition(".")[2]
        foretold = about(plan.warnings, name, decided)
        assert {None: "left as is", "suspend": "frozen, not deleted", "delete": "will be deleted"}[
            job
        ] in foretold.summary
        assert "billed" in foretold or "Billing" in foretold
        assert (APPLY_FIRST in foretold) == (name != "undeletable")
        if job is None:
            assert about(done.warnings, name, "left as is")
            assert not [path for _, path in writes(cloud) if cloud.control.instance(name).uid in path.lower()]
        if job == "suspend":
            assert "[UNCERTAINTY] The platform may remove a suspended instance after 14 days" in about(
                done.warnings, name, "frozen, not deleted"
            )
    assert jobs(cloud) == {address.partition(".")[2]: [job] for address, _, _, job, _ in TABLE if job}


def test_destroy_goes_by_the_state_and_by_what_the_cloud_holds_now(terraform, cloud, config):
    for name in ("unapplied", "asleep", "gone"):
        config.instance(f"redis.{name}", REDIS)
    config.instance("redis.erased", REDIS, **DELETE)
    config.instance("postgres.backups-kept", POSTGRES, **DELETE)
    config.instance("postgres.backups-deleted", POSTGRES, delete_s3_bucket=True, **DELETE)
    terraform.apply()
    config.set("redis.unapplied", **DELETE)
    terraform.plan("-destroy", "-out=tfplan")
    cloud.control.change("asleep", status="suspended")
    cloud.control.delete("gone")
    cloud.control.delete("erased", erase=True)
    cloud.control.clear_logs()

    terraform.apply("tfplan", converges=False)

    assert terraform.state() == {}
    assert sent(cloud, "backups-kept", "delete") == {"deleteS3Bucket": False}
    assert sent(cloud, "backups-deleted", "delete") == {"deleteS3Bucket": True}
    assert jobs(cloud) == {"unapplied": ["suspend"], "backups-kept": ["delete"], "backups-deleted": ["delete"]}


def test_a_frozen_instance_is_removed_by_import_and_destroy(terraform, cloud, config):
    cloud.control.seed("vc_vdc", "frozen", status="suspended", days_ago=15)
    cloud.control.seed("redis", "just-imported")
    config.instance("vc_vdc.frozen", VDC, **DELETE)
    config.instance("redis.just-imported", REDIS, **DELETE)
    terraform.run("import", "nubes_vc_vdc.frozen", "frozen")
    terraform.apply("-target=nubes_vc_vdc.frozen")
    terraform.run("import", "nubes_redis.just-imported", "just-imported")
    assert writes(cloud) == []

    terraform.destroy()

    assert jobs(cloud) == {"frozen": ["delete"], "just-imported": ["suspend"]}


@pytest.mark.real_cli
def test_the_flags_of_other_designs_do_not_exist(terraform, config):
    config.instance("redis.cache", REDIS, resume_if_exists=True, delete_mode="delete")

    assert [error.summary for error in terraform.validate(ok=False).errors] == ["Unsupported argument"] * 2


@pytest.mark.real_cli
def test_the_stand_is_torn_down_in_order_and_the_vdc_waits_its_14_days(terraform, cloud, config):
    for file in STAND.glob("*.tf"):
        terraform.write(file.read_text(), file.name)
    terraform.apply()
    cloud.control.clear_logs()
    terraform.env["TF_VAR_freeze"] = "false"
    terraform.apply()
    assert writes(cloud) == []

    refused = terraform.destroy(ok=False)

    assert "only 14 days after the suspend" in about(refused.warnings, "stand-vdc", "will be deleted")
    for words in ("stays in the state", "14 days", 'desired_state = "suspended"'):
        assert words in refused.error
    done = [(job.instance, job.operation) for job in cloud.control.jobs() if job.phase == "succeeded"]
    assert done == [
        ("stand-cluster", "delete"),
        ("stand-edge", "modify"),
        ("my-org", "modify"),
        ("stand-edge", "delete"),
    ]
    assert sent(cloud, "stand-edge")["ipSpaceName"] == "no-needed"
    assert '"count":"0"' in cloud.control.jobs("my-org")[0].texts["vIPConfigure"]
    assert list(terraform.state()) == ["nubes_vc_vdc.main"]
    assert statuses(cloud)["stand-vdc"] == "running"

    terraform.write('resource "nubes_vc_vdc" "main" {\n  desired_state = "suspended"\n}\n', "sleep_override.tf")
    terraform.apply("-target=nubes_vc_vdc.main")
    cloud.control.advance(days=13)
    assert "14 days" in terraform.destroy(ok=False).error
    cloud.control.advance(days=2)
    terraform.destroy()

    assert terraform.state() == {}
    assert set(statuses(cloud).values()) == {"deleted"}
