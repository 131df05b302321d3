"""A state that the Go provider wrote opens as it is, and the switch changes nothing in the cloud."""

import pytest

from nubes.tools.install.mirror import DEFAULT_ADDRESS
from tests.e2e.conformance.go_state import GO_ADDRESS, NO_UUID, POSTGRES, REQUIREMENTS, STAND, GoState
from tests.support import private_environment, run
from tests.support.configuration import resource
from tests.support.outcome import changes, operations_run, saying

GO_LOCK = f"""
provider "{GO_ADDRESS}" {{
  version     = "1.0.7"
  constraints = "~> 1.0"
  hashes      = ["h1:{"A" * 43}="]
}}
"""


@pytest.fixture
def go(cloud):
    return GoState(cloud.control, DEFAULT_ADDRESS)


def ids(terraform):
    return {address: each["attributes"]["id"] for address, each in terraform.state().items()}


def assert_the_switch_changes_nothing(cloud, terraform):
    before = ids(terraform)
    assert len(before) == 10
    terraform.assert_no_changes()
    assert terraform.apply().changes == {}
    assert cloud.control.requests(writes_only=True) == []
    assert ids(terraform) == before
    assert {each["schema_version"] for each in terraform.state().values()} == {2}


@pytest.mark.also_opentofu
def test_switch_by_installing_under_its_address(cloud, terraform, nubes, tmp_path):
    go = GoState(cloud.control, GO_ADDRESS)
    go.stand()
    go.postgres()
    go.save(terraform)
    terraform.write(REQUIREMENTS + STAND + POSTGRES)
    lock = terraform.write(GO_LOCK, ".terraform.lock.hcl")
    terraform.env = terraform.env | private_environment(tmp_path / "switched", tmp_path / "mirror")

    nubes("install", "--address", GO_ADDRESS, "--version", "1.0.7", "--dir", tmp_path / "mirror")
    if terraform.binary.name != "tofu":
        assert "checksums" in terraform.init(ok=False)
    lock.unlink()
    terraform.init()

    assert_the_switch_changes_nothing(cloud, terraform)


def test_switch_by_replacing_the_provider_in_the_state(cloud, terraform):
    go = GoState(cloud.control, GO_ADDRESS)
    go.stand()
    go.postgres()
    go.save(terraform)
    terraform.write(STAND + POSTGRES)

    command = [terraform.binary, "state", "replace-provider", "-auto-approve", GO_ADDRESS, DEFAULT_ADDRESS]
    run(command, terraform.path, terraform.env)
    terraform.init()

    # With no refresh, Terraform itself plans to record which attributes are sensitive now.
    planned = [each["change"] for each in terraform.plan_json("-refresh=false")["resource_changes"]]
    assert [change["after"] for change in planned] == [change["before"] for change in planned]
    assert_the_switch_changes_nothing(cloud, terraform)


def test_after_its_import_the_nulls_are_filled_and_destroy_only_freezes(cloud, terraform, go):
    go.stand()
    go.postgres()
    for address in ("vc_vdc.main", "vc_nsxt.main", "k8s_sthutrval_cluster.main", "postgres.main"):
        attributes = go.attributes(address)
        lost = [
            name for name in attributes if name.endswith(("_configuration", "_conf", "_uid", "_destroy", "_create"))
        ]
        attributes |= dict.fromkeys([*lost, "resource_name", "qos_profile", "reconcile_trigger"] & attributes.keys())
    allocation = go.attributes("vc_org_ip_allocation.main")
    allocation |= {"organization": allocation["id"], "keep_on_destroy": None}
    go.save(terraform)
    terraform.write(STAND + POSTGRES)

    # What no read can tell is recorded.
    assert changes(terraform.apply()) == {"vc_nsxt.main": "update", "postgres.main": "update"}
    assert cloud.control.requests(writes_only=True) == []

    go.save(terraform)
    terraform.destroy("-refresh=false", "-target=nubes_k8s_sthutrval_cluster.main")
    assert operations_run(cloud) == ["suspend"]


