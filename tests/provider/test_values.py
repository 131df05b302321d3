"""What is managed, what is equal, and what references stand for."""

import json

from nubes.emulator.sample import seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import NO_ADDRESSES, NODEJS, POSTGRES, REDIS, VDC, VM
from tests.support.outcome import about, jobs, sent, writes


def test_what_is_set_drifts_and_what_is_omitted_does_not(terraform, cloud, config):
    lists = NO_ADDRESSES | {"master_access_list": '["10.0.0.0/8", "192.0.2.0/24"]'}
    config.instance("vc_vdc.scalar", VDC, cpu_allocated=10)
    config.instance("vc_vdc.json", VDC)
    config.instance("redis.field", REDIS, cluster_configuration={"cpu": 1000})
    config.instance("redis.order", access_configuration=lists)
    config.instance("nodejs.extra-key", NODEJS, json_env='{"A": "1"}')
    config.instance("redis.omitted", REDIS, cluster_configuration={"cpu": 1000})
    config.instance("redis.dropped", REDIS, cluster_configuration={"cpu": 1000}, suspend_on_destroy=False)
    terraform.apply()
    change = cloud.control.change
    change("scalar", {"cpuAllocated": 11})
    change("json", {"storageConfig": [{"name": "SSD", "size": 400}]})
    change("field", {"clusterConfiguration": {"cpu": 2000, "memory": 4096}})
    change("order", {"accessConfiguration": {"masterAccessList": ["192.0.2.0/24", "10.0.0.0/8"]}})
    change("extra-key", {"jsonEnv": {"A": "1", "B": "2"}})
    change("omitted", {"clusterConfiguration": {"memory": 4096}})
    config.set("redis.dropped", cluster_configuration=None, suspend_on_destroy=None)
    cloud.control.clear_logs()

    applied = terraform.apply()

    assert "nubes_redis.omitted" not in applied.changes
    assert sent(cloud, "field")["clusterConfiguration"] == {"cpu": 1000, "memory": 4096, "replicas": 1, "disk": 10}
    assert sent(cloud, "extra-key")["jsonEnv"] == {"A": "1"}
    assert jobs(cloud) == {name: ["modify"] for name in ("scalar", "json", "field", "order", "extra-key")}
    assert terraform.resource("nubes_redis.omitted")["cluster_configuration"]["memory"] == 4096
    dropped = terraform.resource("nubes_redis.dropped")
    assert dropped["cluster_configuration"]["cpu"] == 1000
    assert (dropped["suspend_on_destroy"], dropped["keep_on_destroy"]) == (True, False)


def test_a_respelling_on_either_side_is_no_diff(terraform, cloud, config):
    org, s3 = cloud.control.instance("my-org").uid, cloud.control.instance("my-s3").uid
    storage = '[ {"size": 500, "name": "SSD"} ]'
    config.instance("vc_vdc.by-name", VDC, storage_config=storage)
    config.instance("vc_vdc.by-uuid", VDC, organization_uid=org.upper())
    config.instance("postgres.db", POSTGRES)
    config.instance("nodejs.app", NODEJS, json_env=json.dumps({"PORT": 80, "ID": org, "DEBUG": True}))
    terraform.apply()

    for name in ("by-name", "by-uuid"):
        assert cloud.control.jobs(name)[0].texts["organizationUid"] == org
    assert s3 in cloud.control.jobs("db")[0].texts["backupConfiguration"]
    written = {address: terraform.resource(address) for address in terraform.state()}
    assert written["nubes_vc_vdc.by-name"]["organization_uid"] == "my-org"
    assert written["nubes_vc_vdc.by-name"]["storage_config"] == storage
    assert written["nubes_vc_vdc.by-uuid"]["organization_uid"] == org.upper()
    assert written["nubes_postgres.db"]["backup_configuration"]["s3_uid"] == "my-s3"

    config.set("vc_vdc.by-name", organization_uid=org, storage_config='[{"name":"SSD","size":"500"}]')
    config.set("vc_vdc.by-uuid", organization_uid="MY-ORG", provider_vdc=" example-pvdc-2.8\n", resource_name="BY-UUID")
    config.set("postgres.db", backup_configuration={"s3_uid": s3.upper()})
    config.set("nodejs.app", json_env=json.dumps({"DEBUG": "true", "ID": org, "PORT": "80"}, indent=2))
    cloud.control.clear_logs()
    terraform.assert_no_changes()
    terraform.assert_no_changes("-refresh=false")
    cloud.control.set_switches(echo="text", empty_values="blurred")
    terraform.assert_no_changes()
    assert writes(cloud) == []


