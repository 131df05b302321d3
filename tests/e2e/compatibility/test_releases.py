"""The two promises: what was written against a release keeps working, and what it stored still opens."""

import json

import pytest

from nubes import __version__
from nubes.catalog.catalog import load_catalog
from nubes.emulator.scenario import apply_scenario
from nubes.tools.advise.prices import read_prices
from tests.e2e.compatibility import surface
from tests.e2e.compatibility.record import JSON_COMMANDS, RELEASES, opened, printed_json

each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda path: path.name)


@pytest.fixture
def stored(release, binary, tmp_path):
    with opened(release, binary, tmp_path) as (workspace, control):
        (workspace.path / "state.json").rename(workspace.path / "terraform.tfstate")
        apply_scenario(control, release / "scenario.yaml")
        yield workspace, control


def recorded(release, name):
    return json.loads((release / name).read_text())


def key_paths(document, prefix=""):
    if isinstance(document, list):
        return {path for member in document for path in key_paths(member, prefix)}
    members = document.items() if isinstance(document, dict) else ()
    return {path for key, member in members for path in (prefix + key, *key_paths(member, f"{prefix}{key}."))}


def test_this_version_is_recorded():
    assert (RELEASES / __version__).is_dir(), "run python -m tests.e2e.compatibility.record"


@each_release
def test_commands_and_flags_are_still_there(release):
    current = surface.commands()
    for command, flags in recorded(release, "surface.json")["commands"].items():
        assert set(flags) <= set(current[command]), command


@each_release
@pytest.mark.on(f"terraform-{surface.TERRAFORM}")
def test_schemas_and_json_output_have_only_grown(release, stored):
    workspace, control = stored
    assert list(surface.schema_breaks(recorded(release, "surface.json")["schemas"], surface.schemas(workspace))) == []
    control.start_job("orders", "restart")
    names = [name for name in JSON_COMMANDS if (release / f"{name}.json").exists()]
    assert "inventory" in names
    for name in names:
        assert key_paths(recorded(release, f"{name}.json")) <= key_paths(printed_json(workspace, name)), name


@each_release
def test_stored_state_catalogue_and_rules_open_whole(release, stored):
    workspace, control = stored
    ids = {address: each["attributes"]["id"] for address, each in workspace.state().items()}
    assert workspace.apply().changes == {"nubes_s3bucket.unfinished": "replace"}
    assert {address: each["attributes"]["id"] for address, each in workspace.state().items()} == ids
    assert control.requests(writes_only=True) == []

    workspace.write('resource "nubes_widget" "large" {\n  resource_name = "large"\n  size = 6\n}\n', "large.tf")
    assert "small-widgets" in workspace.plan()


@pytest.mark.parametrize("file", sorted(RELEASES.glob("*/prices.yaml")), ids=lambda path: path.parent.name)
def test_a_stored_price_file_opens(file):
    assert read_prices(file, load_catalog([])).currency == "RUB"


@pytest.mark.parametrize(
    ("change", "is_break"),
    [
        ({"b": "bool optional"}, False),
        ({"p": "single-object optional", "p.x": "bool required"}, False),
        ({"o.x": "bool required"}, True),
        ({"b": "bool required"}, True),
        ({"a": "number optional"}, True),
        ({"a": "string required"}, True),
        ({"a": "string computed"}, True),
        ({"a": "string optional sensitive"}, True),
        ({"a": None}, True),
    ],
)
def test_what_counts_as_a_break(change, is_break):
    released = {"a": "string optional", "o": "single-object optional"}
    current = {path: marks for path, marks in (released | change).items() if marks}
    assert bool(list(surface.schema_breaks({"block": released}, {"block": current}))) is is_break
