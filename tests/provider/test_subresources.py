"""Users, databases, topics and records."""

import json

import pytest

from nubes.catalog.resource_types import SubresourceType
from nubes.hcl.writing import Expression
from scripts.docgen.examples import Examples, render
from tests.e2e.conformance.rules import CATALOG
from tests.support.configuration import POSTGRES, resource
from tests.support.outcome import changes, operations_run, saying


@pytest.fixture(autouse=True)
def parents(cloud):
    cloud.control.seed("s3", "storage")
    for name in ("postgres", "archive"):
        cloud.control.seed("postgres", name, {"backupConfiguration": {"s3Uid": "storage"}})
    for service in ("kafka", "mariadb", "k8s_openbao", "vc_org"):
        cloud.control.seed(service, service)
    cloud.control.seed("zones_v2", "zone", {"zoneName": "example.com"})


def user(name, role="app_user", label=None, **more):
    return resource(f"postgres_user.{label or name}", postgres_id="postgres", username=name, role=role, **more)


def database(name, owner="app", label=None, **more):
    return resource(f"postgres_database.{label or name}", postgres_id="postgres", db_name=name, db_owner=owner, **more)


def topic(name, partitions=3, label=None, **more):
    arguments = {"name_topic": name, "partitions": partitions, "replicas": 1}
    return resource(f"kafka_topic.{label or name}", kafka_id="kafka", **arguments, **more)


def record(name, *values, **more):
    text = json.dumps([{"record": value} for value in values])
    return resource(f"zones_v2_record.{name}", zones_v2_id="zone", record_name=name, record_input=text, **more)


def items(cloud, parent, kind):
    return cloud.control.instance(parent).subresources[kind]


def add_user(cloud, name, role="app_user"):
    cloud.control.add_subresource("postgres", "user", {"username": name, "role": role})


def test_twenty_under_one_parent_queue_up_and_all_land(cloud, terraform):
    cloud.control.configure(job_seconds=0.05)
    names = {f"user{number}" for number in range(20)}
    terraform.write("".join(map(user, names)))

    terraform.apply("-parallelism=20")

    assert items(cloud, "postgres", "user").keys() == names
    vault = cloud.control.instance("postgres").vault["users"]
    assert {
        name: {"password": terraform.resource(f"nubes_postgres_user.{name}")["password"]} for name in names
    } == vault
    assert [each for each in cloud.control.requests() if each.status >= 400] == []
    assert operations_run(cloud) == ["create_user"] * 20

    terraform.destroy("-parallelism=20")
    assert items(cloud, "postgres", "user") == {}


def test_only_what_no_operation_can_change_forces_a_replacement(cloud, terraform):
    terraform.write(user("app") + user("quiet") + topic("grown") + topic("old", label="renamed"))
    terraform.apply(converges=False)
    operations_run(cloud)
    before = terraform.resource("nubes_kafka_topic.grown")["id"]

    flags = {"keep_on_destroy": True, "operation_timeout": "5m", "log_level": "debug"}
    terraform.write(
        user("app", "ddl_user") + user("quiet", **flags) + topic("grown", 6) + topic("new", label="renamed")
    )
    result = terraform.apply()

    assert changes(result) == {
        "postgres_user.app": "replace",
        "postgres_user.quiet": "update",
        "kafka_topic.grown": "update",
        "kafka_topic.renamed": "replace",
    }
    assert operations_run(cloud) == ["create_topic", "create_user", "delete_topic", "delete_user", "modify_topic"]
    assert {name: each["partitions"] for name, each in items(cloud, "kafka", "topic").items()} == {"grown": 6, "new": 3}
    assert terraform.resource("nubes_kafka_topic.grown")["id"] == before
    warnings = saying(result.warnings, "data will be lost")
    assert "keep_on_destroy" in warnings["kafka_topic.renamed"]
    assert "postgres_user.app" not in warnings


