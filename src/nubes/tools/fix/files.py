"""Shows and saves the new contents of files."""

import difflib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from nubes.common.messages import tr
from nubes.hcl.editing import NotEditableError


@dataclass(frozen=True)
class Rewrite:
    """The old and the new content of one file. A new file has no old content."""

    file: Path
    old: bytes
    new: bytes

    def diff(self) -> Iterator[str]:
        old, new = (content.decode("utf-8-sig", "replace").replace("\r\n", "\n") for content in (self.old, self.new))
        name = str(self.file)
        # A file of variables is where tokens are kept, so no line of it is shown that need not be.
        context = 0 if ".tfvars" in self.file.suffixes else 2
        return difflib.unified_diff(old.split("\n"), new.split("\n"), name, name, n=context, lineterm="")


def save(rewrites: Sequence[Rewrite]) -> None:
    """Writes the files, each atomically, and none until all are ready. Raises NotEditableError and OSError."""
    with ExitStack() as stack:
        drafts: dict[Path, Path] = {}
        for rewrite in rewrites:
            target = rewrite.file.resolve()
            _check(rewrite, target, is_taken=target in drafts)
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir=target.parent, prefix=".nubes-"))
            draft = drafts[target] = Path(folder) / target.name
            draft.write_bytes(rewrite.new)
            if target.exists():
                shutil.copymode(target, draft)
        for target, draft in drafts.items():
            draft.replace(target)


def _check(rewrite: Rewrite, target: Path, *, is_taken: bool) -> None:
    if is_taken:
        raise NotEditableError(tr("{file} is a link to another of these files. Edit it by hand.", file=rewrite.file))
    if (target.read_bytes() if target.exists() else b"") != rewrite.old:
        raise NotEditableError(tr("{file} changed while the diff was shown. Run the command again.", file=rewrite.file))
    if target.exists() and not os.access(target, os.W_OK):
        raise NotEditableError(tr("{file} is read-only.", file=rewrite.file))
