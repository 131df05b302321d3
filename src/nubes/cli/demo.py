"""`nubes demo`"""

import signal
import sys
import time
from collections.abc import Sequence
from typing import Annotated

import typer
from rich.text import Text as StyledText

from nubes.cli.console import exit_on_error, out, render, say
from nubes.common.messages import Text, tr
from nubes.tools.demo.narrator import InstanceRow


def demo(full: Annotated[bool, typer.Option("--full", help="Show all of Terraform's output.")] = False) -> None:
    """Build, suspend, resume and fix an example on the emulator. Needs no account, and keeps nothing."""
    from nubes.tools.demo.script import run_demo
    from nubes.tools.install import terraform

    # By default these end the process without the cleaning up that Ctrl-C gets.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda number, _: sys.exit(128 + number))

    narrator = _ConsoleNarrator()
    with exit_on_error():
        if not terraform.on_path():
            say(
                tr(
                    "No Terraform is on PATH, so OpenTofu from conda-forge is kept in {folder}.",
                    folder=terraform.cache_folder(),
                )
            )
        program = terraform.find_terraform()
        started = time.monotonic()
        narrator.say(tr("{program} drives the provider against an emulator of Nubes on this machine.", program=program))
        if not full:
            narrator.say(tr("Its output is real, without the long lists of attributes. `nubes demo --full` shows all."))
        run_demo(program, narrator, full=full)
    narrator.say(
        tr(
            "Done in {seconds} s. Next, run `nubes install`, then `nubes doctor`.",
            seconds=round(time.monotonic() - started),
        )
    )


class _ConsoleNarrator:
    """Shows the demo on stdout."""

    def __init__(self) -> None:
        self.has_color = out.is_terminal and not out.no_color
        self._steps = 0

    def step(self, title: Text) -> None:
        self._steps += 1
        out.line()
        out.rule(StyledText(f"{self._steps}. {render(title)}", style="bold cyan"), align="left", style="cyan")

    def say(self, text: Text) -> None:
        out.line()
        out.print(render(text), style="cyan", soft_wrap=False)

    def command(self, words: Sequence[str]) -> None:
        out.line()
        say(" ".join(["$", *words]), style="bold")

    def output(self, line: str) -> None:
        print(line, end="", file=out.file, flush=True)

    def instances(self, rows: Sequence[InstanceRow]) -> None:
        from rich import box
        from rich.table import Table

        headings = (tr("Name"), tr("Status"), tr("UUID"), tr("Settings"))
        table = Table(*map(render, headings), box=box.SIMPLE_HEAD, header_style="cyan")
        for row in rows:
            status = StyledText(row.status, style="green" if row.status == "running" else "yellow")
            table.add_row(row.name, status, f"{row.uid[:8]}…", ", ".join(map(render, row.settings)))
        self.say(tr("In the cloud now:"))
        out.print(table)