def test_a_parent_that_cannot_tell_keeps_them_and_a_vanished_one_drops_them(cloud, terraform):
    secret = resource("k8s_openbao_kv.app", k8s_openbao_id="k8s_openbao", kv_name="app")
    terraform.write(user("app") + topic("orders") + secret + record("www", "192.0.2.1"))
    terraform.apply(converges=False)
    password = terraform.resource("nubes_postgres_user.app")["password"]

    cloud.control.change("postgres", status="suspended", outputs={"users": {}}, vault={"users": {}})
    cloud.control.change("kafka", outputs={"topics": None})
    cloud.control.change("k8s_openbao", outputs={"kvs": [{"unheardOf": "shape"}]})
    cloud.control.delete("zone")

    plan = terraform.plan_json()
    planned = {
        each["name"]: each["change"] for each in plan["resource_changes"] if each["type"] != "nubes_k8s_openbao_kv"
    }
    assert sorted(each["change"]["actions"] for each in plan["resource_changes"]) == [["create"], *[["no-op"]] * 3]
    assert planned["www"]["actions"] == ["create"]
    assert planned["app"]["after"]["password"] == password

    result = terraform.destroy(ok=False)
    assert "Resume it first" in saying(result.errors, "delete_user")["postgres_user.app"]
    assert "nubes_postgres_user.app" in terraform.state()


@pytest.mark.real_cli
def test_a_delete_that_comes_before_its_parents_resume_names_the_way_out(cloud, terraform, config):
    config.instance("postgres.db", POSTGRES)
    config.set("postgres_user.app", postgres_id=Expression("nubes_postgres.db.id"), username="app", role="app_user")
    terraform.apply(converges=False)
    cloud.control.change("db", status="suspended")
    config.set("postgres.db", desired_state="running")
    config.remove("postgres_user.app")

    assert "with -target" in terraform.apply(ok=False).error

    terraform.apply("-target=nubes_postgres.db", converges=False)
    terraform.apply(converges=False)
    assert items(cloud, "db", "user") == {}


def test_a_replacement_under_a_respelled_suspended_parent_is_no_move(cloud, terraform):
    uid = cloud.control.instance("postgres").uid
    terraform.write(user("app").replace('"postgres"', f'"{uid}"'))
    terraform.apply(converges=False)
    cloud.control.change("postgres", status="suspended")
    terraform.write(user("app", role="ddl_user"))

    assert "does not offer delete_user" in terraform.apply(ok=False).error
    assert "nubes_postgres_user.app" in terraform.state()


def test_one_that_its_parent_never_lists_is_kept_and_can_be_deleted(cloud, terraform):
    cloud.control.change("postgres", outputs={"users": {}}, vault={"users": {}})
    terraform.write(user("app"))

    result = terraform.apply()

    assert "its parent does not show it" in result
    assert "its password was not found" in result
    terraform.destroy()
    assert operations_run(cloud) == ["create_user", "delete_user"]


def test_create_before_destroy_under_one_name_deletes_nothing(cloud, terraform):
    def configuration(owner):
        first = {"lifecycle": {"create_before_destroy": True}}
        return database("refused", owner, **first) + database("adopted", adopt_existing_on_create=True, **first)

    add_user(cloud, "app")
    add_user(cloud, "other")
    terraform.write(configuration("app"))
    terraform.apply(converges=False)
    operations_run(cloud)
    terraform.write(configuration("other"))

    result = terraform.apply("-replace=nubes_postgres_database.adopted", ok=False)

    assert "resource already exists" in result.error
    assert operations_run(cloud) == []
    terraform.write(configuration("app"))
    terraform.assert_no_changes()


def test_a_generated_password_is_read_again_and_no_id_holds_a_secret(cloud, terraform):
    def configuration(password, key):
        store = {"k8s_openbao_id": "k8s_openbao", "kv_name": "app"}
        data = {"secret_data": json.dumps(key), "depends_on": [Expression("nubes_k8s_openbao_kv.app")]}
        return (
            user("app")
            + resource("mariadb_user.app", mariadb_id="mariadb", username="app", password=password)
            + resource("mariadb_user.random", mariadb_id="mariadb")
            + resource("k8s_openbao_kv.app", **store)
            + resource("k8s_openbao_secrets.key", **store, secret_path="a/b", **data)
        )

    terraform.write(configuration("first-password", {"old": "first-key"}))
    terraform.apply()
    operations_run(cloud)
    made = terraform.resource("nubes_mariadb_user.random")
    assert items(cloud, "mariadb", "user")[made["username"]]["password"] == made["password"]

    cloud.control.change_subresource("postgres", "user", "app", {"password": "rotated-password"})
    terraform.write(configuration("second-password", {"new": "second-key"}))
    result = terraform.apply()

    assert changes(result) == {"mariadb_user.app": "replace", "k8s_openbao_secrets.key": "update"}
    assert terraform.resource("nubes_postgres_user.app")["password"] == "rotated-password"
    assert items(cloud, "mariadb", "user")["app"]["password"] == "second-password"
    assert items(cloud, "k8s_openbao", "secrets")["app/a/b"]["secretData"] == {"new": "second-key"}
    ids = sorted(each["attributes"]["id"].partition(":")[2] for each in terraform.state().values())
    assert ids == ["kv:app", "secrets:app/a/b", "user:app", "user:app", f"user:{made['username']}"]


