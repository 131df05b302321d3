"""Tells whether a file that was compiled from the package's data and code is still current, and replaces it.

The launch that only gives the schemas imports this, so it imports nothing else of ours.
"""

import hashlib
import os
import sys
from collections.abc import Iterable
from pathlib import Path

PACKAGE = Path(__file__).parents[2]


def data_digest() -> str:
    """The digest of the shipped services and their corrections."""
    return _digest(("catalog/data/services", "catalog/data/corrections"), ".yaml")


def code_digest(folders: Iterable[str]) -> str:
    """The digest of the source files in these folders of the package, at any depth."""
    return _digest(folders, ".py")


def is_self_contained() -> bool:
    """Whether this is the build that has no source files. Its code cannot change, and Terraform hashes its folder."""
    return bool(getattr(sys, "frozen", False))


def is_current(data: str, code: str, running_code: str) -> bool:
    """Whether a file that was compiled under the digests `data` and `code` would be compiled the same now."""
    return (code == running_code or is_self_contained()) and data == data_digest()


def replace_file(path: Path, content: bytes) -> None:
    """Writes the file in one step, since Terraform may start several plugins at once."""
    draft = path.with_name(f"{path.name}.{os.getpid()}")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(folders: Iterable[str], suffix: str) -> str:
    digest = hashlib.sha256()
    for folder in folders:
        for parent, children, names in os.walk(PACKAGE / folder):
            children[:] = sorted(child for child in children if child != "__pycache__")
            for name in sorted(names):
                # An editor's lock file starts with a dot, and may be a link to nowhere.
                if name.endswith(suffix) and not name.startswith("."):
                    with open(f"{parent}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 - Path doubles the time
                        digest.update(name.encode() + b"\0" + file.read())
    return digest.hexdigest()
