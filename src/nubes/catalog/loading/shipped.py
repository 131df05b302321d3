"""The shipped catalogue, and its compiled form, which loads many times faster than YAML."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from nubes.catalog.loading.paths import DATA, shipped_files
from nubes.catalog.model import Service

COMPILED = DATA / "compiled.json"


class _Compiled(msgspec.Struct):
    data_digest: str
    compiler_digest: str
    services: list[Service]


def _digest(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in files:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _compiler_files() -> list[Path]:
    package = Path(__file__).parents[2]
    folders = ("catalog", "catalog/loading", "common")
    return [path for folder in folders for path in sorted((package / folder).glob("[!.]*.py"))]


# Taken at import, so that it describes the code that runs, also when that is edited under a plugin in debug mode.
_COMPILER_DIGEST = _digest(_compiler_files())


def shipped_services() -> list[Service]:
    """The shipped services, with their corrections. A compiled form that is missing or stale is rebuilt."""
    compiled = _read_if_current()
    if compiled is None:
        compiled = _compile()
        # An installation that cannot be written to still works, with a slower start.
        with contextlib.suppress(OSError):
            _write(compiled)
    return compiled.services


def write_compiled() -> None:
    _write(_compile())


def _read_if_current() -> _Compiled | None:
    try:
        compiled = msgspec.json.decode(COMPILED.read_bytes(), type=_Compiled)
    except (OSError, msgspec.DecodeError):
        return None
    # The self-contained build has no source files, and its code cannot change.
    same_compiler = compiled.compiler_digest == _COMPILER_DIGEST or getattr(sys, "frozen", False)
    return compiled if same_compiler and compiled.data_digest == _digest(shipped_files()) else None


def _compile() -> _Compiled:
    # Imported late, since a launch that finds the compiled form needs no YAML.
    from nubes.catalog.loading import loader

    files = shipped_files()
    return _Compiled(_digest(files), _COMPILER_DIGEST, loader.corrected_services(loader.read_sources(files)))


def _write(compiled: _Compiled) -> None:
    """Replaces the file in one step, since Terraform may start several plugins at once."""
    draft = COMPILED.with_name(f"{COMPILED.name}.{os.getpid()}")
    try:
        draft.write_bytes(msgspec.json.encode(compiled))
        draft.replace(COMPILED)
    finally:
        draft.unlink(missing_ok=True)


if __name__ == "__main__":
    write_compiled()
