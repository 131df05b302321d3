"""`nubes jobs`"""

import json
import signal
import subprocess
from contextlib import suppress

import pytest

from nubes.api.client import Client
from nubes.api.errors import JobFailedError, RefusedError
from nubes.api.models import JobDetails
from nubes.tools.jobs import views
from nubes.tools.jobs.document import state_of
from nubes.tools.jobs.reader import JobReader
from tests.api.clients import UID, Platform, connection
from tests.support import NUBES
from tests.support.standin import shipped_catalog

TIME = "2026-03-01T10:15:40.000+0300"
SECRET = "k3Jq9xW2pL7v"


@pytest.fixture
def platform():
    return Platform()


def reader_of(platform, *instances):
    client = Client(connection(platform.emulator.token, "5s"), clock=platform.clock, network=platform.network)
    return JobReader(client, shipped_catalog(), instances)


def read(platform, *instances):
    return platform.clock.run(reader_of(platform, *instances).read())


def fail(cloud, name, log, operation="reconcile", params=None):
    cloud.start_job(name, operation, params, hold=True)
    cloud.finish_jobs(name, error_log=log)


@pytest.mark.parametrize(
    ("fields", "state"),
    [
        ({}, "not started"),
        ({"submit_result": "201", "is_pending": True, "dt_start": "null"}, "queued"),
        ({"submit_result": "201", "dt_start": TIME, "is_successful": False}, "running"),
        ({"dt_finish": TIME, "is_successful": True}, "succeeded"),
        ({"dt_finish": TIME, "is_successful": False}, "failed"),
        ({"dt_finish": TIME}, "no verdict"),
        ({"submit_result": "503"}, "failed"),
    ],
)
def test_the_state_of_a_job(fields, state):
    assert state_of(JobDetails(**fields)) == state


def test_the_command_shows_running_and_latest_jobs_with_gets_only(nubes, cloud):
    control = cloud.control
    for name in ("a-done", "b-broken\x1b[2J", "c-busy", "d-untouched"):
        control.seed("redis", name, vault={"adminPassword": SECRET})
    control.start_job("a-done", "reconcile", seconds=0)
    fail(control, "b-broken\x1b[2J", f"Нет места: 'ceph' > 90%, {SECRET}")
    running = control.start_job("c-busy", "suspend", hold=True)
    control.advance(90)

    document = nubes("jobs", "--json").json()
    assert (document["format_version"], document["complete"]) == (1, True)
    busy, done, broken = document["jobs"]
    assert (busy["id"], busy["operation"], busy["state"]) == (running, "suspend", "running")
    assert (busy["started_by"], busy["finished_at"], busy["stages"][-1]["state"]) == ("cabinet", None, "running")
    assert busy["duration_seconds"] >= 90
    assert (done["instance_name"], done["state"], done["error"]) == ("a-done", "succeeded", None)
    assert (broken["state"], broken["error"]) == ("failed", "Нет места: 'ceph' > 90%, *******")

    text = nubes("jobs").stdout
    assert text.startswith('redis "c-busy"  suspend running (1m')
    assert "    error: Нет места: 'ceph' > 90%, *******\n" in text
    assert text.endswith("Jobs: 3 (1 active, 1 failed)\n")
    assert "\x1b" not in text
    assert not control.requests(writes_only=True)
    reads = [request for request in control.requests() if request.path.startswith("/instanceOperations/")]
    assert len(reads) == 6
    assert all("fields" in request.query for request in reads)


