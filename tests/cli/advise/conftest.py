"""Real plans, made once for all the tests of `nubes advise`."""

import asyncio
import shutil
from pathlib import Path

import pytest

from nubes.catalog.catalog import load_catalog
from nubes.emulator.sample import seed_sample
from nubes.emulator.server import serve_in_thread
from nubes.tools.advise.review import Options, review_plan_file
from tests.support import Workspace, private_environment

STAND = Path(__file__).parents[3] / "examples" / "stand"


@pytest.fixture(scope="session")
def record(tmp_path_factory, default_binary, mirror):
    """Plans some files on the sample account, and gives their folder, with tfplan and plan.json."""

    def make(files, *args, apply_first=False):
        root = tmp_path_factory.mktemp("recorded")
        with serve_in_thread() as cloud:
            seed_sample(cloud.control)
            env = private_environment(root / "home", mirror)
            env |= {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "NUBES_POLL_INTERVAL": "50ms"}
            terraform = Workspace(default_binary, root / "work", env)
            for name, text in files.items():
                terraform.write(text, name)
            if apply_first:
                terraform.apply(converges=False)
            terraform.plan("-out=tfplan", *args)
            (terraform.path / "plan.json").write_text(terraform.run("show", "-json", "tfplan").stdout, "utf-8")
        return terraform.path

    return make


@pytest.fixture
def bring(tmp_path, cloud):
    """Copies a recorded folder to where `nubes` runs, and gives this test's cloud the sample account."""

    def copy(recorded):
        seed_sample(cloud.control)
        return shutil.copytree(recorded, tmp_path / "work", symlinks=True, dirs_exist_ok=True)

    return copy


@pytest.fixture(scope="session")
def broken_stand(record):
    files = {file.name: file.read_text() for file in STAND.glob("*.tf")}
    files["main.tf"] = files["main.tf"].replace("need_enable_avi        = true", "need_enable_avi        = false")
    return record(files)


@pytest.fixture
def stand(bring, broken_stand):
    """examples/stand with its balancer off, planned."""
    return bring(broken_stand)


@pytest.fixture
def review(monkeypatch, cli_env, tmp_path):
    """Reviews work/plan.json in this process, and gives the report. `env` changes the variables."""

    def run(env=None, **options):
        with monkeypatch.context() as patch:
            for name, value in (cli_env | (env or {})).items():
                patch.setenv(name, value)
            patch.chdir(tmp_path / "work")
            return asyncio.run(review_plan_file(load_catalog(), Path("plan.json"), Options(**options)))

    return run
