"""Absence in another account proves nothing."""

import json

import pytest

from nubes.hcl.writing import Expression
from tests.support.configuration import REDIS
from tests.support.outcome import about, writes


@pytest.fixture
def built(terraform, cloud, config):
    terraform.env["NUBES_API_TOKEN"] = cloud.control.add_token("alice", same_account=True)
    for name in ("cache", "queue"):
        config.instance(f"redis.{name}", REDIS)
    config.instance("s3bucket.files", s3_user_uid="my-s3", bucket_name="files")
    cloud.control.seed("kafka", "my-kafka")
    config.set("kafka_topic.orders", kafka_id="my-kafka", name_topic="orders", partitions=1, replicas=1)
    config.set("terraform_data.after", input=Expression("nubes_redis.cache.id"))
    terraform.apply(converges=False)
    cloud.control.clear_logs()


def managed(terraform):
    return {address for address in terraform.state() if address.startswith("nubes_")}


@pytest.mark.real_cli
def test_the_token_of_another_account_changes_nothing(terraform, cloud, built):
    before = managed(terraform)
    stranger = {"NUBES_API_TOKEN": cloud.control.add_token("bob", same_account=False)}

    for command in (["apply"], ["apply", "-refresh-only"], ["destroy"], ["destroy", "-refresh=false"]):
        errors = terraform.run(*command, "-json", "-auto-approve", ok=False, env=stranger).errors
        for name in ("cache", "queue", "files", "orders"):
            assert "terraform state rm" in about(errors, name, "not found in this account")
        assert managed(terraform) == before
    assert writes(cloud) == []
    assert terraform.env["NUBES_API_TOKEN"] not in json.dumps(terraform.state())


def test_a_teammate_and_the_same_user_see_what_is_gone(terraform, cloud, built):
    teammate = {"NUBES_API_TOKEN": cloud.control.add_token("carol", same_account=True)}
    for name in ("queue", "files"):
        cloud.control.delete(name, erase=True)

    for env in (teammate, None):
        assert terraform.plan(env=env).changes == {"nubes_redis.queue": "create", "nubes_s3bucket.files": "create"}


@pytest.mark.real_cli
def test_with_no_record_of_the_account_the_drop_is_a_warning(terraform, cloud, built):
    file = terraform.path / "terraform.tfstate"
    state = json.loads(file.read_text())
    for resource in state["resources"]:
        resource["instances"][0].pop("private", None)
    file.write_text(json.dumps(state))
    cloud.control.delete("queue", erase=True)
    cloud.control.delete("files")

    planned = terraform.plan()

    assert planned.changes == {"nubes_redis.queue": "create", "nubes_s3bucket.files": "create"}
    assert [each.summary for each in planned.warnings if "not found" in each.summary] == [
        'nubes_redis "queue": it is not found, and leaves the state'
    ]
