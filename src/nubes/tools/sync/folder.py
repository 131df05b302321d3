"""Writes service files to a folder for NUBES_CATALOG_PATH."""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from nubes.catalog.catalog import user_places
from nubes.catalog.lint.warnings import Remark, corrected_with, lint
from nubes.catalog.loading.files import dump, parse
from nubes.catalog.loading.loader import Sources, read_sources
from nubes.catalog.loading.paths import catalog_files
from nubes.catalog.model import CatalogError, Service
from nubes.common.messages import tr
from nubes.tools.sync.survey import Baseline

_HEADER = "# Written by `nubes catalog sync`. Put your own changes in a corrections file.\n"


@dataclass(frozen=True)
class Saved:
    """The result of saving one service."""

    path: Path
    written: bool  # False: it was up to date
    backup: Path | None
    remarks: list[Remark]


class Folder:
    """The output folder. Its files count as a part of the catalogue, so that a second sync builds on the first."""

    def __init__(self, path: Path) -> None:
        """Raises CatalogError."""
        if path.exists() and not path.is_dir():
            raise CatalogError(tr("{path} is a file. Give --out a folder.", path=path))
        self.path = path
        others = [place for place in user_places() if place.resolve() != path.resolve()]
        own = [path] if path.exists() else []
        self.is_in_force = len(others) < len(user_places())
        self.baseline = Baseline.load(others + own)
        self._existing = read_sources(catalog_files(own)).services
        self._services = dict(self.baseline.catalog.services)

    def save(self, facts: Service) -> Saved:
        """Writes a service's file. Raises CatalogError, and writes nothing, if the provider could not load it."""
        path, before = self._existing.get(facts.id) or (self._new_path(facts), None)
        content = _content(facts)
        parse(content, str(path))
        sources = Sources({facts.id: (path, facts)}, self.baseline.user.corrections)
        self._services[facts.id] = corrected = corrected_with(self._services, sources, facts.id)
        remarks = list(lint(corrected, self._services))
        if before == facts:
            return Saved(path, False, None, remarks)
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            backup = _back_up(path) if before and path.read_bytes() != _content(before) else None
            # A Terraform that starts meanwhile must not meet half a file. Hidden files are not loaded.
            draft = path.with_name(f".{path.name}")
            draft.write_bytes(content)
            draft.replace(path)
        except OSError as error:
            raise CatalogError(
                tr("{path} cannot be written: {reason}. Choose another --out.", path=path, reason=error.strerror)
            ) from None
        return Saved(path, True, backup, remarks)

    def _new_path(self, facts: Service) -> Path:
        """Finds a free file name. The plain one may be that of the user's corrections."""
        stem = f"{facts.id}_{facts.name}"
        return _first_free(self.path / f"{stem}{suffix}.yaml" for suffix in _suffixes())


def _content(facts: Service) -> bytes:
    return (_HEADER + dump(facts)).encode()


def _back_up(path: Path) -> Path:
    backup = _first_free(path.with_name(f"{path.name}{suffix}.bak") for suffix in _suffixes())
    backup.write_bytes(path.read_bytes())
    return backup


def _suffixes() -> Iterable[str]:
    return itertools.chain([""], (f".{number}" for number in itertools.count(2)))


def _first_free(paths: Iterable[Path]) -> Path:
    return next(path for path in paths if not path.exists())
