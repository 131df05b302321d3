"""The toy provider under the real CLI."""

import json
import os
import re
import signal

import pytest

from tests.support import wait_until

THING = 'resource "toy_thing" "a" {\n  name = "a"\n  %s\n}\n'


def lines(file):
    return file.read_text().splitlines() if file.exists() else []


@pytest.mark.also_opentofu
def test_whole_cycle(toy, tmp_path, sockets):
    config = """
        provider "toy" { word = "Привет" }
        data "toy_greeting" "late" { name = toy_thing.a.id }
        resource "toy_thing" "a" {
          name    = "%s"
          size    = 1 / 3
          weights = { x = [0.1, 2, 1.5, 123456789012345678901234567890] }
        }
        resource "toy_thing" "b" {
          name    = "b"
          disks   = [{ gb = length(toy_thing.a.id) }, { gb = 7 }]
          network = { peer = "known-prefix-${toy_thing.a.id}" }
        }
    """
    toy.write(config % "a")
    toy.apply()
    assert toy.resource("toy_thing.a")["weights"] == {"x": [0.1, 2, 1.5, 123456789012345678901234567890]}
    assert toy.resource("toy_thing.b")["disks"] == [{"gb": 4, "id": "disk-0"}, {"gb": 7, "id": "disk-1"}]
    assert toy.resource("data.toy_greeting.late")["text"] == "Привет, id-a"
    assert set(lines(tmp_path / "private")) == {"planned+applied"}

    toy.write(config % "other")
    changes = toy.apply().changes
    assert changes == {"toy_thing.a": "replace", "toy_thing.b": "update", "data.toy_greeting.late": "read"}
    assert toy.resource("toy_thing.b")["network"] == {"peer": "known-prefix-id-other"}

    assert toy.plan(env={"TOY_GONE": "1"}).changes["toy_thing.a"] == "create"
    assert "other will go" in toy.destroy()
    assert toy.state() == {}
    assert lines(tmp_path / "closed")
    assert list(sockets.iterdir()) == []


def test_validation_reaches_provider_resource_and_data_source(toy):
    toy.write('provider "toy" { word = "" }\ndata "toy_greeting" "g" { name = "x" }')
    assert toy.validate(ok=False).error.summary == "Empty word"

    toy.write(THING % "disks = [{ gb = 1 }, { gb = 0 }]" + 'data "toy_greeting" "g" {\n  name = ""\n}')
    errors = {error.summary: error for error in toy.validate(ok=False).errors}
    assert set(errors) == {"Empty disk", "Nobody to greet"}
    assert errors["Nobody to greet"].code.strip() == 'name = ""'


def test_import_then_upgrade_of_an_older_state(toy, tmp_path):
    toy.write(THING % "size = 5")
    assert "Error: No such thing" in toy.run("import", "-no-color", "toy_thing.a", "what", ok=False)
    toy.run("import", "toy_thing.a", "id-a")
    assert lines(tmp_path / "private") == ["imported"]

    file = toy.path / "terraform.tfstate"
    state = json.loads(file.read_text())
    old = {"id": "id-a", "title": "a", "size": "5", "network": "flat", "dropped": True}
    state["resources"][0]["instances"][0] |= {"schema_version": 0, "attributes": old}
    file.write_text(json.dumps(state))
    assert "the stored network no longer fits its type" in toy.assert_no_changes()


def test_a_bug_is_a_redacted_diagnostic_and_drops_nothing(toy):
    toy.write(THING % "size = 1")
    toy.apply(converges=False)
    before = toy.state()
    toy.write(THING % "size = 2")

    for call, command in [("read", toy.apply), ("apply", toy.apply), ("apply", toy.destroy)]:
        result = command(ok=False, env={"TOY_BUG": call})
        assert result.error.summary == "Bug in the provider"
        assert "RuntimeError: no luck with ***" in result.error
        assert "plugin/toy.py" in result.error
        assert toy.state() == before


def test_the_log_has_the_masked_traceback_of_a_bug(toy, tmp_path):
    toy.write(THING % "")
    toy.apply(ok=False, env={"TOY_BUG": "apply", "TF_LOG_PROVIDER": "ERROR", "TF_LOG_PATH": str(tmp_path / "log")})
    log = (tmp_path / "log").read_text()
    assert re.search(r"\[ERROR\] provider\.terraform-provider-toy\S*: Unexpected exception in toy_thing", log)
    assert re.search(
        r"Traceback .*in _answer.*in apply.*in fail_if_asked.*RuntimeError: no luck with \*\*\*", log, re.S
    )
    assert "hunter2" not in log


def test_bad_values_in_an_apply_result_do_not_lose_the_resource(toy):
    toy.write("""
        resource "toy_thing" "t" {
          for_each = toset(["unknown", "misfit"])
          name     = each.key
          mode     = each.key
        }
    """)
    assert "It gave id a value of the wrong type" in toy.apply(ok=False).error
    stored = {item["attributes"]["name"]: item["attributes"]["id"] for item in toy.state().values()}
    assert stored == {"unknown": None, "misfit": None}


def test_a_provider_that_cannot_be_made_says_why(toy):
    toy.write(THING % "")
    assert "Bad toy box: toys.yaml has no toys." in toy.validate(ok=False, env={"TOY_BAD_START": "1"})


def test_logs_are_filed_by_level_and_redacted(toy):
    toy.write(THING % 'mode = "log"')
    log = toy.apply(converges=False, env={"TF_LOG": "DEBUG"}).stderr
    assert re.search(r"\[INFO\] +provider\.terraform-provider-toy\S*: stage one, with \*\*\*", log)
    assert re.search(r"\[DEBUG\] provider\.terraform-provider-toy\S*: fine detail", log)
    assert "library noise" not in log
    assert [line for line in log.splitlines() if "[ERROR]" in line] == []
    assert "failed to exit gracefully" not in log


@pytest.mark.parametrize(("count", "signal_number"), [(120, signal.SIGINT), (2, signal.SIGTERM)])
def test_an_interrupt_keeps_every_create_in_flight(toy, tmp_path, count, signal_number):
    toy.write(THING % f'mode = "hang"\n  count = {count}')
    running = toy.start("apply", "-json", "-auto-approve", f"-parallelism={count}")
    # More than 100 calls can be in flight only if the stream limit has been raised.
    wait_until(lambda: len(lines(tmp_path / "hanging")) == count, "all creates to start")
    os.killpg(running.process.pid, signal_number)

    assert "a was interrupted" in running.wait()
    assert [item["attributes"]["id"] for item in toy.state().values()] == ["id-a"] * count


def test_the_plugin_ends_when_terraform_is_killed(toy, tmp_path, sockets):
    toy.write(THING % 'mode = "hang"')
    running = toy.start("apply", "-auto-approve")
    (plugin,) = wait_until(lambda: lines(tmp_path / "hanging"), "the create to start")
    assert list(sockets.iterdir())

    running.process.kill()
    wait_until(lambda: plugin in lines(tmp_path / "closed"), "the plugin to close the provider")
    wait_until(lambda: not list(sockets.iterdir()), "the plugin to remove its socket")
