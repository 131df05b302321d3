"""The stages of a job on the terminal that Terraform runs in."""

import os
import pty
import select
import subprocess
import sys
import termios

import pytest

from nubes.provider.provider import NubesProvider
from tests.faults.snippets import POLLS, cache

# Takes its standard input as the controlling terminal, and becomes the command.
IN_TERMINAL = "import fcntl, os, sys, termios; fcntl.ioctl(0, termios.TIOCSCTTY); os.execv(sys.argv[1], sys.argv[1:])"
WRITE = "from nubes.provider.controlling_terminal import write_to_terminal as write\n"


class Terminal:
    def __init__(self, screen, device):
        self._screen, self.device = screen, device

    def run(self, *command, env=None, cwd=None):
        """Runs a command whose own output goes elsewhere, and returns the lines that reached the terminal."""
        result = subprocess.run(
            [sys.executable, "-IS", "-c", IN_TERMINAL, *command],
            stdin=self.device,
            capture_output=True,
            env=env or {},
            cwd=cwd,
            start_new_session=True,
            timeout=300,
        )
        assert result.returncode == 0, result
        shown = b""
        while select.select([self._screen], [], [], 0.2)[0]:
            shown += os.read(self._screen, 65536)
        return shown.decode().splitlines()

    def python(self, code, env=None):
        return self.run(sys.executable, "-c", WRITE + code, env=env)


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    yield Terminal(screen, device)
    os.close(screen)
    os.close(device)


@pytest.mark.cold_start
@pytest.mark.real_cli
def test_an_apply_writes_each_stage_to_its_terminal(terraform, cloud, terminal):
    terraform.write(cache(name="loud") + cache('log_level = "none"', name="quiet"))
    terraform.init()
    shown = terminal.run(terraform.binary, "apply", "-auto-approve", env=terraform.env, cwd=terraform.path)
    (job,) = cloud.control.jobs("loud")
    assert shown[0] == f'nubes: "loud": create: started as operation {job.uid}'
    assert 'nubes: "loud": create: stage 2, Apply: done' in shown
    assert shown[-1].startswith('nubes: "loud": create: done after')
    assert cloud.control.jobs("quiet")
    assert not [line for line in shown if "quiet" in line]


def test_a_line_cannot_control_the_terminal(terminal):
    assert terminal.python(r'write("база\x1b[2J\r\nnext\x07")') == ["nubes: база next"]


def test_nothing_is_written_in_automation(terminal):
    assert terminal.python('write("line")', env={"TF_IN_AUTOMATION": "1"}) == []


def test_a_stopped_terminal_does_not_block(terminal):
    termios.tcflow(terminal.device, termios.TCOOFF)
    assert terminal.python('write("line")') == []


def test_a_background_job_is_neither_shown_nor_stopped(terminal):
    modes = termios.tcgetattr(terminal.device)
    modes[3] |= termios.TOSTOP
    termios.tcsetattr(terminal.device, termios.TCSANOW, modes)
    background = f"subprocess.run([sys.executable, '-c', {WRITE + 'write(str(1))'!r}], process_group=0, check=True)"
    assert terminal.python(f"import subprocess, sys; {background}; write('ended')") == ["nubes: ended"]


@pytest.fixture
def shown(standin, monkeypatch):
    """The lines that the stand-in's providers write to their terminal."""
    lines = []
    monkeypatch.setattr(
        "tests.support.standin.NubesProvider", lambda *given: NubesProvider(*given, terminal=lines.append)
    )
    return lines


def test_a_wait_and_a_job_that_is_picked_up_are_told_by_the_instances_name(standin, shown):
    standin.cloud.seed("s3", "backups")
    uid = standin.cloud.seed("postgres", "db", {"backupConfiguration": {"s3Uid": "backups"}})
    standin.cloud.start_job("db", "reconcile", seconds=100)
    standin.config["nubes_service_operation.a"] = {"instance_uid": uid, "operation": "restart", "run_id": "1"}
    standin.config["nubes_service_operation.a"]["operation_timeout"] = "10m"
    standin.cloud.next_job("hold")
    assert "timed out" in standin.apply()
    assert shown[0] == '"db": waiting for another job to end'
    assert shown[-1] == '"db": restart: stage 2, Apply: running'
    assert len(shown) == len(set(shown))

    shown.clear()
    standin.cloud.add_fault("callback", **POLLS, nth=3, callback=lambda _: standin.cloud.finish_jobs())
    assert standin.apply().ok
    assert shown[0].startswith('"db": restart: picking up operation')


def test_a_stages_log_is_shown_without_secrets(standin, shown):
    uid = standin.cloud.seed("dummy", "app", vault={"adminPassword": "k3Jq9xW2pL7v"})
    standin.provider["log_level"] = "debug"
    standin.config["nubes_service_operation.a"] = {"instance_uid": uid, "operation": "reconcile", "run_id": "1"}
    standin.cloud.next_job("fail", "login with k3Jq9xW2pL7v failed")
    assert not standin.apply().ok
    assert "login with ******* failed" in shown[-1]
