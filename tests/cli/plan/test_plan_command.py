"""`nubes plan`, with the real Terraform."""

import os
import pty
import subprocess

import pytest
from markdown_it import MarkdownIt

from nubes.emulator.sample import seed_sample
from tests.cli.advise.conftest import STAND
from tests.cli.advise.test_loss import ENCRYPTION, REQUIRED
from tests.support import NUBES, run
from tests.support.process import Running, unwrap, wait_until

CACHE = """
    variable "space" { default = "no-needed" }
    resource "nubes_redis" "cache" {
      resource_name        = "cache"
      access_configuration = { master_ip_space = var.space, slave_ip_space = "no-needed" }
    }
"""
BUCKET = """
    resource "nubes_s3bucket" "assets" {
      resource_name = "assets"
      s3_user_uid   = "my-s3"
      bucket_name   = "assets"
    }
"""


@pytest.fixture(autouse=True)
def account(cloud, cli_env, binary):
    seed_sample(cloud.control)
    cli_env["PATH"] = f"{cli_env['PATH']}:{binary.parent}"


@pytest.mark.also_opentofu
def test_the_saved_plan_applies_and_a_loss_stops_the_chain_until_it_is_accepted(terraform, nubes, binary, tmp_path):
    terraform.write(CACHE + BUCKET)
    terraform.write('space = "internet"\nspare = 1\n', "open.tfvars")
    terraform.init()

    result = nubes("plan", "--", "-var-file", "open.tfvars")
    assert "Created (2) nubes_redis.cache nubes_s3bucket.assets" in result
    assert "External addresses of databases: +1" in result
    assert result.output.count("database-open-to-world") == 1
    assert "Warning: Value for undeclared variable" in result.stderr
    assert f"{binary.name} apply tfplan" in result.stdout
    terraform.run("apply", "tfplan")

    destroy = ("--", "-chdir=work", "-destroy", "-out=gone", "-detailed-exitcode")
    result = nubes("plan", *destroy, cwd=tmp_path, ok=False)
    assert (result.code, result.stderr) == (1, "")
    assert "Deleted (1) nubes_s3bucket.assets" in result
    assert "Do not apply work/gone" in result

    result = nubes("plan", "--accept-loss", "nubes_s3bucket.*", *destroy, cwd=tmp_path, ok=False)
    assert result.code == 2
    assert "Accepted loss: nubes_s3bucket.assets" in result
    assert f"{binary.name} -chdir=work apply gone" in result


def test_options_for_every_command_do_not_reach_those_that_only_read(terraform, nubes):
    terraform.write(BUCKET)
    terraform.apply(converges=False)
    terraform.write(BUCKET + BUCKET.replace("assets", "more"))
    # `show`, `state pull` and `version` refuse this one.
    env = {"TF_CLI_ARGS": "-input=false"}

    assert "Created (1) nubes_s3bucket.more" in nubes("plan", env=env)
    assert "my-org" in nubes("inventory", "--unmanaged", env=env)
    assert "does not report its version" not in nubes("doctor", env=env, ok=None)


@pytest.mark.on("opentofu", "terraform-1.15")
def test_the_variables_that_open_a_plan_are_given_to_show(terraform, nubes, binary, cli_env):
    cli_env["PATH"] = f"{binary.parent}:{cli_env['PATH']}"
    if binary.name == "tofu":
        early = 'variable "early" {}\n' + ENCRYPTION.replace('"a passphrase for this test"', "var.early")
    else:
        early = 'variable "early" { const = true }\nmodule "m" { source = "./${var.early}" }'
    terraform.write(BUCKET + early)
    terraform.write("", "sixteen-letters-or-more/main.tf")
    terraform.write('early = "sixteen-letters-or-more"', "prod.tfvars")
    terraform.init("-var-file=prod.tfvars")

    assert "Created (1)" in nubes("plan", "--", "-var-file", "prod.tfvars")
    assert "Created (1)" in nubes("plan", env={"TF_CLI_ARGS_plan": "-var=early=sixteen-letters-or-more"})


def test_a_file_of_variables_may_be_a_pipe(terraform, cli_env):
    terraform.write(CACHE + 'variable "first" {}\nvariable "second" {}')
    terraform.init()
    command = 'echo "first = 1" | "$0" plan -- -var-file=/dev/stdin -var-file=<(echo "second = 2")'

    assert "Created (1)" in run(["bash", "-c", command, NUBES], terraform.path, cli_env)


def test_drift_is_a_change_for_a_plan_that_only_refreshes(terraform, nubes, cloud):
    terraform.write(REQUIRED + CACHE, "m/main.tf")
    terraform.write('module "m" {\n  source = "./m"\n  count  = 1\n}')
    terraform.apply(converges=False)
    cloud.control.change("cache", {"clusterConfiguration": {"memory": 1024}})

    result = nubes("plan", "--", "-refresh-only", "-detailed-exitcode", ok=False)
    assert result.code == 2
    assert "changed outside of Terraform: module.m[0].nubes_redis.cache" in result
    assert "apply tfplan" in result


