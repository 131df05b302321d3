"""The shipped catalogue, and its compiled form, which loads many times faster than YAML."""

import contextlib

import msgspec

from nubes.catalog.loading import fingerprint
from nubes.catalog.loading.paths import DATA, shipped_files
from nubes.catalog.model import Service

COMPILED = DATA / "compiled.json"


class _Compiled(msgspec.Struct):
    data_digest: str
    compiler_digest: str
    services: list[Service]


# Taken at import, so that it describes the code that runs, also when that is edited under a plugin in debug mode.
_COMPILER_DIGEST = fingerprint.code_digest(("catalog", "common"))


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
    return (
        compiled if fingerprint.is_current(compiled.data_digest, compiled.compiler_digest, _COMPILER_DIGEST) else None
    )


def _compile() -> _Compiled:
    # Imported late, since a launch that finds the compiled form needs no YAML.
    from nubes.catalog.loading import loader

    digest = fingerprint.data_digest()
    return _Compiled(digest, _COMPILER_DIGEST, loader.corrected_services(loader.read_sources(shipped_files())))


def _write(compiled: _Compiled) -> None:
    fingerprint.replace_file(COMPILED, msgspec.json.encode(compiled))


if __name__ == "__main__":
    write_compiled()
