"""The shell steps of examples/ci/github.yml, with a stand-in for `gh` that prints the comment."""

import pytest
import yaml

from tests.cli.advise.conftest import STAND
from tests.support import NUBES, run

JOB = yaml.safe_load((STAND.parent / "ci/github.yml").read_text())["jobs"]["advise"]
STEPS = {step.get("name"): step.get("run") for step in JOB["steps"]}


@pytest.fixture
def job(cli_env, default_binary, tmp_path):
    """Runs the job on the folder `work`, and gives its exit code and its comment."""
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "terraform").symlink_to(default_binary)
    (programs / "nubes").symlink_to(NUBES)
    (programs / "gh").write_text('#!/bin/sh\ncat "$5"\n')
    (programs / "gh").chmod(0o755)
    env = cli_env | JOB["env"] | {"PATH": f"{programs}:{cli_env['PATH']}", "CONFIGURATION": "work", "PULL_REQUEST": "1"}

    def run_job(**variables):
        review = run(["bash", "-ec", STEPS["Plan and review"]], tmp_path, env | variables, ok=None)
        return review.code, run(["bash", "-ec", STEPS["Comment"]], tmp_path, env)

    return run_job


@pytest.mark.parametrize(("expired", "code", "words"), [(False, 1, "`work/main.tf:"), (True, 2, "did not run")])
def test_the_job_fails_and_still_comments(stand, job, cloud, expired, code, words):
    if expired:
        cloud.control.expire_token()
    ended, comment = job()
    assert ended == code
    assert words in comment


def test_a_loss_fails_the_job_until_the_description_accepts_it(terraform, job, cloud):
    cloud.control.seed("s3", "my-s3")
    terraform.write("""
        resource "nubes_s3bucket" "logs" {
          for_each      = toset(["a b"])
          resource_name = "logs"
          s3_user_uid   = "my-s3"
          bucket_name   = "logs"
        }
    """)
    terraform.apply(converges=False)
    terraform.write("")
    ended, comment = job(DESCRIPTION="")
    assert ended == 1
    assert "**Deleted (1)**" in comment

    description = 'Drops the logs.\r\n\r\nAccept-loss: nubes_s3bucket.logs["a b"]\r\nThanks'
    ended, comment = job(DESCRIPTION=description, PRICES=str(STAND.parent / "prices/made-up.yaml"))
    assert ended == 0
    assert "**Accepted loss:**" in comment
    assert "Monthly cost" in comment
