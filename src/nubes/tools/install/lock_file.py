"""Reads which versions of the launcher a .terraform.lock.hcl names, and notices one that is not this package's."""

import base64
import glob
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from nubes import __version__
from nubes.common.files import FileError, read_text
from nubes.common.limits import TERRAFORM_FILE
from nubes.common.messages import Message, tr
from nubes.tools.install.errors import InstallError
from nubes.tools.install.mirror import DEFAULT_ADDRESS, LAUNCHER, Address, install, installed, is_version, launcher_name

NAME = ".terraform.lock.hcl"

# Terraform writes the file, always in this form. An HCL parser would add its import to each plan.
_PROVIDER = re.compile(r'^\s*provider\s+"([^"\n]+)"\s*\{([^{}]*)\}', re.MULTILINE)
_VERSION = re.compile(r'^\s*version\s*=\s*"([^"\n]+)"', re.MULTILINE)
_GO_PROVIDER_MAJORS = (1, 2, 3)
_SEARCH_DEPTH = 4


@dataclass(frozen=True)
class Locked:
    """A provider in a lock file whose hash is that of the launcher."""

    file: Path
    address: Address
    version: str

    @property
    def is_another_release(self) -> bool:
        """Whether the version is not the package's. One that satisfies a pin on the Go provider is only a label."""
        is_label = str(self.address) != DEFAULT_ADDRESS and _numbers(self.version)[0] in _GO_PROVIDER_MAJORS
        return self.version != __version__ and not is_label

    @property
    def is_newer(self) -> bool:
        return _numbers(self.version) > _numbers(__version__)


def launchers_in(file: Path) -> list[Locked]:
    """Lists the launchers that a lock file names. A file that is missing or damaged is Terraform's to report."""
    try:
        text = read_text(file, TERRAFORM_FILE)
    except FileError:
        return []
    found = []
    for source, body in _PROVIDER.findall(text):
        try:
            address = Address.parse(source)
        except InstallError:
            continue
        version = match[1] if (match := _VERSION.search(body)) else ""
        if is_version(version) and _launcher_hash(address, version) in body:
            found.append(Locked(file, address, version))
    return found


def keep_installable(project: Path, mirror: Path, address: Address, plugin: Path) -> list[Locked]:
    """Adds to the mirror the earlier versions that a project's lock files name, so that `init` passes after an upgrade.

    Returns one entry for each version that is not the package's, unless it has an installation of its own.
    """
    plugins = {entry.version: entry.plugin for entry in installed(mirror) if entry.address == address}
    found: dict[str, Locked] = {}
    for locked in _launchers_below(project):
        other = plugins.get(locked.version)
        has_its_own = other is not None and other.resolve() != plugin.resolve()
        if locked.address in address.spellings() and locked.is_another_release and not has_its_own:
            found.setdefault(locked.version, locked)
    for locked in found.values():
        if not locked.is_newer:
            install(mirror, address, locked.version, plugin)
    return list(found.values())


def version_warnings(file: Path = Path(NAME)) -> list[Message]:
    """Warns of each launcher in a lock file whose version is not the package's. Terraform runs a plugin beside it."""
    return [version_warning(locked) for locked in launchers_in(file) if locked.is_another_release]


def version_warning(locked: Locked) -> Message:
    """Says that the package runs under another version's name, and how to bring the two in line."""
    is_default = str(locked.address) == DEFAULT_ADDRESS
    upgrade = tr(
        "To move to {package}, run `{install}` and `terraform init -upgrade`, and commit the lock file. "
        "If `required_providers` has a version, let it allow {package}.",
        package=__version__,
        install="nubes install" if is_default else f"nubes install --address {locked.address}",
    )
    match_lock = tr(
        "To use {locked}, install that version of the package terraform-provider-nubes, and run `nubes install`.",
        locked=locked.version,
    )
    return Message(
        tr(
            "The Nubes provider is version {package}, but the lock file names {locked}",
            package=__version__,
            locked=locked.version,
        ),
        tr(
            "{file} names {address} {locked}, but the installed package is {package}, and the package is what runs. "
            "A state that a newer version has written may not open in an older one.",
            file=locked.file,
            address=locked.address,
            locked=locked.version,
            package=__version__,
        ),
        remedies=[match_lock, upgrade] if locked.is_newer else [upgrade, match_lock],
    )


def _launchers_below(folder: Path) -> list[Locked]:
    """Lists the launchers of the lock files in a project's folder, and a few levels below it."""
    is_project = folder not in (Path.home(), Path(folder.anchor))
    patterns = ["*/" * depth + NAME for depth in range(_SEARCH_DEPTH if is_project else 1)]
    # Unlike Path.glob, this skips hidden folders such as .terraform, and those that cannot be read.
    names = [name for pattern in patterns for name in sorted(glob.glob(pattern, root_dir=folder))]  # noqa: PTH207
    return [locked for name in names for locked in launchers_in(folder / name)]


def _launcher_hash(address: Address, version: str) -> str:
    """The "h1:" hash of a package that holds the launcher alone."""
    listing = f"{hashlib.sha256(LAUNCHER).hexdigest()}  {launcher_name(address, version)}\n"
    return "h1:" + base64.b64encode(hashlib.sha256(listing.encode()).digest()).decode()


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall("[0-9]+", version)[:3]]
