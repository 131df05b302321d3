"""Findings and the summary, as the real Terraform shows them."""

import re
import shutil
from pathlib import Path

import pytest

from tests.advisor.rules.world import OTHER_REALM, findings, summaries, unchecked

EXAMPLES = Path(__file__).parents[3] / "examples"
STRICT, OFF = {"NUBES_PREFLIGHT": "strict"}, {"NUBES_PREFLIGHT": "off"}
BUCKET = """
    resource "nubes_s3bucket" "files" {
      count         = 3
      resource_name = "files-${count.index}"
      bucket_name   = "files-${count.index}"
      s3_user_uid   = "my-s3"
    }
"""


def use_example(terraform, name):
    for file in (EXAMPLES / name).glob("*.tf"):
        shutil.copy(file, terraform.path)


def edit(terraform, pattern, replacement):
    file = terraform.path / "main.tf"
    text, count = re.subn(pattern, replacement, file.read_text(), count=1)
    assert count == 1
    file.write_text(text)


def rules_in(result):
    assert unchecked(result.diagnostics) == []
    return [one.rule for one in findings(result.diagnostics)]


@pytest.mark.also_opentofu
def test_a_stand_with_the_balancer_off(cloud, terraform):
    cloud.control.seed("vc_org", "my-org")
    use_example(terraform, "stand")
    edit(terraform, r"need_enable_avi\s*= true", "need_enable_avi = false")

    (found,) = findings(terraform.plan().warnings)
    assert 'chain: nubes_k8s_sthutrval_cluster "stand-cluster" -> nubes_vc_nsxt "stand-edge"' in found
    assert 'fix: Set need_enable_avi = true on nubes_vc_nsxt "stand-edge".' in found

    assert "rule: cluster-needs-balancer" in terraform.apply(ok=False, env=STRICT).error
    assert cloud.control.requests(writes_only=True) == []

    ignoring = terraform.plan(env=STRICT | {"NUBES_IGNORE_FINDINGS": "edge-unused, cluster-needs-balancer"})
    assert rules_in(ignoring) == []

    # By default it is only a warning, and the apply fails as it said. The cluster is then not in the state.
    assert "needEnableAVI" in terraform.apply(ok=False).error
    terraform.destroy()
    assert terraform.state() == {}


def test_a_sound_stand_is_quiet_at_every_step(cloud, terraform):
    cloud.control.seed("vc_org", "my-org")
    use_example(terraform, "stand")

    assert rules_in(terraform.apply(env=STRICT, converges=False)) == []
    assert terraform.plan(env=STRICT).diagnostics == []
    assert rules_in(terraform.destroy(env=STRICT)) == []

    woken = terraform.plan("-out=tfplan", "-var=freeze=false", env=STRICT)
    assert rules_in(woken) == ["name-decision"] * 3
    decided = re.compile(r'"(.+?)".*?decision: (\w+)', re.DOTALL)
    decisions = dict(decided.search(one.text).groups() for one in findings(woken.diagnostics))
    assert decisions == {"stand-vdc": "resume", "stand-edge": "adopt", "stand-cluster": "resume"}
    assert set(rules_in(terraform.run("apply", "-json", "tfplan", env=STRICT))) <= {"name-decision"}

    all_but_the_vdc = terraform.plan("-destroy", "-var=freeze=false", "-target=nubes_vc_nsxt.main", env=STRICT)
    assert rules_in(all_but_the_vdc) == []
    assert terraform.state().keys() - all_but_the_vdc.changes.keys() == {"nubes_vc_vdc.main"}
    # The platform does refuse to delete a running vDC.
    (terraform.path / "main.tf").unlink()
    (terraform.path / "outputs.tf").unlink()
    assert rules_in(terraform.plan()) == ["delete-needs-suspend"]


@pytest.mark.parametrize("example", ["app-with-postgres", "vm", "kafka", "dns"])
def test_the_other_examples_are_quiet_at_every_step(cloud, terraform, nubes, example):
    cloud.control.seed("vc_org", "example-org")
    use_example(terraform, example)

    assert rules_in(terraform.plan("-out=tfplan", env=STRICT)) == []
    (terraform.path / "plan.json").write_text(terraform.run("show", "-json", "tfplan").stdout)
    nubes("advise", "plan.json", "--fail-on", "warning")
    assert rules_in(terraform.run("apply", "-json", "tfplan", env=STRICT)) == []
    assert rules_in(terraform.destroy(env=STRICT)) == []
    assert set(rules_in(terraform.plan(env=STRICT))) <= {"name-decision"}


