"""Two clients meet on one instance, and the platform hands one of them the other's unfinished operation."""

import html
import json
import threading

import httpx
import pytest

from nubes.api.errors import NubesError
from nubes.api.waiting import Job
from tests.api.clients import Platform
from tests.api.test_operations import kafka_user
from tests.support.standin import shipped_catalog

ALICE = {"mtlsAccess": "false", "role": "ddl_user", "username": "alice"}
BOB = {"mtlsAccess": "true", "role": "app_user", "username": "bob"}
OPEN, PARAM, RUN = "/instanceOperations", "/instanceOperationCfsParams", "/instanceOperations/*/run"
STEPS = {
    "open": {"method": "POST", "path": OPEN},
    "form": {"query": "cfsParams"},
    "first value": {"method": "POST", "path": PARAM},
    "last value": {"method": "POST", "path": PARAM, "nth": 3},
    "validate": {"path": "/instanceOperations/*/validate-cfs"},
    "run": {"path": RUN},
}


def add_both(platform, bob_after, job=None):
    parent = platform.postgres()
    return platform.together(
        platform.operate(parent, "create_user", ALICE, job=job),
        platform.operate(parent, "create_user", BOB, after=bob_after),
    )


def sent_to_jobs(platform):
    return sorted((job.texts for job in platform.cloud.jobs()), key=lambda texts: texts["username"])


@pytest.mark.parametrize(
    ("bob_after", "param_twice"),
    [(1, "replaces"), (1, "ignored"), (16.5, "refused"), (17.5, "replaces"), (58, "ignored")],
)
@pytest.mark.parametrize("step", STEPS)
def test_both_users_are_made_wherever_one_client_is_told_to_wait(step, bob_after, param_twice):
    platform = Platform(second_draft="conflict", param_twice=param_twice)
    platform.cloud.add_fault("rate_limit", retry_after=20, **STEPS[step])
    assert add_both(platform, bob_after) == [None, None]
    assert sent_to_jobs(platform) == [ALICE, BOB]


@pytest.mark.slow
@pytest.mark.parametrize("bobs_step", STEPS)
@pytest.mark.parametrize("step", STEPS)
def test_both_users_are_made_when_both_clients_wait(step, bobs_step):
    platform = Platform(second_draft="conflict")
    platform.cloud.add_fault("rate_limit", retry_after=20, **STEPS[step])
    later = {"nth": STEPS[bobs_step].get("nth", 1) + 1}
    platform.cloud.add_fault("rate_limit", retry_after=30, **STEPS[bobs_step] | later)
    assert add_both(platform, bob_after=1) == [None, None]
    assert sent_to_jobs(platform) == [ALICE, BOB]


@pytest.mark.parametrize("bobs_write", [1, 2])
def test_a_takeover_that_fails_halfway_does_not_leave_its_password_in_the_other_clients_job(bobs_write):
    platform = Platform(second_draft="conflict")
    platform.cloud.seed("s3", "backups")
    parent = platform.cloud.seed("mariadb", "db")
    params = shipped_catalog().find_service("mariadb").operation("create_user").params
    rest = {param.code: param.default for param in params if param.default}
    alice, bob = ({"password": f"Password-of-{name}-1", "username": name} for name in ("alice", "bob"))
    alice, bob = (payload | {code: rest[code] for code in rest.keys() - payload.keys()} for payload in (alice, bob))
    platform.cloud.add_fault("rate_limit", retry_after=20, path=RUN)
    platform.cloud.add_fault("status", status=403, method="GET", path=PARAM, nth=3 + bobs_write)
    alices_error, bobs_error = platform.together(
        platform.operate(parent, "create_user", alice), platform.operate(parent, "create_user", bob, after=1)
    )
    assert (alices_error, bobs_error.status) == (None, 403)
    assert sent_to_jobs(platform) == [alice]


def test_two_states_that_add_users_to_one_server_both_get_theirs(new_workspace, cloud):
    control = cloud.control
    control.set_switches(second_draft="conflict")
    control.seed("s3", "backups")
    parent = control.seed("postgres", "db", {"backupConfiguration": {"s3Uid": "backups"}})
    workspaces = {name: new_workspace(name) for name in ("alice", "bob")}
    for name, workspace in workspaces.items():
        workspace.write(f"""
            resource "nubes_postgres_user" "app" {{
              postgres_id = "{parent}"
              username    = "{name}"
              role        = "ddl_user"
            }}
        """)
        workspace.plan("-out=tfplan")
    is_waiting = threading.Event()
    control.add_fault("rate_limit", retry_after=15, path=RUN, callback=lambda _: is_waiting.set())
    alice = workspaces["alice"].start("apply", "-json", "tfplan")
    assert is_waiting.wait(120)
    (opened_by_alice,) = {request.path.split("/")[2] for request in control.requests() if request.path.endswith("/run")}
    workspaces["bob"].run("apply", "-json", "tfplan")
    alice.wait(True)
    assert [(job.params["username"], job.uid == opened_by_alice) for job in control.jobs()] == [
        ("bob", True),
        ("alice", False),
    ]
    users = control.instance("db").vault["users"]
    for name, workspace in workspaces.items():
        assert workspace.resource("nubes_postgres_user.app")["password"] == users[name]["password"]