def test_watch_prints_a_line_of_json_for_each_change_until_ctrl_c(cli_env, cloud):
    cloud.control.seed("dummy", "app")
    cloud.control.start_job("app", "reconcile", hold=True)
    command = [NUBES, "jobs", "--watch", "--json", "app"]
    with subprocess.Popen(command, env=cli_env, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as watch:
        try:
            first = json.loads(watch.stdout.readline())
            cloud.control.finish_jobs()
            second = json.loads(watch.stdout.readline())
        finally:
            watch.send_signal(signal.SIGINT)
        assert watch.communicate(timeout=60) == (b"", b"")
    assert [document["jobs"][0]["state"] for document in (first, second)] == ["running", "succeeded"]
    assert watch.returncode == 0


def test_watch_outlasts_an_outage_and_follows_a_delete_to_its_end(platform):
    cloud, troubles = platform.cloud, []
    cloud.seed("dummy", "idle")
    finished = cloud.start_job("idle", "reconcile", seconds=0)
    cloud.seed("dummy", "app", status="suspended")
    cloud.start_job("app", "delete", hold=True)
    cloud.advance(5)

    async def watch():
        reader = reader_of(platform)
        await reader.read()
        cloud.clear_logs()
        cloud.add_fault("status", status=503, path="/instances", times=12)
        cloud.add_fault("callback", path="/instances", nth=20, callback=lambda _: cloud.finish_jobs())
        return await anext(reader.changes(troubles.append))

    _, changed = platform.clock.run(watch())
    assert [(job.instance_name, job.operation, job.state) for job in changed] == [("app", "delete", "succeeded")]
    assert len(troubles) == 1
    assert not [request for request in cloud.requests() if finished in request.path]


def test_a_log_is_masked_with_the_values_of_the_instance_and_of_the_job(platform):
    platform.cloud.seed("flask", "app", {"jsonEnv": {"DB_PASSWORD": "old-Zx81kq"}})
    fail(platform.cloud, "app", "old-Zx81kq, then new-Pq72mm", "modify", {"jsonEnv": {"DB_PASSWORD": "new-Pq72mm"}})
    assert read(platform).jobs[0].error == "*******, then *******"


@pytest.mark.parametrize("path", ["/instances/*/vault/*", "/instanceOperationCfsParams"])
def test_a_log_is_withheld_if_a_secret_cannot_be_read(platform, path):
    platform.cloud.seed("redis", "app", vault={"adminPassword": SECRET})
    fail(platform.cloud, "app", SECRET)
    platform.cloud.add_fault("status", status=403, path=path, times=None)
    (job,) = read(platform).jobs
    assert (job.state, job.error, job.error_withheld) == ("failed", None, True)
    assert "personal cabinet" in "".join(map(str, views.job_lines(job)))


def test_a_log_is_withheld_if_the_platform_hides_a_value(platform):
    platform.cloud.seed("pgadmin", "admin", {"password": SECRET})
    fail(platform.cloud, "admin", SECRET, "suspend")
    (job,) = read(platform).jobs
    assert (job.error, job.error_withheld) == (None, True)


def test_a_refused_job_says_so(platform):
    uid = platform.cloud.seed("dummy", "app")
    platform.cloud.next_job("refuse", "503")
    with suppress(JobFailedError):
        platform.run(uid, "reconcile")
    (job,) = read(platform).jobs
    assert (job.state, job.started_by) == ("failed", "api")
    assert "submitResult 503" in job.error


def test_a_job_that_cannot_be_read_does_not_hide_the_others(platform):
    for name in ("a", "b"):
        platform.cloud.seed("dummy", name)
        uid = platform.cloud.start_job(name, "reconcile", seconds=0)
    platform.cloud.add_fault("status", status=500, path=f"/instanceOperations/{uid}", times=None)
    document = read(platform)
    assert not document.complete
    assert [(job.state, bool(job.read_error)) for job in document.jobs] == [("succeeded", False), ("unread", True)]


def test_a_running_job_that_the_listing_does_not_name_is_still_told(platform):
    platform.cloud.seed("dummy", "app")
    earlier = platform.cloud.start_job("app", "reconcile", seconds=0)
    running = platform.cloud.start_job("app", "suspend", hold=True)
    platform.cloud.advance(5)

    def lagging(request, response):
        return type(response)(response.status_code, json=json.loads(response.text.replace(running, earlier)))

    platform.rewrite_replies(lagging)
    (job,) = read(platform).jobs
    assert (job.id, job.state, job.other_job_active) == (earlier, "succeeded", True)


def test_instances_are_chosen_by_name_or_uuid(platform):
    uids = [platform.cloud.seed("dummy", name) for name in ("orders", "billing", "other")]
    for uid in uids:
        platform.cloud.start_job(uid, "reconcile", seconds=0)
    assert [job.instance_name for job in read(platform, " Orders", uids[1].upper()).jobs] == ["billing", "orders"]
    with pytest.raises(RefusedError, match='nearest names are "orders"'):
        read(platform, "ordres")
    with pytest.raises(RefusedError, match="deleted or unknown"):
        read(platform, UID)
