"""What the plan refuses by a resource's own values, and the proof that each job rule of the emulator is foretold."""

import dataclasses
import json

import pytest

from nubes.emulator.rules import RULES as JOB_RULES
from tests.advisor.rules import services as make
from tests.advisor.rules.cases import all_cases
from tests.advisor.rules.world import ALLOCATION, CLUSTER, EDGE, access, findings, unchecked, workers
from tests.support.standin import Ref

REFUSALS = {}


def refused(*says):
    def declare(build):
        REFUSALS[build.__name__] = (build, says)
        return build

    return declare


@refused('username "standby" is reserved', "check: reserved-users")
def reserved_user(world):
    make.user(world, "standby")


@refused('db_name "mysql" is reserved')
def reserved_database(world):
    make.sql_database(world, "mariadb", make.mariadb(world), "mysql")


@refused('master_access_list[1] is "10.0.0.300/8"', "from 0 to 255")
def access_list_with_no_address(world):
    world.postgres(access_configuration=access("internet-ipv4-v1", ["10.0.0.0/8", "10.0.0.300/8"]))


@refused('access_ip_list[0] is "10.0.0.0/40"')
def machine_with_a_mask_too_long(world):
    world.network()
    world.machine(access_ip_list='["10.0.0.0/40"]')


@refused('Set app_configuration.git_path to "https://git.example.com/app.git"')
def git_over_http(world):
    world.app(app_configuration={"git_path": "http://git.example.com/app.git"})


@refused("s3_uid needs a value", 'pv_type is "s3"')
def harbor_with_the_default_storage(world):
    make.instance(world, "harbor", "images", {}, {})


@refused("vdc_group_uid needs a value")
def edge_of_no_group(world):
    make.instance(world, "vc_nsxt", "edge", {"vdc_type": "vdcGroup", "vdc_uid": make.vdc(world, "vdc")}, {})


@refused("ssl_required cannot be false", 'mtls_configuration.type is "auto"')
def tls_turned_off_under_mutual_tls(world):
    world.postgres(mtls_configuration={"type": "auto"})
    world.applied()
    world.postgres(mtls_configuration=None, postgres_configuration={"ssl_required": False})


@refused("duration_server is above its limit of 8760", "duration_server is 43800")
def ca_that_expires_before_the_default_certificate(world):
    world.postgres(mtls_configuration={"duration_ca": 8760})


@refused("quota is below its minimum of 200")
def disk_that_grows_past_its_quota(world):
    make.mariadb(world, autoscale_configuration={"enabled": True})
    world.applied()
    make.mariadb(world, cluster_configuration={"disk": 200})


@refused("worker_configuration[1].groupName repeats an earlier entry")
def two_groups_of_one_name(world):
    world.stand()
    world.add(CLUSTER, worker_configuration=json.dumps(json.loads(workers(1)) * 2))


@refused("autoscaleMin is above its limit of 1")
def minimum_above_the_live_maximum(world):
    world.stand()
    world.add(CLUSTER, worker_configuration=workers(1, autoscale=True, autoscaleMin=1, autoscaleMax=1))
    world.applied()
    world.add(CLUSTER, worker_configuration=workers(1, autoscaleMin=2))


@refused('name_topic is "orders*"', "takes no pattern")
def topic_pattern(world):
    make.kafka_user(world, make.kafka(world), "orders*")


@refused('backup_name is "friday-"')
def backup_name_with_a_last_hyphen(world):
    world.add("nubes_mongodb_backup.friday", mongodb_id=make.mongodb(world), backup_name="friday-")


@refused("zone_masters_for_slave needs a value")
def slave_zone_with_no_master(world):
    make.zone(world, zone_kind="SLAVE")


@refused('record_input[0].record is "mail.example.com"', "a priority and a host")
def mx_with_no_priority(world):
    make.record(world, make.zone(world), "MX", "mail.example.com")


@refused('records[0].recordInput is "a.example.com"', "use the type CNAME")
def host_in_a_record_of_the_default_type(world):
    make.zone(world, records='[{"recordName": "www", "recordInput": "a.example.com"}]')


@refused("secret_data needs a value")
def empty_secret(world):
    bao = make.openbao(world)
    make.secret(world, bao, make.engine(world, bao), secret_data="{}")


