"""The replies to Terraform's calls for the schemas, encoded when the package is built.

With them, the launch that only gives the schemas loads no catalogue and no engine.
"""

import base64
import contextlib
import json
import os

from nubes.catalog.loading import fingerprint

COMPILED = fingerprint.PACKAGE / "provider" / "compiled_schemas.json"
FORMAT = 1
# Every package that the provider imports to describe itself.
SOURCES = ("advisor", "api", "catalog", "common", "engine", "plugin", "provider", "values")

# Taken at import, so that it describes the code that runs.
_CODE_DIGEST = fingerprint.code_digest(SOURCES)


async def stored_replies() -> dict[str, bytes]:
    """The replies by method, rebuilt if they are missing or stale. Empty if the provider has to be asked."""
    if os.environ.get("NUBES_CATALOG_PATH"):
        return {}
    # On any failure the provider is asked, and reports its own as a diagnostic.
    with contextlib.suppress(Exception):
        return _read_if_current() or await _rebuild()
    return {}


async def write_compiled() -> dict[str, bytes]:
    """Encodes the schemas of the shipped catalogue, stores them and returns them."""
    from nubes.catalog.catalog import load_catalog
    from nubes.plugin.routes import schema_replies
    from nubes.provider.provider import NubesProvider

    digests = {"data_digest": fingerprint.data_digest(), "code_digest": _CODE_DIGEST}
    replies = await schema_replies(NubesProvider(load_catalog([])))
    encoded = {name: base64.b64encode(reply).decode() for name, reply in replies.items()}
    fingerprint.replace_file(COMPILED, json.dumps({"format": FORMAT, **digests, "replies": encoded}).encode())
    return replies


async def _rebuild() -> dict[str, bytes]:
    is_writable = os.access(COMPILED.parent, os.W_OK) and not fingerprint.is_self_contained()
    return await write_compiled() if is_writable else {}


def _read_if_current() -> dict[str, bytes]:
    try:
        stored = json.loads(COMPILED.read_bytes())
        digests = stored["data_digest"], stored["code_digest"]
        if stored["format"] == FORMAT and fingerprint.is_current(*digests, _CODE_DIGEST):
            return {name: base64.b64decode(reply, validate=True) for name, reply in stored["replies"].items()}
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return {}
