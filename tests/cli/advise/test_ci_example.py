"""The shell steps of examples/ci/github.yml, with a stand-in for `gh` that prints the comment."""

import pytest
import yaml

from tests.cli.advise.conftest import STAND
from tests.support import NUBES, run

JOB = yaml.safe_load((STAND.parent / "ci/github.yml").read_text())["jobs"]["advise"]
STEPS = {step.get("name"): step.get("run") for step in JOB["steps"]}


@pytest.mark.parametrize(("expired", "code", "words"), [(False, 1, "`work/main.tf:"), (True, 2, "did not run")])
def test_the_job_fails_and_still_comments(stand, cli_env, cloud, default_binary, tmp_path, expired, code, words):
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "terraform").symlink_to(default_binary)
    (programs / "nubes").symlink_to(NUBES)
    (programs / "gh").write_text('#!/bin/sh\ncat "$5"\n')
    (programs / "gh").chmod(0o755)
    env = cli_env | JOB["env"] | {"PATH": f"{programs}:{cli_env['PATH']}", "CONFIGURATION": "work", "PULL_REQUEST": "1"}
    if expired:
        cloud.control.expire_token()
    assert run(["bash", "-ec", STEPS["Plan and review"]], tmp_path, env, ok=False).code == code
    assert words in run(["bash", "-ec", STEPS["Comment"]], tmp_path, env)
