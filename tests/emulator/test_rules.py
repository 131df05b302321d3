"""Each rule fails a job that differs in one point from a job that succeeds."""

from dataclasses import dataclass, field

import pytest

from nubes.emulator.rules import RULES
from nubes.emulator.sample import IP_SPACE, seed_every_service, seed_stand

NOWHERE = "00000000-0000-4000-8000-000000000000"
CLUSTER = {
    "startupConfiguration": {"vdcUid": "bare-vdc", "nsxtUid": "bare-edge"},
    "controlPlaneConfiguration": {"sizingPolicy": "small"},
    "workerConfiguration": [{"groupName": "workers", "sizingPolicy": "small"}],
}
VM = {
    "vappUid": "vapp",
    "vmName": "web02",
    "ipSpaceName": "no-needed",
    "imageVm": "Ubuntu_22-20G",
    "userPublicKey": "ssh-ed25519 AAAA a",
    "accessPortList": [{"port": "443", "type": "tcp"}],
}
NEXTCLOUD = {"startupConfiguration": {"psqlUid": "postgres", "redisUid": "redis"}}
RECORD = {"zoneUid": "zones_v2", "recordType": "A", "recordName": "new", "recordInput": "192.0.2.9"}
BUCKET = {"s3UserUid": "s3", "bucketName": "second"}
KEY = {"keyName": "other", "teamName": "backend", "models": ["m"]}


@dataclass
class Case:
    """`target` is an instance, or for create a service. The job must fail after `spoil`, or with `bad` added."""

    rule: str
    target: str
    operation: str
    params: dict = field(default_factory=dict)
    bad: dict = field(default_factory=dict)
    spoil: object = None
    prepare: object = None


def change(instance, params=None, **options):
    return lambda control: control.change(instance, params, **options)


def seed(*arguments, **options):
    return lambda control: control.seed(*arguments, **options)


def addresses(count):
    return {"vIPConfigure": [{"name": IP_SPACE, "count": count}]}


def cluster(rule, **options):
    return Case(rule, "k8s_sthutrval_cluster", "create", CLUSTER, **options)


def empty_vdc(days):
    return seed("vc_vdc", "old", status="suspended", days_ago=days)


