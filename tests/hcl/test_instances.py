"""Which instances a block declares, and their names, as read from the files alone."""

import json

import pytest

from nubes.hcl.configuration import Configuration
from nubes.hcl.sources import Sources
from nubes.hcl.variable_files import Inputs

VARIABLES = {"list": ["x", "y"], "map": {"k": {"name": "n"}}, "on": True, "env": "prod"}
OTHER = 'resource "nubes_s3" "b" {\n  count = 2\n}\n'


def names(folder, *calls):
    """For the rest of each address, its argument `name`, or the resource whose id that is."""
    configuration = Configuration(Sources(folder), Inputs(outside=VARIABLES))
    if (addresses := configuration.instances(calls, ("resource", "nubes_s3bucket", "a"))) is None:
        return None
    values = {str(one).replace("nubes_s3bucket.a", ""): configuration.argument(one, "name") for one in addresses}
    return {address: str(value.id_of) if value.id_of else value.data for address, value in values.items()}


@pytest.mark.parametrize(
    ("repeat", "name", "expected"),
    [
        ("", '"${var.env}-db"', {"": "prod-db"}),
        ("count = length(var.list)", "var.list[count.index]", {"[0]": "x", "[1]": "y"}),
        ("count = var.on ? 1 : 0", '"n-${count.index + 1}"', {"[0]": "n-1"}),
        ("count = 0", '"a"', {}),
        ('for_each = toset([var.env, "$${b}"])', '"a"', {'["prod"]': "a", '["$${b}"]': "a"}),
        ("for_each = var.map", "each.value.name", {'["k"]': "n"}),
        ("for_each = var.list", "each.key", {'["x"]': "x", '["y"]': "y"}),
        ("for_each = var.list", "each.value", {'["x"]': "x", '["y"]': "y"}),
        ('for_each = { for s in var.list : s => s if s != "x" }', "each.key", {'["y"]': "y"}),
        ("count = length(nubes_s3.b) - 1", "nubes_s3.b[count.index].id", {"[0]": "nubes_s3.b[0]"}),
        ("for_each = data.external.x.result", "each.key", None),
        ("count = length(nubes_s3bucket.a)", '"a"', None),
        ("count = 1000000000", '"a"', None),
    ],
)
def test_a_block(tmp_path, repeat, name, expected):
    (tmp_path / "main.tf").write_text(f'{OTHER}resource "nubes_s3bucket" "a" {{\n  {repeat}\n  name = {name}\n}}\n')

    assert names(tmp_path) == expected


def test_a_repeated_module_in_json_with_an_argument_and_a_default(tmp_path):
    call = {"source": "./m", "for_each": "${toset(var.list)}", "key": "${each.key}"}
    (tmp_path / "main.tf.json").write_text(json.dumps({"module": {"m": call}}))
    (tmp_path / "m").mkdir()
    (tmp_path / "m/main.tf").write_text(
        'variable "key" {}\nvariable "end" {\n  default = "z"\n}\n'
        'resource "nubes_s3bucket" "a" {\n  name = "${var.key}-${var.end}"\n}\n'
    )

    assert names(tmp_path, "m") == {'module.m["x"].': "x-z", 'module.m["y"].': "y-z"}
