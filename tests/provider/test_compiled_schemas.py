"""The schemas that are encoded ahead of time, in a copy of the package that each test may edit."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import nubes
from nubes.catalog.catalog import load_catalog
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.methods import PROVIDER_SERVICE, SCHEMA_METHODS
from nubes.plugin.servicer import Servicer
from nubes.provider import compiled_schemas
from nubes.provider.provider import NubesProvider

pytestmark = pytest.mark.slow

# Asks for the schema as Terraform's first launch does.
LAUNCH = """
import asyncio, json, sys
before = set(sys.modules)
from nubes.plugin.servicer import Servicer
from nubes.provider import main
replies = asyncio.Queue()
servicer = Servicer(main._make_provider, print, main._stored_replies)
asyncio.run(servicer.handler("/tfplugin6.Provider/GetProviderSchema")(b"", replies.put))
print(json.dumps([replies.get_nowait().hex(), sorted(set(sys.modules) - before)]))
"""


class Launch:
    def __init__(self, package, prelude="", **env):
        command = [sys.executable, "-c", prelude + LAUNCH]
        reply, self.modules = json.loads(subprocess.check_output(command, cwd=package.parent, env=os.environ | env))
        self.schemas = wire.GetProviderSchema.Response.FromString(bytes.fromhex(reply))
        self.source = "live" if "nubes.provider.provider" in self.modules else "stored"

    def says(self, text):
        return text.encode() in self.schemas.SerializeToString(), self.source


@pytest.fixture
def package(tmp_path):
    asyncio.run(compiled_schemas.stored_replies())
    return shutil.copytree(Path(nubes.__file__).parent, tmp_path / "nubes")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.mark.parametrize("method", SCHEMA_METHODS)
async def test_the_stored_reply_equals_the_live_one(method):
    await compiled_schemas.stored_replies()
    replies = asyncio.Queue()
    live = Servicer(lambda: NubesProvider(load_catalog([])), print)
    stored = Servicer(lambda: pytest.fail("the provider was loaded"), print, compiled_schemas.stored_replies)
    for servicer in (live, stored):
        await servicer.handler(f"{PROVIDER_SERVICE}/{method}")(b"", replies.put)
    expected, found = (getattr(wire, method).Response.FromString(replies.get_nowait()) for _ in range(2))
    assert found == expected
    assert "nubes_postgres" in str(found)


def test_the_launch_that_gives_the_schema_loads_no_engine(package):
    heavy = ("nubes.engine", "nubes.api", "nubes.catalog.model", "nubes.common.messages", "google.protobuf.", "msgspec")
    launch = Launch(package)
    assert "nubes_postgres" in launch.schemas.resource_schemas
    assert [name for name in launch.modules if name.startswith(heavy)] == []


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("provider/schemas.py", "It cannot change.", "4321"),
        ("common/settings.py", '"60m"', '"4321m"'),
        ("catalog/data/services/13_s3bucket.yaml", "name: s3bucket", "name: s3bucket4321"),
    ],
)
def test_an_edit_of_the_code_or_the_data_rebuilds_it_once(package, file, old, new):
    edit(package / file, old, new)
    assert [Launch(package).says("4321") for _ in range(2)] == [(True, "live"), (True, "stored")]


def test_the_fingerprint_and_the_build_cover_all_that_makes_the_schemas(package):
    (package / "provider/compiled_schemas.json").write_text('{"format": ')
    (package / "catalog/data/compiled.json").unlink()
    launch = Launch(package)
    assert "nubes_postgres" in launch.schemas.resource_schemas
    ours = {name.split(".")[1] for name in launch.modules if name.startswith("nubes.")}
    assert ours <= set(compiled_schemas.SOURCES)

    libraries = {name.partition(".")[0] for name in launch.modules} - sys.stdlib_module_names
    # msgspec only tries typing_extensions.
    libraries = {name for name in libraries if "cython" not in name} - {"nubes", "typing_extensions"}
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())
    required = {re.match(r"\w+", line)[0] for line in project["build-system"]["requires"]}
    assert {{"google": "protobuf", "yaml": "pyyaml"}.get(name, name) for name in libraries} <= required


def test_a_catalogue_of_the_user_is_served_live_and_never_stored(package, tmp_path):
    own = shutil.copy(package / "catalog/data/services/13_s3bucket.yaml", tmp_path / "own.yaml")
    edit(own, "name: s3bucket", "name: s3bucket4321")
    assert Launch(package, NUBES_CATALOG_PATH=str(own)).says("4321") == (True, "live")
    assert Launch(package).says("4321") == (False, "stored")


def test_it_is_served_live_where_it_cannot_be_written(package):
    compiled = package / "provider/compiled_schemas.json"
    compiled.unlink()
    compiled.mkdir()
    assert Launch(package).says("nubes_postgres") == (True, "live")
    assert list(compiled.parent.glob("compiled_schemas.json.*")) == []


def test_the_self_contained_build_uses_it_without_source_files_and_never_writes(package):
    frozen = "import sys; sys.frozen = True"
    (package / "engine/plan/diff.py").write_text((package / "engine/plan/diff.py").read_text() + "\n")
    assert Launch(package, frozen).says("nubes_postgres") == (True, "stored")
    (package / "provider/compiled_schemas.json").unlink()
    assert Launch(package, frozen).says("nubes_postgres") == (True, "live")
    assert not (package / "provider/compiled_schemas.json").exists()
