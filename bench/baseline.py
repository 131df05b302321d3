"""Installs release 0.1.0 from the git history, so that a run can measure it beside today's code."""

import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from nubes.tools.install.mirror import PLUGIN_NAME
from nubes.tools.install.terraform import cache_folder

VERSION = "0.1.0"
COMMIT = "9fe110d"

_REPOSITORY = Path(__file__).parents[1]


class BaselineError(Exception):
    """The release cannot be installed. The text says why, and what to do."""


def plugin() -> Path:
    """The release's plugin, with the versions of the libraries that it was locked to. The first call installs it."""
    folder = cache_folder() / f"bench-{COMMIT}-{sys.implementation.cache_tag}"
    complete = folder / ".complete"
    if not complete.exists():
        shutil.rmtree(folder, ignore_errors=True)
        _install(_archive(), folder)
        complete.touch()
    return folder / "venv" / "bin" / PLUGIN_NAME


def _archive() -> bytes:
    try:
        return subprocess.run(["git", "archive", COMMIT], cwd=_REPOSITORY, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise BaselineError(
            f"Release {VERSION} is installed from commit {COMMIT}, and git does not find that in {_REPOSITORY}. "
            "In a shallow clone, run `git fetch --unshallow`. Without the history, leave out the rows "
            "large_plan and topics with --skip."
        ) from None


def _install(archive: bytes, folder: Path) -> None:
    source, venv = folder / "source", folder / "venv"
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)  # Python has it from 3.11.4
        files.extractall(source)
    pip = [venv / "bin" / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    try:
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([*pip, "--constraint", source / "requirements.lock", source], check=True)
    except subprocess.CalledProcessError:
        raise BaselineError(f"Release {VERSION} could not be installed into {venv}. The cause is above.") from None
