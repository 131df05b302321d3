"""Import by command, and what goes wrong with it. test_every_type.py imports each type by block."""

import pytest

from tests.support.configuration import import_block, resource
from tests.support.outcome import changes, operations_run, saying


@pytest.fixture
def account(cloud):
    seed = cloud.control.seed
    return {
        "storage": seed("s3", "Хранилище", {"maxSizeGbPerUser": 100}),
        "pg": seed("postgres", "pg", subresources={"user": [{"username": "app", "role": "ddl_user"}]}),
        "maria": seed("mariadb", "maria", subresources={"user": [{"username": "app", "password": "the-real-one"}]}),
        "bucket": seed("s3bucket", "a/b", {"bucketName": "assets"}),
    }


@pytest.mark.also_opentofu
def test_by_command(cloud, terraform, account):
    terraform.write(
        resource("s3bucket.assets", resource_name="a/b", s3_user_uid="хранилище", bucket_name="assets")
        + resource("s3_quota.main", s3_uid="Хранилище", max_size_gb_per_user=100)
        + resource("postgres_user.app", postgres_id=account["pg"].upper(), username="app", role="ddl_user")
    )

    terraform.run("import", "nubes_s3bucket.assets", " A/B\n")
    terraform.run("import", "nubes_s3_quota.main", f"{account['storage'].upper()}:quota")
    terraform.run("import", "nubes_postgres_user.app", f"{account['pg']}:user:APP")

    terraform.assert_no_changes()
    assert cloud.control.requests(writes_only=True) == []
    password = cloud.control.instance("pg").vault["users"]["app"]["password"]
    assert terraform.resource("nubes_postgres_user.app")["password"] == password


@pytest.mark.parametrize("collections", ["listed", "bare", "absent"])
def test_what_cannot_be_read_is_recorded_once_and_noticed_afterwards(cloud, terraform, account, collections):
    cloud.control.set_switches(collections=collections)
    cloud.control.seed("kafka", "kafka", subresources={"topic": [{"nameTopic": "orders", "partitions": 3}]})

    def configuration(password, partitions):
        return (
            resource("mariadb_user.app", mariadb_id="maria", username="app", password=password)
            + resource("kafka_topic.orders", kafka_id="kafka", name_topic="orders", partitions=partitions, replicas=1)
            + resource("postgres_user.app", postgres_id="pg", username="app", role="ddl_user")
            + import_block("mariadb_user.app", "maria/app")
            + import_block("kafka_topic.orders", "kafka/orders")
            + import_block("postgres_user.app", "pg/app")
        )

    terraform.write(configuration("the-real-one", 3))
    result = terraform.apply(converges=False)
    assert cloud.control.requests(writes_only=True) == []
    assert "password" in saying(result.warnings, "only recorded")["mariadb_user.app"]
    assert ("imported unchecked" in result) == (collections == "absent")

    terraform.write(configuration("a-new-one", 6))
    assert changes(terraform.apply()) == {"mariadb_user.app": "replace", "kafka_topic.orders": "update"}
    assert operations_run(cloud) == ["create_user", "delete_user", "modify_topic"]


def test_a_wrong_id_says_what_to_write(cloud, terraform, account):
    cloud.control.seed("s3", "twin")
    cloud.control.seed("s3", "twin")
    draft = cloud.control.seed("s3", "draft", status="draft")
    deleted = cloud.control.seed("s3", "deleted", status="deleted")
    user = {"postgres_id": "pg", "username": "app", "role": "ddl_user"}
    storage = {"resource_name": "any", "display_name": "any_company"}
    cases = [
        ("s3", storage, "Хранилещи", 'The nearest names are "Хранилище"'),
        ("s3", storage, "twin", "Write the UUID of one"),
        ("s3", storage, "draft", f"Instance {draft} is deleted, unknown, or a draft"),
        ("s3", storage, deleted, f"Instance {deleted} is deleted"),
        ("s3", storage, account["pg"], "Import it as nubes_postgres"),
        ("s3_quota", {"s3_uid": "any"}, account["maria"], "Name a nubes_s3"),
        ("postgres_user", user, "pg", "Write it as <postgres_id>/<username>"),
        ("postgres_user", user, "pg/nobody", 'has no user "nobody"'),
        ("mongodb_rollback", {"mongodb_id": "any", "run_id": "1", "backup_name": "any"}, "any", "cannot be imported"),
    ]
    for at, (type_name, arguments, import_id, _) in enumerate(cases):
        address = f"{type_name}.case{at}"
        terraform.write(resource(address, **arguments) + import_block(address, import_id), f"{at}.tf")

    result = terraform.plan(ok=False)

    assert [words for *_, words in cases if sum(words in error for error in result.errors) != 1] == []
    assert len(result.errors) == len(cases)
