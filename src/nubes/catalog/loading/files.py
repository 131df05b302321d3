"""Reads and writes one catalogue file."""

from pathlib import Path

import msgspec
import yaml

from nubes.catalog.loading.corrections import Corrections
from nubes.catalog.model import FORMAT, CatalogError, Service
from nubes.catalog.typed import Mismatch, located, typed
from nubes.common.files import FileError, read_bytes
from nubes.common.limits import CATALOG_FILE
from nubes.common.messages import tr
from nubes.common.yaml_files import parse_yaml

# Keys whose values are words for people, where a no-break space does no harm.
_PROSE = frozenset({
    "about", "billed_when_frozen", "english", "example", "explanation", "keep_warning", "label", "outputs", "reason",
    "regex_hint", "rules", "title",
})  # fmt: skip
# In a synced file these are the platform's own text, which nobody pasted.
_REPORTED = frozenset({"default", "random_default", "regex", "values"})
_SYNCED = b"Written by `nubes catalog sync`"


def read_file(path: Path) -> Service | Corrections:
    try:
        return parse(read_bytes(path, CATALOG_FILE), str(path))
    except FileError as error:
        raise CatalogError(error.message) from None


def parse(content: bytes, source: str) -> Service | Corrections:
    """Reads a service file or a file of corrections. `source` names it in errors."""
    free_text = _PROSE | _REPORTED if _SYNCED in content else _PROSE
    try:
        file = parse_yaml(content, source, CATALOG_FILE, free_text=free_text)
    except FileError as error:
        raise CatalogError(error.message) from None
    raw = file.data
    if not isinstance(raw, dict):
        raise CatalogError(located(source, tr("this is no catalogue file: it has neither operations nor corrections.")))
    describes_service = "operations" in raw or isinstance(raw.get("service"), dict)
    try:
        # The version comes first, since a later format may have keys that this one lacks.
        typed({"format": raw.get("format", FORMAT)}, Corrections)
        return typed(raw, Service) if describes_service else typed(raw, Corrections)
    except Mismatch as error:
        raise CatalogError(located(file.place(error.steps), error.message)) from None


def dump(service: Service) -> str:
    raw = msgspec.json.decode(msgspec.json.encode(service))
    return yaml.safe_dump(
        {"format": FORMAT, **raw}, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120
    )
