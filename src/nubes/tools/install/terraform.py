"""Finds or downloads a Terraform to run, for the demo and the tests."""

import asyncio
import fcntl
import os
import shutil
from pathlib import Path

from nubes.common.messages import tr
from nubes.tools.install.errors import InstallError

_OPENTOFU_PACKAGE = "opentofu >=1.11,<1.12"


def on_path() -> Path | None:
    found = shutil.which("terraform") or shutil.which("tofu")
    return Path(found).absolute() if found else None


def find_terraform() -> Path:
    return on_path() or find_opentofu()


def find_opentofu() -> Path:
    return find_program("tofu", _OPENTOFU_PACKAGE)


def fetch_terraform(release: str) -> Path:
    """Returns the newest Terraform of a release such as "1.15", whatever is on PATH."""
    return fetch("terraform", f"terraform {release}.*", folder=f"terraform-{release}")


def find_program(program: str, package: str) -> Path:
    found = shutil.which(program)
    return Path(found).absolute() if found else fetch(program, package)


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "nubes"


def fetch(program: str, package: str, folder: str | None = None) -> Path:
    """Returns `program` from the conda-forge `package`, which is downloaded into the cache folder on first use."""
    cache = cache_folder()
    name = folder or package.split()[0]
    prefix = cache / name
    complete = prefix / ".complete"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with (cache / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not complete.exists():
                shutil.rmtree(prefix, ignore_errors=True)
                asyncio.run(_download(package, prefix, cache / "conda"))
                complete.touch()
    # The errors of py-rattler share no base class.
    except Exception as error:
        raise InstallError(
            tr("{package} could not be fetched from conda-forge into {folder}.", package=name, folder=cache),
            str(error),
            remedies=[tr("Install it another way, put `{program}` on PATH, and try again.", program=program)],
        ) from error
    return prefix / "bin" / program


async def _download(package: str, prefix: Path, cache: Path) -> None:
    import rattler

    records = await rattler.solve(
        ["conda-forge"],
        [package],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
