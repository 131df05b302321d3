"""The real Terraform CLI behind the interface of the stand-in, so that a case of the sweep runs on either."""

import json
import os
import signal
import subprocess
import time

from tests.faults.trial import UNFORGIVING
from tests.support import wait_until
from tests.support.standin import Run, Saved


class RealCli:
    def __init__(self, workspace, server, victim="both"):
        """`victim` is whom `kill` ends: "terraform", "plugin" or "both"."""
        self.emulator, self.cloud, self.config = server.emulator, server.control, {}
        self.cloud.set_switches(**UNFORGIVING)
        self._workspace, self._victim = workspace, victim
        self._running = self._run = None

    @property
    def stops_within(self):
        """Two seconds of the machine, of which other tests may have a share."""
        return 2 * max(1, os.getloadavg()[0])

    @property
    def state(self):
        stored = self._workspace.state().items()
        return {address: Saved(each["attributes"], b"", each.get("status") == "tainted") for address, each in stored}

    def plan(self):
        return self._command("plan")

    def apply(self):
        return self._command("apply", "-auto-approve")

    def destroy(self):
        return self._command("destroy", "-auto-approve")

    def interrupt(self, *_):
        self._run.interrupted_at = time.monotonic()
        self._running.interrupt()

    def kill(self, *_):
        self._run.killed = True
        own = self._running.process.pid
        for pid in _living_members(own):
            if self._victim in ("both", "terraform" if pid == own else "plugin"):
                os.kill(pid, signal.SIGKILL)

    def _command(self, *arguments):
        resources = {}
        for address, written in self.config.items():
            type_name, label = address.split(".")
            resources.setdefault(type_name, {})[label] = written
        provider = {"preflight": "off", "operation_timeout": "6s", "request_timeout": "4s"}
        self._workspace.write(json.dumps({"provider": {"nubes": provider}, "resource": resources}), "main.tf.json")
        self._run = run = Run()
        self._running = self._workspace.start(*arguments, "-json")
        result = self._running.wait()
        run.ended_at, run.changes, run.diagnostics = time.monotonic(), result.changes, result.diagnostics
        assert (result.code == 0) == run.ok or run.interrupted_at, result
        wait_until(lambda: not _living_members(self._running.process.pid), "the plugin to exit", timeout=30)
        return run


def _living_members(group):
    """Of the process group that the command was started in."""
    listed = subprocess.run(["ps", "-A", "-o", "pid=,pgid=,stat="], capture_output=True, text=True, check=True).stdout
    rows = map(str.split, listed.splitlines())
    return [int(pid) for pid, pgid, status in rows if int(pgid) == group and not status.startswith("Z")]
