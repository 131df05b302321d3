"""Reads what the files of the target folder declare, together with the modules that they call."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nubes.hcl.addresses import Step, parse_address
from nubes.hcl.sources import Sources
from nubes.hcl.writing import Expression
from nubes.tools.export.declarations import Declaration, read_declarations
from nubes.tools.state.addresses import Address

_SUFFIXES = (".tf", ".tf.json", ".tofu", ".tofu.json")


@dataclass
class Folder:
    """The blocks of a configuration that an export must take into account."""

    resources: dict[Address, dict[str, Any]] = field(default_factory=dict)  # the arguments of each block
    imports: list[tuple[Address, Any]] = field(default_factory=list)  # to, and id
    moves: list[tuple[Address, Address]] = field(default_factory=list)  # from, and to
    removals: list[Address] = field(default_factory=list)
    modules: set[Address] = field(default_factory=set)
    unread_modules: list[Address] = field(default_factory=list)  # not installed yet
    # The rest is of the root module alone.
    variables: set[str] = field(default_factory=set)
    required_providers: set[str] | None = None  # None without that block
    has_provider_block: bool = False
    has_backend: bool = False


def read_folder(path: Path) -> Folder:
    """Reads the root module and all that it calls. Raises ExportError for bad syntax, FileError and OSError."""
    folder = Folder()
    _read_module(folder, Sources(path), path, (), frozenset())
    return folder


def _read_module(folder: Folder, sources: Sources, path: Path, module: Address, callers: frozenset[Path]) -> None:
    calls: dict[str, dict[str, Any]] = defaultdict(dict)
    for file in _files(path):
        for block in read_declarations(file):
            if block.type == "module":
                calls[block.labels[0]] |= block.arguments
            elif block.type in ("resource", "import", "moved", "removed"):
                _add_resource_block(folder, module, block)
            elif not module:
                _add_root_block(folder, block)
    callers |= {path.resolve()}
    for name, arguments in calls.items():
        called = (*module, Step("module"), Step(name))
        folder.modules.add(called)
        source = str(arguments.get("source"))
        is_local = source.startswith(("./", "../"))
        inner = path / source if is_local else sources.folder(tuple(step.name for step in called[1::2]))
        if inner and inner.is_dir() and inner.resolve() not in callers:
            _read_module(folder, sources, inner, called, callers)
        else:
            folder.unread_modules.append(called)


def _files(path: Path) -> list[Path]:
    """Lists a module's files in the order in which Terraform merges them: override files come last."""
    if not path.is_dir():
        return []
    files = [file for file in path.iterdir() if file.name.endswith(_SUFFIXES) and not file.name.startswith(".")]
    return sorted(filter(Path.is_file, files), key=lambda file: (_is_override(file), file.name))


def _is_override(file: Path) -> bool:
    stem = Path(file.name.removesuffix(".json")).stem
    return stem == "override" or stem.endswith("_override")


def _add_resource_block(folder: Folder, module: Address, block: Declaration) -> None:
    source, target = _address(block.arguments.get("from")), _address(block.arguments.get("to"))
    if block.type == "resource":
        folder.resources.setdefault((*module, *map(Step, block.labels)), {}).update(block.arguments)
    elif block.type == "import" and target:
        folder.imports.append((module + target, block.arguments.get("id")))
    elif block.type == "moved" and source and target:
        folder.moves.append((module + source, module + target))
    elif block.type == "removed" and source:
        folder.removals.append(module + source)


def _add_root_block(folder: Folder, block: Declaration) -> None:
    arguments = block.arguments
    if block.type == "variable":
        folder.variables.add(block.labels[0])
    elif block.type == "provider":
        folder.has_provider_block |= block.labels == ("nubes",) and "alias" not in arguments
    else:
        folder.has_backend |= "backend" in arguments or "cloud" in arguments
        if (required := arguments.get("required_providers")) is not None:
            bodies = required if isinstance(required, list) else [required]
            names = {name for body in bodies if isinstance(body, dict) for name in body}
            folder.required_providers = names | (folder.required_providers or set())


def _address(written: Any) -> Address:
    text = written.text if isinstance(written, Expression) else written
    return parse_address(text) if isinstance(text, str) else ()
