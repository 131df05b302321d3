"""The compiled form of the shipped catalogue, in a copy of the package that each test may edit."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import nubes
from nubes.catalog.loading import loader, paths, shipped

pytestmark = pytest.mark.slow

LAUNCH = """
import sys
from nubes.catalog.catalog import load_catalog
catalog = load_catalog([])
placement = catalog.resource_types["nubes_s3bucket"].attributes["placement"].param.default
print(len(catalog.services), placement, "yaml" if "yaml" in sys.modules else "compiled")
"""


@pytest.fixture
def package(tmp_path):
    shipped.shipped_services()
    return shutil.copytree(Path(nubes.__file__).parent, tmp_path / "nubes", ignore=shutil.ignore_patterns("*.pyc"))


def launch(package, prelude=""):
    """Loads the catalogue in a new process, and tells what it held and where it came from."""
    return subprocess.check_output([sys.executable, "-c", prelude + LAUNCH], cwd=package.parent, text=True).strip()


def edit(file, old, new):
    assert old in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(old, new))


def test_it_equals_the_yaml_and_loads_without_it(package):
    assert shipped.shipped_services() == loader.corrected_services(loader.read_sources(paths.shipped_files()))
    assert launch(package) == "36 HOT compiled"


def test_an_edit_of_the_data_rebuilds_it_once(package):
    edit(package / "catalog/data/services/13_s3bucket.yaml", b"default: HOT", b"default: COLD")
    assert [launch(package), launch(package)] == ["36 COLD yaml", "36 COLD compiled"]


def test_an_edit_of_the_compiler_rebuilds_it_once(package):
    edit(package / "catalog/loading/files.py", b"parse_yaml(content,", b"parse_yaml(content.replace(b'HOT', b'COLD'),")
    assert [launch(package), launch(package)] == ["36 COLD yaml", "36 COLD compiled"]


def test_a_damaged_one_is_rebuilt(package):
    (package / "catalog/data/compiled.json").write_text('{"data_digest": ')
    assert [launch(package), launch(package)] == ["36 HOT yaml", "36 HOT compiled"]


def test_the_catalogue_loads_where_it_cannot_be_written(package):
    compiled = package / "catalog/data/compiled.json"
    compiled.unlink()
    compiled.mkdir()
    assert launch(package) == "36 HOT yaml"
    assert list(compiled.parent.glob("compiled.json.*")) == []


def test_the_self_contained_build_uses_it_without_source_files(package):
    (package / "catalog/loading/loader.py").unlink()
    assert launch(package, prelude="import sys; sys.frozen = True") == "36 HOT compiled"
