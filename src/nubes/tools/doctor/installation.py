"""Checks of this machine: Terraform, the mirror, the plugin and the CLI configuration."""

import os
import select
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from nubes.common.handshake import MAGIC_COOKIE, PROTOCOL_VERSION
from nubes.common.json_values import decode_json, lookup
from nubes.tools.doctor.report import Check, Verdict
from nubes.tools.install import cli_config, mirror, terraform
from nubes.tools.install.errors import InstallError

_PATIENCE = 30
_INSTALL_AGAIN = "Run `nubes install`, with the same --address and --version as before if you gave any."


def check_installation() -> Iterator[Check]:
    yield _terraform()
    entries = [entry for folder in cli_config.mirror_folders() for entry in mirror.installed(folder)]
    yield _mirror(entries)
    yield _plugins(sorted({entry.plugin for entry in entries if entry.plugin}))
    yield _cli_configuration(entries)


def _terraform() -> Check:
    id_ = "installation.terraform"
    program = terraform.on_path()
    if program is None:
        return Check(id_, "warning", "Neither terraform nor tofu is on PATH.", "Install Terraform or OpenTofu.")
    try:
        # Terraform would otherwise ask HashiCorp for its newest version.
        env = os.environ | {"CHECKPOINT_DISABLE": "1"}
        ran = subprocess.run([program, "version", "-json"], capture_output=True, env=env, timeout=_PATIENCE, check=True)
        version = str(lookup(decode_json(ran.stdout), "terraform_version"))
        is_recent = int(version.partition(".")[0]) >= 1
    except (OSError, ValueError, subprocess.SubprocessError):
        return Check(id_, "failed", f"{program} does not tell its version.", f"Run `{program} version` to see why.")
    if not is_recent:
        return Check(id_, "failed", f"{program} is {version}.", "Use Terraform 1.0 or later, or OpenTofu.")
    return Check(id_, "ok", f"{program} is {version}.")


def _mirror(entries: list[mirror.Installed]) -> Check:
    id_ = "installation.mirror"
    if not entries:
        return Check(id_, "failed", "No mirror that `init` reads holds the provider.", "Run `nubes install`.")
    listed = [
        f"{entry.address} {entry.version} in {entry.mirror} starts {entry.plugin or 'nothing'}" for entry in entries
    ]
    plugins = {entry.plugin.resolve() if entry.plugin else None for entry in entries}
    if None in plugins:
        verdict: Verdict = "failed" if plugins == {None} else "warning"
        return Check(id_, verdict, "A launcher's plugin has been moved or removed.", _INSTALL_AGAIN, listed)
    try:
        ours = mirror.find_plugin()
    except InstallError as error:
        return Check(id_, "warning", "This `nubes` has no plugin of its own.", str(error), listed)
    if ours.resolve() not in plugins:
        summary = f"Terraform starts another installation than this one, whose plugin is {ours}."
        return Check(id_, "warning", summary, _INSTALL_AGAIN, listed)
    return Check(id_, "ok", "The provider is in a mirror.", details=listed)


def _plugins(plugins: list[Path]) -> Check:
    id_ = "installation.plugin"
    if not plugins:
        return Check(id_, "skipped", "There is no installed plugin to start.")
    slowest = 0.0
    for plugin in plugins:
        began = time.monotonic()
        line = _first_line(plugin)
        if not line.startswith(f"1|{PROTOCOL_VERSION}|"):
            remedy = "Run it by hand to see why, or install the package again."
            return Check(id_, "failed", f"{plugin} does not greet Terraform.", remedy, [line] if line else [])
        slowest = max(slowest, time.monotonic() - began)
    return Check(id_, "ok", f"The plugin starts in {slowest:.1f} s.")


def _first_line(plugin: Path) -> str:
    """Starts it as Terraform would. The socket goes into a folder of ours, since a killed plugin leaves it behind."""
    with tempfile.TemporaryDirectory(prefix="nubes") as folder:
        env = os.environ | {"TF_PLUGIN_MAGIC_COOKIE": MAGIC_COOKIE, "PLUGIN_UNIX_SOCKET_DIR": folder}
        try:
            process = subprocess.Popen([plugin], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=env)
        except OSError as error:
            return str(error)
        with process:
            assert process.stdout
            try:
                has_spoken = select.select([process.stdout], [], [], _PATIENCE)[0]
                said = os.read(process.stdout.fileno(), 4096) if has_spoken else b""
            finally:
                process.kill()
    return said.decode(errors="replace").partition("\n")[0]


def _cli_configuration(entries: list[mirror.Installed]) -> Check:
    id_ = "installation.cli_configuration"
    if not entries:
        return Check(id_, "skipped", "There is no mirror for `init` to find.")
    # One usable copy of an address is enough, as `init` looks no further.
    by_address: dict[mirror.Address, list[list[str]]] = {}
    for entry in entries:
        by_address.setdefault(entry.address, []).append(cli_config.obstacles(entry.mirror, entry.address))
    remaining = [min(copies, key=len) for copies in by_address.values()]
    obstacles = list(dict.fromkeys(obstacle for found in remaining for obstacle in found))
    if obstacles:
        verdict: Verdict = "failed" if all(remaining) else "warning"
        return Check(id_, verdict, "The CLI configuration keeps `init` from the mirror.", "\n".join(obstacles))
    return Check(
        id_, "ok", "`init` takes the provider from the mirror.", details=list(map(str, cli_config.config_files()))
    )
