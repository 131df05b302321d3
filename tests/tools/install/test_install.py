"""`nubes install`, followed by a real `init`."""

import hashlib
import shutil

import pytest

from nubes import __version__
from nubes.tools.install import mirror as mirrors
from tests.faults.network import connect_proxy
from tests.support import NUBES, Workspace, private_environment, run

REQUIRE = 'terraform {\n  required_providers {\n    nubes = { source = "%s", version = "%s" }\n  }\n}\n'
PROVIDER = 'provider "nubes" {}\n'

pytestmark = pytest.mark.cli


def install(env, *args, ok=True):
    return run([NUBES, "install", *args], env["HOME"], env, ok)


@pytest.fixture
def env(tmp_path):
    return private_environment(tmp_path / "home")


@pytest.mark.also_opentofu
@pytest.mark.parametrize(
    ("args", "source", "version"),
    [
        ([], mirrors.DEFAULT_ADDRESS, __version__),
        (["--address", "registry.terraform.io/repinoid/nubes", "--version", "1.2.3"], "repinoid/nubes", "~> 1.2"),
    ],
    ids=["default", "go-provider"],
)
def test_init_needs_no_configuration(binary, env, tmp_path, args, source, version):
    assert install(env, *args).stderr == ""
    workspace = Workspace(binary, tmp_path / "work", env)
    workspace.write(REQUIRE % (source, version) + PROVIDER)
    schemas = workspace.run("providers", "schema", "-json").json()["provider_schemas"]
    assert "nubes_vc_vdc" in next(iter(schemas.values()))["resource_schemas"]


def test_the_lock_file_holds_on_another_machine_and_platform(binary, env, tmp_path):
    install(env)
    mine = Workspace(binary, tmp_path / "mine", env)
    mine.write(PROVIDER)
    mine.init()
    lock = (mine.path / ".terraform.lock.hcl").read_text()

    # The colleague has another home, with a space in it, and the plugin at another path.
    their_env = private_environment(tmp_path / "their home")
    their_mirror = tmp_path / "their home/.terraform.d/plugins"
    their_plugin = shutil.copy(mirrors.find_plugin(), tmp_path / "their home")
    mirrors.install(their_mirror, mirrors.Address.parse(mirrors.DEFAULT_ADDRESS), __version__, their_plugin)
    theirs = Workspace(binary, tmp_path / "theirs", their_env)
    theirs.write(PROVIDER)
    theirs.write(lock, ".terraform.lock.hcl")
    theirs.init("-lockfile=readonly")
    theirs.validate()

    platforms = [f"-platform={platform}" for platform in mirrors.PLATFORMS]
    theirs.run("providers", "lock", f"-fs-mirror={their_mirror}", *platforms)
    assert (theirs.path / ".terraform.lock.hcl").read_text() == lock


def test_the_launcher_never_changes():
    assert (
        hashlib.sha256(mirrors.LAUNCHER).hexdigest()
        == "463e1e19d8d7efb2cc8bfe3275fa64c5892be814d63b62b472f4d38cdba1e2dd"
    )


def test_a_stale_pointer_falls_back_to_path_and_then_explains(binary, env, tmp_path):
    folder = tmp_path / "home/.terraform.d/plugins"
    mirrors.install(folder, mirrors.Address.parse(mirrors.DEFAULT_ADDRESS), "1.0.0", tmp_path / "gone")
    workspace = Workspace(binary, tmp_path / "work", env)
    workspace.write(PROVIDER)
    workspace.validate(env={"PATH": str(NUBES.parent)})
    assert "run 'nubes install' again" in workspace.validate(ok=False, env={"PATH": str(tmp_path)})


def test_the_advice_for_another_folder_works_as_printed(binary, env, tmp_path):
    advice = install(env, "--dir", "зеркало 1").stderr
    (tmp_path / "home/.terraformrc").write_text(advice[advice.index("provider_installation") :])
    assert install(env, "--dir", "зеркало 1").stderr == ""
    workspace = Workspace(binary, tmp_path / "work", env)
    assert f"Installed {mirrors.DEFAULT_ADDRESS}" in workspace.init()


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--address", "../../etc"], "is not a provider address"),
        (["--version", "1.*"], "is not a provider version"),
        (["--dir", "file/mirror"], "Choose another folder with --dir"),
    ],
)
def test_bad_arguments_write_nothing(env, tmp_path, args, message):
    (tmp_path / "home/file").touch()
    result = install(env, *args, ok=False)
    assert (result.code, message in result) == (2, True)
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["file"]


def test_another_provider_in_the_mirror_is_not_overwritten(env, tmp_path):
    theirs = tmp_path / "m/registry.terraform.io/repinoid/nubes/1.2.3/linux_amd64/terraform-provider-nubes_v1.2.3"
    theirs.parent.mkdir(parents=True)
    theirs.write_bytes(b"a Go binary")
    result = install(env, "--dir", tmp_path / "m", "--address", "repinoid/nubes", "--version", "1.2.3", ok=False)
    assert "which `nubes install` did not write" in result
    assert [path.read_bytes() for path in (tmp_path / "m").rglob("*") if path.is_file()] == [b"a Go binary"]


def test_the_version_of_another_stand_gets_a_warning_and_no_request_is_made(env, cloud):
    # The proxy is ours, and tunnels to the emulator alone, so not even a mistake could reach the default endpoint.
    with connect_proxy(cloud.port) as proxy:
        env |= {"HTTPS_PROXY": proxy.url, "NUBES_API_TOKEN": cloud.token}
        warned = install(env, "--version", "3.0.4")
        quiet = install(env | {"NUBES_API_ENDPOINT": cloud.url}, "--version", "3.0.4")
    assert "3.x means the TEST stand" in warned.stderr
    assert "Installed" in warned.stdout
    assert (quiet.stderr, proxy.tunnels, cloud.control.requests()) == ("", [], [])


def test_version(env, tmp_path):
    assert run([NUBES, "--version"], tmp_path, env).stdout == f"nubes {__version__}\n"


def test_completion_offers_subcommands(env, tmp_path):
    typed = {"_NUBES_COMPLETE": "complete_bash", "COMP_WORDS": "nubes catalog s", "COMP_CWORD": "2"}
    assert run([NUBES], tmp_path, env | typed).stdout.split() == ["sync"]
