"""Checks this machine: Terraform, the mirror, the plugin and the CLI configuration."""

import os
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from nubes import __version__
from nubes.common.handshake import MAGIC_COOKIE, PROTOCOL_VERSION
from nubes.common.json_values import decode_json, lookup
from nubes.common.messages import Message, Text, bullets, decimal, tr
from nubes.common.terraform_environment import reading_environment
from nubes.tools.doctor.check import Check, Verdict
from nubes.tools.install import cli_config, lock_file, mirror, terraform
from nubes.tools.install.errors import InstallError

_TIMEOUT_SECONDS = 30
_INSTALL_AGAIN = tr("Run `nubes install`, with the same --address and --version as before if you gave any.")


def check_installation() -> Iterator[Check]:
    yield _terraform()
    entries = [entry for folder in cli_config.mirror_folders() for entry in mirror.installed(folder)]
    yield _mirror(entries)
    yield _plugins(sorted({entry.plugin for entry in entries if entry.plugin}))
    yield _cli_configuration(entries)
    yield _lock_file()


def _terraform() -> Check:
    id_ = "installation.terraform"
    program = terraform.on_path()
    if program is None:
        return Check(id_, "warning", tr("Neither terraform nor tofu is on PATH."), tr("Install Terraform or OpenTofu."))
    try:
        env = reading_environment()
        result = subprocess.run(
            [program, "version", "-json"], capture_output=True, env=env, timeout=_TIMEOUT_SECONDS, check=True
        )
        version = str(lookup(decode_json(result.stdout), "terraform_version"))
        is_recent = int(version.partition(".")[0]) >= 1
    except (OSError, ValueError, subprocess.SubprocessError):
        return Check(
            id_,
            "failed",
            tr("{program} does not report its version.", program=program),
            tr("Run `{program} version` to see why.", program=program),
        )
    if not is_recent:
        return Check(
            id_,
            "failed",
            tr("{program} is {version}.", program=program, version=version),
            tr("Use Terraform 1.0 or later, or OpenTofu."),
        )
    return Check(id_, "ok", tr("{program} is {version}.", program=program, version=version))


def _mirror(entries: list[mirror.Installed]) -> Check:
    id_ = "installation.mirror"
    if not entries and mirror.is_zip():
        summary = tr("This is the zip, which needs `nubes install` only if `init` does not install the zip itself.")
        return Check(id_, "skipped", summary)
    if not entries:
        return Check(id_, "failed", tr("No mirror that `init` reads holds the provider."), tr("Run `nubes install`."))
    listed = [_describe(entry) for entry in entries]
    plugins = {entry.plugin.resolve() if entry.plugin else None for entry in entries}
    if None in plugins:
        verdict: Verdict = "failed" if plugins == {None} else "warning"
        return Check(id_, verdict, tr("A launcher's plugin has been moved or removed."), _INSTALL_AGAIN, listed)
    try:
        own_plugin = mirror.find_plugin()
    except InstallError as error:
        return Check(id_, "warning", tr("This `nubes` has no plugin of its own."), error.message, listed)
    if own_plugin.resolve() not in plugins:
        summary = tr(
            "Terraform starts another installation than this one, whose plugin is {plugin}.", plugin=own_plugin
        )
        return Check(id_, "warning", summary, _INSTALL_AGAIN, listed)
    return Check(id_, "ok", tr("The provider is in a mirror."), details=listed)


def _describe(entry: mirror.Installed) -> Text:
    if entry.plugin is None:
        return tr(
            "{address} {version} in {mirror} has no plugin to start.",
            address=entry.address,
            version=entry.version,
            mirror=entry.mirror,
        )
    return tr(
        "{address} {version} in {mirror} starts {plugin}.",
        address=entry.address,
        version=entry.version,
        mirror=entry.mirror,
        plugin=entry.plugin,
    )


def _plugins(plugins: list[Path]) -> Check:
    id_ = "installation.plugin"
    if not plugins:
        return Check(id_, "skipped", tr("There is no installed plugin to start."))
    slowest = 0.0
    for plugin in plugins:
        started = time.monotonic()
        line = _handshake_line(plugin)
        if not line.startswith(f"1|{PROTOCOL_VERSION}|"):
            remedy = tr("Run it by hand to see why, or install the package again.")
            return Check(
                id_,
                "failed",
                tr("{plugin} does not answer Terraform's handshake.", plugin=plugin),
                remedy,
                [line] if line else [],
            )
        slowest = max(slowest, time.monotonic() - started)
    return Check(id_, "ok", tr("The plugin starts in {seconds} s.", seconds=decimal(f"{slowest:.1f}")))


def _handshake_line(plugin: Path) -> str:
    """Starts the plugin as Terraform would, and returns the first line that it prints.

    The socket goes into a temporary folder, since a killed plugin leaves it behind.
    """
    with tempfile.TemporaryDirectory(prefix="nubes") as folder:
        env = os.environ | {"TF_PLUGIN_MAGIC_COOKIE": MAGIC_COOKIE, "PLUGIN_UNIX_SOCKET_DIR": folder}
        try:
            process = subprocess.Popen([plugin], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env)
        except OSError as error:
            return str(error)
        with process:
            assert process.stdout
            try:
                is_ready = select.select([process.stdout], [], [], _TIMEOUT_SECONDS)[0]
                output = os.read(process.stdout.fileno(), 4096) if is_ready else b""
            finally:
                process.kill()
    return output.decode(errors="replace").split("\n")[0]


def _cli_configuration(entries: list[mirror.Installed]) -> Check:
    id_ = "installation.cli_configuration"
    if not entries:
        return Check(id_, "skipped", tr("There is no mirror for `init` to find."))
    # One usable copy of an address is enough, as `init` looks no further.
    by_address: dict[mirror.Address, list[list[Message]]] = {}
    for entry in entries:
        by_address.setdefault(entry.address, []).append(cli_config.obstacles(entry.mirror, entry.address))
    remaining = [min(copies, key=len) for copies in by_address.values()]
    obstacles = list(dict.fromkeys(obstacle for found in remaining for obstacle in found))
    if obstacles:
        verdict: Verdict = "failed" if all(remaining) else "warning"
        return Check(id_, verdict, tr("The CLI configuration keeps `init` from the mirror."), bullets(obstacles))
    return Check(
        id_, "ok", tr("`init` takes the provider from the mirror."), details=list(map(str, cli_config.config_files()))
    )


def _lock_file() -> Check:
    id_ = "installation.lock_file"
    launchers = lock_file.launchers_in(Path(lock_file.NAME))
    if not launchers:
        return Check(id_, "skipped", tr("No lock file in this folder names what `nubes install` writes."))
    for locked in launchers:
        if locked.is_another_release:
            warning = lock_file.version_warning(locked)
            summary = tr(
                "The lock file names {locked}, but this package is {package}.",
                locked=locked.version,
                package=__version__,
            )
            return Check(id_, "warning", summary, bullets(warning.remedies))
    return Check(id_, "ok", tr("The lock file fits this package, which is {package}.", package=__version__))
