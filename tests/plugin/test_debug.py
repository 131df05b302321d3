"""Debug mode, with the real CLI attached through TF_REATTACH_PROVIDERS."""

import contextlib
import json
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from nubes.tools.install.mirror import DEFAULT_ADDRESS
from tests.support import NUBES, wait_until


@contextlib.contextmanager
def debugged(command, env, log):
    """Yields the variable that the plugin prints, and then checks that Ctrl-C ends it cleanly."""
    with (
        log.open("w") as stderr,
        subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True) as process,
    ):
        try:
            line = next(line for line in process.stdout if line.startswith("export "))
            name, value = shlex.split(line)[1].split("=", 1)
            yield {name: value}
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        finally:
            process.kill()
    (plugin,) = json.loads(value).values()
    assert not Path(plugin["Addr"]["String"]).parent.exists()


def lines(file):
    return file.read_text().splitlines()


def test_each_walk_and_provider_block_gets_a_new_provider(toy, toy_env, tmp_path):
    toy.write("""
        provider "toy" { word = "one" }
        provider "toy" {
          alias = "other"
          word  = "two"
        }
        data "toy_greeting" "a" { name = toy_thing.a.id }
        data "toy_greeting" "b" {
          provider = toy.other
          name     = toy_thing.a.id
        }
        resource "toy_thing" "a" {
          name = "a"
          mode = "log"
        }
    """)
    command = [sys.executable, Path(__file__).with_name("toy.py"), "terraform.local/test/toy"]
    with debugged(command, toy_env, tmp_path / "log") as env:
        toy.apply(env=env, converges=False)
        made = lines(tmp_path / "made")
        wait_until(lambda: (tmp_path / "closed").exists() and len(lines(tmp_path / "closed")) == len(made), "closing")

    assert [toy.resource(f"data.toy_greeting.{name}")["text"] for name in "ab"] == ["one, id-a", "two, id-a"]
    configured = lines(tmp_path / "configured")
    assert len(configured) == len(set(configured)) == 4
    assert len(set(lines(tmp_path / "closed"))) == 1, "all providers live in the one process"
    assert "[INFO] stage one, with ***" in (tmp_path / "log").read_text()


def test_the_provider_serves_one_command_after_another(terraform, cloud, cli_env, tmp_path):
    terraform.write('resource "nubes_s3" "files" {\n  resource_name = "files"\n  display_name = "Files"\n}')
    with debugged([NUBES.with_name("terraform-provider-nubes"), "-debug"], cli_env, tmp_path / "log") as env:
        assert list(json.loads(env["TF_REATTACH_PROVIDERS"])) == [DEFAULT_ADDRESS]
        # A plugin that Terraform started itself would take this token, and be refused.
        env["NUBES_API_TOKEN"] = "wrong"
        terraform.apply(env=env, converges=False)
        assert cloud.control.instance("files").status == "running"

        cloud.control.delete("files")
        assert terraform.plan(env=env).changes == {"nubes_s3.files": "create"}
    assert cloud.token not in (tmp_path / "log").read_text()