CASES = [
    Case("reference_target", "s3bucket", "create", BUCKET, {"s3UserUid": NOWHERE}),
    Case("reference_target", "s3bucket", "create", BUCKET, spoil=change("s3", status="suspended")),
    Case("realm_offered", "s3", "create", {"displayName": "other_company"}, spoil=lambda c: c.set_realms("s3", ["x"])),
    Case(
        "domain_in_use", "superset", "create", {"domain": "shop-site"}, spoil=change("gitea", {"domain": "shop-site"})
    ),
    Case("unique_in_parent", "dnsrecord", "create", RECORD, {"recordName": "API"}),
    Case("grow_only", "mariadb", "modify", bad={"mariadbConfiguration": {"version": "8.4.0"}}),
    Case("grow_only", "mongodb", "modify", bad={"clusterConfiguration": {"disk": 4}}),
    Case("immutable", "bare-edge", "modify", bad={"routedNetConfiguration": {"ipAddrPool": "10.10.9.0/24"}}),
    Case(
        "live_dependants", "bare-edge", "delete", spoil=seed("k8s_sthutrval_cluster", "k", CLUSTER, status="suspended")
    ),
    Case(
        "live_dependants",
        "mariadb-s3",
        "delete",
        prepare=seed("s3", "mariadb-s3"),
        spoil=change("mariadb", {"backupConfiguration": {"s3Uid": "mariadb-s3"}}),
    ),
    Case("suspend_before_delete", "old", "delete", prepare=empty_vdc(14), spoil=change("old", status="running")),
    Case(
        "suspend_before_delete",
        "old",
        "delete",
        prepare=empty_vdc(14),
        spoil=lambda c: (c.delete("old"), empty_vdc(13.9)(c)),
    ),
    Case("allocation_needs_edge", "bare-org", "modify", addresses(4), spoil=lambda c: c.delete("bare-edge")),
    Case("allocation_names", "bare-org", "modify", bad={"vIPConfigure": addresses(3)["vIPConfigure"] * 2}),
    Case("addresses_in_use", "bare-org", "modify", addresses(1), addresses(0)),
    Case(
        "addresses_in_use",
        "stand-org",
        "modify",
        addresses(3),
        addresses(2),
        prepare=change("stand-cluster", status="suspended"),
    ),
    Case("free_address", "bare-edge", "modify", bad={"ipSpaceName": "internet-antiddos-v1"}),
    Case("free_address", "vc_vm_v3", "create", VM, {"ipSpaceName": IP_SPACE}),
    Case("edge_owner", "vc_nsxt", "create", {"vdcUid": "bare-vdc"}, {"vdcType": "vdcGroup"}),
    cluster(
        "cluster_uuid_case",
        bad=lambda c: {"startupConfiguration": {"vdcUid": "bare-vdc", "nsxtUid": c.instance("bare-edge").uid.upper()}},
    ),
    cluster(
        "one_cluster_per_vdc",
        prepare=change("bare-org", addresses(9)),
        spoil=seed("k8s_sthutrval_cluster", "k", CLUSTER),
    ),
    cluster("cluster_needs_balancer", spoil=change("bare-edge", {"needEnableAVI": False})),
    cluster("cluster_needs_virtual_services", spoil=change("bare-edge", {"virtualServicesCount": 2})),
    cluster("cluster_needs_addresses", spoil=change("bare-org", addresses(2))),
    cluster("cluster_needs_snat", spoil=change("bare-edge", {"ipSpaceName": "no-needed"})),
    cluster("worker_groups", bad={"workerConfiguration": CLUSTER["workerConfiguration"] * 2}),
    cluster(
        "vdc_capacity", prepare=change("bare-vdc", {"cpuAllocated": 12}), spoil=change("bare-vdc", {"cpuAllocated": 11})
    ),
    Case("vdc_capacity", "vc_vm_v3", "create", VM, {"vmRam": 200}),
    Case("vdc_capacity", "stand-vdc", "modify", {"memAllocated": 25}, {"memAllocated": 24}),
    Case("machine_names", "vc_vm_v3", "create", VM, {"vmName": "web01"}),
    Case(
        "vdc_group_members",
        "vc_vdc_group",
        "add_vdc",
        {"vdcUid": "third"},
        {"vdcUid": "bare-vdc"},
        prepare=seed("vc_vdc", "third"),
    ),
    Case("vdc_group_members", "vc_vdc_group", "remove_vdc", {"vdcName": "spare-vdc"}, {"vdcName": "stand-vdc"}),
    Case(
        "bucket_quota",
        "s3bucket",
        "create",
        BUCKET,
        prepare=change("s3", {"maxBucketsPerUser": 2}),
        spoil=change("s3", {"maxBucketsPerUser": 1}),
    ),
    Case("reserved_names", "postgres", "create_user", {"username": "shop", "role": "app_user"}, {"username": "admin"}),
    Case("database_owner", "postgres", "create_database", {"dbName": "shop", "dbOwner": "app"}, {"dbOwner": "nobody"}),
    Case(
        "database_owner",
        "postgres",
        "delete_user",
        {"username": "app"},
        prepare=lambda c: c.delete_subresource("postgres", "database", "orders"),
        spoil=lambda c: c.add_subresource("postgres", "database", {}),
    ),
    Case(
        "user_databases",
        "clickhouse",
        "create_user",
        {"username": "reader", "dbName": [{"dbName": "db01"}]},
        {"dbName": [{"dbName": "db02"}]},
    ),
    Case(
        "database_in_use",
        "mariadb",
        "delete_database",
        {"dbName": "shop"},
        prepare=lambda c: c.add_subresource("mariadb", "database", {"dbName": "shop"}),
        spoil=lambda c: c.add_subresource("mariadb", "user", {"dbName": [{"dbname": "shop"}]}),
    ),
    Case("mutual_tls", "postgres", "modify", bad={"mtlsConfiguration": {"type": "auto"}}),
    Case(
        "backup_storage",
        "postgres",
        "create_backup",
        spoil=change("postgres", {"backupConfiguration": {"s3Uid": None}}),
    ),
    Case("autoscale_quota", "mariadb", "modify", bad={"autoscaleConfiguration": {"enabled": True, "quota": 9}}),
    Case("backup_name", "mongodb", "create_backup", {"backupName": "night"}, {"backupName": "night-"}),
    Case("access_lists", "redis", "modify", bad={"accessConfiguration": {"masterAccessList": ["10.0.0.300/8"]}}),
    Case("rollback_backup", "mongodb", "rollback", {"backupName": "before-upgrade"}, {"backupName": "other"}),
    Case("topic_limits", "kafka", "modify_topic", {"nameTopic": "orders", "partitions": 4}, {"partitions": 2}),
    Case(
        "topic_limits",
        "kafka",
        "create_topic",
        {"nameTopic": "events", "partitions": 1, "replicas": 3},
        {"replicas": 4},
    ),
    Case("topic_pattern", "kafka", "modify_user", {"username": "app", "nameTopic": "*"}, {"nameTopic": "orders*"}),
    Case("git_over_https", "nodejs", "modify", bad={"appConfiguration": {"gitPath": "http://git.example.com/a.git"}}),
    Case("harbor_storage", "harbor", "create", {"pvType": "local"}, {"pvType": "s3"}),
    Case(
        "nextcloud_realm",
        "nextcloud",
        "create",
        NEXTCLOUD,
        spoil=change("redis", {"startupConfiguration": {"resourceRealm": "k8s-example-2"}}),
    ),
    Case(
        "nextcloud_database",
        "nextcloud",
        "create",
        NEXTCLOUD,
        spoil=change("postgres", {"postgresConfiguration": {"sslRequired": True}}),
    ),
    Case(
        "nextcloud_backup",
        "nextcloud",
        "create_backup",
        {"startupConfiguration": {"veleroUid": "k8s_velero"}},
        prepare=change("nextcloud", status="suspended"),
        spoil=change("nextcloud", status="running"),
    ),
    Case(
        "secret_in_engine",
        "k8s_openbao",
        "create_secrets",
        {"kvName": "app", "secretPath": "other/path", "secretData": {"a": "b"}},
        {"kvName": "absent"},
    ),
    Case(
        "one_llm_organisation", "llm_ai", "create", prepare=lambda c: c.delete("llm_ai"), spoil=seed("llm_ai", "first")
    ),
    Case("key_within_team", "llm_ai", "create_secrets", KEY, {"rpmLimit": 61}),
    Case("new_zone", "zones_v2", "create", {"zoneName": "example.org"}, {"zoneName": "example.com"}),
    Case("record_value", "dnsrecord", "create", RECORD, {"recordInput": "2001:db8::1"}),
    Case("suspend_broken", "rabbitmq", "suspend"),
]


