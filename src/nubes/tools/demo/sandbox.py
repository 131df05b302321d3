"""A throwaway copy of the stand, with a mirror and an emulator of its own."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from nubes import __version__
from nubes.catalog.catalog import load_catalog
from nubes.common.messages import tr
from nubes.common.translation import language
from nubes.emulator.control import Control
from nubes.emulator.server import serve_in_thread
from nubes.tools.demo.errors import DemoError
from nubes.tools.install import cli_config, mirror

# The default of the stand's variable.
_ORGANIZATION = "my-org"
_JOB_SECONDS = 0.5
_SWITCHES = {"header_filter": "both"}
# The user's variables that could point a command at a real account, a real state or another provider.
_NOT_INHERITED = ("NUBES_", "TF_", "TOFU_", "TERRAFORM_")


@dataclass(frozen=True)
class Sandbox:
    """A working folder, the programs to run in it, and the emulator that they talk to."""

    terraform: Path
    nubes: Path
    folder: Path
    cloud: Control
    env: dict[str, str]

    def run(self, program: Path, *args: str, env: dict[str, str] | None = None) -> Generator[str, None, None]:
        """Runs a command and yields its output line by line. Closing the generator ends the command."""
        with subprocess.Popen(
            [program, *args],
            cwd=self.folder,
            env=self.env | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            assert process.stdout
            output = []
            try:
                for line in process.stdout:
                    output.append(line)
                    yield line
                code = process.wait()
            finally:
                # On Ctrl-C there is nothing worth a graceful stop: the state and the cloud both go with the demo.
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
        if code != 0:
            command = " ".join([program.name, *args])
            raise DemoError(
                tr("`{command}` ended with code {code}.", command=command, code=code), "".join(output[-30:])
            )


@contextmanager
def new_sandbox(terraform: Path) -> Iterator[Sandbox]:
    """Sets up a sandbox, and removes it afterwards. Raises InstallError."""
    plugin = mirror.find_plugin()
    with (
        tempfile.TemporaryDirectory(prefix="nubes-demo-") as temporary,
        serve_in_thread(catalog=load_catalog([]), job_seconds=_JOB_SECONDS, switches=_SWITCHES) as cloud,
    ):
        root = Path(temporary)
        address = mirror.Address.parse(mirror.DEFAULT_ADDRESS)
        mirror.install(root / "mirror", address, __version__, plugin)
        (root / "cli.tfrc").write_text(cli_config.config_text(root / "mirror", address), encoding="utf-8")
        (root / "stand").mkdir()
        for file in _example_folder().glob("*.tf"):
            shutil.copyfile(file, root / "stand" / file.name)
        cloud.control.seed("vc_org", _ORGANIZATION)
        env = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)} | {
            "NUBES_API_ENDPOINT": cloud.url,
            "NUBES_API_TOKEN": cloud.token,
            "NUBES_LANGUAGE": language(),
            "TF_CLI_CONFIG_FILE": str(root / "cli.tfrc"),
            "TF_IN_AUTOMATION": "1",
            "TF_INPUT": "0",
            "CHECKPOINT_DISABLE": "1",
            "TMPDIR": temporary,
            # `nubes advise` looks there for a program to read a saved plan, and ours may have been fetched.
            "PATH": os.pathsep.join([*os.get_exec_path(), str(terraform.parent)]),
        }
        yield Sandbox(terraform, plugin.with_name("nubes"), root / "stand", cloud.control, env)


def _example_folder() -> Path:
    """Finds examples/stand. A wheel carries a copy, and an editable install has the checkout."""
    packed = Path(__file__).with_name("stand")
    return packed if packed.is_dir() else Path(__file__).parents[4] / "examples" / "stand"