def test_one_that_exists_is_an_error_or_is_adopted(cloud, terraform):
    for name in ("taken", "same", "other"):
        add_user(cloud, name)
    cloud.control.add_subresource("kafka", "topic", {"nameTopic": "orders", "partitions": 1, "replicas": 1})
    cloud.control.add_subresource("mariadb", "user", {"username": "app", "password": "the-real-one"})
    adopt = {"adopt_existing_on_create": True}
    terraform.write(
        user("TAKEN")
        + user("same", **adopt)
        + user("other", "ddl_user", **adopt)
        + user("absent", **adopt)
        + topic("orders", 6, **adopt)
        + resource("mariadb_user.app", mariadb_id="mariadb", username="app", password="only-a-guess", **adopt)
    )

    result = terraform.apply(ok=False)

    assert len(result.errors) == 2
    assert "adopt_existing_on_create" in saying(result.errors, "resource already exists")["postgres_user.TAKEN"]
    assert '"app_user" in the cloud' in saying(result.errors, "does not match")["postgres_user.other"]
    adoptions = saying(result.warnings, ": adopted")
    assert adoptions.keys() == {"postgres_user.same", "kafka_topic.orders", "mariadb_user.app"}
    assert saying(adoptions.values(), "not sent: password").keys() == {"mariadb_user.app"}
    assert operations_run(cloud) == ["create_user", "modify_topic"]
    vault = cloud.control.instance("postgres").vault["users"]
    assert terraform.resource("nubes_postgres_user.same")["password"] == vault["same"]["password"]
    assert len(terraform.state()) == 4


def test_a_replacement_never_adopts_its_own_predecessor(cloud, terraform):
    kept = {"keep_on_destroy": True, "adopt_existing_on_create": True}
    untouched = user("asked", **kept) + user("tainted", **kept) + user("replaced", adopt_existing_on_create=True)
    terraform.write(user("edited", **kept) + user("old", label="renamed", **kept) + untouched)
    terraform.apply(converges=False)
    operations_run(cloud)
    terraform.run("taint", "nubes_postgres_user.tainted")
    terraform.write(user("edited", "ddl_user", **kept) + user("new", label="renamed", **kept) + untouched)

    result = terraform.plan("-replace=nubes_postgres_user.asked", ok=False)

    refused = saying(result.errors, "cannot keep its predecessor")
    assert refused.keys() == {"postgres_user.edited", "postgres_user.asked", "postgres_user.tainted"}
    assert len(result.errors) == 3

    terraform.run("untaint", "nubes_postgres_user.tainted")
    terraform.write(user("edited", **kept) + user("new", label="renamed", **kept) + untouched)
    terraform.apply("-replace=nubes_postgres_user.replaced", converges=False)
    assert operations_run(cloud) == ["create_user", "create_user", "delete_user"]
    assert {"old", "new", "replaced"} <= items(cloud, "postgres", "user").keys()


def test_a_renamed_address_loses_nothing(cloud, terraform):
    adopt = {"adopt_existing_on_create": True}

    def configuration(label):
        return topic("orders", label=label, **adopt) + resource(
            f"postgres_backup.{label}", postgres_id="postgres", **adopt
        )

    terraform.write(configuration("before"))
    terraform.apply(converges=False)
    terraform.write(configuration("after"))

    error = terraform.plan(ok=False).error

    assert "nubes_kafka_topic" in error
    assert "moved {" in error


