"""Each test here runs on the real CLI, and again on the stand-in, unless it has the marker `real_cli`."""

import pytest

from nubes.emulator.sample import seed_sample
from nubes.emulator.server import Server
from tests.support import private_environment
from tests.support.configuration import Config
from tests.support.standin import StandIn
from tests.support.standin_workspace import StandInWorkspace


@pytest.fixture
def standin():
    return StandIn(switches={"header_filter": "both"})


@pytest.fixture
def cloud(request, driver):
    if driver != "standin":
        return request.getfixturevalue("cloud")
    # Nothing listens there: the stand-in hands each request to the emulator.
    return Server(request.getfixturevalue("standin").emulator, "http://127.0.0.1", 80)


@pytest.fixture
def terraform(request, driver, cloud, tmp_path):
    if driver != "standin":
        return request.getfixturevalue("terraform")
    settings = {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token, "NUBES_POLL_INTERVAL": "50ms"}
    env = private_environment(tmp_path / "home") | settings
    return StandInWorkspace(request.getfixturevalue("standin"), tmp_path / "work", env)


@pytest.fixture
def config(terraform, cloud):
    """An empty configuration, over an account with the organisation `my-org` and the S3 user `my-s3`."""
    seed_sample(cloud.control)
    return Config(terraform)
