"""Draws docs/plan.svg from a real plan of examples/stand with its balancer off: `python scripts/plan_picture.py`."""

import io
import re
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

from nubes.tools.demo.output_filter import shortened
from nubes.tools.demo.sandbox import new_sandbox
from nubes.tools.demo.script import turn_balancer_off
from nubes.tools.install.terraform import find_terraform

PICTURE = Path(__file__).parents[1] / "docs" / "plan.svg"
_WEB_FONT = re.compile(r"\s*@font-face \{.*?\}", re.DOTALL)


def plan_output() -> list[str]:
    with new_sandbox(find_terraform()) as sandbox:
        turn_balancer_off(sandbox)
        list(sandbox.run(sandbox.terraform, "init"))
        return list(shortened(sandbox.run(sandbox.terraform, "plan", env={"NUBES_CLOUD_SUMMARY": "false"})))


def picture(lines: list[str]) -> str:
    text = Text.assemble(("$ terraform plan\n\n", "bold"), Text.from_ansi("".join(lines).rstrip()))
    width = max(len(line) for line in text.plain.splitlines())
    console = Console(file=io.StringIO(), record=True, width=width)
    console.print(text)
    svg = console.export_svg(title="terraform plan, with the lists of attributes left out", theme=MONOKAI)
    return _WEB_FONT.sub("", svg).replace("Fira Code, monospace", "Menlo, Consolas, DejaVu Sans Mono, monospace")


if __name__ == "__main__":
    output = plan_output()
    if "cluster-needs-balancer" not in "".join(output):
        sys.exit(f"The plan has no finding about the balancer:\n{''.join(output)}")
    PICTURE.write_text(picture(output), encoding="utf-8")
