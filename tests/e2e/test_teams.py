"""Several people and machines on one account, as docs/guides/teams.md describes it."""

import os
import shutil
import socket
import subprocess
import tempfile

import pytest

from nubes.tools.install.terraform import fetch
from tests.support import NUBES, Workspace, private_environment, run, wait_until

STORAGE = """
    resource "nubes_s3" "main" {
      resource_name = "storage"
      display_name  = "storage"
    }
"""
ORDERS = {"accessConfiguration": {"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}}


@pytest.fixture
def postgresql(monkeypatch):
    """The connection string of a real server."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        as_user = {}
        if os.geteuid() == 0:
            # It refuses to run as root, and another user cannot read root's cache.
            monkeypatch.setenv("XDG_CACHE_HOME", folder)
            shutil.chown(folder, "nobody")
            as_user = {"user": "nobody", "cwd": folder}
        prefix = fetch("postgres", "postgresql").parents[1]
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
        probe.close()
        data = f"{folder}/data"
        subprocess.run([f"{prefix}/bin/initdb", "--no-sync", "-A", "trust", "-U", "team", data], check=True, **as_user)
        server = subprocess.Popen(
            [f"{prefix}/bin/postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""], **as_user
        )
        try:
            ready = [f"{prefix}/bin/pg_isready", "-q", "-h", "127.0.0.1", "-p", port, "-U", "team"]
            wait_until(lambda: subprocess.run(ready, check=False).returncode == 0, "PostgreSQL")
            yield f"postgres://team@127.0.0.1:{port}/postgres?sslmode=disable"
        finally:
            server.terminate()
            server.wait()


@pytest.mark.services
def test_remote_state_lets_one_apply_run_at_a_time(postgresql, new_workspace, cloud, cli_env):
    cli_env["PG_CONN_STR"] = postgresql
    first, second = new_workspace("first"), new_workspace("second")
    for workspace in (first, second):
        workspace.write(STORAGE)
        workspace.write('terraform {\n  backend "pg" {}\n}\n', "backend.tf")
        workspace.init()

    cloud.control.next_job("hold", operation="create")
    applying = first.start("apply", "-auto-approve", "-no-color")
    wait_until(lambda: any(request.path.endswith("/run") for request in cloud.control.requests()), "the job")
    assert "Error acquiring the state lock" in second.apply(ok=False)

    cloud.control.finish_jobs()
    applying.wait(ok=True)
    second.assert_no_changes()
    assert [job.operation for job in cloud.control.jobs()] == ["create"]


def test_two_states_add_to_one_parent_at_once(new_workspace, cloud):
    cloud.control.seed("s3", "storage")
    cloud.control.seed("postgres", "orders", ORDERS)
    cloud.control.configure(job_seconds=0.2)
    teams = [new_workspace(name) for name in ("shop", "billing")]
    for team in teams:
        team.write(f"""
            resource "nubes_postgres_user" "each" {{
              count       = 4
              postgres_id = "orders"
              username    = "{team.path.name}${{count.index}}"
              role        = "app_user"
            }}
        """)
        team.init()
    for applying in [team.start("apply", "-auto-approve", "-no-color") for team in teams]:
        applying.wait(ok=True)

    users = {f"{team}{number}" for team in ("shop", "billing") for number in range(4)}
    assert set(cloud.control.instance("orders").subresources["user"]) == users
    assert len([job for job in cloud.control.jobs() if job.phase != "draft"]) == 8
    for team in teams:
        team.assert_no_changes()


def test_a_plan_saved_on_one_machine_is_applied_on_another(terraform, binary, cloud, cli_env, tmp_path):
    terraform.write(STORAGE)
    terraform.plan("-out=tfplan")

    home = tmp_path / "elsewhere"
    env = private_environment(home) | {name: cli_env[name] for name in cli_env if name.startswith("NUBES_")}
    run([NUBES, "install"], home, env)
    runner = Workspace(binary, home / "checkout", env)
    shutil.copytree(terraform.path, runner.path, ignore=shutil.ignore_patterns(".terraform"), dirs_exist_ok=True)
    runner.init("-lockfile=readonly")
    runner.run("apply", "tfplan")

    runner.assert_no_changes()
    assert runner.resource("nubes_s3.main")["id"] == cloud.control.instance("storage").uid
