import shlex
import signal
import ssl
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
import trustme

from nubes.emulator.server import serve_in_thread
from tests.support import NUBES


def test_all_url_forms_reach_the_same_endpoint(cloud, http):
    cloud.control.seed_many("dummy", 3, "box")
    urls = (f"{cloud.url}/instances?", f"{cloud.legacy_url}/instances?", f"{cloud.legacy_url}?endpoint=/instances&")
    for url in urls:
        assert http.get(f"{url}page=2&pageSize=2").json()["results"][0]["displayName"] == "box-3"
    assert [(each.path, each.query) for each in cloud.control.requests()] == [
        ("/instances", {"page": "2", "pageSize": "2"})
    ] * 3
    assert http.get(f"{cloud.origin}/instances").status_code == 404


def test_a_token_that_was_never_issued_stays_out_of_the_log(cloud, http):
    http.get("/instances", headers={"Authorization": "Bearer a-real-one"})
    assert "a-real-one" not in repr(cloud.control.requests())


def test_latency_is_spent_in_parallel(cloud, http):
    cloud.control.configure(latency=0.5)
    start = time.monotonic()
    with ThreadPoolExecutor(20) as pool:
        assert set(pool.map(lambda _: http.get("/instances").status_code, range(20))) == {200}
    assert 0.5 <= time.monotonic() - start < 5


def test_tls(http):
    authority, server, client = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context()
    authority.issue_cert("127.0.0.1").configure_cert(server)
    authority.configure_trust(client)
    with serve_in_thread(tls=server) as cloud:
        assert cloud.url.startswith("https://")
        assert httpx.get(f"{cloud.control_url}/now", verify=client, trust_env=False).status_code == 200


def test_controls_over_http(cloud, http):
    def call(control, **arguments):
        return http.post(f"{cloud.control_url}/{control}", json=arguments)

    uid = call("seed", service="redis", name="cache", params={"clusterConfiguration": {"cpu": 700}}).json()["result"]
    call("add_fault", kind="status", status=503)
    call("set_switches", echo="plain")
    assert http.get(f"/instances/{uid}").status_code == 503
    assert http.read(uid)["state"]["params"]["clusterConfiguration"]["cpu"] == 700
    assert http.get(f"{cloud.control_url}/instances?service=redis").json()["result"][0]["uid"] == uid
    assert [each["status"] for each in call("requests").json()["result"]] == [503, 200]

    assert call("seed", service="redis").json() == {"error": "name is missing. Add it."}
    assert "Did you mean redis" in call("seed", service="rediss", name="x").json()["error"]
    assert "seconds" in call("advance", seconds=-1).json()["error"]
    assert call("sed").status_code == 404


def test_a_web_page_cannot_use_the_controls(cloud, http):
    assert http.get(f"{cloud.control_url}/expire_token").status_code == 405
    assert http.post(f"{cloud.control_url}/expire_token", data={"a": "b"}).status_code == 405
    assert http.get(f"{cloud.control_url}/instances", headers={"Host": "site.example"}).status_code == 403
    assert http.get("/instances").status_code == 200


@pytest.mark.cli
def test_the_command_prints_exports_serves_and_stops_on_ctrl_c(http):
    command = [NUBES, "emulator", "--port", "0", "--sample", "--switch", "row_order=newest", "--job-time", "50ms"]
    command += ["--scenario", "harsh", "--switch", "deleted_names=freed"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            exports = dict(shlex.split(process.stdout.readline())[1].split("=", 1) for _ in range(2))
            headers = {"Authorization": f"Bearer {exports['NUBES_API_TOKEN']}"}
            rows = http.get(f"{exports['NUBES_API_ENDPOINT']}/instances", headers=headers).json()["results"]
            controls = exports["NUBES_API_ENDPOINT"].replace("/api/v1/svc", "/_emulator")
            switches = http.get(f"{controls}/switches").json()["result"]
        finally:
            process.send_signal(signal.SIGINT)
    assert [row["displayName"] for row in rows] == ["my-s3", "my-org"]
    assert (switches["operation_form"], switches["deleted_names"]) == ("broken", "freed")
    assert process.returncode == 0


@pytest.mark.cli
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Choose another --port"),
        (["--switch", "echo"], "NAME=VALUE"),
        (["--latency", "50"], "not a duration"),
        (["--scenario", "hrash"], "or a shipped one: harsh"),
    ],
)
def test_the_command_explains_a_bad_start(cloud, arguments, message):
    result = subprocess.run(
        [NUBES, "emulator", "--port", str(cloud.port), *arguments], capture_output=True, text=True, timeout=60
    )
    assert result.returncode == 2
    assert message in result.stderr
