"""`nubes demo`, as a new user runs it."""

import re
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.support import NUBES, Running, private_environment, run, wait_until
from tests.support.language import RUSSIAN, our_english_in


@pytest.fixture
def scratch():
    """Short, so that the plugin's socket fits into it."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.fixture
def env(tmp_path, scratch, binary, cloud):
    """A user whose own settings, were they heeded, would break the demo or send it to their account."""
    env = private_environment(tmp_path / "home")
    (tmp_path / "home/.terraformrc").write_text("not a configuration {")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/terraform").symlink_to(binary)
    (tmp_path / "work").mkdir()
    return env | {
        "PATH": f"{tmp_path / 'bin'}:{env['PATH']}",
        "TMPDIR": str(scratch),
        "NUBES_API_ENDPOINT": cloud.url,
        "NUBES_API_TOKEN": cloud.token,
        "NUBES_CATALOG_PATH": str(tmp_path / "absent"),
        "TF_CLI_ARGS": "-no-such-flag",
    }


def processes():
    """Each process's id, with its parent and its group. Those that have ended but were not waited for are left out."""
    listed = subprocess.run(["ps", "-A", "-o", "pid=,ppid=,pgid=,stat="], capture_output=True, text=True, check=True)
    rows = map(str.split, listed.stdout.splitlines())
    return {int(pid): (int(parent), int(group)) for pid, parent, group, state in rows if not state.startswith("Z")}


@pytest.mark.also_opentofu
def test_the_demo_tells_its_story_and_leaves_nothing(env, tmp_path, scratch, cloud):
    result = run([NUBES, "demo"], tmp_path / "work", env)
    story = [
        "5 added",
        "No changes",
        "frozen, not deleted",
        "5 destroyed",
        r"stand-cluster suspended",
        "the suspended instance is resumed",
        "5 added",
        "The same instances are running again",
        r"Warning: .*need_enable_avi",
        r"\+ need_enable_avi = true",
        "fixed with no write",
    ]
    rest = result.text
    for pattern in story:
        found = re.search(pattern.replace(".*", ".*?"), rest)
        assert found, f"{pattern} is missing or out of order: {result}"
        rest = rest[found.end() :]
    assert "left as is" in result
    assert len(result.stdout.splitlines()) < 300
    assert not cloud.control.requests()
    left = {path for folder in (scratch, tmp_path / "work", tmp_path / "home") for path in folder.rglob("*")}
    # OpenTofu makes this empty folder on any command, even `tofu version`.
    assert left - {tmp_path / "home/.terraform.d"} == {tmp_path / "home/.terraformrc"}


def test_the_demo_speaks_russian(env, tmp_path):
    result = run([NUBES, "demo"], tmp_path / "work", env | RUSSIAN)
    assert "заморожен, а не удалён" in result
    # Terraform says this too.
    assert set(our_english_in(result.output)) <= {"No changes."}


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_demo_leaves_nothing(env, tmp_path, scratch, number):
    demo = Running([NUBES, "demo"], tmp_path / "work", env)

    def group_with_a_plugin():
        found = processes()
        children = [pid for pid, (parent, _) in found.items() if parent == demo.process.pid]
        return next((group for parent, group in found.values() if parent in children), None)

    try:
        wait_until(lambda: any(scratch.glob("*/plugin*/*")), "the plugin's socket")
        group = wait_until(group_with_a_plugin, "Terraform to start the plugin")
        demo.process.send_signal(number)
        assert demo.wait(timeout=20).code == 128 + number
    finally:
        demo.close()
    wait_until(lambda: group not in {each for _, each in processes().values()}, "Terraform and the plugin to end", 5)
    assert not list(scratch.iterdir())
