"""Replacements and renamed addresses: the ways in which a plan could lose an instance that it means to keep."""

import pytest

from nubes.hcl.writing import Expression
from tests.support.configuration import DELETE, REDIS
from tests.support.outcome import about, jobs, statuses, writes

CREATE_FIRST = {"create_before_destroy": True}


def bucket(config, label, **attributes):
    config.instance(f"s3bucket.{label}", s3_user_uid="my-s3", bucket_name=label, **attributes)


@pytest.mark.also_opentofu
def test_a_service_with_suspend_is_never_replaced(terraform, cloud, config):
    config.instance("redis.plain", REDIS)
    config.instance("redis.adopting", REDIS, adopt_existing_on_create=True, **DELETE)
    config.instance("redis.create-first", REDIS, lifecycle=CREATE_FIRST)
    config.instance("redis.tainted", REDIS)
    terraform.apply()
    terraform.run("taint", "nubes_redis.tainted")
    replace = [f"-replace=nubes_redis.{name}" for name in ("plain", "adopting", "create-first")]
    cloud.control.clear_logs()

    for options in ([], ["-refresh=false"]):
        errors = terraform.apply(*replace, *options, ok=False).errors
        for name in ("plain", "adopting", "create-first", "tainted"):
            assert "terraform untaint" in about(errors, name, "cannot be replaced")

    terraform.run("untaint", "nubes_redis.tainted")
    terraform.assert_no_changes()
    assert writes(cloud) == []


def test_a_service_without_suspend_is_replaced_when_asked(terraform, cloud, config):
    bucket(config, "replaced")
    bucket(config, "adopting", adopt_existing_on_create=True)
    bucket(config, "create-first", adopt_existing_on_create=True, lifecycle=CREATE_FIRST)
    bucket(config, "colliding", lifecycle=CREATE_FIRST)
    terraform.apply()
    before = {address: terraform.resource(address)["id"] for address in terraform.state()}
    cloud.control.clear_logs()

    applied = terraform.apply(*(f"-replace={address}" for address in before), ok=False)

    assert '"colliding": resource already exists' in applied.error
    assert about(applied.warnings, "create-first", "left as is")
    assert jobs(cloud) == {"replaced": ["delete", "create"], "adopting": ["delete", "create"]}
    kept = {address for address, uid in before.items() if terraform.resource(address)["id"] == uid}
    assert kept == {"nubes_s3bucket.create-first", "nubes_s3bucket.colliding"}
    terraform.assert_no_changes()


@pytest.mark.also_opentofu
def test_a_renamed_address_needs_moved(terraform, cloud, config):
    config.instance("redis.cache", REDIS, adopt_existing_on_create=True)
    bucket(config, "files", adopt_existing_on_create=True)
    terraform.apply()
    addresses = ("redis.cache", "s3bucket.files")
    for address in addresses:
        config.set(f"{address}2", **config.remove(address))
    cloud.control.clear_logs()

    for options in ([], ["-refresh=false"], ["-parallelism=1"]):
        errors = terraform.apply(*options, ok=False).errors
        assert "moved {" in about(errors, "files", "both destroyed and adopted")
        # When Terraform plans the new address first, it looks like a taint, whose error names the remedy too.
        cache = about(errors, "cache")
        if "cannot be replaced" in cache:
            assert "add a moved block" in cache
        else:
            assert "both destroyed and adopted" in cache
            assert "moved {" in cache

    terraform.write(
        "".join(f"moved {{\n from = nubes_{old}\n to = nubes_{old}2\n}}\n" for old in addresses), "moved.tf"
    )
    terraform.apply()
    assert set(terraform.state()) == {"nubes_redis.cache2", "nubes_s3bucket.files2"}
    assert writes(cloud) == []


def test_what_this_run_has_adopted_is_not_destroyed(terraform, cloud, config):
    config.instance("redis.old", REDIS, lifecycle=CREATE_FIRST, **DELETE)
    config.set("terraform_data.user", input=Expression("nubes_redis.old.id"))
    terraform.apply()
    # The plan cannot see that the name is the same, and the old address is destroyed last.
    config.set("redis.new", **config.remove("redis.old"))
    config.set("redis.new", resource_name=config.later("name", "old"), adopt_existing_on_create=True)
    config.set("terraform_data.user", input=Expression("nubes_redis.new.id"))
    cloud.control.clear_logs()

    applied = terraform.apply()

    assert about(applied.warnings, "old", "has taken instance")
    assert writes(cloud) == []
    assert statuses(cloud) == {"old": "running"}


def test_a_second_resource_with_the_same_name_is_not_taken_for_a_replacement(terraform, cloud, config):
    config.instance("redis.cache", REDIS)
    terraform.apply()
    config.instance("redis.copy", REDIS, resource_name="cache")
    cloud.control.clear_logs()

    assert "resource already exists" in terraform.apply(ok=False).error
    assert writes(cloud) == []


def test_an_instance_is_not_destroyed_while_another_resource_has_it(terraform, cloud, config):
    bucket(config, "files")
    terraform.apply()
    config.set("s3bucket.imported", **config.remove("s3bucket.files"))
    terraform.write('import {\n to = nubes_s3bucket.imported\n id = "files"\n}\n', "import.tf")
    cloud.control.clear_logs()

    assert "terraform state rm" in about(terraform.apply(ok=False).errors, "files", "both destroyed and kept")

    terraform.run("state", "rm", "nubes_s3bucket.files")
    terraform.apply()
    assert writes(cloud) == []


def test_a_tainted_instance_that_destroy_keeps_is_warned_of_its_own_name(terraform, cloud, config):
    bucket(config, "kept", keep_on_destroy=True)
    bucket(config, "adopting", keep_on_destroy=True, adopt_existing_on_create=True)
    terraform.apply(converges=False)
    for address in terraform.state():
        terraform.run("taint", address)

    warnings = [each for each in terraform.plan().warnings if "cannot have the same name" in each]

    assert warnings == [about(warnings, "kept", "terraform untaint")]
    terraform.destroy()
