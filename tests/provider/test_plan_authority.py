"""An apply changes only what its plan showed, and the plan names whatever is lost."""

import pytest

from nubes.emulator.sample import seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import POSTGRES, REDIS, VM
from tests.support.outcome import about, jobs, sent, writes


def ignoring(*names):
    return {"ignore_changes": Expression(f"[{', '.join(names)}]")}


def databases(cloud, server):
    return set(cloud.control.instance(server).subresources["database"])


@pytest.fixture
def servers(cloud, config):
    """Two PostgreSQL servers that Terraform does not manage, each with the user `app`."""
    users = {"user": [{"username": "app", "role": "app_user"}]}
    backups = {"backupConfiguration": {"s3Uid": "my-s3"}}
    return {name: cloud.control.seed("postgres", name, backups, subresources=users) for name in ("one", "two")}


@pytest.fixture
def vm(cloud, config):
    stand = seed_stand(cloud.control, "my", cluster=False)
    cloud.control.seed("vapp", "my-vapp", {"vdcUid": stand["vdc"], "nsxtUid": stand["edge"]})
    config.instance("vc_vm_v3.web", VM, vm_name="web", git_revision="1")


@pytest.mark.also_opentofu
def test_an_ignored_value_keeps_what_the_cloud_has(terraform, cloud, config):
    sizes = {"cpu": 500, "memory": 512}
    config.instance(
        "redis.cache", REDIS, cluster_configuration=sizes, lifecycle=ignoring("cluster_configuration.memory")
    )
    cloud.control.seed("kafka", "my-kafka")
    topic = {"kafka_id": "my-kafka", "name_topic": "orders", "partitions": 3, "replicas": 1}
    config.set("kafka_topic.orders", **topic, lifecycle=ignoring("partitions"))
    edge = seed_stand(cloud.control, "my", cluster=False)["edge"]
    network = {"nsxt_uid": edge, "need_enable_avi": True, "virtual_services_count": 2}
    config.set("vc_nsxt_network.it", **network, lifecycle=ignoring("virtual_services_count"))
    terraform.apply(converges=False)
    cloud.control.change("cache", {"clusterConfiguration": {"memory": 4096}})
    cloud.control.change_subresource("my-kafka", "topic", "orders", {"partitions": 12})
    cloud.control.change(edge, {"virtualServicesCount": 4})
    config.set("redis.cache", cluster_configuration=sizes | {"cpu": 1000})
    config.set("kafka_topic.orders", operation_timeout="5m")
    config.set("vc_nsxt_network.it", need_enable_avi=False)
    cloud.control.clear_logs()

    terraform.apply()

    assert {"cpu": 1000, "memory": 4096}.items() <= sent(cloud, "cache")["clusterConfiguration"].items()
    assert sent(cloud, "my-edge")["virtualServicesCount"] == 4
    assert jobs(cloud) == {"cache": ["modify"], "my-edge": ["modify"]}


@pytest.mark.parametrize("way", ["saved plan", "no refresh"])
def test_what_changed_outside_after_the_plan_stays(terraform, cloud, config, way):
    sizes = {"cpu": 500, "memory": 512}
    config.instance("redis.cache", REDIS, cluster_configuration=sizes)
    config.instance("redis.paused", REDIS, desired_state="running")
    config.instance("redis.woken", REDIS, desired_state="suspended")
    terraform.apply(converges=False)
    for name in ("cache", "paused", "woken"):
        config.set(f"redis.{name}", cluster_configuration=sizes | {"cpu": 1000})
    if way == "saved plan":
        assert about(terraform.plan("-out=tfplan").warnings, "woken", "will be resumed for this change")
    cloud.control.change("cache", {"clusterConfiguration": {"memory": 4096}})
    cloud.control.change("paused", status="suspended")
    cloud.control.change("woken", status="running")
    cloud.control.clear_logs()

    failed = terraform.apply("tfplan" if way == "saved plan" else "-refresh=false", ok=False)

    assert '"paused": the platform does not offer modify now' in failed.error
    assert sent(cloud, "cache")["clusterConfiguration"]["memory"] == 4096
    assert jobs(cloud) == {"cache": ["modify"], "woken": ["modify"]}


def test_an_ignored_trigger_does_not_fire_and_a_redeploy_is_announced(terraform, cloud, config, vm):
    terraform.apply(converges=False)
    config.set("vc_vm_v3.web", git_revision="2")
    assert about(terraform.plan().warnings, "web", "data may be lost")

    config.set("vc_vm_v3.web", image_vm="Debian_13-20G", vm_cpu=4, lifecycle=ignoring("image_vm", "git_revision"))
    cloud.control.clear_logs()
    applied = terraform.apply()

    assert "data may be lost" not in applied
    assert jobs(cloud) == {"web": ["modify"]}


def test_an_ignored_input_does_not_reach_a_one_shot_operation(terraform, cloud, config):
    cloud.control.seed("mongodb", "my-mongo", subresources={"backup": [{"backupName": "old"}, {"backupName": "new"}]})
    undo = {"mongodb_id": "my-mongo", "run_id": "1", "backup_name": "new"}
    config.set("mongodb_rollback.undo", **undo, lifecycle=ignoring("backup_name"))
    terraform.apply(converges=False)
    config.set("mongodb_rollback.undo", run_id="2", backup_name="old")
    cloud.control.clear_logs()

    terraform.apply()

    assert sent(cloud, "my-mongo", "rollback") == {"backupName": "new"}


