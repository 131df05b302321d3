"""Finds where a resource, an attribute or a variable is written, in a configuration and the modules that it calls."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec
from tree_sitter import Node

from nubes.common.files import UnreadableError, check_size, read_bytes
from nubes.common.limits import TERRAFORM_FILE
from nubes.common.messages import Text, tr
from nubes.hcl import json_syntax, syntax
from nubes.hcl.syntax import Member

# The names of the module calls that lead from the root to a module.
Calls: TypeAlias = tuple[str, ...]

_SUFFIXES = (".tf", ".tofu", ".tf.json", ".tofu.json")
_INDEX = re.compile(r'\[(?:"(?:[^"\\]|\\.)*"|[^\]]*)\]|[\s"]')


class Place(NamedTuple):
    """A line of a file."""

    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True, eq=False)
class Written:
    """A top-level block, and the file that holds it."""

    file: Path
    source: bytes
    block: Node  # in a JSON file, the object that is its body

    @property
    def is_json(self) -> bool:
        return self.file.suffix == ".json"

    @property
    def is_override(self) -> bool:
        return _is_override(self.file)

    @cached_property
    def attributes(self) -> dict[str, Member]:
        return syntax.members(self.block)

    def deepest(self, attribute: Sequence[str]) -> Member | None:
        """Returns the deepest member along the attribute's path that the block spells out."""
        found, candidates = None, self.attributes
        for name in attribute:
            if name not in candidates:
                break
            found = candidates[name]
            inner = syntax.core(found.value)
            candidates = syntax.members(inner) if inner.type == "object" else {}
        return found

    def place(self, attribute: Sequence[str] = ()) -> Place:
        member = self.deepest(attribute)
        return Place(self.file, syntax.line_of(member.node if member else self.block))


class _InstalledModule(msgspec.Struct, rename="pascal"):
    key: str
    dir: str


class _Manifest(msgspec.Struct, rename="pascal"):
    modules: list[_InstalledModule]


