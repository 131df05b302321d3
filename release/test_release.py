"""What `make dist` built, and the last commit, installed as users install them. Run by `make dist-check`."""

import hashlib
import json
import os
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from nubes import __version__
from nubes.emulator.sample import seed_sample
from nubes.emulator.server import serve_in_thread
from nubes.tools.install.mirror import DEFAULT_ADDRESS
from nubes.tools.install.terraform import find_terraform
from tests.support import NUBES, Running, Workspace, private_environment, run

ROOT = Path(__file__).parents[1]
DIST = ROOT / "dist"
PACKED = DIST / "mirror" / DEFAULT_ADDRESS
DEMO_ENDS = "fixed with no write"

pytestmark = pytest.mark.timeout(1200)


def built(folder, pattern):
    found = list(folder.glob(pattern))
    assert len(found) == 1, f"{folder} should hold one {pattern}. Run `make dist` first."
    return found[0]


def slowly(args, cwd, env):
    return Running(args, cwd, env).wait(ok=True, timeout=900)


def test_the_checksums_cover_every_file():
    files = [built(DIST, "*.whl"), built(DIST, "*.tar.gz"), built(PACKED, "*.zip")]
    expected = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}" for file in files]
    assert (DIST / "SHA256SUMS").read_text().splitlines() == expected


def test_the_sdist_holds_no_local_leftovers():
    with tarfile.open(built(DIST, "*.tar.gz")) as archive:
        folders = {part for name in archive.getnames() for part in Path(name).parts}
    assert "stand" in folders
    assert not folders & {".venv", ".terraform", "build", "dist", "__pycache__"}


def test_the_wheel_holds_the_data_files():
    with zipfile.ZipFile(built(DIST, "*.whl")) as archive:
        names = set(archive.namelist())
    stand = {f"nubes/tools/demo/stand/{file.name}" for file in (ROOT / "examples/stand").glob("*.tf")}
    assert stand
    assert names >= {*stand, "nubes/emulator/scenarios/harsh.yaml", "nubes/catalog/data/compiled.json"}


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_from_a_new_virtual_environment(source, tmp_path):
    requirement = built(DIST, "*.whl") if source == "wheel" else f"git+{ROOT.as_uri()}"
    slowly([sys.executable, "-m", "venv", "venv"], tmp_path, os.environ)
    slowly([tmp_path / "venv/bin/pip", "install", requirement], tmp_path, os.environ)
    assert run([tmp_path / "venv/bin/nubes", "--version"], tmp_path, os.environ).stdout == f"nubes {__version__}\n"
    assert DEMO_ENDS in slowly([tmp_path / "venv/bin/nubes", "demo"], tmp_path, os.environ)


def test_make_demo_needs_no_terraform(tmp_path):
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("make", "touch", "rm"):
        (programs / name).symlink_to(shutil.which(name))
    run(["git", "clone", "--quiet", ROOT, "clone"], tmp_path, os.environ)
    env = os.environ | {"PATH": str(programs), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    python = Path(sys.executable).resolve()
    result = slowly([programs / "make", "demo", f"PYTHON={python}"], tmp_path / "clone", env)
    assert "$ tofu apply" in result
    assert DEMO_ENDS in result


@pytest.fixture
def runner(tmp_path):
    """The stand on a machine that has the zip and Terraform, and an empty PATH."""
    with serve_in_thread() as cloud:
        seed_sample(cloud.control)
        env = private_environment(tmp_path / "home", DIST / "mirror")
        env |= {"PATH": str(tmp_path / "home"), "NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token}
        workspace = Workspace(find_terraform(), tmp_path / "work", env)
        for file in (ROOT / "examples/stand").glob("*.tf"):
            shutil.copy(file, workspace.path)
        yield workspace
        workspace.close()


def test_the_zip_applies_the_stand_with_no_python(runner):
    assert "need_enable_avi" in plan_with_the_balancer_off(runner)
    assert list(runner.apply().changes.values()) == ["create"] * 5
    (archive,) = json.loads((PACKED / f"{__version__}.json").read_text())["archives"].values()
    assert archive["hashes"][0] in (runner.path / ".terraform.lock.hcl").read_text()


def plan_with_the_balancer_off(workspace):
    override = workspace.write('resource "nubes_vc_nsxt" "main" {\n  need_enable_avi = false\n}\n', "override.tf")
    error = workspace.plan(env={"NUBES_PREFLIGHT": "strict"}, ok=False).error
    override.unlink()
    return error


def test_one_lock_file_can_serve_the_package_and_the_zip(runner, tmp_path):
    env = private_environment(tmp_path / "laptop")
    run([NUBES, "install"], tmp_path, env)
    laptop = Workspace(runner.binary, runner.path, env)
    laptop.init()
    laptop.run("providers", "lock", f"-fs-mirror={DIST / 'mirror'}")
    for machine in (runner, laptop):
        shutil.rmtree(machine.path / ".terraform")
        machine.init("-lockfile=readonly")
        machine.validate()
