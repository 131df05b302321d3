"""Finds where a resource, an attribute or a variable is written, in a configuration and the modules that it calls."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

import msgspec
from tree_sitter import Node

from nubes.common.files import UnreadableError, check_size, read_bytes
from nubes.common.limits import TERRAFORM_FILE
from nubes.common.terraform_environment import data_dir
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


@dataclass(frozen=True)
class _File:
    path: Path
    source: bytes

    @cached_property
    def tree(self) -> Node:
        return json_syntax.parse(self.source) if self.path.suffix == ".json" else syntax.parse(self.source)

    @cached_property
    def blocks(self) -> list[tuple[tuple[str, ...], Written]]:
        found = json_syntax.blocks(self.tree) if self.path.suffix == ".json" else syntax.blocks(self.tree)
        return [(header, Written(self.path, self.source, block)) for header, block in found]

    @cached_property
    def assignments(self) -> dict[str, Member]:
        return syntax.members(json_syntax.top(self.tree))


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
        self._files: dict[Path, _File] = {}
        self._edits: dict[str, _File] = {}  # by real path
        self._modules: dict[Calls, Path | None] = {(): root}

    def check_sizes(self, modules: Iterable[Calls]) -> None:
        """Raises LimitError now for any file of these modules that a later look-up would refuse."""
        files = self.variable_files()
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
        if calls not in self._modules:
            found = self._find_folder(calls)
            callers = (self.folder(calls[:depth]) for depth in range(len(calls)))
            calls_itself = found and os.path.realpath(found) in map(os.path.realpath, filter(None, callers))
            self._modules[calls] = None if calls_itself else found
        return self._modules[calls]

    def _find_folder(self, calls: Calls) -> Path | None:
        call = self.find(calls[:-1], ("module", calls[-1]), "source")
        source = syntax.constant(call.attributes["source"].value) if call and "source" in call.attributes else None
        if call and isinstance(source, str) and source.startswith(("./", "../")):
            written = call.file.parent / source
            # After a link, `..` leads to the parent of the link's target.
            short, real = os.path.normpath(written), os.path.realpath(written)
            return Path(short if os.path.realpath(short) == real else os.path.relpath(real))
        return self._installed.get(".".join(calls))

    def local_references(self, calls: Calls, name: str) -> list[str] | None:
        """Lists what a local value refers to. A plan's JSON leaves that out."""
        written = self.find(calls, ("locals",), name)
        return syntax.references(written.attributes[name].value) if written and name in written.attributes else None

    def is_downloaded(self, file: Path) -> bool:
        return _is_under(file, self._data_folder)

    def twin(self, file: Path) -> Path | None:
        """Finds the `.tofu` file that OpenTofu reads instead of this `.tf` file, or the other way round."""
        for one, other in ((".tf", ".tofu"), (".tofu", ".tf"), (".tf.json", ".tofu.json"), (".tofu.json", ".tf.json")):
            if file.name.endswith(one) and (found := file.with_name(file.name.removesuffix(one) + other)).is_file():
                return found
        return None

    def is_outside(self, file: Path) -> bool:
        """Whether a file, or what it links to, is above or beside the configuration's folder."""
        return not _is_under(Path(os.path.realpath(file)), Path(os.path.realpath(self.root)))

    def variable_files(self) -> list[Path]:
        """Lists the files of variables that Terraform loads by itself, in its order. The last one wins."""
        automatic = sorted([*self.root.glob("*.auto.tfvars"), *self.root.glob("*.auto.tfvars.json")])
        return [self.root / "terraform.tfvars", self.root / "terraform.tfvars.json", *automatic]

    def other_variable_files(self) -> list[Path]:
        """Lists the files that may have been given with -var-file: in the folder, and up to two levels below it."""
        patterns = (f"{folder}*.tfvars{form}" for folder in ("", "*/", "*/*/") for form in ("", ".json"))
        found = {file for pattern in patterns for file in self.root.glob(pattern)}.difference(self.variable_files())
        return sorted(file for file in found if not any(p.startswith(".") for p in file.relative_to(self.root).parts))

    def assignments(self, file: Path) -> dict[str, Member]:
        """Returns what a file of variables sets."""
        return self._file(file).assignments

    def unreadable(self, calls: Calls) -> list[Path]:
        """Lists the files of a module that have syntax which is not understood."""
        folder = self.folder(calls)
        return [file for file in _configuration_files(folder) if self._file(file).tree.has_error] if folder else []

    def content(self, file: Path) -> bytes:
        return self._file(file).source

    def edited(self, contents: Mapping[Path, bytes]) -> "Sources":
        """Returns the configuration as it would be with these files. Nothing is written."""
        changed = Sources(self.root)
        changed._files = self._files
        changed._edits = self._edits | {os.path.realpath(file): _File(file, text) for file, text in contents.items()}
        return changed

    def _file(self, file: Path) -> "_File":
        # An edit also shows through each link to the file.
        if self._edits and (edit := self._edits.get(os.path.realpath(file))):
            return edit if edit.path == file else _File(file, edit.source)
        if file not in self._files:
            self._files[file] = _File(file, _content(file))
        return self._files[file]

    def _blocks(self, folder: Path) -> dict[tuple[str, ...], list[Written]]:
        if folder not in self._folders:
            found = self._folders[folder] = defaultdict(list)
            for file in _configuration_files(folder, (edit.path for edit in self._edits.values())):
                for header, written in self._file(file).blocks:
                    found[header].append(written)
        return self._folders[folder]

    @property
    def _data_folder(self) -> Path:
        return self.root / data_dir()

    @cached_property
    def _installed(self) -> dict[str, Path]:
        manifest = self._data_folder / "modules" / "modules.json"
        try:
            modules = msgspec.json.decode(_content(manifest), type=_Manifest).modules
        except msgspec.DecodeError:
            return {}
        return {module.key: self.root / module.dir for module in modules}


def _configuration_files(folder: Path, added: Iterable[Path] = ()) -> list[Path]:
    """Lists a module's files in the order in which Terraform merges them."""
    files = [file for suffix in _SUFFIXES for file in folder.glob(f"*{suffix}") if not file.name.startswith(".")]
    files += [file for file in added if file.parent == folder and file.name.endswith(_SUFFIXES)]
    return sorted(set(files), key=lambda file: (is_override(file), file.name))


def _is_under(file: Path, folder: Path) -> bool:
    return not os.path.relpath(file, folder).startswith(os.pardir + os.sep)


def is_override(file: Path) -> bool:
    return f"_{Path(file.name.removesuffix('.json')).stem}".endswith("_override")


def _content(file: Path) -> bytes:
    """Reads a file. An unreadable one is empty, and so is a pipe, which could not be read again or edited."""
    try:
        return read_bytes(file, TERRAFORM_FILE) if file.is_file() else b""
    except (UnreadableError, OSError):
        return b""
