"""`nubes doctor`, through the real command."""

import base64
import json
import re
import socket
import ssl
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import trustme

from nubes.emulator.server import serve_in_thread
from nubes.tools.doctor.connection import check_expiry
from nubes.tools.doctor.installation import check_installation
from nubes.tools.install import cli_config
from nubes.tools.install import mirror as mirrors

pytestmark = pytest.mark.cold_start


@pytest.fixture
def doctor(nubes, cli_env, default_binary):
    cli_env["PATH"] = f"{default_binary.parent}:{cli_env['PATH']}"

    def run(*args, **env):
        result = nubes("doctor", "--json", *args, env=env, ok=None)
        report = result.json()
        assert result.code == (report["status"] == "failed"), result
        return {check["id"]: check for check in report["checks"]}

    return run


def alarms(checks):
    return {id_: check["status"] for id_, check in checks.items() if check["status"] in ("warning", "failed")}


def test_a_sound_account_raises_no_alarm_and_is_only_read(doctor, cloud, furnish):
    furnish(cloud.emulator)
    checks = doctor()
    assert alarms(checks) == {}
    assert not cloud.control.requests(writes_only=True)
    manual = (Path(__file__).parents[3] / "docs/reference/doctor.md").read_text()
    assert set(checks) == set(re.findall(r"^\| `(\w+\.\w+)`", manual, re.MULTILINE))


def test_trouble_in_the_account_is_named_and_no_secret_is(nubes, doctor, cli_env):
    hours_ago = [3]
    with serve_in_thread(clock=lambda: time.time() - 3600 * hours_ago[0]) as cloud:
        cli_env.update(NUBES_API_ENDPOINT=cloud.url, NUBES_API_TOKEN=cloud.token)
        control = cloud.control
        draft = control.seed("redis", "[red]черновик\x1b[2J", status="draft")
        stuck, failed, busy = (control.seed("redis", name, vault={"adminPass": "vault-pw"}) for name in "abc")
        twins = [control.seed("s3", name) for name in ("customer-twin", "Customer-Twin")]
        operation = control.start_job(stuck, seconds=1_000_000)  # queued for a tenth of that
        control.start_job(failed, hold=True)
        control.finish_jobs(failed, error_log="the password log-pw is too short")
        hours_ago[0] = 0
        control.start_job(busy, hold=True)
        control.add_param("redis", "zone")
        control.add_fault("status", path="/resourceRealms/**", text=f"error-pw {cloud.token}", times=None)
        control.add_fault("status", path="/instanceOperations/default/9", status=403, text=cloud.token, times=None)
        checks, text = doctor(), nubes("doctor").output
        limited = doctor("--limit", "2")

    expected = {"drafts": [draft], "stuck_jobs": [stuck], "failed_jobs": [failed], "twins": twins}
    assert {name: [each["uid"] for each in checks[f"account.{name}"]["instances"]] for name in expected} == expected
    assert checks["account.stuck_jobs"]["instances"][0]["note"].startswith(f"modify {operation} has been queued for ")
    assert "91 redis: create: zone: new parameter (string, optional)" in checks["catalogue.drift"]["details"]
    assert set(alarms(checks)) == {*(f"account.{name}" for name in expected), "catalogue.drift", "assumption.realms"}
    assert limited["account.instances"]["summary"] == "Instances: 6. Read: 2."

    report = json.dumps(checks, ensure_ascii=False)
    assert [secret for secret in (cloud.token, "vault-pw", "log-pw", "error-pw") if secret in report + text] == []
    assert [private for private in ("customer", "черновик", cli_env["HOME"]) if private in report] == []
    assert '"[red]черновик\\x1b[2J"' in text


def test_each_fault_of_the_connection_is_told_apart(doctor, cloud):
    assert alarms(doctor(NUBES_API_TOKEN="")) == {"connection.settings": "failed"}
    assert alarms(doctor("--offline")) == {}
    assert not cloud.control.requests()
    assert alarms(doctor(NUBES_API_TOKEN="stale")) == {"connection.token": "failed"}
    assert alarms(doctor(NUBES_API_ENDPOINT=cloud.origin)) == {"connection.endpoint": "failed"}
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert alarms(doctor(NUBES_API_ENDPOINT=endpoint, NUBES_REQUEST_TIMEOUT="1s")) == {
            "connection.endpoint": "failed"
        }
    cloud.control.add_fault("html", status=403, times=None)
    assert alarms(doctor()) == {"connection.headers": "failed"}


