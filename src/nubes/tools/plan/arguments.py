"""The few arguments of `terraform plan` that `nubes plan` must understand. All others are passed on."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from nubes.common.messages import MessageError, tr

_TAKING_A_VALUE = ("chdir", "out", "var", "var-file", "target", "replace", "exclude")
_FALSE = ("false", "f", "0")


@dataclass
class Arguments:
    """What the user wrote after `--`, and in TF_CLI_ARGS."""

    chdir: str = ""
    out: str = "tfplan"  # relative to `chdir`
    detailed_exitcode: bool = False
    may_ask: bool = True
    others: list[str] = field(default_factory=list)
    variables: list[str] = field(default_factory=list, repr=False)  # each -var and -var-file, in Terraform's order

    @classmethod
    def parse(cls, words: Sequence[str]) -> Self:
        """Raises MessageError."""
        arguments = cls(may_ask=os.environ.get("TF_INPUT", "").lower() not in _FALSE)
        for variable in ("TF_CLI_ARGS", "TF_CLI_ARGS_plan"):
            # Terraform reads these by itself, and says so if their quotes are wrong.
            with suppress(ValueError):
                for name, value, _ in _options(shlex.split(os.environ.get(variable, ""))):
                    arguments._take(name, value)
        for name, value, written in _options(words):
            if name in ("help", "h"):
                raise MessageError(tr("Run `terraform plan -help` to see Terraform's options."))
            if not arguments._take(name, value):
                arguments.others += written
        return arguments

    @property
    def folder(self) -> Path:
        return Path(self.chdir)

    @property
    def plan_file(self) -> Path:
        return self.folder / self.out

    def command(self, program: Path) -> list[str]:
        """Returns the command, which is to run in the current folder. `-chdir` keeps `path.cwd` as the user has it."""
        chdir = [f"-chdir={self.chdir}"] if self.chdir else []
        return [str(program), *chdir, "plan", "-json", f"-out={self.out}", *self.others]

    def _take(self, name: str, value: str | None) -> bool:
        """Records an option, and returns whether it is one of ours."""
        if name in ("var", "var-file"):
            self.variables.append(f"-{name}={value}")
        is_on = (value or "").lower() not in _FALSE
        if name in ("chdir", "out"):
            if not value:
                raise MessageError(tr("-{option} needs a value, as in -{option}=NAME.", option=name))
            setattr(self, name, value)
        elif name == "detailed-exitcode":
            self.detailed_exitcode = is_on
        elif name == "input":
            self.may_ask = is_on
        else:
            return False
        return True


def _options(words: Sequence[str]) -> Iterator[tuple[str, str | None, list[str]]]:
    """Yields the name, the value and the words of each option. Go reads -a=b, --a=b and -a b alike."""
    remaining = iter(words)
    for word in remaining:
        name, equals, value = word.lstrip("-").partition("=")
        if not word.startswith("-"):
            yield "", None, [word]
        elif not equals and name in _TAKING_A_VALUE and (following := next(remaining, None)) is not None:
            yield name, following, [word, following]
        else:
            yield name, value if equals else None, [word]
