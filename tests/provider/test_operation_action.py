"""What the action nubes_operation checks, refuses and runs. The real provider is called in process."""

import asyncio
import json

import pytest
from msgspec.structs import replace

from nubes.catalog.catalog import Catalog
from nubes.common.sentinels import UNKNOWN
from nubes.plugin.diagnostics import Diagnostics
from nubes.provider.provider import NubesProvider
from tests.api.clients import UID, Platform
from tests.faults.snippets import POLLS, RUN
from tests.faults.trial import UNFORGIVING
from tests.support.standin import shipped_catalog

SECRET = "k3Jq9xW2pL7v"
POINT = {"startupConfiguration": json.dumps({"recoveryPoint": "2026-03-01 10:00:00"})}
USER = {"username": "app", "password": SECRET}


class Actions:
    """Each call gets a new provider, as each walk of Terraform does."""

    def __init__(self):
        self.platform = Platform()
        self.cloud, self.catalog = self.platform.cloud, shipped_catalog()
        self.provider, self.lines = None, []

    def plan(self, instance, operation, **more):
        return self._call(lambda action, config, found: action.plan(config, found), instance, operation, more)

    def invoke(self, instance, operation, *, at_once=1, **more):
        async def call(action, config, found):
            await asyncio.gather(*(action.invoke(config, self.lines.append, found) for _ in range(at_once)))

        return self._call(call, instance, operation, more)

    def jobs(self):
        return [job.operation for job in self.cloud.jobs()]

    def _call(self, call, instance, operation, more):
        """Returns what Terraform would print."""
        self.provider, found = NubesProvider(self.catalog, self.platform.clock, self.platform.network), Diagnostics()
        settings = {"api_endpoint": "http://127.0.0.1/api/v1/svc", "api_token": self.platform.emulator.token}
        self.provider.configure(dict.fromkeys(self.provider.schema.attributes) | settings, found)
        action = self.provider.actions["nubes_operation"]
        config = dict.fromkeys(action.schema.attributes) | {"instance": instance, "operation": operation} | more
        self.platform.clock.run(call(action, config, found))
        return self.provider.redact("\n".join(f"{each.severity}: {each.summary}\n{each.detail}" for each in found))


@pytest.fixture
def actions():
    actions = Actions()
    actions.cloud.seed("s3", "backups")
    actions.cloud.seed(
        "postgres", "db", {"clusterConfiguration": {"disk": 50}, "backupConfiguration": {"s3Uid": "backups"}}
    )
    actions.cloud.seed("mongodb", "mongo")
    actions.cloud.seed("mariadb", "maria")
    return actions


@pytest.mark.parametrize(
    ("instance", "operation", "more", "words"),
    [
        (" ", "restart", {}, "instance is empty"),
        ("db", "", {}, "operation is empty"),
        ("bd", "restart", {}, 'The nearest names are "db"'),
        (UID, "restart", {}, "deleted or unknown"),
        ("db", "restrat", {}, "The nearest is restart."),
        ("mongo", "restart", {}, "on the instance: create_backup, create_user, modify"),
        ("db", "create", {}, "create cannot be run as an action"),
        ("db", " Delete", {}, "delete cannot be run as an action"),
        ("db", "delete_database", {"params": {"dbName": "a"}}, "that a resource may own"),
        ("db", "remove_vdc", {}, "that a resource may own"),
        ("db", "restart", {"params": {"force": "true"}}, "It takes none."),
        ("db", "restart", {"service": "postgress"}, "service is not valid"),
        ("db", "restart", {"operation_timeout": "soon"}, "not a positive duration"),
        ("db", "recovery", {}, "Add to params: startupConfiguration.recoveryPoint."),
        ("maria", "create_user", {"params_wo": {"password": SECRET}}, "Add to params: username."),
        ("mongo", "rollback", {}, "Add to params: backupName."),
        ("mongo", "rollback", {"params": {"backupName": None}}, "Add to params: backupName."),
        ("mongo", "rollback", {"params": {"backupName": "a"}, "params_wo": {"BACKUPNAME": "b"}}, "given twice"),
        ("db", "recovery", {"params": {"startupConfiguration": "{"}}, "not valid JSON"),
        ("db", "recovery", {"params": {"startupConfiguration": '{"point": "x"}'}}, "The nearest is recoveryPoint"),
        ("db", "recovery", {"params": {"clusterConfiguration": '{"disk": -1}'}}, "params.clusterConfiguration.disk"),
        ("db", "recovery", {"params": {"backupConfiguration": '{"s3Uid": "backups"}'}}, "it must be a UUID"),
    ],
)
def test_a_mistake_is_an_error_at_plan_and_again_at_invoke(actions, instance, operation, more, words):
    for call in (actions.plan, actions.invoke):
        said = call(instance, operation, **more)
        assert said.startswith("error: nubes_operation: ")
        assert words in said
    assert not actions.cloud.requests(writes_only=True)


