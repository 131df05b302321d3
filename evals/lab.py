"""The real Terraform, plugin and `nubes` command, on a new loopback emulator for each case."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nubes import __version__
from nubes.emulator.control import Control
from nubes.emulator.server import serve_in_thread
from nubes.tools.install import mirror
from nubes.tools.install.terraform import find_terraform
from tests.support import NUBES, Result, Running, Workspace, private_environment
from tests.support.fork_server import forking_plugin

ORGANIZATION = "acme"
_S3_ACCOUNT = "acme-s3"
_PROVIDERS = f'terraform {{\n  required_providers {{\n    nubes = {{ source = "{mirror.DEFAULT_ADDRESS}" }}\n  }}\n}}\n'
_SETTINGS = {
    # The labels' words are English.
    "NUBES_LANGUAGE": "en",
    "NUBES_POLL_INTERVAL": "50ms",
    # Certificates and Go's garbage collector are a third of a small plan.
    "TF_DISABLE_PLUGIN_TLS": "1",
    "GOGC": "off",
    "GOMEMLIMIT": "512MiB",
}


@dataclass(frozen=True)
class Site:
    """One user's folder and account."""

    control: Control
    terraform: Workspace

    def write(self, files: dict[str, str]) -> None:
        """Writes the files, and `required_providers` into each module."""
        for name, text in files.items():
            self.terraform.write(text, name)
            self.terraform.write(_PROVIDERS, str(Path(name).with_name("versions.tf")))

    def plan(self) -> Result:
        """Saves the plan as `tfplan`. Terraform saves most plans that stop with an error too."""
        self.plan_file.unlink(missing_ok=True)
        result: Result = self.terraform.plan("-out=tfplan", ok=None)
        return result

    def apply(self, *args: str) -> Result:
        """Applies with no findings, which cost time and stop nothing."""
        result: Result = self.terraform.apply(*args, ok=None, converges=False, env={"NUBES_PREFLIGHT": "off"})
        return result

    def advise(self, *args: str, env: dict[str, str] | None = None) -> Result:
        command = [NUBES, "advise", self.plan_file.name, "--format", "json", *args]
        # NUBES_AI_TIMEOUT may be longer than a test's patience.
        result: Result = Running(command, self.terraform.path, self.terraform.env | (env or {})).wait(timeout=None)
        return result

    @property
    def plan_file(self) -> Path:
        return Path(self.terraform.path, "tfplan")


@dataclass(frozen=True)
class Lab:
    binary: Path
    mirror: Path

    @contextmanager
    def site(self) -> Iterator[Site]:
        """An empty folder, and an account with an organization and a paid S3 account."""
        with TemporaryDirectory() as folder, serve_in_thread() as cloud:
            cloud.control.seed("vc_org", ORGANIZATION)
            cloud.control.seed("s3", _S3_ACCOUNT, {"maxSizeGbPerUser": 1000})
            env = private_environment(Path(folder, "home"), self.mirror) | _SETTINGS
            env |= {"NUBES_API_ENDPOINT": cloud.url, "NUBES_API_TOKEN": cloud.token}
            # `nubes advise` reads a saved plan with the Terraform on PATH.
            env["PATH"] = f"{self.binary.parent}:{env.get('PATH', '')}"
            workspace = Workspace(self.binary, Path(folder, "work"), env)
            try:
                yield Site(cloud.control, workspace)
            finally:
                workspace.close()


@contextmanager
def open_lab() -> Iterator[Lab]:
    with TemporaryDirectory() as folder, forking_plugin(private_environment(Path(folder, "home"))) as program:
        plugins = Path(folder, "mirror")
        mirror.install(plugins, mirror.Address.parse(mirror.DEFAULT_ADDRESS), __version__, program)
        yield Lab(find_terraform(), plugins)