BUILDS = {case.build.__name__: case.build for case in all_cases()} | {name: each[0] for name, each in REFUSALS.items()}
# For each job rule of the emulator, a configuration that breaks it.
BREAKS = {
    "reference_target": "reference_to_a_suspended_instance",
    "realm_offered": "default_realm_not_offered",
    "domain_in_use": "domain_of_another_service",
    "unique_in_parent": "two_records_of_one_name",
    "grow_only": "smaller_disk",
    "access_lists": "access_list_with_no_address",
    "live_dependants": "vdc_that_is_still_in_a_group",
    "suspend_before_delete": "delete_of_a_running_store",
    "suspend_broken": "suspended_rabbitmq",
    "git_over_https": "git_over_http",
    "harbor_storage": "harbor_with_the_default_storage",
    "nextcloud_realm": "nextcloud_far_from_its_database",
    "nextcloud_database": "nextcloud_on_ssl",
    "nextcloud_backup": "backup_of_a_running_nextcloud",
    "secret_in_engine": "secret_in_no_engine",
    "one_llm_organisation": "second_llm_organization",
    "key_within_team": "default_limit_of_a_key_above_its_team",
    "bucket_quota": "bucket_over_a_live_quota",
    "reserved_names": "reserved_user",
    "database_owner": "owner_that_is_removed",
    "user_databases": "misspelled_second_database",
    "database_in_use": "database_of_a_foreign_user",
    "mutual_tls": "tls_turned_off_under_mutual_tls",
    "backup_storage": "backup_with_no_s3",
    "autoscale_quota": "disk_that_grows_past_its_quota",
    "backup_name": "backup_name_with_a_last_hyphen",
    "rollback_backup": "rollback_to_no_backup",
    "topic_limits": "more_replicas_than_brokers",
    "topic_pattern": "topic_pattern",
    "new_zone": "zone_that_the_account_has",
    "record_value": "mx_with_no_priority",
    "allocation_needs_edge": "allocation_with_no_edge",
    "addresses_in_use": "count_lowered_under_a_cluster",
    "free_address": "machine_with_no_address_left",
    "edge_owner": "edge_of_no_group",
    "one_cluster_per_vdc": "two_new_clusters_in_one_vdc",
    "cluster_needs_balancer": "balancer_off_on_an_edge_of_the_account",
    "cluster_needs_virtual_services": "two_virtual_services",
    "cluster_needs_addresses": "two_addresses",
    "cluster_needs_snat": "no_snat",
    "worker_groups": "two_groups_of_one_name",
    "vdc_capacity": "two_machines_over_a_new_vdc",
    "machine_names": "two_machines_with_the_default_name",
    "vdc_group_members": "member_of_another_organization",
}


def space_named_twice(world):
    world.network()
    world.add(ALLOCATION, vip_configure=json.dumps([{"name": "internet", "count": count} for count in "12"]))
    assert "two entries have the name" in world.plan()


def range_that_changes(world):
    world.network()
    world.applied()
    world.add(EDGE, routed_net_configuration={"ip_addr_pool": "10.10.5.0/24"})
    assert "ip_addr_pool cannot change" in world.plan()


def edge_in_upper_case(world):
    world.network()
    world.applied()
    world.cluster(edge=world.cloud.instance("edge").uid.upper())
    world.applied()


# No configuration gets the provider to send what these refuse.
NEVER_SENT = {
    "allocation_names": space_named_twice,
    "immutable": range_that_changes,
    "cluster_uuid_case": edge_in_upper_case,
}


@pytest.mark.parametrize("name", JOB_RULES)
def test_each_job_rule_of_the_emulator_is_foretold(world, monkeypatch, name):
    assert name in BREAKS | NEVER_SENT, "add a check or a rule for it, and a case that breaks it"
    if name in NEVER_SENT:
        NEVER_SENT[name](world)
        return
    BUILDS[BREAKS[name]](world)
    refusals = watched(monkeypatch, name)

    errors = [one for one in world.advice() if one.severity == "error" and not one.is_loss]
    with world.unguarded():
        run = world.apply()

    assert any(refusals), str(run)
    assert not run.ok
    assert errors


def watched(monkeypatch, name):
    """What the job rule answers from now on."""
    answers, rule = [], JOB_RULES[name]

    def check(change):
        answers.append(rule.check(change))
        return answers[-1]

    monkeypatch.setitem(JOB_RULES, name, dataclasses.replace(rule, check=check))
    return answers


@pytest.mark.parametrize("name", REFUSALS)
def test_the_plan_refuses_what_the_emulator_would(world, name):
    build, says = REFUSALS[name]
    build(world)
    world.provider["preflight"] = "off"

    run = world.plan()

    assert len(run.errors) == 1, str(run)
    assert [words for words in says if words not in run] == [], str(run)
    assert [one.rule for one in world.advice() if one.severity == "error" and one.rule.startswith("value-")]
    with world.unguarded():
        assert not world.apply().ok


def test_a_value_that_the_platform_has_taken_blocks_neither_another_change_nor_a_destroy(world):
    world.cloud.disable_rules(["access_lists", "mutual_tls"])
    world.postgres(access_configuration=access("internet", ["10.0.0.300/8"]), mtls_configuration={"duration_ca": 1})
    with world.unguarded():
        world.applied()
    assert world.findings() == []

    world.postgres(access_configuration=access("internet", ["192.0.2.1", "10.0.0.300/8"]))
    found = [(one.rule, one.severity) for one in world.findings() if one.rule.startswith("value-")]

    assert found == [("value-malformed", "warning"), ("value-out-of-bounds", "warning")]
    assert world.destroy().ok


