"""Write-only arguments, ephemeral resources and actions of the toy provider, under the CLIs that have them or not."""

import os
import signal

import pytest

from tests.support import wait_until


@pytest.mark.on("terraform-1.15", "opentofu")
def test_an_ephemeral_value_reaches_a_write_only_argument_and_is_not_stored(toy, tmp_path):
    toy.write("""
        ephemeral "toy_key" "k" { door = "cellar" }
        resource "toy_thing" "a" {
          name   = "a"
          key_wo = ephemeral.toy_key.k.text
        }
    """)
    toy.apply(converges=False)
    assert (tmp_path / "keys").read_text() == "key-to-cellar\n"
    assert "key-to" not in (toy.path / "terraform.tfstate").read_text()


@pytest.mark.on("terraform-1.5")
def test_an_old_cli_is_refused_only_a_write_only_argument_that_is_set(toy):
    toy.write("""
        variable "key" { default = null }
        resource "toy_thing" "a" {
          name   = "a"
          key_wo = var.key
        }
    """)
    toy.apply(converges=False)
    refusal = "toy_thing: key_wo needs Terraform or OpenTofu 1.11 or later"
    assert toy.plan("-var=key=k", ok=False).error.summary == refusal

    toy.write(
        'resource "toy_thing" "b" { name = "b" }\nresource "toy_thing" "a" {\nname = "a"\nkey_wo = toy_thing.b.id\n}'
    )
    assert toy.plan(ok=False).error.summary == refusal


@pytest.mark.on("terraform-1.15")
def test_an_action_streams_masked_progress_and_reports_how_it_ended(toy, tmp_path):
    toy.write("""
        variable "mode" { default = "" }
        action "toy_shake" "s" {
          config { mode = var.mode }
        }
    """)
    invoke = ("apply", "-no-color", "-auto-approve", "-invoke=action.toy_shake.s")
    done = toy.run(*invoke)
    assert "It will rattle" in done
    assert done.stdout.index("shaking with ***") < done.stdout.index("shaken")

    failed = toy.run(*invoke, ok=False, env={"TOY_BUG": "invoke"})
    assert "shaking with ***" in failed
    assert "RuntimeError: no luck with ***" in failed

    running = toy.start(*invoke, "-var=mode=hang")
    wait_until((tmp_path / "hanging").exists, "the action to start")
    os.killpg(running.process.pid, signal.SIGINT)
    assert "Shaking was interrupted" in running.wait(ok=False)
