"""What `make dist` built, and the last commit, installed as users install them. Run by `make dist-check`."""

import hashlib
import json
import os
import re
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
import trustme

from nubes import __version__
from nubes.advisor.rules import RULES
from nubes.emulator.sample import seed_sample
from nubes.emulator.server import serve_in_thread
from nubes.tools.install.mirror import DEFAULT_ADDRESS
from nubes.tools.install.terraform import find_opentofu, find_terraform
from tests.e2e.registry.loopback import (
    assert_installs_and_applies,
    assert_tampering_is_refused,
    needs_registry,
    new_keyring,
    serve_registry,
)
from tests.faults.network import server_context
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
    files = [built(DIST, "*.whl"), built(DIST, "*.tar.gz"), built(DIST, "*.zip")]
    expected = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}" for file in files]
    assert (DIST / "SHA256SUMS").read_text().splitlines() == expected
    assert built(PACKED, "*.zip").read_bytes() == files[-1].read_bytes()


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


def test_the_zip_holds_the_data_files_of_the_wheel():
    with zipfile.ZipFile(built(DIST, "*.whl")) as wheel, zipfile.ZipFile(built(DIST, "*.zip")) as archive:
        unused = re.compile(r"nubes/(emulator|tools/demo)/.*|.*\.(py|pyi|po|pot)")
        data = [name for name in wheel.namelist() if name.startswith("nubes/") and not unused.fullmatch(name)]
        compiled = ("catalog/data/compiled.json", "provider/compiled_schemas.json", "locale/ru/LC_MESSAGES/nubes.mo")
        assert {f"nubes/{name}" for name in compiled} <= set(data)
        assert [name for name in data if archive.read(f"_internal/{name}") != wheel.read(name)] == []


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


@needs_registry
@pytest.mark.parametrize("find", [find_terraform, find_opentofu])
def test_init_takes_the_zip_from_a_registry_unless_it_was_tampered_with(find, tmp_path):
    (tmp_path / "release").mkdir()
    shutil.copy(built(DIST, "*.zip"), tmp_path / "release")
    with new_keyring() as keyring, serve_in_thread() as cloud:
        keyring.generate("owner")
        keyring.generate("stranger")
        keyring.index(tmp_path / "release", "owner")
        with serve_registry(tmp_path / "release", keyring.public_key("owner")) as registry:
            stand = registry.stand(find(), tmp_path, cloud, tmp_path / "no programs")
            assert_installs_and_applies(registry, stand)

            shutil.rmtree(stand.path / ".terraform")
            (stand.path / ".terraform.lock.hcl").unlink()
            assert_tampering_is_refused(registry, stand, keyring)


def test_the_command_that_init_has_unpacked_plans_and_advises_with_no_python(runner, tmp_path):
    runner.init()
    (tmp_path / "home/nubes").symlink_to(built(runner.path, ".terraform/providers/*/*/*/*/*/nubes"))
    (tmp_path / "home" / runner.binary.name).symlink_to(runner.binary)

    def nubes(*args, ok=True):
        return run(["nubes", *args], runner.path, runner.env, ok)

    assert nubes("--version").stdout == f"nubes {__version__}\n"
    assert "advise" in nubes("--help")
    runner.write('resource "nubes_vc_nsxt" "main" {\n  need_enable_avi = false\n}\n', "override.tf")
    assert "need_enable_avi" in nubes("plan", ok=False)
    report = nubes("advise", "tfplan", "--format", "json").json()
    assert report["findings"]
    assert report == run([NUBES, "advise", "tfplan", "--format", "json"], runner.path, runner.env).json()

    # An unknown id is refused, so this fails if the zip does not find a module of rules.
    every_rule = [f"--ignore={rule.id}" for rule in RULES]
    assert not nubes("advise", "tfplan", "--format", "json", *every_rule).json()["findings"]
    assert nubes("advise", "tfplan", "--ignore=no-such-rule", ok=False).code == 2
    # Terraform checks the folder's hash again, so nothing may have been written there.
    runner.validate()


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("zip") / "моя папка"
    run(["unzip", "-q", built(DIST, "*.zip"), "-d", folder], DIST, os.environ)
    return folder


def test_the_zips_command_installs_the_launcher_that_the_package_does(unpacked, runner, tmp_path):
    env = private_environment(tmp_path / "laptop")
    run([NUBES, "install"], tmp_path, env)
    Workspace(runner.binary, runner.path, env).init()
    shutil.rmtree(runner.path / ".terraform")

    del runner.env["TF_CLI_CONFIG_FILE"]
    run([unpacked / "nubes", "install"], runner.path, runner.env)
    runner.init("-lockfile=readonly")
    assert len(runner.plan().changes) == 5


@pytest.mark.parametrize("args", [["--help"], ["advise", "missing.json"]])
def test_the_zip_speaks_russian_as_the_package_does(unpacked, tmp_path, args):
    def output(program, language):
        env = private_environment(tmp_path) | {"NUBES_LANGUAGE": language}
        return run([program, *args], tmp_path, env, ok=None).output

    assert output(unpacked / "nubes", "ru") == output(NUBES, "ru") != output(NUBES, "en")


@pytest.mark.parametrize("command", ["demo", "emulator"])
def test_a_command_that_the_zip_lacks_says_so(unpacked, tmp_path, command):
    result = run([unpacked / "nubes", command], tmp_path, private_environment(tmp_path), ok=False)
    assert (result.code, "The zip does not have this command" in result) == (2, True)


def test_terraform_does_not_inherit_the_zips_libraries(unpacked, tmp_path):
    (tmp_path / "terraform").write_text(f"#!/bin/sh\nexport -p > '{tmp_path}/inherited'\n")
    (tmp_path / "terraform").chmod(0o755)
    env = {"HOME": str(tmp_path), "PATH": str(tmp_path), "LD_LIBRARY_PATH": "/the/users/own"}
    run([unpacked / "nubes", "doctor", "--offline"], tmp_path, env, ok=None)
    inherited = (tmp_path / "inherited").read_text()
    assert "_internal" not in inherited
    assert "_PYI_" not in inherited
    assert sys.platform != "linux" or "/the/users/own" in inherited


def test_the_zip_checks_certificates(unpacked, tmp_path):
    authority = trustme.CA()
    (tmp_path / "certs").mkdir()
    authority.cert_pem.write_to_path(tmp_path / "certs/corporate.pem")

    def status(**variables):
        env = {"HOME": str(tmp_path), "PATH": "", "NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": "stale"}
        report = run([unpacked / "nubes", "doctor", "--json"], tmp_path, env | variables, ok=None).json()
        return next(check["status"] for check in report["checks"] if check["id"] == "connection.tls")

    with serve_in_thread(tls=server_context(authority)) as cloud:
        assert (status(), status(SSL_CERT_DIR=str(tmp_path / "certs"))) == ("failed", "ok")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has glibc")
def test_the_zip_needs_no_newer_glibc_than_promised(unpacked):
    floor = os.environ.get("GLIBC_FLOOR") or os.confstr("CS_GNU_LIBC_VERSION").split()[1]
    content = (path.read_bytes() for path in unpacked.rglob("*") if path.is_file())
    needed = {int(minor) for each in content for minor in re.findall(rb"\0GLIBC_2\.(\d+)", each)}
    assert max(needed) <= int(floor.split(".")[1])
