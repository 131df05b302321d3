"""The create table, and what surrounds a create."""

import re

import pytest

from tests.support.configuration import NO_ADDRESSES, POSTGRES, REDIS, VDC
from tests.support.outcome import about, facts, jobs, planned, sent, statuses, writes

NAMESAKES = {
    # name: how it is seeded, and its status in a message
    "deleted": ({"status": "deleted"}, "deleted"),
    "running": ({}, "running"),
    "suspended": ({"status": "suspended"}, "suspended"),
    "draft": ({"status": "draft"}, "not created"),
    "creating": ({"status": "draft"}, "creating"),
    "pending": ({}, "pending"),
    "failed": ({"status": "failed"}, "failed"),
    "odd": ({"status_text": "Migrating"}, "unknown"),
}


def done(applied):
    """The warnings of the apply itself, without the findings of its plan."""
    return [warning for warning in applied.warnings if "rule" not in facts(warning)]


@pytest.mark.parametrize("adopt", [False, True])
def test_every_row_of_the_table_is_shown_by_plan_and_enforced_by_apply(terraform, cloud, config, adopt):
    control = cloud.control
    control.configure(max_page_size=3)
    control.seed_many("redis", 7, "my-filler")
    uids = {name: control.seed("redis", name.upper(), **seeded) for name, (seeded, _) in NAMESAKES.items()}
    twins = [control.seed("redis", "twins"), control.seed("redis", "Twins", status="suspended")]
    control.seed("postgres", "absent")
    control.start_job(
        "CREATING", "create", {"accessConfiguration": {"masterIpSpace": "a", "slaveIpSpace": "a"}}, hold=True
    )
    control.start_job("PENDING", hold=True)
    for name in (*NAMESAKES, "twins", "absent"):
        config.instance(f"redis.{name}", REDIS, adopt_existing_on_create=adopt)
    decisions = dict.fromkeys(NAMESAKES, "error") | {"deleted": "create"}
    if adopt:
        decisions |= {"running": "adopt", "suspended": "resume"}
    control.clear_logs()

    plan = terraform.plan()
    assert writes(cloud) == []
    applied = terraform.apply(ok=False)

    for name, decision in decisions.items():
        expected = {
            "decision": decision,
            "adopt_existing_on_create": str(adopt).lower(),
            "resource_name": name,
            "service_id": "91",
            "instance_uid": uids[name],
            "status": NAMESAKES[name][1],
            "operation_pending": "false",
            "operation_in_progress": str(name in ("creating", "pending")).lower(),
        }
        at_apply = applied.errors if decision == "error" else done(applied)
        for message in (about(plan.warnings, name, "decision:"), about(at_apply, name, "decision:")):
            assert expected.items() <= facts(message).items(), message
            assert facts(message)["reason"]
            assert facts(message)["status_raw"]
    assert facts(about(applied.errors, "odd"))["status_raw"] == "Migrating"
    assert "personal cabinet" in about(applied.errors, "draft")
    for message in (about(plan.warnings, "twins", "decision: error"), about(applied.errors, "twins")):
        assert all(f"instance_uid: {uid}" in message for uid in twins)
    assert not [each for each in applied.diagnostics if '"absent"' in each.summary and "decision:" in each]

    made = {"absent": ["create"], "deleted": ["create"]}
    ids = {address.partition(".")[2]: each["attributes"]["id"] for address, each in terraform.state().items()}
    assert ids.pop("deleted") != uids["deleted"]
    assert ids.pop("absent") == control.instance("absent", "redis").uid
    if adopt:
        assert jobs(cloud) == made | {"SUSPENDED": ["resume"]}
        assert ids == {name: uids[name] for name in ("running", "suspended")}
    else:
        assert jobs(cloud) == made
        assert ids == {}
        for words in ("resource already exists", "change resource_name", "set adopt_existing_on_create = true"):
            assert words in about(applied.errors, "running")
        assert "set adopt_existing_on_create = true" in about(applied.errors, "suspended")
    for name in ("twins", *(name for name, decision in decisions.items() if decision == "error")):
        config.remove(f"redis.{name}")
    terraform.assert_no_changes()


