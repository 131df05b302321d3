"""A package that is not the version which the mirror and the lock file name."""

import shutil

import pytest

from nubes import __version__
from nubes.tools.install import lock_file
from nubes.tools.install import mirror as mirrors
from tests.support import NUBES, Workspace, private_environment, run

EARLIER, LATER = "0.0.7", "99.0.0"
ADDRESS = mirrors.Address.parse(mirrors.DEFAULT_ADDRESS)
BUCKET = 'resource "nubes_s3" "files" {\n  resource_name = "files"\n  display_name = "Acme"\n}\n'


def write_lock(folder, version, address=ADDRESS, hashes=None):
    hashes = hashes or lock_file._launcher_hash(address, version)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / lock_file.NAME).write_text(
        'provider "registry.terraform.io/hashicorp/null" {\n  version = "3.2.4"\n  hashes = [\n    "h1:x",\n  ]\n}\n\n'
        f'provider "{address}" {{\n  version     = "{version}"\n  constraints = ">= 0.0.1"\n'
        f'  hashes = [\n    "{hashes}",\n  ]\n}}\n'
    )
    return folder / lock_file.NAME


def warnings_of(result):
    return [warning for warning in result.warnings if "the lock file names" in warning.summary]


@pytest.mark.also_opentofu
def test_an_upgraded_package_keeps_working_and_its_advice_ends_the_warning(binary, cli_env, mirror, tmp_path):
    env = {name: value for name, value in cli_env.items() if name != "TF_CLI_CONFIG_FILE"}
    plugins = tmp_path / "home/.terraform.d/plugins"
    mirrors.install(plugins, ADDRESS, EARLIER, mirrors.installed(mirror)[0].plugin)
    workspace = Workspace(binary, tmp_path / "work", env)
    workspace.write(BUCKET)
    workspace.init()

    planned = run([binary, "-chdir=work", "plan", "-json"], tmp_path, env)
    (warning,) = warnings_of(planned)
    assert planned.changes == {"nubes_s3.files": "create"}
    assert warning.summary == f"The Nubes provider is version {__version__}, but the lock file names {EARLIER}"
    assert "run `nubes install` and `terraform init -upgrade`" in warning

    run([NUBES, "install"], workspace.path, env)
    workspace.init("-upgrade")
    assert not warnings_of(workspace.plan())


def test_a_new_runner_passes_init_with_the_lock_file_of_an_earlier_release(binary, tmp_path):
    env = private_environment(tmp_path / "home")
    mirrors.install(tmp_path / "home/.terraform.d/plugins", ADDRESS, EARLIER, tmp_path / "gone")
    workspace = Workspace(binary, tmp_path / "clone/envs/prod", env)
    workspace.init()
    for folder in (tmp_path / "home/.terraform.d", workspace.path / ".terraform"):
        shutil.rmtree(folder)

    installed = run([NUBES, "install"], tmp_path / "clone", env)
    assert f"envs/prod/.terraform.lock.hcl names {ADDRESS} {EARLIER}" in installed.stderr
    assert f"Installed {ADDRESS} v{EARLIER}" in workspace.init("-lockfile=readonly")
    report = run([NUBES, "doctor", "--offline", "--json"], workspace.path, env, ok=None).json()
    (check,) = [check for check in report["checks"] if check["id"] == "installation.lock_file"]
    assert (check["status"], "init -upgrade" in check["remedy"]) == ("warning", True)


def test_a_release_with_its_own_installation_is_left_alone_and_a_later_one_is_not_faked(tmp_path):
    write_lock(tmp_path / "project/old", EARLIER)
    write_lock(tmp_path / "project/new", LATER)
    write_lock(tmp_path / "project/.terraform/modules/m", "0.0.1")
    mirrors.install(tmp_path / "mirror", ADDRESS, EARLIER, NUBES)

    (locked,) = lock_file.keep_installable(tmp_path / "project", tmp_path / "mirror", ADDRESS, mirrors.find_plugin())
    assert [(entry.version, entry.plugin) for entry in mirrors.installed(tmp_path / "mirror")] == [(EARLIER, NUBES)]
    assert str(lock_file.version_warning(locked).remedies[0]).startswith(f"To use {LATER}, install that version")


@pytest.mark.parametrize(
    ("version", "address", "hashes", "advice"),
    [
        (__version__, mirrors.DEFAULT_ADDRESS, None, None),
        (EARLIER, mirrors.DEFAULT_ADDRESS, None, "`nubes install` and"),
        (EARLIER, "corp.example/infra/nubes", None, "`nubes install --address corp.example/infra/nubes` and"),
        ("1.0.7", "repinoid/nubes", None, None),
        (EARLIER, "someone/nubes", "h1:of another provider", None),
        ("not a version", mirrors.DEFAULT_ADDRESS, None, None),
    ],
)
def test_only_another_release_of_this_package_is_reported(tmp_path, version, address, hashes, advice):
    file = write_lock(tmp_path, version, mirrors.Address.parse(address), hashes)
    warnings = lock_file.version_warnings(file)
    assert [advice in str(warning) for warning in warnings] == ([True] if advice else [])
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert lock_file.version_warnings(file) == warnings


@pytest.mark.parametrize("content", [None, b"", b"\xff\x00\xfe", b'provider "../.." {\n}\nprovider "a/b" {\n}'])
def test_a_missing_or_damaged_lock_file_is_left_to_terraform(tmp_path, content):
    if content is not None:
        (tmp_path / lock_file.NAME).write_bytes(content)
    assert lock_file.version_warnings(tmp_path / lock_file.NAME) == []
