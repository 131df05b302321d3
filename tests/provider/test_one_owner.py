"""One cloud object has one owner, be it an instance, a subresource or a modifier."""

import json

import pytest

from nubes.emulator.sample import IP_SPACE, seed_stand
from nubes.hcl.writing import Expression
from tests.support.configuration import POSTGRES, REDIS
from tests.support.outcome import about, writes


@pytest.fixture
def server(cloud, config):
    users = {"user": [{"username": "app", "role": "app_user"}]}
    return cloud.control.seed("postgres", "my-pg", {"backupConfiguration": {"s3Uid": "my-s3"}}, subresources=users)


def database(config, label, parent, name="orders", **more):
    config.set(f"postgres_database.{label}", postgres_id=parent, db_name=name, db_owner="app", **more)


def record(config, label, name, type_, value, **more):
    values = json.dumps([{"record": value}])
    arguments = {"zones_v2_id": "my-zone", "record_name": name, "record_type": type_, "record_input": values}
    config.set(f"zones_v2_record.{label}", **arguments, **more)


def test_what_another_resource_manages_is_not_adopted(terraform, cloud, config, server):
    cloud.control.seed("zones_v2", "my-zone", {"zoneName": "example.com"})
    edge = seed_stand(cloud.control, "my", cluster=False)["edge"]
    record(config, "mail", "@", "MX", "10 mail.example.com.")
    record(config, "web", "www", "A", "192.0.2.1")
    config.instance("redis.cache", REDIS)
    database(config, "orders", server)
    config.set("vc_nsxt_snat.one", nsxt_uid=edge, ip_space_name=IP_SPACE)
    terraform.apply(converges=False)
    adopt = {"adopt_existing_on_create": True}
    record(config, "spf", "@", "TXT", "v=spf1 -all", **adopt)
    record(config, "full", "WWW.example.com.", "A", "192.0.2.2", **adopt)
    config.instance("redis.again", REDIS, resource_name="CACHE", **adopt)
    database(config, "by-name", "my-pg", **adopt)
    config.set("vc_nsxt_snat.two", nsxt_uid="my-edge", ip_space_name="no-needed")
    cloud.control.clear_logs()

    for options in ([], ["-refresh=false"]):
        errors = terraform.apply(*options, ok=False).errors
        assert all("another resource manages it" in error for error in errors)
        types = sorted(error.summary.split()[0].removeprefix("nubes_") for error in errors)
        assert types == ["postgres_database", "redis", "vc_nsxt_snat", "zones_v2_record", "zones_v2_record"]
    assert writes(cloud) == []


def test_an_adoption_never_changes_the_type_of_a_record(terraform, cloud, config):
    cloud.control.seed("zones_v2", "my-zone", {"zoneName": "example.com"})
    mail = {"recordName": "@", "recordType": "MX", "recordInput": [{"record": "10 mail.example.com."}]}
    cloud.control.add_subresource("my-zone", "record", mail)
    record(config, "spf", "@", "TXT", "v=spf1 -all", adopt_existing_on_create=True)

    assert '"MX" in the cloud' in terraform.apply(ok=False).error
    assert writes(cloud) == []


@pytest.mark.also_opentofu
@pytest.mark.real_cli
def test_an_import_in_place_of_moved_deletes_nothing(terraform, cloud, config, server):
    database(config, "old", server)
    terraform.apply(converges=False)
    config.set("postgres_database.new", **config.remove("postgres_database.old"))
    terraform.write('import {\n to = nubes_postgres_database.new\n id = "my-pg/orders"\n}\n', "import.tf")
    cloud.control.clear_logs()

    assert "moved {" in about(terraform.apply(ok=False).errors, "orders", "both destroyed and kept")

    lifecycle = "" if terraform.binary.name == "tofu" else "lifecycle {\n destroy = false\n}\n"
    terraform.write(f"removed {{\n from = nubes_postgres_database.old\n{lifecycle}}}\n", "removed.tf")
    terraform.apply()
    assert list(terraform.state()) == ["nubes_postgres_database.new"]
    assert writes(cloud) == []


@pytest.mark.also_opentofu
@pytest.mark.real_cli
def test_a_deposed_object_does_not_take_the_live_one_with_it(terraform, cloud, config, server):
    database(config, "orders", server, adopt_existing_on_create=True, lifecycle={"create_before_destroy": True})
    config.instance("redis.app", REDIS, depends_on=Expression("[nubes_postgres_database.orders]"))
    terraform.apply(converges=False)
    config.set("redis.app", cluster_configuration={"cpu": 1000})
    cloud.control.next_job("fail", "No room", operation="modify")
    terraform.apply("-replace=nubes_postgres_database.orders", ok=False)
    assert "deposed" in (terraform.path / "terraform.tfstate").read_text()

    error = about(terraform.apply(ok=False).errors, "orders", "both destroyed and kept")
    assert "deposed object" in error
    assert "terraform state rm" in error

    terraform.run("state", "rm", "nubes_postgres_database.orders")
    terraform.apply()
    assert cloud.control.jobs(operation="delete_database") == []


@pytest.mark.real_cli
def test_a_renamed_address_or_a_shifted_index_needs_moved(terraform, cloud, config, server):
    edge = seed_stand(cloud.control, "my", cluster=False)["edge"]
    config.instance("postgres.main", POSTGRES)
    config.set("vc_nsxt_snat.nat", nsxt_uid=edge, ip_space_name=IP_SPACE)
    database(config, "each", server, Expression('["first", "second"][count.index]'), count=2)
    terraform.apply(converges=False)
    for address in ("postgres.main", "vc_nsxt_snat.nat"):
        config.set(f"{address}2", **config.remove(address))
    database(config, "each", server, Expression('["second"][count.index]'), count=1)
    cloud.control.clear_logs()

    for options in ([], ["-refresh=false"], ["-parallelism=1"]):
        errors = terraform.apply(*options, ok=False).errors
        assert len(errors) == 3
        for name in ("main", "second", "my-edge"):
            assert "moved {" in about(errors, name, "both destroyed and")
    assert writes(cloud) == []


@pytest.mark.real_cli
@pytest.mark.parametrize(("is_known", "adopts"), [(False, True), (True, True), (False, False)])
def test_an_adoption_under_an_unknown_name_is_warned_of(terraform, cloud, is_known, adopts):
    cloud.control.seed("s3", "storage")
    server = cloud.control.seed("postgres", "server")
    name, flag = '"app"' if is_known else "terraform_data.name.output", f"adopt_existing_on_create = {adopts}".lower()
    terraform.write(f"""
        resource "terraform_data" "name" {{ input = "app" }}
        resource "nubes_s3bucket" "app" {{
          resource_name = {name}
          bucket_name   = "files"
          s3_user_uid   = "storage"
          {flag}
        }}
        resource "nubes_postgres_user" "app" {{
          postgres_id = "{server}"
          username    = {name}
          role        = "app_user"
          {flag}
        }}
    """)

    warned = {each.address for each in terraform.plan().warnings if "may adopt what another" in each.summary}

    assert warned == ({"nubes_s3bucket.app", "nubes_postgres_user.app"} if adopts and not is_known else set())