class Sources:
    """A configuration's files, read on first use. One that is over its limit raises LimitError.

    Whatever cannot be read or found gives None: a plan may well be reviewed away from its configuration.
    """

    def __init__(self, root: Path) -> None:
        self.root = root
        self._folders: dict[Path, dict[tuple[str, ...], list[Written]]] = {}

    def check_sizes(self, modules: Iterable[Calls]) -> None:
        """Raises LimitError now for any file of these modules that a later look-up would refuse."""
        files = self._variable_files()
        for folder in filter(None, map(self.folder, modules)):
            files += _configuration_files(folder)
        for file in filter(os.path.isfile, files):
            check_size(file.stat().st_size, str(file), TERRAFORM_FILE)

    def find(self, calls: Calls, header: tuple[str, ...], attribute: str | None = None) -> Written | None:
        """Finds the block with this type and these labels. Of several, it is the one whose `attribute` takes effect."""
        candidates = self.find_all(calls, header)
        setting = [written for written in candidates if attribute in written.attributes]
        return setting[-1] if setting else next(iter(candidates), None)

    def find_all(self, calls: Calls, header: tuple[str, ...]) -> list[Written]:
        """Finds the blocks with this type and these labels, in the order of merging: those of override files last."""
        return self.blocks(calls).get(header, [])

    def blocks(self, calls: Calls) -> Mapping[tuple[str, ...], list[Written]]:
        """Returns the blocks of a module by their type and labels."""
        folder = self.folder(calls)
        return self._blocks(folder) if folder else {}

    def removals(self, calls: Calls, resource_type: str, name: str) -> list[Written]:
        """Finds the `removed` blocks that name a resource, or a module that held it."""
        found = []
        for depth in range(len(calls) + 1):
            address = "".join(f"module.{call}." for call in calls[depth:]) + f"{resource_type}.{name}."
            for written in self.find_all(calls[:depth], ("removed",)):
                member = written.attributes.get("from")
                if member and address.startswith(_INDEX.sub("", syntax.text_of(member.value)) + "."):
                    found.append(written)
        return found

    def fallback(self, calls: Calls = ()) -> Place | None:
        """Returns a place for what has no block: the nearest module call, the provider block, or the first file."""
        for depth in reversed(range(len(calls))):
            call = self.find(calls[:depth], ("module", calls[depth]))
            if call and not self.is_downloaded(call.file):
                return call.place()
        if written := self.find((), ("provider", "nubes")):
            return written.place()
        files = sorted(filter(Path.is_file, _configuration_files(self.root)), key=lambda file: file.name != "main.tf")
        return Place(files[0], 1) if files else None

    def folder(self, calls: Calls) -> Path | None:
        """Finds the folder of a module."""
        if not calls:
            return self.root
        call = self.find(calls[:-1], ("module", calls[-1]), "source")
        source = syntax.constant(call.attributes["source"].value) if call and "source" in call.attributes else None
        if call and isinstance(source, str) and source.startswith(("./", "../")):
            return Path(os.path.normpath(call.file.parent / source))
        return self._installed.get(".".join(calls))

    def local_references(self, calls: Calls, name: str) -> list[str] | None:
        """Lists what a local value refers to. A plan's JSON leaves that out."""
        written = self.find(calls, ("locals",), name)
        return syntax.references(written.attributes[name].value) if written and name in written.attributes else None

    def provider_arguments(
        self, provider: str, variables: Mapping[str, Any], calls: Calls = (), alias: str | None = None
    ) -> dict[str, Any]:
        """Evaluates a provider block of a module, as far as `variables`, which are the root module's, allow."""
        known = self._known(calls, variables)
        found = {
            name: syntax.evaluated(member.value, known)
            for written in self.find_all(calls, ("provider", provider))
            if alias == (syntax.constant(written.attributes["alias"].value) if "alias" in written.attributes else None)
            for name, member in written.attributes.items()
            if name not in ("alias", "//")
        }
        return {name: value for name, value in found.items() if value is not syntax.NOT_CONSTANT}

    def _known(self, calls: Calls, variables: Mapping[str, Any]) -> dict[str, Any]:
        known = {"path.module": os.path.relpath(self.folder(calls) or self.root, self.root)}
        known |= {"path.root": ".", "path.cwd": str(self.root.absolute())}
        if not calls:
            return known | {f"var.{name}": value for name, value in variables.items()}
        outer = self._known(calls[:-1], variables)
        for call in self.find_all(calls[:-1], ("module", calls[-1])):
            known |= {f"var.{name}": syntax.evaluated(member.value, outer) for name, member in call.attributes.items()}
        return known

    def origins(self, calls: Calls, holder: Written, expression: Node) -> list[Text]:
        """Says where to edit each variable, local value and `each` that an expression in `holder` uses."""
        names = _names_in(expression)
        found = [origin for name in names for origin in self._origins(calls, *name)]
        if ("each", "value") in names and (member := holder.attributes.get("for_each")):
            behind = [origin for name in _names_in(member.value) for origin in self._origins(calls, *name)]
            found += behind or [tr("Edit {name} at {place}.", name="for_each", place=holder.place(["for_each"]))]
        return list(dict.fromkeys(found))

    def is_downloaded(self, file: Path) -> bool:
        return file.absolute().is_relative_to(self._data_folder.absolute())

    def _origins(self, calls: Calls, scope: str, name: str) -> list[Text]:
        if scope == "local" and (written := self.find(calls, ("locals",), name)):
            return [tr("Edit {name} at {place}.", name=f"local.{name}", place=written.place([name]))]
        if scope != "var":
            return []
        call = self.find(calls[:-1], ("module", calls[-1]), name) if calls else None
        if call and name in call.attributes:
            passed_on = self.origins(calls[:-1], call, call.attributes[name].value)
            place = call.place([name])
            return passed_on or [
                tr('Edit {name} in module "{module}" at {place}.', name=name, module=calls[-1], place=place)
            ]
        if not calls and (assigned := self._assignment(name)):
            return [tr("Edit {name} at {place}.", name=f"var.{name}", place=assigned)]
        if declared := self.find(calls, ("variable", name), "default"):
            return [tr("Set var.{name}, which is declared at {place}.", name=name, place=declared.place(["default"]))]
        return []

    def _assignment(self, name: str) -> Place | None:
        """Finds a variable in the files that Terraform loads automatically. The last one wins."""
        for file in reversed(self._variable_files()):
            if member := syntax.members(syntax.parse(_content(file))).get(name):
                return Place(file, syntax.line_of(member.node))
        return None

    def _variable_files(self) -> list[Path]:
        return [self.root / "terraform.tfvars", *sorted(self.root.glob("*.auto.tfvars"))]

    def _blocks(self, folder: Path) -> dict[tuple[str, ...], list[Written]]:
        if folder not in self._folders:
            found = self._folders[folder] = defaultdict(list)
            for file in _configuration_files(folder):
                source = _content(file)
                reader = json_syntax if file.suffix == ".json" else syntax
                for header, block in reader.blocks(reader.parse(source)):
                    found[header].append(Written(file, source, block))
        return self._folders[folder]

    @property
    def _data_folder(self) -> Path:
        return self.root / os.environ.get("TF_DATA_DIR", ".terraform")

    @cached_property
    def _installed(self) -> dict[str, Path]:
        manifest = self._data_folder / "modules" / "modules.json"
        try:
            modules = msgspec.json.decode(_content(manifest), type=_Manifest).modules
        except msgspec.DecodeError:
            return {}
        return {module.key: self.root / module.dir for module in modules}


def _names_in(expression: Node) -> list[tuple[str, ...]]:
    """The first two steps of each reference, as in ("var", "size")."""
    steps = (tuple(reference.replace("[", ".").split(".")[:2]) for reference in syntax.references(expression))
    return [name for name in dict.fromkeys(steps) if len(name) == 2]


def _configuration_files(folder: Path) -> list[Path]:
    """Lists a module's files in the order in which Terraform merges them."""
    files = [file for suffix in _SUFFIXES for file in folder.glob(f"*{suffix}") if not file.name.startswith(".")]
    return sorted(files, key=lambda file: (_is_override(file), file.name))


def _is_override(file: Path) -> bool:
    return f"_{Path(file.name.removesuffix('.json')).stem}".endswith("_override")


def _content(file: Path) -> bytes:
    """Reads a file. An unreadable one is empty, and so is a pipe, which could not be read again or edited."""
    try:
        return read_bytes(file, TERRAFORM_FILE) if file.is_file() else b""
    except (UnreadableError, OSError):
        return b""