def test_no_failure_leaves_a_plan_to_apply(terraform, nubes):
    def fails(code, words, *args, **options):
        (terraform.path / "tfplan").write_bytes(b"PK\x03\x04 the plan of an earlier run")
        result = nubes("plan", *args, ok=False, **options)
        assert (result.code, result.stdout) == (code, ""), result
        assert words in result
        assert not (terraform.path / "tfplan").exists()

    terraform.write(CACHE)
    fails(1, f"{terraform.binary.name} init")
    fails(2, "Neither terraform nor tofu", env={"PATH": str(terraform.path)})
    fails(2, "absent.yaml", "--prices", "absent.yaml")
    fails(1, "absent.yaml", "--prices", "absent.yaml", "--", "-detailed-exitcode")
    terraform.init()
    fails(2, "There is no rule", "--ignore", "no-such-rule")
    # Terraform saves the part of a plan that it has made before this error.
    terraform.write('output "bad" { value = tonumber(nubes_redis.cache.resource_name) }', "bad.tf")
    fails(1, "at bad.tf:1")
    assert "nubes plan -- -chdir" in nubes("plan", "-chdir=.", ok=False)


def test_a_missing_variable_is_asked_for_and_a_secret_one_is_not_shown(terraform, cli_env):
    terraform.write("""
        variable "names" { type = set(string) }
        variable "secret" { sensitive = true }
        resource "terraform_data" "one" { for_each = var.names }
    """)
    terraform.init()
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [NUBES, "plan"], cwd=terraform.path, env=cli_env, preexec_fn=lambda: os.login_tty(terminal)
    )
    os.close(terminal)
    shown = ""
    try:
        for prompt, answer in (("var.names: ", '["a", "b"]\n'), ("var.secret: ", "hunter2\n"), ("apply tfplan", "")):
            while prompt not in shown:
                shown += os.read(screen, 4096).decode(errors="replace")
            if answer:
                os.write(screen, answer.encode())
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(screen)
    assert "Other providers. Created (2)" in shown
    assert '["a", "b"]' in shown
    assert "hunter2" not in shown


def test_ctrl_c_lets_terraform_release_its_lock(terraform, cloud, cli_env):
    terraform.write(CACHE)
    terraform.init()
    cloud.control.add_fault("delay", seconds=20, times=None)
    running = Running([NUBES, "plan"], terraform.path, cli_env)
    lock = terraform.path / ".terraform.tfstate.lock.info"
    wait_until(lambda: lock.exists() and cloud.control.requests())
    running.interrupt()
    result = running.wait()
    assert result.code == 130
    assert "Two interrupts" not in result
    assert not lock.exists()
    assert not (terraform.path / "tfplan").exists()


def test_a_fix_drops_the_plan_that_it_has_made_stale(terraform, nubes):
    for file in STAND.glob("*.tf"):
        terraform.write(file.read_text().replace("avi        = true", "avi        = false"), file.name)
    terraform.init()
    result = nubes("plan", "--fix", "--yes", "--format", "json", ok=False)
    assert (result.code, result.json()["counts"]["error"]) == (1, 1)
    assert (terraform.path / "main.tf").read_text() == (STAND / "main.tf").read_text()
    assert not (terraform.path / "tfplan").exists()


def test_a_rename_fails_the_plan_and_still_gets_its_moved_block(terraform, nubes):
    terraform.write(BUCKET)
    terraform.apply(converges=False)
    terraform.write(BUCKET.replace('"assets" {', '"files" {'))
    result = nubes("plan", "--format", "markdown", "--fix", "--yes", ok=False)
    assert result.code == 1
    assert not (terraform.path / "tfplan").exists()
    (code,) = (block.content for block in MarkdownIt().parse(result.stdout) if block.type == "fence")
    assert unwrap(code) == "moved { from = nubes_s3bucket.assets to = nubes_s3bucket.files }"
    assert "Moved (1) nubes_s3bucket.files (from nubes_s3bucket.assets)" in nubes("plan")


def test_the_findings_of_the_provider_count_where_the_review_cannot_read_the_account(terraform, nubes):
    terraform.write(CACHE.replace('"cache"\n', '"cache"\nstartup_configuration = { resource_realm = "nowhere" }\n'))
    terraform.init()
    result = nubes("plan", "--offline", ok=False)
    assert result.code == 1
    assert "rule: realm-not-offered" in result.stderr


def test_a_replacement_with_a_mistyped_name_is_stopped_though_its_loss_is_accepted(terraform, nubes):
    replaceable = BUCKET.replace("bucket_name", "allow_replace = true\n      bucket_name")
    terraform.write(replaceable)
    terraform.apply(converges=False)
    renamed = replaceable.replace('= "assets"', '= "files"')

    terraform.write(renamed)
    assert "Replaced (1)" in nubes("plan", "--accept-loss", "*")

    terraform.write(renamed.replace("my-s3", "my-s33"))
    result = nubes("plan", "--accept-loss", "*", ok=False)
    assert result.code == 1
    assert "my-s33" in result
    assert "Do not apply tfplan" in result