def test_apply_looks_at_the_name_again(terraform, cloud, config):
    config.instance("redis.taken", REDIS)
    config.instance("redis.freed", REDIS)
    cloud.control.seed("redis", "freed")
    terraform.plan("-out=tfplan")
    cloud.control.delete("freed")
    cloud.control.seed("redis", "taken")

    applied = terraform.apply("tfplan", ok=False)

    assert "resource already exists" in about(applied.errors, "taken")
    assert jobs(cloud) == {"freed": ["create"]}


def test_adoption_keeps_what_is_omitted_and_modifies_what_differs(terraform, cloud, config):
    big = {"clusterConfiguration": {"cpu": 4000, "disk": 300}}
    for name in ("same", "other"):
        cloud.control.seed("redis", name, big)
    cloud.control.seed("redis", "asleep", big, status="suspended")
    cloud.control.seed("s3", "frozen", status="suspended")
    cloud.control.seed("vc_nsxt", "edge", {"vdcUid": cloud.control.seed("vc_vdc", "my-vdc")})
    config.instance("redis.same", REDIS, adopt_existing_on_create=True)
    config.instance("redis.other", REDIS, adopt_existing_on_create=True, cluster_configuration={"cpu": 1000})
    config.instance("redis.asleep", REDIS, adopt_existing_on_create=True, desired_state="suspended")
    config.instance("s3.frozen", display_name="example_company", max_buckets_per_user=9, adopt_existing_on_create=True)
    config.instance("vc_nsxt.edge", vdc_uid="MY-VDC", qos_profile="gold", adopt_existing_on_create=True)

    plan = terraform.plan_json()
    assert planned(plan, "redis.same")["after_unknown"]["cluster_configuration"]["disk"] is True
    applied = terraform.apply("tfplan")

    assert sent(cloud, "other")["clusterConfiguration"] == {"cpu": 1000, "memory": 512, "replicas": 1, "disk": 300}
    assert jobs(cloud) == {"other": ["modify"], "frozen": ["resume", "modify"]}
    assert terraform.resource("nubes_redis.same")["cluster_configuration"]["disk"] == 300
    assert facts(about(done(applied), "asleep", "stays suspended"))["decision"] == "adopt"
    assert "qos_profile" in about(applied.warnings, "edge", "only recorded")


def test_an_instance_that_does_not_match_is_neither_adopted_nor_resumed(terraform, cloud, config):
    control = cloud.control
    other_org, other_s3 = control.seed("vc_org", "my-other-org"), control.seed("s3", "my-other-s3")
    control.seed("vc_vdc", "fixed", {"providerVdc": "theirs", "cpuGuaranteed": 50})
    control.seed("vc_vdc", "elsewhere", {"organizationUid": other_org})
    control.seed("postgres", "backed-up", {"backupConfiguration": {"s3Uid": other_s3}})
    control.seed("redis", "asleep", {"clusterConfiguration": {"cpu": 700, "memory": 900}}, status="suspended")
    config.instance("vc_vdc.fixed", VDC, adopt_existing_on_create=True, cpu_guaranteed=80, cpu_allocated=5)
    config.instance("vc_vdc.elsewhere", VDC, adopt_existing_on_create=True)
    config.instance("postgres.backed-up", POSTGRES, adopt_existing_on_create=True)
    config.instance("redis.asleep", REDIS, adopt_existing_on_create=True, cluster_configuration={"cpu": 1000})

    applied = terraform.apply(ok=False)

    for diagnostics in (applied.warnings, applied.errors):
        fixed, asleep = about(diagnostics, "fixed", "decision: error"), about(diagnostics, "asleep", "decision: error")
        assert 'provider_vdc: "example-pvdc-2.8" in the configuration, "theirs" in the cloud' in fixed
        assert "cpu_guaranteed: 80 in the configuration, 50 in the cloud" in fixed
        assert "cpu_allocated" not in fixed
        assert "cluster_configuration.cpu: 1000 in the configuration, 700 in the cloud" in asleep
        assert "write the cloud's values" in asleep
        assert "memory" not in asleep
        assert "organization_uid" in about(diagnostics, "elsewhere", "decision: error")
        assert "backup_configuration.s3_uid" in about(diagnostics, "backed-up", "decision: error")
    assert writes(cloud) == []
    assert terraform.state() == {}