@pytest.mark.parametrize("status", ["running", "draft"])
def test_its_failed_create_is_taken_up(cloud, terraform, go, status):
    uid = cloud.control.seed("redis", "cache", status=status)
    go.add("redis.main", {"id": uid.upper()}, status="tainted")
    go.save(terraform)
    access = {"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}
    terraform.write(resource("redis.main", resource_name="cache", access_configuration=access))

    terraform.apply()

    assert operations_run(cloud) == (["create"] if status == "draft" else [])
    assert [(each.uid, each.status) for each in cloud.control.instances(deleted=True)] == [(uid, "running")]
    assert terraform.resource("nubes_redis.main")["id"].lower() == uid


def test_a_value_that_the_cloud_never_received_is_an_ordinary_update(cloud, terraform, go):
    go.postgres()
    go.attributes("postgres.main")["cluster_configuration"]["cpu"] = 2000
    go.instance(
        "s3.main", "storage", {"displayName": "acme_ltd"}, {"display_name": "acme_ltd", "max_size_gb_per_user": 50}
    )
    go.save(terraform)
    storage = resource("s3.main", resource_name="storage", display_name="acme_ltd", max_size_gb_per_user=50)
    terraform.write(POSTGRES.replace("cpu = 1000", "cpu = 2000") + storage)
    before = cloud.control.instance("orders-db").params

    assert changes(terraform.apply()) == {"postgres.main": "update", "s3.main": "update"}

    assert operations_run(cloud) == ["modify", "modify"]
    after = cloud.control.instance("orders-db").params
    assert {code for code in before if after[code] != before[code]} <= {"clusterConfiguration", "mtlsConfiguration"}
    assert after["clusterConfiguration"] == before["clusterConfiguration"] | {"cpu": 2000}
    assert after["backupConfiguration"]["s3Uid"] == NO_UUID
    assert cloud.control.instance("storage").params["maxSizeGbPerUser"] == 50


def test_a_create_only_edit_that_it_accepted_is_an_error_that_gives_the_clouds_value(terraform, go):
    go.stand()
    go.attributes("k8s_sthutrval_cluster.main")["startup_configuration"]["cluster_name"] = "renamed"
    go.save(terraform)
    terraform.write(STAND.replace("{ vdc_uid =", '{ cluster_name = "renamed", vdc_uid ='))

    assert '"example-cgxgj77j" in the cloud' in terraform.plan(ok=False).error


def test_a_database_that_it_adopted_unseen_is_not_replaced_until_asked(cloud, terraform, go):
    go.postgres()
    cloud.control.change_subresource("orders-db", "database", "orders", {"dbOwner": "reports"})
    go.save(terraform)
    terraform.write(POSTGRES)

    result = terraform.apply()

    assert result.changes == {}
    assert '"reports" in the cloud' in saying(result.warnings, "Go provider")["postgres_database.main"]

    terraform.write(POSTGRES.replace('main["app"]', 'main["reports"]'))
    assert terraform.assert_no_changes().stdout.count("Go provider") == 0

    terraform.write(POSTGRES)
    terraform.apply("-replace=nubes_postgres_database.main")
    assert operations_run(cloud) == ["create_database", "delete_database"]


def test_frozen_defaults_and_secrets_of_an_older_build_stay(cloud, terraform, go):
    access, env = {"master_ip_space": "no-needed"}, '{"API_KEY":"hunter-22"}'
    repository = "https://git.example.com/app.git"
    cloud.control.seed("s3", "storage")
    server = {"access_configuration": access, "backup_configuration": {"s3_uid": "storage"}}
    maria = go.instance("mariadb.main", "maria", {}, server | {"gone_since": "an older build"})
    go.subresource("mariadb_database.main", maria, {"dbName": "dbfrozen"}, {"db_name": "dbfrozen"})
    user = {"username": "userfrozen", "password": "frozen-password"}
    go.subresource("mariadb_user.main", maria, user, user | {"db_name": "[{}]", "access_hosts": "%"})
    go.instance(
        "nodejs.main",
        "app",
        {"accessConfiguration": {"domain": "node-frozen"}, "appConfiguration": {"gitPath": repository}, "jsonEnv": env},
        {"access_configuration": {"domain": "node-frozen"}, "app_configuration": {"git_path": repository}}
        | {"json_env": env, "git_revision": "v1", "state_params": {"jsonEnv": env}},
    )
    zone = go.instance("zones_v2.main", "zone", {}, {"zone_name": "example.com", "records": "[{}]"}, suspendable=False)
    cloud.control.add_subresource(zone, "record", {"recordName": "www", "recordInput": [{"record": "192.0.2.1"}]})
    go.save(terraform)
    app = {"app_configuration": {"git_path": repository}, "json_env": env, "git_revision": "v1"}
    terraform.write(
        resource("mariadb.main", resource_name="maria", **server)
        + resource("mariadb_database.main", mariadb_id=maria)
        + resource("mariadb_user.main", mariadb_id=maria)
        + resource("nodejs.main", resource_name="app", access_configuration={}, **app)
        + resource("zones_v2.main", resource_name="zone", zone_name="example.com", records="[]")
    )

    assert terraform.apply(converges=False).changes == {}

    assert cloud.control.requests(writes_only=True) == []
    assert terraform.resource("nubes_mariadb_user.main")["password"] == "frozen-password"
    assert "hunter-22" not in str(terraform.resource("nubes_nodejs.main")["state_params"])


def test_the_flag_with_which_it_deleted_now_keeps_and_the_plan_says_so(cloud, terraform, go):
    arguments = {"display_name": "acme_ltd", "suspend_on_destroy": False}
    go.instance("s3.main", "storage", {"displayName": "acme_ltd"}, arguments)
    go.save(terraform)
    terraform.write(resource("s3.main", resource_name="storage", **arguments))

    result = terraform.apply(converges=False)

    assert "The Go provider deletes it" in result
    assert terraform.resource("nubes_s3.main")["keep_on_destroy"] is True
    assert cloud.control.requests(writes_only=True) == []
