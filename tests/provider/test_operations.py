"""Operations that run once, and the attributes that trigger one."""

import pytest

from nubes.hcl.writing import Expression
from tests.support.configuration import resource
from tests.support.outcome import changes, operations_run, saying

MONGO = "0a1b2c3d-0000-4000-8000-000000000001"
POSTGRES = "0a1b2c3d-0000-4000-8000-000000000002"


@pytest.fixture(autouse=True)
def parents(cloud):
    cloud.control.seed("s3", "storage")
    backups = {"backup": [{"backupName": "monday"}, {"backupName": "tuesday"}]}
    cloud.control.seed("mongodb", "mongo", uid=MONGO, subresources=backups)
    cloud.control.seed("postgres", "pg", {"clusterConfiguration": {"disk": 50}}, uid=POSTGRES)


def configuration(value="1", backup="monday", uid=MONGO, **limits):
    triggers = {"git_revision": value, "reconcile_trigger": value}
    return (
        resource("mongodb_rollback.undo", mongodb_id=uid, run_id=value, backup_name=backup, **limits)
        + resource("service_operation.restart", instance_uid=POSTGRES, operation="restart", run_id=value, **limits)
        + resource("dummy.app", resource_name="app", resource_realm="dummy", arr='["test"]', **triggers, **limits)
    )


def test_only_a_new_input_runs_one_again(cloud, terraform):
    terraform.write(configuration())
    result = terraform.apply()
    assert operations_run(cloud) == ["create", "restart", "rollback"]
    assert saying(result.warnings, "data will be lost").keys() == {"mongodb_rollback.undo"}
    assert terraform.resource("nubes_mongodb_rollback.undo")["id"] == f"{MONGO}:rollback:1"
    assert terraform.resource("nubes_service_operation.restart")["id"] == f"{POSTGRES}:restart:1"

    terraform.write(configuration(uid=MONGO.upper(), operation_timeout="5m", log_level="debug"))
    result = terraform.apply()
    assert list(result.changes.values()) == ["update"] * 3
    assert cloud.control.requests(writes_only=True) == []
    assert saying(result.warnings, "data will be lost") == {}

    terraform.write(configuration(backup="tuesday"))
    assert saying(terraform.apply(converges=False).warnings, "data will be lost").keys() == {"mongodb_rollback.undo"}
    assert [job.params for job in cloud.control.jobs()] == [{"backupName": "tuesday"}]
    operations_run(cloud)

    terraform.write(configuration("2", "tuesday"))
    terraform.apply()
    assert operations_run(cloud) == ["reconcile", "redeploy", "restart", "rollback"]
    assert terraform.resource("nubes_service_operation.restart")["id"] == f"{POSTGRES}:restart:2"


def test_an_input_that_turns_out_the_same_runs_nothing(cloud, terraform):
    def with_source(other):
        source = f'resource "terraform_data" "source" {{\n  input = ["1", "{other}"]\n}}\n'
        return source + configuration(Expression("terraform_data.source.output[0]"))

    terraform.write(with_source("before"))
    terraform.apply(converges=False)
    operations_run(cloud)

    terraform.write(with_source("after"))

    assert changes(terraform.apply())["mongodb_rollback.undo"] == "update"
    assert operations_run(cloud) == []


def test_a_longer_timeout_waits_for_the_job_that_outlasted_the_shorter(cloud, terraform):
    for value in ("1", "2"):  # a create, then an update
        cloud.control.next_job("hold", operation="rollback")
        cloud.control.next_job("hold", operation="restart")
        terraform.write(configuration(value, operation_timeout="3s"))
        failed = saying(terraform.apply(ok=False).errors, "timed out")
        assert failed.keys() >= {"mongodb_rollback.undo", "service_operation.restart"}
        cloud.control.finish_jobs()

        terraform.write(configuration(value, operation_timeout="5m"))
        terraform.apply(converges=value == "2")

        assert [each for each in operations_run(cloud) if each in ("restart", "rollback")] == ["restart", "rollback"]


def test_any_operation_takes_parameters_by_code_and_resets_nothing(cloud, terraform):
    def run(label, operation, uid=POSTGRES, **params):
        return resource(f"service_operation.{label}", instance_uid=uid, operation=operation, run_id="1", params=params)

    terraform.write(run("typo", "restrat"))
    typos = saying(terraform.plan(ok=False).errors, 'no operation "restrat"')
    assert "The nearest is restart." in typos["service_operation.typo"]

    terraform.write(
        run("user", "create_user", USERNAME="app", role="app_user")
        + run("resize", "modify", clusterconfiguration='{"cpu": 2000}')
        + run("restore", "rollback", MONGO, backupName="friday")
        + run("unknown", "restart", nodes="1")
    )

    result = terraform.apply(ok=False)

    assert saying(result.errors, "no parameter nodes").keys() == {"service_operation.unknown"}
    assert saying(result.errors, "rollback failed").keys() == {"service_operation.restore"}
    assert saying(result.warnings, "data will be lost").keys() == {"service_operation.restore"}
    assert terraform.state().keys() == {"nubes_service_operation.user", "nubes_service_operation.resize"}
    server = cloud.control.instance("pg")
    assert server.subresources["user"].keys() == {"app"}
    assert [server.params["clusterConfiguration"][code] for code in ("cpu", "disk")] == [2000, 50]

    operations_run(cloud)
    terraform.write(run("user", "Create_User", username="app", ROLE="app_user"))
    terraform.apply(converges=False)
    assert operations_run(cloud) == []


def test_a_run_id_is_only_text(cloud, terraform):
    run = {"instance_uid": POSTGRES, "operation": "restart", "run_id": "retry after unfinished create"}
    terraform.write(resource("service_operation.restart", **run))

    terraform.apply()

    assert operations_run(cloud) == ["restart"]


@pytest.mark.also_opentofu
def test_under_create_before_destroy_a_restore_is_never_repeated(cloud, terraform):
    def with_dependant(limit):
        return (
            resource(
                "mongodb_rollback.undo", mongodb_id=MONGO, run_id="1", backup_name="monday", operation_timeout=limit
            )
            + resource(
                "service_operation.restart",
                instance_uid=POSTGRES,
                operation="restart",
                run_id="1",
                operation_timeout=limit,
            )
            + 'resource "terraform_data" "app" {\n'
            + "  input = [nubes_mongodb_rollback.undo.id, nubes_service_operation.restart.id]\n"
            + "  lifecycle { create_before_destroy = true }\n}\n"
        )

    cloud.control.next_job("hold", times=2)
    terraform.write(with_dependant("3s"))
    assert len(saying(terraform.apply(ok=False).errors, "create_before_destroy")) == 2
    cloud.control.finish_jobs()
    terraform.write(with_dependant("5m"))

    result = terraform.apply(ok=False)

    warning = saying(result.warnings, "will be taken up")["service_operation.restart"]
    assert "any other operation is run again" in warning
    assert "terraform untaint" in warning
    assert "terraform untaint" in saying(result.errors, "has already run")["mongodb_rollback.undo"]
    terraform.run("untaint", "nubes_mongodb_rollback.undo")
    terraform.apply()
    assert operations_run(cloud).count("rollback") == 1

    terraform.apply("-replace=nubes_mongodb_rollback.undo", ok=False)
    terraform.write(with_dependant("5m").replace('run_id            = "1"', 'run_id            = "2"'))
    terraform.apply()
    assert operations_run(cloud).count("rollback") == 1
