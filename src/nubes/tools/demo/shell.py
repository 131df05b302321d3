"""Runs the demo's commands in a sandbox, and hands them and their output to the narrator."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from nubes.tools.demo.narrator import Narrator
from nubes.tools.demo.output_filter import shortened
from nubes.tools.demo.sandbox import Sandbox


@dataclass(frozen=True)
class Shell:
    sandbox: Sandbox
    narrator: Narrator
    full: bool  # show all of Terraform's output

    def init(self) -> None:
        """Runs `terraform init`, whose output is shown only in the full demo."""
        with self._start_terraform(["init"], {}) as lines:
            for line in lines:
                if self.full:
                    self.narrator.output(line)

    def terraform(self, *args: str, env: dict[str, str] | None = None) -> None:
        arguments = [arg for arg in args if not (self.full and arg == "-compact-warnings")]
        with self._start_terraform(arguments, env or {}) as lines:
            for line in lines if self.full else shortened(lines):
                self.narrator.output(line)

    def nubes(self, *args: str) -> None:
        self.narrator.command(["nubes", *args])
        env = {"FORCE_COLOR": "1"} if self.narrator.has_color else {}
        with closing(self.sandbox.run(self.sandbox.nubes, *args, env=env)) as lines:
            for line in lines:
                self.narrator.output(line)

    def _start_terraform(self, args: list[str], env: dict[str, str]) -> "closing[Generator[str, None, None]]":
        program = self.sandbox.terraform
        self.narrator.command([*(f"{name}={value}" for name, value in env.items()), program.name, *args])
        options = [] if self.narrator.has_color else ["-no-color"]
        return closing(self.sandbox.run(program, *args, *options, env=env))
