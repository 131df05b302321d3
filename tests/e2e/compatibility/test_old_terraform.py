"""The features of newer CLIs are in the schema, and must not shut out a team that stays on Terraform 1.5."""

import shutil
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample
from tests.support.outcome import jobs, statuses

STAND = Path(__file__).parents[3] / "examples/stand"


@pytest.mark.on("terraform-1.5")
def test_the_stand_is_built_changed_and_frozen(terraform, cloud):
    seed_sample(cloud.control)
    for file in STAND.glob("*.tf"):
        shutil.copy(file, terraform.path)

    assert list(terraform.apply().changes.values()) == ["create"] * 5
    assert '"terraform_version": "1.5.' in (terraform.path / "terraform.tfstate").read_text()
    assert terraform.outputs()
    assert all(terraform.outputs().values())
    cloud.control.clear_logs()

    terraform.write((STAND / "main.tf").read_text().replace("count = 2", "count = 3"))
    terraform.apply(converges=False)
    assert jobs(cloud) == {"stand-cluster": ["modify"]}

    terraform.destroy()
    assert statuses(cloud) == {"stand-vdc": "suspended", "stand-edge": "running", "stand-cluster": "suspended"}
