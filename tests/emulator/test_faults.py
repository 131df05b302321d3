"""Over real HTTP and in process, where a client must see the same."""

import json

import httpx
import pytest

from nubes.emulator.errors import ControlError
from nubes.emulator.faults import REPLY_KINDS

pytestmark = pytest.mark.slow

NEW = {"serviceId": 1, "displayName": "box"}


@pytest.fixture(params=["http", "in process"])
def api(request, cloud, http, connect):
    return http if request.param == "http" else connect(cloud.emulator)


@pytest.fixture
def control(cloud):
    return cloud.control


SEEN = {
    "status": lambda reply: reply.status_code == 500 and reply.json()["ERROR"],
    "rate_limit": lambda reply: (reply.status_code, reply.headers["Retry-After"]) == (429, "1"),
    "html": lambda reply: reply.status_code == 200 and reply.text.startswith("<!DOCTYPE"),
    "error_in_200": lambda reply: reply.status_code == 200 and reply.json()["ERROR"],
    "redirect": lambda reply: (reply.status_code, reply.headers["Location"]) == (307, "/elsewhere"),
    "huge": lambda reply: len(reply.content) > 200_000 and reply.json(),
    "deep": lambda reply: "[" * 200_000 in reply.text,
    "endless_list": lambda reply: len(reply.json()["results"]) == 3 < reply.json()["total"],
}
RAISED = {"reset": httpx.ReadError, "hang": httpx.ReadTimeout, "truncated": httpx.RemoteProtocolError}


@pytest.mark.parametrize("kind", REPLY_KINDS)
def test_a_fault_strikes_before_or_after_the_effect(api, control, kind):
    for when, made in (("before", 0), ("after", 1)):
        control.add_fault(kind, when=when, location="/elsewhere", size=3 if kind == "endless_list" else 200_000)
        if kind in RAISED:
            with pytest.raises(RAISED[kind]):
                api.post("/instances", json=NEW, timeout=0.5 if kind == "hang" else 30)
        else:
            assert SEEN[kind](api.post("/instances", json=NEW))
        assert api.get("/instances").json()["total"] == made
        assert (control.requests()[-2].served, control.requests()[-2].faults) == (bool(made), [kind])


def test_a_fault_counts_only_the_requests_that_match(api, control):
    uid = control.seed("dummy", "box")
    control.add_fault("status", status=502, method="get", path="/instances/*", nth=2, times=2)
    paths = [f"/instances/{uid}", "/instances", f"/instances/{uid}/vault/x", *[f"/instances/{uid}"] * 3]
    assert [api.get(path).status_code for path in paths] == [200, 200, 404, 502, 502, 200]
    assert [(each.seen, each.fired) for each in control.faults()] == [(4, 2)]


def test_a_fault_can_match_the_body_or_the_query(api, control):
    control.add_fault("status", body='"second"', times=None)
    control.add_fault("status", query="page=2")
    made = [
        api.post("/instances", json=NEW | {"displayName": name}).status_code for name in ("first", "second", "second")
    ]
    assert made == [201, 500, 500]
    assert [api.get(f"/instances?page={page}").status_code for page in (1, 2)] == [200, 500]


def test_the_token_expires_and_is_replaced(api, control):
    control.add_fault("expire_token", when="after")
    assert [api.get("/instances").status_code for _ in range(2)] == [200, 401]
    token = control.replace_token()
    assert api.get("/instances").status_code == 401
    assert api.get("/instances", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_a_foreign_job_gets_in_just_before_run(api, control):
    uid = control.seed("redis", "cache")
    control.add_fault("foreign_job", path="**/run", params={"clusterConfiguration": {"cpu": 900}}, seconds=60)
    assert api.post(f"/instanceOperations/{api.open(uid, 'suspend')}/run").status_code == 422
    control.heal()
    assert control.instance(uid).params["clusterConfiguration"]["cpu"] == 900
    assert [(job.operation, job.foreign) for job in control.jobs()] == [("modify", True)]


def test_a_foreign_job_that_cannot_start_says_why(api, control):
    control.add_fault("foreign_job")
    api.get("/instances")
    assert "about no instance" in control.faults()[0].problem


@pytest.mark.parametrize(
    ("kind", "phase"), [("stall_job", "queued"), ("refuse_job", "refused"), ("fail_job", "failed")]
)
def test_a_fault_decides_the_next_job(api, control, kind, phase):
    control.add_fault(kind, path="**/run")
    api.run(control.seed("redis", "cache"), "suspend")
    assert [job.phase for job in control.jobs()] == [phase]


def test_a_callback_sees_the_account_before_or_after_the_request(api, control):
    seen = []
    for when in ("before", "after"):
        control.add_fault(
            "callback", when=when, callback=lambda call: seen.append((json.loads(call.text), len(control.instances())))
        )
    api.post("/instances", json=NEW)
    assert seen == [(NEW, 0), (NEW, 1)]


def test_a_delay_beyond_the_clients_patience_is_a_timeout(api, control):
    control.add_fault("delay", seconds=5)
    with pytest.raises(httpx.ReadTimeout):
        api.get("/instances", timeout=0.1)


@pytest.mark.parametrize(
    ("kind", "fields", "message"),
    [
        ("rest", {}, "Did you mean reset"),
        ("reset", {"pth": "/"}, "Did you mean path"),
        ("reset", {"path": "instances"}, "Start it with /"),
        ("reset", {"nth": 0}, "nth: .* 1"),
        ("status", {"status": 99}, "status: .* 200"),
        ("redirect", {}, "needs location"),
    ],
)
def test_a_fault_that_could_never_work_is_refused(emulator, kind, fields, message):
    with pytest.raises(ControlError, match=message):
        emulator.control.add_fault(kind, **fields)