def test_an_operation_that_is_found_after_a_lost_reply_may_be_another_clients():
    platform = Platform()
    platform.cloud.add_fault("delay", seconds=1, query="cfsParams")
    platform.cloud.add_fault("reset", method="POST", path=OPEN, nth=2)
    platform.cloud.add_fault("delay", seconds=2, path="/instanceOperations/*/validate-cfs")
    assert add_both(platform, bob_after=0.5) == [None, None]
    assert sent_to_jobs(platform) == [ALICE, BOB]


@pytest.mark.parametrize("run_reply", ["accepted", "responseheader"])
def test_a_job_that_our_run_may_have_started_with_other_values_is_an_error_and_is_not_repeated(run_reply):
    platform, job = Platform(second_draft="conflict", run_reply=run_reply), Job()
    platform.cloud.add_fault("hang", seconds=10, path=RUN)
    alices_error, bobs_error = add_both(platform, bob_after=1, job=job)
    assert (sent_to_jobs(platform), bobs_error) == ([BOB], None)
    assert "another client" in alices_error.summary
    assert "mtlsAccess, role, username" in alices_error.detail
    assert platform.cloud.jobs()[0].uid in alices_error.detail
    # The next apply must not follow that job as its own.
    assert (job.uid, job.may_have_started) == (None, False)


def test_an_operation_that_never_stood_still_is_not_read_back():
    platform = Platform()
    platform.cloud.add_fault("delay", seconds=1, method="POST", times=None)
    platform.run(platform.postgres(), "create_user", ALICE)
    assert not [request for request in platform.cloud.requests() if (request.method, request.path) == ("GET", PARAM)]


def read_back_as(change):
    def rewrite(request, response):
        if request.method == "GET" and request.url.path.endswith(PARAM):
            rows = [row | {"paramValue": change(row["paramValue"])} for row in response.json()["results"]]
            return httpx.Response(200, json={"results": rows})
        return response

    return rewrite


def reformatted(text):
    return json.dumps(json.loads(text), indent=1) if text.startswith("[") else f"{text} "


@pytest.mark.parametrize("change", [html.escape, reformatted, lambda _: "*******", lambda _: None])
def test_a_value_that_the_platform_respells_or_hides_is_still_ours(change):
    platform = Platform(array_form="json")
    platform.rewrite_replies(read_back_as(change))
    platform.cloud.add_fault("rate_limit", retry_after=20, query="cfsParams")
    platform.run(*kafka_user(platform, "Create,Read"))
    assert [job.phase for job in platform.cloud.jobs()] == ["succeeded"]


def test_a_slow_platform_that_cannot_read_values_back_still_runs_our_own_operation():
    platform = Platform()
    platform.cloud.add_fault("status", status=404, method="GET", path=PARAM, times=None)
    platform.cloud.add_fault("delay", seconds=5, method="POST", times=None)
    platform.run(platform.postgres(), "create_user", ALICE)
    assert sent_to_jobs(platform) == [ALICE]


def test_an_operation_that_never_keeps_our_values_is_given_up_and_not_run():
    platform = Platform()
    platform.rewrite_replies(read_back_as(lambda _: "other"))
    platform.cloud.add_fault("delay", seconds=5, method="POST", times=None)
    with pytest.raises(NubesError, match="another client"):
        platform.run(platform.postgres(), "create_user", ALICE)
    assert not platform.cloud.jobs()
    assert sum(request.path == OPEN for request in platform.cloud.requests()) <= 4


def test_a_leftover_that_holds_an_array_in_its_other_form_is_used_as_it_is():
    platform = Platform(second_draft="conflict", array_form="json")
    operation = kafka_user(platform, "Create,Read")
    platform.cloud.add_fault("status", status=403, path=RUN)
    with pytest.raises(NubesError, match="403"):
        platform.run(*operation)
    platform.run(*operation)
    assert [job.texts["operations"] for job in platform.cloud.jobs()] == ['["Create","Read"]']
