"""The action nubes_operation, through a Terraform that has actions."""

import re
import time
import zipfile
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample
from tests.faults.snippets import POLLS, RUN, cache, operations
from tests.faults.trial import UNFORGIVING
from tests.support import wait_until

pytestmark = pytest.mark.on("terraform-1.15")

ROOT = Path(__file__).parents[2]
SECRET = "k3Jq9xW2pL7v"


def action(label, *lines):
    return "\n".join([f'action "nubes_operation" "{label}" {{', "config {", *lines, "}", "}\n"])


def invoke(label):
    return f"-invoke=action.nubes_operation.{label}"


def test_invoke_warns_streams_and_runs_one_job_though_replies_are_lost(terraform, cloud):
    cloud.control.seed("mongodb", "orders", subresources={"backup": [{"backupName": "monday"}]})
    cloud.control.set_switches(**UNFORGIVING)
    rollback = ('instance = "Orders"', 'operation = "rollback"')
    terraform.write(
        action("undo", *rollback, 'params = { backupName = "monday" }')
        + action("typo", *rollback, 'params = { backup_name = "monday" }')
    )
    assert "The nearest is backupName" in terraform.plan(invoke("typo"), ok=False)
    assert 'data will be lost in "orders"' in terraform.plan(invoke("undo"), "-out=tfplan")
    assert not cloud.control.requests(writes_only=True)

    for path in ("/instanceOperations", "/instanceOperationCfsParams", RUN):
        cloud.control.add_fault("reset", method="POST", path=path, when="after")
    result = terraform.run("apply", "-no-color", "tfplan", env={"TF_IN_AUTOMATION": "1"})
    assert [fault.fired for fault in cloud.control.faults()] == [1, 1, 1]
    (job,) = cloud.control.jobs()
    assert (job.operation, job.params) == ("rollback", {"backupName": "monday"})
    assert f'"orders": rollback: started as operation {job.uid}' in result
    assert '"orders": rollback: stage 2, Apply: done' in result


def test_the_examples_of_the_manual_work(terraform, cloud):
    seed_sample(cloud.control)
    hcl = "".join(re.findall(r"```hcl\n(.*?)```", (ROOT / "docs/guides/actions.md").read_text(), flags=re.DOTALL))
    assert (ROOT / "scripts/docgen/snippets/nubes_operation.tf").read_text().partition("\n")[2] in hcl
    terraform.write(hcl)
    terraform.apply(converges=False)
    terraform.write(hcl.replace("disk = 20", "disk = 30"))
    terraform.apply(converges=False)
    terraform.apply(invoke("restart"), converges=False)
    terraform.apply(invoke("restore"))
    assert operations(cloud, "orders") == ["create", "create_backup", "modify", "restart", "recovery"]


def test_a_trigger_finds_the_instance_that_the_same_apply_creates(terraform, cloud):
    lifecycle = """lifecycle {
      action_trigger {
        events  = [after_create]
        actions = [action.nubes_operation.by_id, action.nubes_operation.by_name]
      }
    }"""
    terraform.write(
        cache(lifecycle)
        + action("by_id", "instance = nubes_redis.cache.id", 'operation = "reconcile"')
        + action("by_name", 'instance = "cache"', 'operation = "reconcile"')
    )
    terraform.apply()
    assert operations(cloud) == ["create", "reconcile", "reconcile"]


def test_a_triggered_restore_is_announced_and_one_that_fails_is_not_repeated(terraform, cloud):
    cloud.control.seed("mongodb", "orders")
    cloud.control.next_job("fail", "no such backup")
    terraform.write(
        action("undo", 'instance = "orders"', 'operation = "rollback"', 'params = { backupName = "monday" }')
        + """resource "terraform_data" "release" {
          lifecycle {
            action_trigger {
              events  = [after_create]
              actions = [action.nubes_operation.undo]
            }
          }
        }"""
    )
    result = terraform.run("apply", "-no-color", "-auto-approve", ok=False)
    assert 'data will be lost in "orders"' in result
    assert "no such backup" in result
    assert "repeats one of before_create or before_update, since its change is still to be made, and no other" in result
    terraform.assert_no_changes()
    assert operations(cloud) == ["rollback"]


def test_an_action_that_fails_before_its_change_is_repeated(terraform, cloud):
    cloud.control.seed("postgres", "db")
    cloud.control.next_job("fail")
    trigger = "action_trigger {\n events = [before_create]\n actions = [action.nubes_operation.restart]\n}"
    terraform.write(
        action("restart", 'instance = "db"', 'operation = "restart"')
        + f'resource "terraform_data" "release" {{\n lifecycle {{\n {trigger}\n }}\n}}\n'
    )
    assert "The next apply repeats one of before_create" in terraform.apply(ok=False)
    terraform.apply()
    assert operations(cloud) == ["restart", "restart"]


def test_ctrl_c_ends_at_once_and_tells_the_job(terraform, cloud):
    uid = cloud.control.seed("redis", "cache")
    cloud.control.next_job("hold")
    terraform.write(action("sleep", f'instance = "{uid}"', 'operation = "suspend"'))
    running = terraform.start("apply", "-no-color", "-auto-approve", invoke("sleep"))
    (job,) = wait_until(cloud.control.jobs, "the job")
    polled = []
    cloud.control.add_fault("callback", **POLLS, nth=3, callback=polled.append)
    wait_until(lambda: polled, "some polls")
    began = time.monotonic()
    running.interrupt()
    result = running.wait(ok=False)
    assert time.monotonic() - began < 10
    assert f"started as operation {job.uid}" in result
    assert f"operation_uid: {job.uid}" in result
    assert f"nubes jobs --watch {uid}" in result
    assert operations(cloud) == ["suspend"]


def test_a_write_only_parameter_reaches_the_job_and_no_plan_or_log(terraform, cloud):
    cloud.control.seed("s3", "backups")
    cloud.control.seed("mariadb", "db")
    cloud.control.next_job("fail", f"the password {SECRET} is too weak")
    variable = 'variable "password" {\n  ephemeral = true\n}\n'
    lines = ('instance = "db"', 'operation = "create_user"', 'params = { username = "app" }')
    terraform.write(variable + action("set", *lines, "params_wo = { password = var.password }"))
    env = {"TF_VAR_password": SECRET, "TF_LOG_PROVIDER": "TRACE"}
    planned = terraform.run("plan", "-no-color", "-out=tfplan", invoke("set"), env=env)
    applied = terraform.run("apply", "-no-color", "tfplan", env=env, ok=False)
    assert cloud.control.jobs()[0].params["password"] == SECRET
    assert "the password ******* is too weak" in applied
    assert SECRET not in planned.output + applied.output
    with zipfile.ZipFile(terraform.path / "tfplan") as plan:
        assert not [name for name in plan.namelist() if SECRET.encode() in plan.read(name)]
