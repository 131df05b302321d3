"""Emulators and workspaces for one run of the benchmark."""

import asyncio
import compileall
import shlex
import shutil
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp

from nubes import __version__
from nubes.catalog.catalog import load_catalog
from nubes.catalog.loading.fingerprint import PACKAGE
from nubes.emulator.control import Control
from nubes.emulator.server import serve_in_thread
from nubes.provider.compiled_schemas import stored_replies
from nubes.tools.install import mirror
from nubes.tools.install.terraform import fetch, find_terraform
from tests.support import NUBES, Running, Workspace, private_environment

LATENCY = 0.05
NULL_ADDRESS = "registry.terraform.io/hashicorp/null"

_USAGE = [sys.executable, "-S", str(Path(__file__).with_name("usage.py"))]


@dataclass(frozen=True)
class Sample:
    values: list[float]

    @property
    def median(self) -> float:
        return statistics.median(self.values)

    def __format__(self, unit: str) -> str:
        return f"{self.median:.2f} {unit} ({min(self.values):.2f}-{max(self.values):.2f})"


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Stand:
    control: Control
    terraform: Workspace
    usage_file: Path

    def run(self, *args: str) -> None:
        run(self.terraform, *args)

    def nubes(self, *args: str) -> None:
        command = [*_USAGE, self.usage_file, NUBES, *args]
        Running(command, self.terraform.path, self.terraform.env).wait(ok=True, timeout=None)

    def requests(self, work: Callable[[], object]) -> int:
        self.control.clear_logs()
        work()
        return len(self.control.requests())

    def usage(self, work: Callable[[], object]) -> Usage:
        """Of all the processes of ours that `work` starts: their CPU time together, and the largest's memory."""
        self.usage_file.write_text("")
        work()
        rows = [[float(word) for word in line.split()] for line in self.usage_file.read_text().splitlines()]
        return Usage(sum(row[0] for row in rows), max(row[1] for row in rows))


class Lab:
    def __init__(self, folder: Path, runs: int) -> None:
        self.runs = runs
        self.binary = find_terraform()
        self.plugin = mirror.find_plugin()
        self._folder = folder
        _compile()

    @contextmanager
    def stand(self, *, metered: Path | None = None) -> Iterator[Stand]:
        """`metered` is a plugin to run inside a meter. That slows its start, so such a stand is not timed."""
        folder = Path(mkdtemp(dir=self._folder))
        plugin, usage_file = self.plugin, folder / "usage"
        if metered:
            command = shlex.join([*_USAGE, str(usage_file), str(metered)])
            plugin = folder / "metered"
            plugin.write_text(f"#!/bin/sh\nexec {command}\n")
            plugin.chmod(0o755)
        mirror.install(folder / "mirror", mirror.Address.parse(mirror.DEFAULT_ADDRESS), __version__, plugin)
        with serve_in_thread(latency=LATENCY) as cloud:
            env = private_environment(folder / "home", folder / "mirror")
            env |= {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token}
            yield Stand(cloud.control, Workspace(self.binary, folder / "work", env), usage_file)

    def null_workspace(self, count: int) -> Workspace:
        """HashiCorp's null provider, a Go plugin that makes no request, with `count` resources applied."""
        folder = Path(mkdtemp(dir=self._folder))
        package = fetch("terraform-provider-null", "terraform-provider-null").parents[1]
        shutil.copytree(package / "plugins", folder / "mirror")
        env = private_environment(folder / "home", folder / "mirror")
        workspace = Workspace(self.binary, folder / "work", env, source=NULL_ADDRESS)
        workspace.write(f'resource "null_resource" "each" {{\n  count = {count}\n}}\n')
        workspace.apply()
        return workspace

    def timed(self, *works: Callable[[], object], factor: int = 1) -> list[Sample]:
        """The works take turns, so that a passing load on the machine touches them alike. The first round warms up."""
        rounds = [[seconds(work) for work in works] for _ in range(self.runs * factor + 1)]
        return [Sample(list(taken)) for taken in zip(*rounds[1:], strict=True)]


def _compile() -> None:
    """Does what installing a wheel has done, or the first launch after an edit would count it."""
    compileall.compile_dir(PACKAGE, quiet=1)
    load_catalog([])
    asyncio.run(stored_replies())


def run(workspace: Workspace, *args: str) -> None:
    # With a timeout, Python polls for the exit, which rounds each time up by as much as 50 ms.
    workspace.start(*args).wait(ok=True, timeout=None)


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began
