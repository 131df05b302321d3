"""The shipped catalogue, and its compiled form, which loads many times faster than YAML."""

import hashlib
from pathlib import Path

import msgspec

from nubes.catalog.model import Service

DATA = Path(__file__).parents[1] / "data"
COMPILED = DATA / "compiled.json"


class _Compiled(msgspec.Struct):
    fingerprint: str
    services: list[Service]


def shipped_files() -> list[Path]:
    return sorted(DATA.glob("services/*.yaml")) + sorted(DATA.glob("corrections/*.yaml"))


def shipped_services() -> list[Service]:
    """Corrected. The compiled form is used only if it was made from the files as they are now."""
    try:
        compiled = msgspec.json.decode(COMPILED.read_bytes(), type=_Compiled)
    except (OSError, msgspec.DecodeError):
        return _from_yaml()
    return compiled.services if compiled.fingerprint == _fingerprint() else _from_yaml()


def write_compiled() -> None:
    COMPILED.write_bytes(msgspec.json.encode(_Compiled(_fingerprint(), _from_yaml())))


def _fingerprint() -> str:
    digest = hashlib.sha256()
    for path in shipped_files():
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _from_yaml() -> list[Service]:
    from nubes.catalog.loading import loader

    return loader.corrected_services(loader.read_sources(shipped_files()))


if __name__ == "__main__":
    write_compiled()
