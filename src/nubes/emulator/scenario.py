"""A scenario file: the settings, the account and the faults that the emulator starts with."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nubes.catalog.typed import located, unknown_format
from nubes.common.files import FileError, UnreadableError
from nubes.common.limits import SCENARIO
from nubes.common.messages import tr
from nubes.common.yaml_files import read_yaml
from nubes.emulator.control import Control
from nubes.emulator.errors import ControlError, unknown
from nubes.emulator.remote import invoke

FORMAT = 1

# Each section is the arguments of a control: once for a mapping, once an entry for a list. They apply in this order.
_MAPPINGS = {"settings": "configure", "switches": "set_switches"}
_LISTS = {"realms": "set_realms", "instances": "seed", "jobs": "next_job", "faults": "add_fault"}
_SECTIONS = ("format", *_MAPPINGS, "disabled_rules", *_LISTS)


class _EveryKey(frozenset[str]):
    """Names every key as free text: parameters, outputs and secrets may hold any character, under keys of their own."""

    def __contains__(self, key: object) -> bool:
        return True


def find_scenario(name_or_path: str | Path) -> Path:
    """Gives the shipped scenario of this name, unless there is a file at this path."""
    path = Path(name_or_path)
    shipped = _shipped().get(str(name_or_path))
    return shipped if shipped and not path.is_file() else path


def _shipped() -> dict[str, Path]:
    return {file.stem: file for file in sorted(Path(__file__).with_name("scenarios").glob("*.yaml"))}


def apply_scenario(control: Control, path: Path) -> None:
    document = _read(path)
    with _at(path, "format"):
        if "format" not in document:
            raise ControlError(tr("it is missing. Start the file with `format: {format}`.", format=FORMAT))
        if str(document["format"]) != str(FORMAT):
            raise ControlError(unknown_format(FORMAT, document["format"]))
    for section in document:
        if section not in _SECTIONS:
            raise unknown(located(path, tr('There is no section "{name}".', name=section)), section, _SECTIONS)
    for section, name in _MAPPINGS.items():
        with _at(path, section):
            invoke(control, name, _mapping(document.get(section) or {}))
    with _at(path, "disabled_rules"):
        invoke(control, "disable_rules", {"names": document.get("disabled_rules") or []})
    for section, name in _LISTS.items():
        entries = document.get(section) or []
        if not isinstance(entries, list):
            raise ControlError(located(f"{path}: {section}", tr("it must be a list. Start each entry with a dash.")))
        for index, entry in enumerate(entries):
            with _at(path, f"{section}[{index}]"):
                invoke(control, name, _mapping(entry))


def _read(path: Path) -> dict[Any, Any]:
    try:
        # Outputs and secrets have no model that would turn the text `true` into a boolean.
        document = read_yaml(path, SCENARIO, free_text=_EveryKey(), booleans=True).data
    except UnreadableError as error:
        remedy = tr("Give a scenario file, or a shipped one: {names}.", names=", ".join(_shipped()))
        raise ControlError(error.message, remedies=[remedy]) from None
    except FileError as error:
        raise ControlError(error.message) from None
    if not isinstance(document, dict):
        problem = tr("this is no scenario. It must be a mapping that starts with `format: {format}`.", format=FORMAT)
        raise ControlError(located(path, problem))
    return document


def _mapping(value: Any) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise ControlError(tr("it must be a mapping, such as {{key: value}}."))
    return value


@contextlib.contextmanager
def _at(path: Path, key: str) -> Iterator[None]:
    """Puts the file and the key before any error of the block."""
    try:
        yield
    except ControlError as error:
        raise ControlError(located(f"{path}: {key}", error.message)) from None
