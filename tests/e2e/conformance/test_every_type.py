"""Every resource type, through its whole life on the real CLI. The journey is made once; each test reads a part."""

import fcntl
import os
import pickle
import traceback
from contextlib import ExitStack

import pytest

from nubes.emulator.server import serve_in_thread
from tests.e2e.conformance.journey import STEPS, Journey
from tests.e2e.conformance.rules import KINDS, why_not
from tests.support import Workspace, private_environment


@pytest.fixture(scope="session")
def log(tmp_path_factory, default_binary, mirror):
    """Workers of pytest-xdist share one journey: the first makes it, and any other waits for its log."""
    base = tmp_path_factory.getbasetemp()
    with ((base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "journey.log").open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        if not (stored := file.read()):
            file.write(stored := pickle.dumps(travel(tmp_path_factory.mktemp("journey"), default_binary, mirror)))
    return pickle.loads(stored)


def travel(folder, binary, mirror):
    log = {}
    with ExitStack() as stack:
        cloud = stack.enter_context(serve_in_thread())
        env = private_environment(folder / "home", mirror)
        env |= {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "NUBES_POLL_INTERVAL": "50ms"}

        def new_workspace(name):
            workspace = Workspace(binary, folder / name, env)
            stack.callback(workspace.close)
            return workspace

        journey = Journey(cloud, new_workspace)
        for step in STEPS:
            try:
                for kind, seen, due in getattr(journey, f"step_{step}")():
                    log[step, kind.type_name] = seen, due
            except Exception:
                return log | dict.fromkeys(STEPS[STEPS.index(step) :], traceback.format_exc())
    return log


def test_there_are_64_types():
    assert len(KINDS) == 64


@pytest.mark.parametrize("type_name", KINDS)
@pytest.mark.parametrize("step", STEPS)
def test_conformance(log, step, type_name):
    if reason := why_not(KINDS[type_name], step):
        pytest.skip(reason)
    if step in log:
        pytest.fail(f"this step, or one before it, failed for the whole workspace:\n{log[step]}", pytrace=False)
    seen, due = log[step, type_name]
    assert seen == due