def test_an_unfinished_create_is_taken_up_whatever_its_values(world):
    world.cloud.disable_rules(["git_over_https"])
    world.cloud.next_job("stall")
    world.app(app_configuration={"git_path": "http://git.example.com/app.git"}, operation_timeout="1m")
    with world.unguarded():
        assert not world.apply().ok
    world.cloud.finish_jobs()

    run = world.applied()

    assert [one for one in findings(run.diagnostics) if one.severity == "error"] == []


def test_a_value_that_is_unknown_at_plan_is_refused_at_apply_before_its_job(world):
    make.dns_record(world, make.zone(world), record_input=Ref(world.postgres().address, "host"))
    assert world.plan().ok

    run = world.apply()

    assert "record_input is not valid" in run
    assert world.cloud.instances("dnsrecord") == []


def test_a_secret_is_not_quoted(world):
    world.network()
    world.machine(user_public_key="-----BEGIN OPENSSH PRIVATE KEY-----\nswordfish")
    world.app(app_configuration={"git_path": "http://deploy:swordfish@git.example.com/app.git"})
    make.clickhouse(world, clickhouse_files_configuration='[{"path": "a.xml", "xmlConfig": "<a> swordfish</a>"}]')

    run = world.plan()

    assert [name for name in ("user_public_key", "git_path", "xmlConfig") if f"{name} is not valid" not in run] == []
    assert "swordfish" not in run


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_mistyped_operation_is_refused_with_the_nearest(world, is_applied):
    postgres = world.postgres()
    if is_applied:
        world.applied()
    make.operation(world, postgres, "restrat")

    (error,) = world.plan().errors

    assert 'there is no operation "restrat"' in error.summary
    assert "The nearest is restart." in error.detail


def warned(*says):
    return lambda build: pytest.param(build, says, id=build.__name__)


@warned("snat_create cannot be false", 'The nearest is "internet-antiddos-v1"', 'to "80 443"')
def external_ip(world):
    written = {"service_uid": world.postgres(), "internal_addr_access": "10.0.0.1", "from_service_namespace": "a"}
    wrong = {"dnat_create": False, "ip_space_name": "internet-antidos-v1", "internal_port_access": "80,443"}
    make.instance(world, "vcexternalip", "ip", written, wrong)


@warned("take write_files out", "own external address", "access_port_list[0].port is not valid")
def machine(world):
    world.network()
    files = "#cloud-config\nwrite_files:\n- path: /a\n"
    world.machine(cloud_init=files, same_snat=True, access_port_list='[{"port": "70000"}]')


@warned("need Keeper", "it never acts")
def clickhouse(world):
    sizes = {"replicas": 3, "disk": 200}
    make.clickhouse(world, cluster_configuration=sizes, autoscale_configuration={"enabled": True})


@warned("cluster_configuration.replicas is 3 now")
def smaller_mongodb(world):
    make.mongodb(world, cluster_configuration={"replicas": 3})
    world.applied()
    make.mongodb(world, cluster_configuration={"replicas": 1})


@warned("add the record there", 'to "192.0.2.1 192.0.2.2"')
def slave_zone(world):
    zone = make.zone(world, zone_kind="SLAVE", zone_masters_for_slave="192.0.2.1, 192.0.2.2")
    make.record(world, zone, "A", "192.0.2.1")


@warned('policy_settings[0].capabilities[1] cannot be "write"')
def policy(world):
    rules = '[{"path": "app/*", "capabilities": ["read", "write"]}]'
    make.item(world, "k8s_openbao_policy", "app", make.openbao(world), {"policy_settings": rules}, {})


@warned("admins[0].email is not valid", "storage_config[1].name repeats")
def organization(world):
    make.item(world, "vc_org_user", "admin", "my-org", {"admins": '[{"email": "ivanov"}]'}, {})
    make.vdc(world, "vdc", storage_config='[{"name": "SSD"}, {"name": "SSD"}]')


@pytest.mark.parametrize(
    ("build", "says"), [external_ip, machine, clickhouse, smaller_mongodb, slave_zone, policy, organization]
)
def test_what_the_platform_only_documents_is_a_warning_even_under_strict(world, build, says):
    build(world)
    world.provider["preflight"] = "strict"

    warnings = "\n".join(one.text for one in world.findings() if one.severity == "warning")

    assert [words for words in says if words not in warnings] == [], warnings


def test_two_sound_stands_in_one_plan_get_no_finding_and_no_doubt(world):
    for stand in ("test", "prod"):
        server, kafka, zone = world.postgres(stand), make.kafka(world, 3, stand), make.zone(world, stand)
        world.add(zone.address, zone_name=f"{stand}.example.com")
        make.database(world, make.user(world, stand, server, username="app"), stand, server, db_name="shop")
        make.topic(world, kafka, stand, name_topic="orders", replicas=3, partitions=12)
        make.dns_record(world, zone, stand, record_name=f"www-{stand}")

    run = world.plan()

    assert [one.text for one in findings(run.diagnostics)] == []
    assert [str(one) for one in unchecked(run.diagnostics)] == []
    assert (world.advice(), world.skipped) == ([], [])