@pytest.mark.parametrize(
    ("instance", "operation", "more", "words"),
    [
        ("db", "restart", {}, ""),
        (UNKNOWN, "restart", {}, ""),
        ("later", "restart", {"service": UNKNOWN}, ""),
        ("mongo", "modify_user", {"params": UNKNOWN}, "warning: nubes_operation: modify_user changes what a resource"),
        ("DB", "recovery", {"params": POINT}, 'warning: nubes_operation: data will be lost in "db"'),
        ("mongo", "rollback", {"params": {"backupName": UNKNOWN}}, "warning: nubes_operation: data will be lost in"),
        ("db", UNKNOWN, {"params": {"any": "1"}}, 'warning: nubes_operation: data will be lost in "db"'),
        (UNKNOWN, "recovery", {"params": POINT}, "warning: nubes_operation: data will be lost\n"),
        (UNKNOWN, "restrat", {}, 'error: nubes_operation: there is no operation "restrat"'),
        (UNKNOWN, "restart", {"service": "mongodb"}, 'error: nubes_operation: there is no operation "restart"'),
        (UNKNOWN, "rollback", {"params": {"name": "a"}}, 'error: nubes_operation: rollback has no parameter "name"'),
        ("maria", "create_user", {"params": USER}, "warning: nubes_operation: params holds a secret"),
    ],
)
def test_a_plan_checks_what_is_known_and_warns_of_what_follows(actions, instance, operation, more, words):
    said = actions.plan(instance, operation, **more)
    assert said.startswith(words) if words else not said
    assert SECRET not in said
    assert not actions.cloud.requests(writes_only=True)


def test_a_bad_secret_is_not_quoted(actions):
    said = actions.plan("maria", "create_user", params_wo={"username": "1bad", "password": "short"})
    assert "params.username is not valid" in said
    assert "params.password is not valid" in said
    assert "1bad" not in said


def test_service_tells_namesakes_apart(actions):
    other = actions.cloud.seed("redis", "db")
    assert "matches several instances" in actions.plan("db", "reconcile")
    assert "of another service" in actions.plan(other, "reconcile", service="postgres")
    assert not actions.invoke("db", "reconcile", service="nubes_redis")
    assert [job.instance_uid for job in actions.cloud.jobs()] == [other]


def test_each_kind_of_operation_runs_and_keeps_the_values_that_it_is_not_given(actions):
    for operation in ("restart", "Backup", "reconcile", "suspend", "suspend", "resume", "resume"):
        assert not actions.invoke("db", operation)
    assert not actions.invoke("db", "recovery", params=POINT)
    assert actions.jobs() == ["restart", "create_backup", "reconcile", "suspend", "resume", "recovery"]
    assert '"db": suspend: not needed, since it is suspended already' in actions.lines
    sent = actions.cloud.jobs()[-1].params
    assert sent["startupConfiguration"]["recoveryPoint"] == "2026-03-01 10:00:00"
    assert sent["clusterConfiguration"]["disk"] == 50