def test_they_are_deleted_before_their_parent_freezes_and_each_plan_says_so(cloud, terraform):
    def server(name, **flags):
        access = {"master_ip_space": "no-needed"}
        backups = {"s3_uid": "storage"}
        arguments = {"resource_name": name, "access_configuration": access, "backup_configuration": backups}
        return resource(f"mariadb.{name}", **arguments, **flags)

    def schema(name, parent="frozen", **flags):
        return resource(
            f"mariadb_database.{name}", mariadb_id=Expression(f"nubes_mariadb.{parent}.id"), db_name=name, **flags
        )

    first = server("frozen") + server("deleted", suspend_on_destroy=False, keep_on_destroy=False)
    first += schema("unsaid") + schema("kept", keep_on_destroy=True) + schema("said", keep_on_destroy=False)
    first += resource("mariadb_user.app", mariadb_id=Expression("nubes_mariadb.frozen.id"), username="app")
    terraform.write(first)
    warnings = saying(terraform.apply(converges=False).warnings, "data will be lost")
    assert warnings.keys() == {"mariadb_database.unsaid"}
    assert "keep_on_destroy" in warnings["mariadb_database.unsaid"]

    terraform.write(first + schema("doomed", "deleted") + schema("later"))
    terraform.run("taint", "nubes_mariadb_database.said")
    warnings = saying(terraform.plan().warnings, "data will be lost")
    assert warnings.keys() == {"mariadb_database.later", "mariadb_database.said"}

    terraform.run("untaint", "nubes_mariadb_database.said")
    terraform.write(first)
    warnings = saying(terraform.plan("-destroy").warnings, "data will be lost")
    assert warnings.keys() == {"mariadb_database.unsaid", "mariadb_database.said", "mariadb.deleted"}
    assert all("keep_on_destroy" in each for each in warnings.values())

    operations_run(cloud)
    terraform.destroy()
    operations = [job.operation for job in cloud.control.jobs("frozen")]
    assert (sorted(operations[:-1]), operations[-1]) == (["delete_database"] * 2 + ["delete_user"], "suspend")
    assert items(cloud, "frozen", "database").keys() == {"kept"}


@pytest.mark.parametrize("options", [(), ("-refresh=false",)])
def test_an_unfinished_create_is_taken_up_and_a_failed_one_is_repeated(cloud, terraform, options):
    cloud.control.set_switches(collections="absent")

    def configuration(limit):
        return (
            user("app", operation_timeout=limit)
            + topic("orders", keep_on_destroy=True, operation_timeout=limit)
            + resource("mariadb_user.random", mariadb_id="mariadb", operation_timeout=limit)
            + resource("postgres_backup.now", postgres_id="archive", operation_timeout=limit)
            + resource("k8s_openbao_kv.late", k8s_openbao_id="k8s_openbao", kv_name="late", operation_timeout=limit)
            + record("www", "192.0.2.1")
        )

    cloud.control.next_job("fail", "no room", instance="zone")
    cloud.control.next_job("hold", times=5)
    terraform.write(configuration("3s"))
    result = terraform.apply(ok=False)
    assert len(saying(result.errors, "unfinished create")) == len(terraform.state()) == 5
    assert saying(result.errors, "no room").keys() == {"zones_v2_record.www"}

    cloud.control.finish_jobs("k8s_openbao", error_log="out of disk")
    cloud.control.finish_jobs()
    operations_run(cloud)
    terraform.write(configuration("5m"))
    result = terraform.apply(*options)

    assert operations_run(cloud) == ["create_kv", "create_record"]
    assert saying(result.warnings, "will be replaced") == {}
    made = terraform.resource("nubes_mariadb_user.random")
    assert {name: each["password"] for name, each in items(cloud, "mariadb", "user").items()} == {
        made["username"]: made["password"]
    }
    assert terraform.resource("nubes_postgres_user.app")["password"]
    assert [each for each in terraform.state().values() if "unfinished" in each["attributes"]["id"]] == []