def test_a_finding_about_a_destroy_blocks_it_only_when_strict(cloud, terraform):
    cloud.control.seed("vc_org", "example-org")
    use_example(terraform, "vm")
    edit(terraform, r"keep_on_destroy\s*= true", "keep_on_destroy = false")
    terraform.apply(converges=False)
    cloud.control.clear_logs()

    assert "rule: destroy-under-dependants" in terraform.destroy(ok=False, env=STRICT).error
    assert cloud.control.requests(writes_only=True) == []

    destroyed = terraform.destroy(ok=False)
    assert [(one.rule, one.severity) for one in findings(destroyed.warnings)] == [("destroy-under-dependants", "error")]
    assert "it is in use by web-vapp" in destroyed.error


def test_an_app_is_checked_against_a_database_whose_host_is_not_known_yet(terraform):
    use_example(terraform, "app-with-postgres")
    edit(terraform, r"resource_realm = var.realm", f'resource_realm = "{OTHER_REALM}"')

    warnings = terraform.plan().warnings

    # The example also has a new bucket, so the unknown environment need not name the database.
    assert findings(warnings) == []
    (skipped,) = unchecked(warnings)
    assert 'If it means nubes_postgres "shop-db", there is a problem: it is in another realm' in skipped


def test_the_summary_and_the_modes(cloud, terraform):
    cloud.control.seed("s3", "my-s3")
    cloud.control.seed("redis", "old\ncache", status="suspended")
    cloud.control.seed("mariadb", "old-db", status="suspended")
    cloud.control.seed("redis", "half-made", status="draft")
    cloud.control.seed("redis", "gone", status="deleted")
    terraform.write(BUCKET)

    assert terraform.plan(env=OFF).diagnostics == []
    assert cloud.control.requests() == []
    assert terraform.plan(env={"NUBES_CLOUD_SUMMARY": "false"}).diagnostics == []

    (summary,) = terraform.plan().diagnostics
    assert summary.detail.splitlines() == [
        '  - Running: nubes_s3 "my-s3"',
        '  - Suspended, and probably still billed: nubes_mariadb "old-db" (billed: its disks), nubes_redis "old cache"',
        '  - Drafts, which block their names: nubes_redis "half-made"',
        "",
        "To turn this summary off, set cloud_summary = false.",
    ]

    terraform.apply(converges=False)
    assert terraform.plan().diagnostics == []

    terraform.run("taint", "nubes_s3bucket.files[0]")
    replacing = terraform.plan("-replace=nubes_s3bucket.files[1]", env=STRICT)
    assert (rules_in(replacing), len(summaries(replacing.diagnostics))) == ([], 1)


def test_an_account_that_cannot_be_listed_is_said_once(cloud, terraform):
    cloud.control.add_fault("status", path="/instances", times=None)
    terraform.write(BUCKET)

    (warning,) = terraform.plan(env=STRICT).diagnostics

    assert "not checked" in warning
    assert "The account cannot be listed" in warning


def test_bad_settings_fail_a_plan_that_changes_nothing(cloud, terraform):
    terraform.write('data "nubes_instances" "all" {}')
    terraform.write('provider "nubes" {\n  ignore_findings = ["name-takn"]\n}', "provider.tf")
    assert 'There is no rule "name-takn". The nearest is name-taken.' in terraform.plan(ok=False).error

    terraform.write('provider "nubes" {\n  rules_path = "team.yaml"\n}', "provider.tf")
    terraform.write("format: 1\nrules:\n  - id: a\n    resources: [nubes_postgress]\n", "team.yaml")
    error = terraform.plan(ok=False).error
    assert "team.yaml:4: rules[0].resources[0]: " in error
    assert "Did you mean nubes_postgres?" in error
    assert cloud.control.requests() == []


def test_team_rules(cloud, terraform, nubes):
    use_example(terraform, "app-with-postgres")
    rules = {"NUBES_RULES_PATH": str(EXAMPLES.parent / "docs/guides/team-rules.example.yaml")}
    edit(terraform, r"  # No external address", '  postgres_configuration = { version = "16" }\n  #')

    # The plan cannot tell which database an unknown environment names, and the whole graph can.
    planned = terraform.plan("-out=tfplan", env=STRICT | rules)
    assert findings(planned.diagnostics) == []
    assert ["rule: node-needs-postgres-17" in each for each in unchecked(planned.diagnostics)] == [True]
    (terraform.path / "plan.json").write_text(terraform.run("show", "-json", "tfplan").stdout)
    advice = nubes("advise", "plan.json", "--fail-on", "error", ok=False, env=rules)
    assert "postgres_configuration.version must be at least 17 on nubes_postgres.main" in advice

    edit(terraform, r"retain\s*= 14", "retain = 3")
    error = terraform.apply(ok=False, env=STRICT | rules).error

    assert "backup_configuration.retain must be at least 7" in error
    assert cloud.control.requests(writes_only=True) == []