def run(emulator, case, *, spoiled):
    control = emulator.control
    seed_every_service(emulator)
    seed_stand(control, "bare", cluster=False)
    for step in (case.prepare, spoiled and case.spoil):
        if step:
            step(control)
    bad = case.bad(control) if callable(case.bad) else case.bad
    uid = control.seed(case.target, "subject", status="draft") if case.operation == "create" else case.target
    control.start_job(uid, case.operation, case.params | (bad if spoiled else {}))
    return control.jobs()[-1]


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.rule)


@pytest.mark.slow
@each([case for case in CASES if case.bad or case.spoil])
def test_the_sound_job_succeeds(emulator, case):
    job = run(emulator, case, spoiled=False)
    assert (job.phase, job.error_log) == ("succeeded", None)


@pytest.mark.slow
@each(CASES)
def test_this_rule_alone_fails_the_spoiled_job(emulator, case):
    emulator.control.disable_rules([name for name in RULES if name != case.rule])
    assert run(emulator, case, spoiled=True).phase == "failed"


def test_every_rule_has_a_case():
    assert {case.rule for case in CASES} == set(RULES)


def test_a_failed_job_changes_nothing_and_a_disabled_rule_lets_it_through(control):
    org = seed_stand(control)["org"]
    before = control.instance(org)
    control.start_job(org, "modify", addresses(0))
    assert control.instance(org) == before
    control.disable_rules(["addresses_in_use"])
    control.start_job(org, "modify", addresses(0))
    assert control.instance(org).params["vIPConfigure"][0]["count"] == 0


def test_a_bound_ip_space_survives_being_left_out(control):
    org = seed_stand(control)["org"]
    control.start_job(org, "modify", {"vIPConfigure": [{"name": "other", "count": 1}]})
    assert [entry["name"] for entry in control.instance(org).params["vIPConfigure"]] == ["other", IP_SPACE]


def test_the_stand_comes_down_in_reverse_order(control):
    seed_stand(control)
    control.start_job("stand-cluster", "delete")
    control.start_job("stand-edge", "modify", {"ipSpaceName": "no-needed"})
    control.start_job("stand-org", "modify", addresses(0))
    control.start_job("stand-edge", "delete")
    control.start_job("stand-vdc", "suspend")
    control.advance(days=14)
    control.start_job("stand-vdc", "delete")
    assert [job.error_log for job in control.jobs()] == [None] * 6
    assert [instance.name for instance in control.instances()] == ["stand-org"]