def test_a_delete_touches_only_its_own(cloud, terraform):
    cloud.control.set_switches(collections="absent")
    admins = resource("vc_org_user.admins", vc_org_id="vc_org", admins='[{"email": "a@example.com"}]')
    strict = topic("strict", skip_missing_on_delete=False)
    terraform.write(user("gone") + topic("lenient") + strict + record("www", "192.0.2.1") + admins)
    terraform.apply(converges=False)
    cloud.control.delete_subresource("postgres", "user", "gone")
    for name in ("lenient", "strict"):
        cloud.control.delete_subresource("kafka", "topic", name)
    cloud.control.add_subresource("vc_org", "user", {"admins": [{"email": "b@example.com"}]})
    foreign = {"recordName": "www", "recordType": "AAAA", "recordInput": [{"record": "2001:db8::1"}]}
    cloud.control.add_subresource("zone", "record", foreign)

    result = terraform.destroy("-refresh=false", ok=False)

    assert saying(result.warnings, "already gone").keys() == {"postgres_user.gone", "kafka_topic.lenient"}
    assert saying(result.errors, "not found").keys() == {"kafka_topic.strict"}
    assert saying(result.errors, "have the same name").keys() == {"zones_v2_record.www"}
    assert terraform.state().keys() == {"nubes_kafka_topic.strict", "nubes_zones_v2_record.www"}
    assert len(cloud.control.instance("zone").params["records"]) == 2
    assert items(cloud, "vc_org", "user").keys() == {"b@example.com"}


def test_record_values_stay_text_in_any_order(cloud, terraform):
    texts = ['"v=spf1 -all"', "1.10", "true", "null", "[1]", '{"a": 1}', "Привет ${world}"]
    terraform.write(record("notes", *texts, record_type="TXT") + record("www", "192.0.2.1", "192.0.2.2"))
    terraform.apply(converges=False)
    records = cloud.control.instance("zone").params["records"]
    assert [each["recordInput"] for each in records if each["recordName"] == "notes"] == texts

    cloud.control.change("zone", {"records": records[::-1]})

    terraform.assert_no_changes()


@pytest.mark.parametrize(
    "switches",
    [
        {"collections": "listed", "record_names": "suffixed", "echo": "text", "vault_user_case": "upper"},
        {"collections": "bare", "empty_values": "blurred", "vault_envelope": "text"},
        {"collections": "absent", "record_names": "suffixed", "echo": "plain", "vault_envelope": "single_key"},
    ],
    ids=lambda switches: switches["collections"],
)
@pytest.mark.real_cli
def test_every_type_lives_under_each_reading_of_the_platform(cloud, terraform, switches):
    cloud.control.delete("zone")
    cloud.control.set_switches(**switches)
    resources = Examples(CATALOG).resources
    own = {name: each for name, each in resources.items() if isinstance(each.resource_type, SubresourceType)}
    for each in own.values():
        each.extra_arguments["keep_on_destroy"] = False
    terraform.write(render(resources.values()))
    assert saying(terraform.apply(converges=False).warnings, "does not show it") == {}
    operations_run(cloud)

    resources["nubes_kafka_topic.example"].values["partitions"] = 6
    resources["nubes_zones_v2_record.example"].values["recordTTL"] = 60
    resources["nubes_postgres_database.example"].values["dbName"] = "renamed"
    terraform.write(render(resources.values()))
    assert len(terraform.apply().changes) == 3
    assert operations_run(cloud) == ["create_database", "delete_database", "modify_record", "modify_topic"]
    assert all(
        terraform.resource(name)["password"] for name, each in own.items() if each.resource_type.generates_password
    )

    terraform.destroy(*(f"-target={name}" for name in own))
    left = {
        (instance.service, kind, name)
        for instance in cloud.control.instances()
        for kind, names in instance.subresources.items()
        for name in names
        if kind != "backup" and "gitea" not in name and name != "nextcloud"  # no delete, or made by an application
    }
    assert left == set()
    assert cloud.control.instance("example-zones-v2").params["records"] == []


def test_a_parent_that_this_apply_has_made_is_called_by_name(terraform, cloud, config):
    config.instance("postgres.db", POSTGRES)
    config.set("postgres_user.app", postgres_id=Expression("nubes_postgres.db.id"), username="app", role="app_user")
    cloud.control.next_job("fail", operation="create_user")

    assert 'nubes_postgres_user "app" on "db"' in terraform.apply(ok=False).error.summary
