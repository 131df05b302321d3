import shlex
import sys
import tempfile
from pathlib import Path

import pytest

from nubes.tools.install import mirror
from tests.support import Workspace, private_environment

TOY_ADDRESS = "terraform.local/test/toy"


@pytest.fixture
def toy_program(tmp_path):
    program = tmp_path / "toy"
    program.write_text(f"#!/bin/sh\nexec {shlex.join([sys.executable, str(Path(__file__).with_name('toy.py'))])}\n")
    program.chmod(0o755)
    return program


@pytest.fixture
def sockets():
    """The folder in which the plugin makes its own. `tmp_path` is too long for a socket."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        yield Path(folder)


@pytest.fixture
def toy_env(tmp_path, sockets):
    env = private_environment(tmp_path / "home", tmp_path / "mirror")
    return env | {"TOY_DIR": str(tmp_path), "PLUGIN_UNIX_SOCKET_DIR": str(sockets)}


@pytest.fixture
def toy(tmp_path, binary, toy_program, toy_env):
    mirror.install(tmp_path / "mirror", mirror.Address.parse(TOY_ADDRESS), "1.0.0", toy_program)
    workspace = Workspace(binary, tmp_path / "work", toy_env, TOY_ADDRESS)
    yield workspace
    workspace.close()
