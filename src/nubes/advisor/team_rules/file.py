"""The typed form of a team's rule file, and its reader. docs/reference/team-rules.md describes each key."""

import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from nubes.advisor.findings import Severity
from nubes.api.errors import SettingsError
from nubes.catalog.typed import Mismatch, Steps, located, typed
from nubes.common.files import FileError
from nubes.common.limits import RULE_FILE
from nubes.common.messages import tr
from nubes.common.yaml_files import YamlFile, read_yaml

FORMAT = 1


class Condition(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    attribute: str
    via: str | None = None
    of: str | None = None
    equals: str | None = None
    one_of: tuple[str, ...] | None = None
    none_of: tuple[str, ...] | None = None
    like: str | None = None
    min: str | None = None
    max: str | None = None
    set: bool | None = None
    same_as: str | None = None


class Limit(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    max: int
    sum_of: str | None = None  # without it, instances are counted


class TeamRule(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    id: str
    resources: tuple[str, ...]
    about: str = ""
    severity: Severity = "error"
    when: tuple[Condition, ...] = ()
    require: tuple[Condition, ...] = ()
    limit: Limit | None = None


class TeamFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    format: Literal[1]
    public_buckets: tuple[str, ...] = ()
    rules: tuple[TeamRule, ...] = ()


def rule_files(path: Path) -> list[Path]:
    if not os.path.isdir(path):  # noqa: PTH112 - Path's form raises on a name that is too long, and shows it
        return [path]
    files = sorted(file for file in path.glob("[!.]*") if file.suffix.lower() in (".yaml", ".yml"))
    if not files:
        raise SettingsError("rules_path", tr("The folder {path} has no .yaml file.", path=path))
    return files


def read_team_file(path: Path) -> tuple[TeamFile, YamlFile]:
    """Returns the file's content, and its source for `with_location`. Raises SettingsError."""
    try:
        source = read_yaml(path, RULE_FILE, free_text=["about"])
    except FileError as error:
        raise SettingsError("rules_path", error.message) from None
    raw = source.data
    if not isinstance(raw, dict):
        raise SettingsError(
            "rules_path",
            tr("{path} is not a rule file. Begin it with `format: {format}`.", path=path, format=FORMAT),
        )
    try:
        # The version comes first, since a later format may have keys that this one lacks.
        if str(raw.get("format", FORMAT)) != str(FORMAT):
            raise Mismatch(
                ("format",),
                tr("This release reads format {format}, not {written}.", format=FORMAT, written=raw["format"]),
            )
        content = typed(raw, TeamFile)
        _refuse_blanks(raw, ())
    except Mismatch as error:
        raise with_location(source, error) from None
    return content, source


def _refuse_blanks(raw: object, steps: Steps) -> None:
    """Refuses a key with no value. A forgotten value, as in `max:`, would otherwise demand nothing."""
    if raw is None:
        raise Mismatch(steps, tr("The key has no value. Give it one, or take the key out."))
    if isinstance(raw, dict):
        for key, member in raw.items():
            _refuse_blanks(member, (*steps, key))
    elif isinstance(raw, list):
        for position, member in enumerate(raw):
            _refuse_blanks(member, (*steps, position))


def with_location(source: YamlFile, error: Mismatch) -> SettingsError:
    """Turns a mismatch into an error that names the file and the line."""
    return SettingsError("rules_path", located(source.place(error.steps), error.message))