def test_log_level_none_streams_nothing(actions):
    assert not actions.invoke("db", "restart", log_level="none")
    assert (actions.jobs(), actions.lines) == (["restart"], [])


def test_actions_on_one_instance_wait_for_each_other_and_for_a_foreign_job(actions):
    actions.cloud.set_switches(**UNFORGIVING)
    actions.cloud.start_job("db", "reconcile", seconds=100)
    assert not actions.invoke("db", "restart", at_once=3)
    assert actions.jobs() == ["reconcile", "restart", "restart", "restart"]
    assert all(request.status < 300 for request in actions.cloud.requests(writes_only=True))


def test_a_job_that_outlasts_the_wait_is_named_and_a_restore_is_not_queued_twice(actions):
    actions.cloud.next_job("hold")
    said = actions.invoke("db", "recovery", params=POINT, operation_timeout="1m")
    (job,) = actions.cloud.jobs()
    assert "timed out after 1m" in said
    assert f"operation_uid: {job.uid}" in said
    assert f"nubes jobs --watch {job.instance_uid}" in said
    assert "pick it up" not in said

    assert "this recovery is running already" in actions.invoke("db", "recovery", params=POINT)
    actions.cloud.finish_jobs()
    assert not actions.invoke("db", "recovery", params=POINT)
    assert actions.jobs() == ["recovery", "recovery"]


def test_ctrl_c_does_not_advise_a_second_job(actions):
    actions.cloud.next_job("hold")
    actions.cloud.add_fault("callback", **POLLS, nth=4, callback=lambda _: actions.provider.stop())
    said = actions.invoke("db", "backup")
    assert f"operation_uid: {actions.cloud.jobs()[0].uid}" in said
    assert "Run it again to go on" not in said


def test_an_instance_that_cannot_be_read_back_is_an_error_that_advises_no_second_job(actions):
    def break_reads(_):
        actions.cloud.add_fault("status", status=404, method="GET", path="/instances/*", times=None)

    actions.cloud.add_fault("callback", path=RUN, callback=break_reads)
    said = actions.invoke("db", "restart")
    assert "cannot be read back" in said
    assert "The job itself has succeeded" in said
    assert "apply again" not in said


def test_a_failure_hides_the_instances_secrets_and_says_how_to_run_again(actions):
    actions.cloud.seed("flask", "app", {"jsonEnv": {"DB_PASSWORD": SECRET}})
    actions.cloud.next_job("fail", f"cannot log in with {SECRET}")
    said = actions.invoke("app", "reconcile", log_level="debug")
    assert "cannot log in with *******" in said
    assert "-invoke=" in said
    assert SECRET not in said + "".join(actions.lines)


def test_a_plan_names_the_hidden_values_that_the_operation_resets(actions):
    actions.cloud.seed("dummy", "app", {"mapExample": {"secret": SECRET}})
    said = actions.plan("app", "modify")
    assert 'hidden values of "app" may be reset' in said
    assert "mapExample.secret" in said


@pytest.mark.parametrize("lacks", ["operation", "service"])
def test_an_operation_that_only_the_platform_knows_runs_with_a_warning(actions, lacks):
    services = dict(actions.catalog.services)
    mongodb = services.pop(actions.catalog.find_service("mongodb").id)
    if lacks == "operation":
        kept = tuple(operation for operation in mongodb.operations if operation.name != "reconcile")
        services[mongodb.id] = replace(mongodb, operations=kept)
    actions.catalog = Catalog(services.values())
    assert actions.plan("mongo", "reconcile").startswith("warning: nubes_operation: reconcile is not in the catalogue")
    assert "The nearest is reconcile." in actions.plan("mongo", "reconcil")
    assert not actions.invoke("mongo", "reconcile")
    assert actions.jobs() == ["reconcile"]