def test_what_the_platform_rewrites_is_no_drift(terraform, cloud, config):
    seed_stand(cloud.control, "my-stand", cluster=False)
    cloud.control.seed("vapp", "my-vapp")
    grows = {"cluster_configuration": {"disk": 10}, "autoscale_configuration": {"enabled": True}}
    config.instance("vc_vm_v3.vm", VM, access_ip_list="[]")
    config.instance("postgres.db", POSTGRES, **grows)
    config.instance("zones_v2.zone", zone_name="example.com", records="[]")
    terraform.apply()
    assert len(cloud.control.instance("vm").params["accessPortList"]) == 3
    assert jobs(cloud) == {"vm": ["create"], "db": ["create"], "zone": ["create"]}

    cloud.control.change("db", {"clusterConfiguration": {"disk": 25}})
    cloud.control.add_subresource("zone", "record", {"recordName": "www"})
    terraform.assert_no_changes()

    config.set("postgres.db", cluster_configuration={"disk": 10, "cpu": 1000})
    terraform.apply()
    assert sent(cloud, "db")["clusterConfiguration"]["disk"] == 25
    assert jobs(cloud) == {"db": ["modify"]}


def test_a_reference_that_leads_nowhere_is_a_finding_and_then_an_error(terraform, cloud, config):
    twins = [cloud.control.seed("s3", "my-twin") for _ in range(2)]
    config.instance("s3bucket.typo", s3_user_uid="my-s4", bucket_name="typo")
    config.instance("s3bucket.vague", s3_user_uid="my-twin", bucket_name="vague")
    config.instance("s3.fresh", display_name="fresh")
    config.instance("s3bucket.later", s3_user_uid=Expression("nubes_s3.fresh.resource_name"), bucket_name="later")

    applied = terraform.apply(ok=False)

    assert about(applied.warnings, "typo", "s3_user_uid matches nothing")
    assert about(applied.warnings, "vague", "s3_user_uid matches several")
    assert 'The nearest names are "my-s3"' in about(applied.errors, "typo", "s3_user_uid")
    assert all(uid in about(applied.errors, "vague") for uid in twins)
    assert sent(cloud, "later", "create")["s3UserUid"] == cloud.control.instance("fresh").uid
    assert writes(cloud).count(("POST", "/instances")) == 2


def test_a_name_follows_its_instance_when_that_is_made_anew(terraform, cloud, config):
    config.instance("postgres.db", POSTGRES)
    terraform.apply()
    cloud.control.delete("my-s3")
    successor = cloud.control.seed("s3", "my-s3")
    config.set("postgres.db", cluster_configuration={"cpu": 1000})

    assert "backup_configuration.s3_uid now means another instance" in terraform.apply()

    assert sent(cloud, "db")["backupConfiguration"]["s3Uid"] == successor


def test_an_unreadable_value_is_compared_with_the_state_and_its_mask_is_never_sent(terraform, cloud, config):
    dummy = {"resource_realm": "dummy", "arr": '["test"]', "map_example": {"secret": "first-secret"}}
    config.instance("dummy.kept", dummy)
    config.instance("dummy.changed", dummy)
    terraform.apply()
    config.set("dummy.kept", map_example=None, bodymessage="hello")
    config.set("dummy.changed", map_example={"secret": "second-secret"})

    terraform.apply()

    assert sent(cloud, "kept")["mapExample"]["secret"] == "first-secret"
    assert sent(cloud, "changed")["mapExample"]["secret"] == "second-secret"
    assert not [each for each in cloud.control.requests() if "****" in each.body]


def test_after_import_a_name_equals_its_uuid_and_first_values_are_only_recorded(terraform, cloud, config):
    cloud.control.seed("pgadmin", "admin")
    cloud.control.seed("vc_vdc", "vdc")
    config.instance("pgadmin.admin", login="admin@example.com", password="first-password", git_revision="a")
    config.instance("vc_vdc.vdc", VDC, reconcile_trigger="a")
    blocks = [
        f'import {{\n to = nubes_{to}\n id = "{to.partition(".")[2]}"\n}}\n' for to in ("pgadmin.admin", "vc_vdc.vdc")
    ]
    terraform.write("".join(blocks), "imports.tf")

    applied = terraform.apply()
    assert "password" in about(applied.warnings, "admin", "only recorded")
    assert writes(cloud) == []

    config.set("pgadmin.admin", password="second-password")
    error = terraform.plan(ok=False).error
    assert "password cannot change" in error
    assert "-password" not in error

    config.set("pgadmin.admin", password="first-password", git_revision="b")
    config.set("vc_vdc.vdc", reconcile_trigger="b")
    terraform.apply()
    assert jobs(cloud) == {"admin": ["redeploy"], "vdc": ["reconcile"]}


def test_a_value_is_checked_against_the_operation_that_sends_it(terraform, cloud, config):
    config.instance("pgadmin.small", login="admin@example.com", password="a-password", resource_cpu=200)
    config.instance("vc_vdc.large", VDC, mem_allocated=2000)
    assert "The least is 500" in terraform.plan(ok=False).error
    config.set("pgadmin.small", resource_cpu=500)
    terraform.apply()

    config.set("pgadmin.small", resource_cpu=200)
    config.set("vc_vdc.large", cpu_allocated=10)
    plan = terraform.plan()
    assert list(plan.changes.values()) == ["update", "update"]
    assert about(plan.warnings, "large", "the unchanged mem_allocated may be refused")

    config.set("vc_vdc.large", mem_allocated=2001)
    assert "The most is 1024" in about(terraform.plan(ok=False).errors, "large", "mem_allocated")
