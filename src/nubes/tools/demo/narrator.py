"""What the demo itself says between the commands."""

from collections.abc import Callable, Generator, Iterable
from contextlib import closing

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nubes.emulator.records import InstanceRecord
from nubes.tools.demo.abridging import abridged
from nubes.tools.demo.stage import Stage


class Narrator:
    def __init__(self, console: Console, *, full: bool) -> None:
        self._console = console
        self._full = full
        self._plain = ["-no-color"] if console.no_color or not console.is_terminal else []
        self._steps = 0

    def step(self, title: str) -> None:
        self._steps += 1
        self._console.print()
        self._console.rule(Text(f"{self._steps}. {title}", style="bold cyan"), align="left", style="cyan")

    def say(self, text: str) -> None:
        self._console.print(f"\n{text}", style="cyan", soft_wrap=False)

    def init(self, stage: Stage) -> None:
        self._prompt(stage.terraform.name, ("init",), {})
        self._relay(stage.run(stage.terraform, "init", *self._plain), lambda lines: lines if self._full else ())

    def terraform(self, stage: Stage, *args: str, env: dict[str, str] | None = None) -> None:
        args = tuple(arg for arg in args if not (self._full and arg == "-compact-warnings"))
        self._prompt(stage.terraform.name, args, env or {})
        self._relay(stage.run(stage.terraform, *args, *self._plain, env=env), iter if self._full else abridged)

    def nubes(self, stage: Stage, *args: str) -> None:
        self._prompt("nubes", args, {})
        self._relay(stage.run(stage.nubes, *args, env={} if self._plain else {"FORCE_COLOR": "1"}), iter)

    def show_cloud(self, stage: Stage) -> None:
        table = Table("Name", "Status", "UUID", "Settings", box=box.SIMPLE_HEAD, header_style="cyan")
        for instance in stage.cloud.instances():
            status = Text(instance.status, style="green" if instance.status == "running" else "yellow")
            table.add_row(instance.name, status, f"{instance.uid[:8]}…", _settings(instance))
        self.say("In the cloud now:")
        self._console.print(table)

    def _relay(self, lines: Generator[str, None, None], choose: Callable[[Iterable[str]], Iterable[str]]) -> None:
        with closing(lines):
            for line in choose(lines):
                print(line, end="", file=self._console.file, flush=True)
            for _ in lines:
                pass

    def _prompt(self, program: str, args: tuple[str, ...], env: dict[str, str]) -> None:
        words = [*(f"{name}={value}" for name, value in env.items()), program, *args]
        self._console.print(f"\n$ {' '.join(words)}", style="bold")


def _settings(instance: InstanceRecord) -> str:
    """Those that the stand's resources depend on, or that its modifiers manage."""
    params = instance.params
    found = [f"{entry['count']} addresses in {entry['name']}" for entry in params.get("vIPConfigure") or () if entry]
    if params.get("needEnableAVI"):
        found.append("balancer on")
    if params.get("ipSpaceName"):
        found.append(f"SNAT by {params['ipSpaceName']}")
    if "cpuAllocated" in params:
        found.append(f"{params['cpuAllocated']} vCPU, {params['memAllocated']} GB")
    if address := instance.outputs.get("kubernetesApiAddress"):
        found.append(f"API at {address}")
    return ", ".join(found)