def test_defaults_show_in_the_plan_and_modify_only_values_follow_the_create(terraform, cloud, config):
    config.instance("vc_vdc.one", VDC)
    config.instance("vc_vdc.two", VDC)
    config.instance("postgres.db", POSTGRES)
    config.instance("s3.limited", display_name="limited", max_buckets_per_user=7)
    config.instance("s3.plain", display_name="plain")

    plan = terraform.plan_json()
    assert writes(cloud) == []
    vdc, database = planned(plan, "vc_vdc.one"), planned(plan, "postgres.db")["after"]
    assert (vdc["after"]["cpu_allocated"], vdc["after"]["suspend_on_destroy"]) == (80, True)
    assert vdc["after_unknown"]["suffix_name"] is True
    assert database["cluster_configuration"] == {"cpu": 500, "memory": 512, "replicas": 1, "disk": 10}
    assert database["access_configuration"] == NO_ADDRESSES | {"master_access_list": "[]", "slave_access_list": "[]"}
    terraform.apply("tfplan")

    suffixes = [terraform.resource(f"nubes_vc_vdc.{name}")["suffix_name"] for name in ("one", "two")]
    assert suffixes == [sent(cloud, name, "create")["suffixName"] for name in ("one", "two")]
    assert suffixes[0] != suffixes[1]
    assert sent(cloud, "limited")["maxBucketsPerUser"] == 7
    paths = [each.path for each in cloud.control.requests()]
    for job in cloud.control.jobs():
        steps = [path.rpartition("/")[2] for path in paths if f"{job.uid}/" in path.lower()]
        assert steps == ["validate-cfs", "run"]
    assert jobs(cloud) == {name: ["create"] for name in ("one", "two", "db", "plain")} | {
        "limited": ["create", "modify"]
    }


def test_a_failed_create_removes_its_draft_or_says_that_it_remains(terraform, cloud, config):
    config.instance("redis.cache", REDIS)
    cloud.control.next_job("fail", "No capacity", times=2)

    error = terraform.apply(ok=False).error
    assert "No capacity" in error
    assert "has been removed" in error
    assert statuses(cloud) == {}

    cloud.control.set_switches(draft_delete="refused")
    error = terraform.apply(ok=False).error
    assert f"The draft {cloud.control.instance('cache').uid} remains" in error
    assert terraform.state() == {}


def test_the_read_back_waits_out_a_404_and_warns_of_what_the_platform_changed(terraform, cloud, config):
    def meddle(_):
        cloud.control.change("cache", {"clusterConfiguration": {"cpu": 1500}})

    cloud.control.add_fault("status", status=404, method="GET", path="/instances/*", times=2, callback=meddle)
    config.instance("redis.cache", REDIS, cluster_configuration={"cpu": 1000})
    terraform.env["NUBES_PREFLIGHT"] = "off"

    applied = terraform.apply(converges=False)

    assert cloud.control.faults()[0].fired == 2
    assert "cpu: 1000 in the configuration, 1500 in the cloud" in about(applied.warnings, "cache")
    assert jobs(cloud) == {"cache": ["create"]}
    assert terraform.plan().changes == {"nubes_redis.cache": "update"}


@pytest.mark.real_cli
def test_tf_log_shows_the_stages_of_each_job(terraform, cloud, config):
    config.instance("redis.loud", REDIS)
    config.instance("redis.quiet", REDIS, log_level="none")

    log = terraform.apply(env={"TF_LOG": "INFO"}).stderr

    uid = cloud.control.instance("loud").uid
    assert re.findall(rf"create on instance {uid}: stage (\d), [^:]+: done", log) == ["1", "2", "3"]
    assert f"on instance {cloud.control.instance('quiet').uid}" not in log
