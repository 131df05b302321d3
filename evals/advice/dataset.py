"""The cases: each is a sound project, an edit, and a label."""

from pathlib import Path
from typing import Any, Literal

import msgspec
import yaml

HALVES = ("tuning", "held-out")
_FOLDER = Path(__file__).parent


class Change(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    edit: dict[str, str] = {}  # a text that the project has exactly once, and what replaces it
    add: str = ""  # blocks for the end of main.tf

    def applied_to(self, files: dict[str, str]) -> dict[str, str]:
        for old, new in self.edit.items():
            if (count := sum(text.count(old) for text in files.values())) != 1:
                raise ValueError(f"The project has {old!r} {count} times. An edit needs it exactly once.")
            files = {name: text.replace(old, new) for name, text in files.items()}
        if self.add:
            files = files | {"main.tf": f"{files.get('main.tf', '')}\n{self.add}"}
        return files


class Fault(msgspec.Struct, forbid_unknown_fields=True):
    what: str
    effect: Literal["fails", "races", "loses", "harms"]
    about: list[str]  # addresses, in which `*` is any text; for `races`, the first is the one that starts too early
    words: list[str]  # regular expressions, all of which a message about the fault has


class Case(Change, kw_only=True, forbid_unknown_fields=True):
    project: str | None = None
    cabinet: list[dict[str, Any]] = []  # instances made beforehand, as arguments of the emulator's `seed`
    addresses: int = 0  # external addresses allocated beforehand
    first_day: Change | None = None  # applied before the case's own change
    fault: Fault | None = None  # None for a sound case

    def first_files(self) -> dict[str, str]:
        files = {}
        if self.project:
            root = _FOLDER / "projects" / self.project
            files = {str(file.relative_to(root)): file.read_text() for file in sorted(root.rglob("*.tf*"))}
        return self.first_day.applied_to(files) if self.first_day else files

    def files(self) -> dict[str, str]:
        return self.applied_to(self.first_files())


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: Literal[1]
    cases: dict[str, Case]


def load(half: str) -> dict[str, Case]:
    return read_cases(_FOLDER / "cases" / f"{half}.yaml")


def read_cases(file: Path) -> dict[str, Case]:
    return msgspec.convert(yaml.safe_load(file.read_text()), _File).cases
