"""Fixtures for tests through the real CLI. NUBES_TEST_TERRAFORM names another binary to run them on."""

import gc
import os
import shutil
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from nubes import __version__
from nubes.tools.install import mirror as mirrors
from nubes.tools.install.terraform import fetch_terraform, find_opentofu, find_terraform
from tests.support import NUBES, Workspace, private_environment, run
from tests.support.fork_server import forking_plugin

# The same few examples each time. `make fuzz` takes the other profile.
_PATIENT = settings(deadline=None, suppress_health_check=list(HealthCheck))
settings.register_profile("seeded", _PATIENT, max_examples=100, derandomize=True, database=None)
settings.register_profile("fuzz", _PATIENT, max_examples=int(os.environ.get("NUBES_FUZZ_EXAMPLES", "20000")))
settings.load_profile("seeded")

_CLI_FIXTURES = {"binary", "default_binary", "mirror", "cold_mirror", "cli_env"}
# Certificates and Go's garbage collector are a third of a small plan. Cold starts and tests/plugin run with both.
_CHEAP_LAUNCHES = {"TF_DISABLE_PLUGIN_TLS": "1", "GOGC": "off", "GOMEMLIMIT": "512MiB"}


def pytest_configure(config):
    # A shell's background job ignores SIGINT, and the commands that tests interrupt would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    # Tests read English, whatever the locale. Some of them drop every NUBES_* variable.
    os.environ["LANGUAGE"] = "en"
    os.environ.pop("NUBES_LANGUAGE", None)
    config.addinivalue_line("markers", "cli: runs the real Terraform or `nubes` command; set by their fixtures")
    config.addinivalue_line("markers", "services: needs SeaweedFS, llama.cpp or PostgreSQL")
    config.addinivalue_line("markers", "also_opentofu: runs once on Terraform and once on OpenTofu")
    config.addinivalue_line("markers", 'on(*binaries): runs on each of "terraform", "opentofu", "terraform-1.15"...')
    config.addinivalue_line("markers", "real_cli: a provider test that needs what the stand-in for Terraform lacks")
    config.addinivalue_line("markers", "cold_start: launches the plugin as users do, not from the fork server")
    config.addinivalue_line("markers", "slow: needs no Terraform, but is too long for `make quick`")


def pytest_generate_tests(metafunc):
    markers = {marker.name for marker in metafunc.definition.iter_markers()}
    binaries = ["terraform", "opentofu"] if "also_opentofu" in markers else ["terraform"]
    if "on" in markers:
        binaries = list(metafunc.definition.get_closest_marker("on").args)
    if "driver" in metafunc.fixturenames:
        needs_cli = markers & {"real_cli", "on"} or _CLI_FIXTURES & set(metafunc.fixturenames)
        real = [pytest.param(name, marks=pytest.mark.cli) for name in binaries]
        metafunc.parametrize("driver", real if needs_cli else ["standin", *real])
    elif markers & {"also_opentofu", "on"}:
        metafunc.parametrize("binary", binaries, indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if _CLI_FIXTURES & set(item.fixturenames):
            item.add_marker("cli")


def pytest_collection_finish():
    # The sweep makes many short-lived objects, and each full collection would walk all collected tests again.
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)


@pytest.fixture(scope="session")
def default_binary():
    chosen = os.environ.get("NUBES_TEST_TERRAFORM")
    if not chosen:
        return find_terraform()
    found = shutil.which(chosen)
    assert found, f"NUBES_TEST_TERRAFORM={chosen} is not a program"
    return Path(found).absolute()


@pytest.fixture
def binary(request, default_binary):
    chosen = request.getfixturevalue("driver") if "driver" in request.fixturenames else getattr(request, "param", None)
    if chosen and chosen.startswith("terraform-"):
        return fetch_terraform(chosen.removeprefix("terraform-"))
    if chosen != "opentofu":
        return default_binary
    if default_binary.name == "tofu" and not request.node.get_closest_marker("on"):
        pytest.skip("the other run of this test is on OpenTofu already")
    return find_opentofu()


@pytest.fixture(scope="session")
def mirror(tmp_path_factory):
    """Its launcher gets each plugin from the fork server."""
    folder = tmp_path_factory.mktemp("mirror")
    with forking_plugin(private_environment(tmp_path_factory.mktemp("home"))) as program:
        mirrors.install(folder, mirrors.Address.parse(mirrors.DEFAULT_ADDRESS), __version__, program)
        yield folder


@pytest.fixture(scope="session")
def cold_mirror(tmp_path_factory):
    """As users have it: each launch starts Python."""
    folder = tmp_path_factory.mktemp("mirror")
    home = tmp_path_factory.mktemp("home")
    run([NUBES, "install", "--dir", folder], home, private_environment(home))
    return folder


@pytest.fixture
def cloud():
    """A fresh emulator whose jobs end at once, behind the strictest header filter."""
    from nubes.emulator.server import serve_in_thread

    with serve_in_thread(switches={"header_filter": "both"}) as emulator:
        yield emulator


@pytest.fixture
def harsh_cloud(cloud):
    """The same emulator, under the shipped scenario `harsh`."""
    from nubes.emulator.scenario import apply_scenario, find_scenario

    apply_scenario(cloud.control, find_scenario("harsh"))
    return cloud


@pytest.fixture
def cli_env(request, tmp_path, cloud):
    """The environment that `terraform` and `nubes` share. A test may change it."""
    if request.node.get_closest_marker("cold_start"):
        env = private_environment(tmp_path / "home", request.getfixturevalue("cold_mirror"))
    else:
        env = private_environment(tmp_path / "home", request.getfixturevalue("mirror")) | _CHEAP_LAUNCHES
    return env | {
        "NUBES_API_ENDPOINT": cloud.url,
        "NUBES_API_TOKEN": cloud.token,
        "NUBES_POLL_INTERVAL": "50ms",
    }


@pytest.fixture
def new_workspace(tmp_path, binary, default_binary, cli_env):
    """Makes further workspaces, by name, on the same cloud."""
    made = []
    # `nubes` looks there for a program to read a saved plan, and ours may have been fetched.
    if not shutil.which(default_binary.name):
        cli_env["PATH"] += f"{os.pathsep}{default_binary.parent}"

    def make(name):
        made.append(Workspace(binary, tmp_path / name, cli_env))
        return made[-1]

    yield make
    for workspace in made:
        workspace.close()


@pytest.fixture
def terraform(new_workspace):
    return new_workspace("work")


@pytest.fixture
def nubes(tmp_path, cli_env):
    """Runs the real `nubes` command, by default in the folder of the `terraform` fixture."""
    folder = tmp_path / "work"
    folder.mkdir(exist_ok=True)

    def run_nubes(*args, ok=True, env=None, cwd=folder, stdin=""):
        return run([NUBES, *args], cwd, cli_env | (env or {}), ok, stdin)

    return run_nubes