@pytest.mark.also_opentofu
@pytest.mark.real_cli
def test_a_value_that_is_unknown_at_plan_deletes_nothing(terraform, cloud, config, servers):
    def read_late(server, round_):
        terraform.write(
            f'resource "terraform_data" "first" {{\n  input = "{round_}"\n}}\n'
            # By name: an id that the block itself gives would be known at plan.
            f'data "nubes_instance" "pg" {{\n resource_name = "{server}"\n depends_on = [terraform_data.first]\n}}\n',
            "late.tf",
        )
        owner = config.later("owner", ["app", round_])
        config.set(
            "postgres_database.owned",
            postgres_id=servers["one"],
            db_name="owned",
            db_owner=Expression(f"{owner.text}[0]"),
        )

    server = Expression("data.nubes_instance.pg.id")
    config.set("postgres_database.orders", postgres_id=server, db_name="orders", db_owner="app")
    config.set("postgres_user.reader", postgres_id=server, username="reader", role="app_user")
    read_late("one", "1")
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    read_late("one", "2")
    applied = terraform.apply()
    assert about(applied.warnings, "orders", "postgres_id is not known until apply")
    assert about(applied.warnings, "owned", "db_owner is not known until apply")
    assert writes(cloud) == []

    read_late("two", "3")
    errors = terraform.apply(ok=False).errors
    # The provider can say so itself only once some other change of the apply has begun.
    assert all("inconsistent final plan" in each or "has turned out different" in each for each in errors)
    assert any("orders" in each for each in errors)
    assert writes(cloud) == []

    applied = terraform.apply()
    assert about(applied.warnings, "orders", "its data will be lost")
    assert (databases(cloud, "one"), databases(cloud, "two")) == ({"owned"}, {"orders"})


def test_a_child_is_replaced_with_its_parent(terraform, cloud, config):
    config.instance("vc_nsxt.edge", vdc_uid=seed_stand(cloud.control, "my", cluster=False)["vdc"])
    config.set("vc_nsxt_network.it", nsxt_uid=Expression("nubes_vc_nsxt.edge.id"), need_enable_avi=True)
    terraform.apply(converges=False)

    assert set(terraform.apply("-replace=nubes_vc_nsxt.edge", converges=False).changes.values()) == {"replace"}
    terraform.run("taint", "nubes_vc_nsxt.edge")
    config.set("vc_nsxt.edge", resource_name="edge-2")
    assert set(terraform.apply().changes.values()) == {"replace"}

    assert cloud.control.instance("edge-2").params["needEnableAVI"] is True


def test_a_child_that_moves_away_from_a_suspended_parent_is_left_there(terraform, cloud, config, servers):
    config.set("postgres_database.orders", postgres_id="one", db_name="orders", db_owner="app")
    config.set("postgres_database.first", postgres_id="one", db_name="first", db_owner="app")
    config.set("postgres_database.first", lifecycle={"create_before_destroy": True})
    terraform.apply(converges=False)
    cloud.control.change("one", status="suspended")
    for name in ("orders", "first"):
        config.set(f"postgres_database.{name}", postgres_id="two")

    applied = terraform.apply()

    for name in ("orders", "first"):
        assert about(applied.warnings, name, "will be left on its suspended parent")
    assert databases(cloud, "one") == databases(cloud, "two") == {"orders", "first"}


@pytest.mark.also_opentofu
def test_each_warning_of_a_loss_names_what_goes(terraform, cloud, config, servers):
    config.set("postgres_database.it", postgres_id="one", db_name="orders", db_owner="app")
    config.set("postgres_database.tainted", postgres_id="one", db_name="invoices", db_owner="app")
    for name in ("files", "same", "stays"):
        config.instance(f"s3bucket.{name}", s3_user_uid="my-s3", bucket_name=name)
    terraform.apply(converges=False)
    for address in ("s3bucket.files", "s3bucket.same", "postgres_database.tainted"):
        terraform.run("taint", f"nubes_{address}")
    config.set("postgres_database.it", db_name="scratch")
    config.set("postgres_database.tainted", db_name="drafts")
    config.set("s3bucket.files", resource_name="files-2", bucket_name="files-2")

    for options in ([], ["-refresh=false"]):
        warnings = terraform.plan(*options).warnings
        lost = {each.summary.split('"')[1] for each in warnings if "will be" in each.summary and "lost" in each.summary}
        assert lost - {"scratch", "drafts"} == {"orders", "invoices", "files", "same"}
        assert not [each for each in warnings if "replaced" in each.summary and '"scratch"' in each.summary]
        assert about(warnings, "same", "may hold its name")


@pytest.mark.real_cli
def test_a_failed_vault_read_is_a_warning_and_keeps_the_secrets(terraform, cloud, config):
    config.instance("postgres.db", POSTGRES)
    config.set("postgres_user.app", postgres_id=Expression("nubes_postgres.db.id"), username="app", role="app_user")
    terraform.apply(converges=False)
    terraform.apply("-refresh-only", converges=False)
    before = terraform.resource("nubes_postgres.db")["vault_secrets"], terraform.resource("nubes_postgres_user.app")
    assert before[1]["password"] in before[0]["users"]
    cloud.control.add_fault("status", status=500, path="/instances/*/vault/*", times=None)

    applied = terraform.apply()

    assert about(applied.warnings, "db", 'nubes_postgres "db": some secrets cannot be read from the vault')
    assert about(applied.warnings, "app", "cannot be read from the vault")
    assert (
        terraform.resource("nubes_postgres.db")["vault_secrets"],
        terraform.resource("nubes_postgres_user.app"),
    ) == before
