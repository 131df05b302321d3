"""A create whose end was not seen is taken up again, however Terraform comes to it."""

import pytest

from tests.support.configuration import DELETE, REDIS
from tests.support.outcome import about, jobs, statuses, writes

NAMES = ("cache", "deletable", "queue", "files")


@pytest.fixture
def unfinished(terraform, cloud, config):
    """Four creates that have timed out, and whose jobs still run. Gives their ids."""
    config.instance("redis.cache", REDIS)
    config.instance("redis.deletable", REDIS, adopt_existing_on_create=True, **DELETE)
    config.instance("redis.queue", REDIS)
    config.instance("s3bucket.files", s3_user_uid="my-s3", bucket_name="files")
    cloud.control.next_job("hold", times=len(NAMES))

    failed = terraform.apply(ok=False, env={"NUBES_OPERATION_TIMEOUT": "1s"})

    for address, saved in terraform.state().items():
        (job,) = cloud.control.jobs(address.partition(".")[2])
        assert saved["attributes"]["id"] == job.instance_uid
        assert saved["attributes"]["status"] == f"unfinished create (operation {job.uid})"
        assert job.uid in about(failed.errors, job.instance, job.instance_uid)
    cloud.control.clear_logs()
    assert len(terraform.state()) == len(NAMES)
    return ids(terraform)


def ids(terraform):
    return {address: terraform.resource(address)["id"] for address in terraform.state()}


def assert_taken_up(terraform, cloud, unfinished):
    assert ids(terraform) == unfinished
    assert {each["attributes"]["status"] for each in terraform.state().values()} == {"running"}
    assert statuses(cloud) == dict.fromkeys(NAMES, "running")
    assert writes(cloud) == []


@pytest.mark.also_opentofu
def test_the_next_apply_waits_for_the_same_jobs(terraform, cloud, unfinished):
    # The jobs end only once the apply is polling them.
    cloud.control.add_fault(
        "callback", path="/instanceOperations/*", nth=20, callback=lambda _: cloud.control.finish_jobs()
    )

    applied = terraform.apply()

    for name in NAMES:
        assert about(applied.warnings, name, "the unfinished create will be taken up")
    assert not [warning for warning in applied.warnings if "decision: error" in warning]
    assert_taken_up(terraform, cloud, unfinished)


@pytest.mark.parametrize("way", ["without refresh", "from a saved plan", "after untaint", "after another timeout"])
def test_it_is_taken_up(terraform, cloud, unfinished, way):
    options = []
    if way == "without refresh":
        options = ["-refresh=false"]
    elif way == "from a saved plan":
        terraform.plan("-out=tfplan")
        options = ["tfplan"]
    elif way == "after untaint":
        for address in unfinished:
            terraform.run("untaint", address)
    else:
        assert len(terraform.apply(ok=False, env={"NUBES_OPERATION_TIMEOUT": "1s"}).errors) == len(NAMES)
    cloud.control.finish_jobs()

    terraform.apply(*options)

    assert_taken_up(terraform, cloud, unfinished)


def test_it_is_taken_up_or_frozen_as_the_configuration_has_changed(terraform, cloud, config, unfinished):
    cloud.control.finish_jobs()
    cloud.control.delete("files")
    config.set("redis.cache", cluster_configuration={"cpu": 1000})
    config.remove("redis.queue")

    terraform.apply()

    assert jobs(cloud) == {"cache": ["modify"], "files": ["create"], "queue": ["suspend"]}


def test_destroy_treats_it_as_any_other(terraform, cloud, unfinished):
    cloud.control.finish_jobs()

    terraform.destroy()

    assert jobs(cloud) == {
        "cache": ["suspend"],
        "deletable": ["delete"],
        "queue": ["suspend"],
        "files": ["delete"],
    }


def test_under_create_before_destroy_nothing_is_lost_and_the_plan_names_the_way_out(
    terraform, cloud, config, unfinished
):
    cloud.control.finish_jobs()
    for address in ("redis.cache", "redis.deletable"):
        config.set(address, lifecycle={"create_before_destroy": True})

    applied = terraform.apply(ok=False)

    assert '"cache": resource already exists' in applied.error
    assert about(applied.warnings, "cache", "run `terraform untaint` on it first")
    assert about(applied.warnings, "deletable", "left as is")
    terraform.run("untaint", "nubes_redis.cache")
    terraform.apply()
    assert_taken_up(terraform, cloud, unfinished)


def test_a_failed_follow_up_modify_is_all_that_is_sent_again(terraform, cloud, config):
    config.instance("s3.store", display_name="store", max_buckets_per_user=7)
    cloud.control.next_job("fail", "Try later", operation="modify")
    assert "Try later" in terraform.apply(ok=False).error
    assert terraform.resource("nubes_s3.store")["status"].startswith("unfinished create")
    cloud.control.clear_logs()

    terraform.apply()

    assert jobs(cloud) == {"store": ["modify"]}
    assert cloud.control.instance("store").params["maxBucketsPerUser"] == 7
