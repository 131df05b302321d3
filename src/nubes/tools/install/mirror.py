"""Writes and reads an unpacked filesystem mirror, from which `terraform init` takes the provider offline."""

import os
import re
import shutil
import sys
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path

from nubes.common.messages import tr
from nubes.tools.install.errors import InstallError

DEFAULT_ADDRESS = "terraform.local/nubes/nubes"
PLUGIN_NAME = "terraform-provider-nubes"
POINTER_NAME = "plugin-path"
PLATFORMS = ("darwin_amd64", "darwin_arm64", "linux_amd64", "linux_arm64")

# Lock files hold the hash of these bytes, so changing one of them breaks `terraform init` for every user.
LAUNCHER = f"""\
#!/bin/sh
# Written by `nubes install`. Do not edit: lock files hold this file's hash.
trap '' INT
pointer="${{0%/*}}/../{POINTER_NAME}"
if [ -r "$pointer" ] && IFS= read -r plugin < "$pointer" && [ -x "$plugin" ]; then
    exec "$plugin" "$@"
fi
if command -v {PLUGIN_NAME} > /dev/null; then
    exec {PLUGIN_NAME} "$@"
fi
echo "{PLUGIN_NAME} has been moved or removed. Install the package and run 'nubes install' again."
exit 1
""".encode()

_TERRAFORM_REGISTRY = "registry.terraform.io"
_OPENTOFU_REGISTRY = "registry.opentofu.org"
_LABEL = r"[a-z0-9]+(?:-[a-z0-9]+)*"
_ADDRESS = re.compile(rf"(?:({_LABEL}(?:\.{_LABEL})*(?::[0-9]+)?)/)?({_LABEL})/({_LABEL})")
_VERSION = re.compile(r"[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z]+([.-][0-9A-Za-z]+)*)?")


@dataclass(frozen=True)
class Address:
    """A provider's source address."""

    host: str
    namespace: str
    type: str

    @classmethod
    def parse(cls, text: str) -> "Address":
        match = _ADDRESS.fullmatch(text.strip().lower())
        if not match:
            raise InstallError(
                tr('"{text}" is not a provider address.', text=text),
                remedies=[tr("Write it as in `required_providers`, such as {example}.", example=DEFAULT_ADDRESS)],
            )
        return cls(match[1] or _TERRAFORM_REGISTRY, match[2], match[3])

    def __str__(self) -> str:
        return f"{self.host}/{self.namespace}/{self.type}"

    def spellings(self) -> list["Address"]:
        """Lists the addresses to install under. Terraform and OpenTofu each have their own default host."""
        if self.host == _TERRAFORM_REGISTRY:
            return [self, replace(self, host=_OPENTOFU_REGISTRY)]
        return [self]


@dataclass(frozen=True)
class Installed:
    """One version in a mirror. `plugin` is what its launcher would start, or None if it would find nothing."""

    mirror: Path
    address: Address
    version: str
    plugin: Path | None


def default_folder() -> Path:
    """The mirror that both Terraform and OpenTofu read by default."""
    return Path.home() / ".terraform.d" / "plugins"


def is_version(text: str) -> bool:
    return bool(_VERSION.fullmatch(text))


def launcher_name(address: Address, version: str) -> str:
    return f"terraform-provider-{address.type}_v{version}"


def is_zip() -> bool:
    """Whether this program is the one from the self-contained zip."""
    return getattr(sys, "frozen", False)


def find_plugin() -> Path:
    """Finds the plugin of the installation that is running now."""
    # In the zip, one program is both the plugin and the command.
    if is_zip():
        return Path(sys.executable)
    folders = [str(Path(sys.argv[0]).resolve().parent), sysconfig.get_path("scripts"), *os.get_exec_path()]
    found = shutil.which(PLUGIN_NAME, path=os.pathsep.join(folders))
    if found is None:
        raise InstallError(
            tr("{plugin} is neither beside `nubes` nor on PATH.", plugin=PLUGIN_NAME),
            remedies=[tr("Install the package again with pip.")],
        )
    return Path(found).absolute()


def install(mirror: Path, address: Address, version: str, plugin: Path) -> None:
    """Writes one version to the mirror. Every platform gets the same launcher, so one lock file fits them all."""
    if not is_version(version):
        raise InstallError(
            tr('"{text}" is not a provider version.', text=version),
            remedies=[tr("Write three numbers, such as 1.2.3.")],
        )
    folders = [mirror / str(spelling) / version for spelling in address.spellings()]
    launchers = [folder / platform / launcher_name(address, version) for folder in folders for platform in PLATFORMS]
    try:
        for launcher in launchers:
            _refuse_other_provider(launcher.parent)
        for launcher in launchers:
            _write(launcher, LAUNCHER, 0o755)
        for folder in folders:
            _write(folder / POINTER_NAME, os.fsencode(plugin) + b"\n", 0o644)
    except OSError as error:
        raise InstallError(
            tr("Cannot write to {folder}: {reason}.", folder=mirror, reason=error.strerror),
            remedies=[tr("Choose another folder with --dir.")],
        ) from error


def installed(mirror: Path) -> list[Installed]:
    """Lists what `install` has written to a mirror, under any address."""
    pointers = sorted(mirror.glob(f"*/*/*/*/{POINTER_NAME}"))
    return [Installed(mirror, Address(*path.parts[-5:-2]), path.parent.name, _follow(path)) for path in pointers]


def _follow(pointer: Path) -> Path | None:
    found = shutil.which(os.fsdecode(pointer.read_bytes()).rstrip("\n")) or shutil.which(PLUGIN_NAME)
    return Path(found) if found else None


def _refuse_other_provider(package: Path) -> None:
    for path in package.glob("*"):
        if not path.is_file() or path.read_bytes() != LAUNCHER:
            raise InstallError(
                tr(
                    "{folder} already holds {file}, which `nubes install` did not write.",
                    folder=package,
                    file=path.name,
                ),
                remedies=[tr("Move that folder away, or choose another --version or --dir.")],
            )


def _write(path: Path, content: bytes, mode: int) -> None:
    # An unchanged file is left alone, since a running Terraform may be reading it.
    if not path.exists() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    path.chmod(mode)