def test_a_private_ca(doctor, cli_env, tmp_path):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with serve_in_thread(tls=context) as cloud:
        cli_env.update(NUBES_API_ENDPOINT=cloud.url, NUBES_API_TOKEN="stale")
        assert alarms(doctor()) == {"connection.tls": "failed"}
        assert doctor(NUBES_CA_FILE=str(tmp_path / "ca.pem"))["connection.tls"]["status"] == "ok"
        assert doctor(NUBES_INSECURE="true")["connection.tls"]["status"] == "warning"
        for variable in ("NUBES_CA_FILE", "SSL_CERT_FILE"):
            settings = doctor("--offline", **{variable: "missing.pem"})["connection.settings"]
            assert (settings["summary"], "missing.pem" in settings["remedy"]) == (f"{variable} is not usable.", True)


def test_faults_of_the_installation(doctor, cli_env, tmp_path):
    del cli_env["TF_CLI_CONFIG_FILE"]
    assert alarms(doctor("--offline")) == {"installation.mirror": "failed"}

    broken = tmp_path / "broken"
    broken.write_text("#!/bin/sh\necho no module\n")
    broken.chmod(0o755)
    mirrors.install(tmp_path / "home/.terraform.d/plugins", mirrors.Address.parse("a/nubes"), "1.0.0", broken)
    (tmp_path / "home/.terraformrc").write_text("provider_installation {\n  direct {}\n}\n")
    (tmp_path / "bad.yaml").write_text("operations: 1")
    checks = doctor("--offline", PATH=str(tmp_path), NUBES_CATALOG_PATH=str(tmp_path / "bad.yaml"))
    assert alarms(checks) == {
        "installation.terraform": "warning",
        "installation.mirror": "warning",
        "installation.plugin": "failed",
        "installation.cli_configuration": "failed",
        "installation.catalogue": "failed",
    }
    assert "filesystem_mirror" in checks["installation.cli_configuration"]["remedy"]


def test_the_zip_needs_no_launcher(monkeypatch):
    def verdict():
        return next(check.verdict for check in check_installation() if check.id == "installation.mirror")

    monkeypatch.setattr(cli_config, "mirror_folders", list)
    assert verdict() == "failed"
    monkeypatch.setattr("sys.frozen", True, raising=False)
    assert verdict() == "skipped"


def jwt(claims):
    return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.signature"


@pytest.mark.parametrize(
    ("token", "verdict", "words"),
    [
        (jwt({"exp": 99}), "failed", "expired at 1970-01-01 00:01 UTC"),
        (jwt({"exp": 1900}), "warning", "in 30 min"),
        (jwt({"exp": 100 + 86400 * 9}), "ok", "in 9 days"),
        *((token, "skipped", "no JWT") for token in ("opaque", "a.b.c", jwt({}), jwt([]), jwt({"exp": 1e99}))),
    ],
)
def test_the_tokens_expiry(token, verdict, words):
    check = check_expiry(token, datetime.fromtimestamp(100, UTC), timedelta(hours=1))
    assert (check.verdict, words in str(check.summary)) == (verdict, True)


def test_the_report_names_the_referer_that_was_sent_and_a_refused_one(doctor, cloud):
    cloud.control.add_fault("status", status=403)
    refused = doctor(NUBES_REFERER="http://localhost/mine")["connection.headers"]
    assert [each.headers["referer"] for each in cloud.control.requests()] == [
        "http://localhost/mine",
        f"{cloud.origin}/",
    ]
    assert (refused["status"], refused["details"][1]) == ("failed", "Referer: from NUBES_REFERER")
    assert "Unset NUBES_REFERER" in refused["remedy"]

    passed = doctor()["connection.headers"]
    assert (passed["status"], passed["details"][1]) == ("ok", "Referer: the endpoint's origin")
