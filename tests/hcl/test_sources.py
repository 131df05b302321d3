"""Where blocks are written, and what their comments ask for."""

import codecs
import json

import pytest

from nubes.hcl import syntax
from nubes.hcl.configuration import Configuration
from nubes.hcl.ignores import ignores_of
from nubes.hcl.variable_files import Inputs

BLOCK = 'resource "t" "n" {\n}\n'
OTHER = 'resource "t" "other" {\n}'


@pytest.mark.parametrize(
    "saved", [str.encode, lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()], ids=["unix", "windows"]
)
@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("# nubes:ignore a it is a test\n" + BLOCK, [("a", "it is a test", 1)]),
        (f"{OTHER}\n//nubes:ignore a: why\n# more\n{BLOCK}", [("a", "why", 3)]),
        ("/* nubes:ignore a why */\n" + BLOCK, [("a", "why", 1)]),
        ("/*\n * nubes:ignore a why\n * nubes:ignore b -- so\n */\n" + BLOCK, [("a", "why", 2), ("b", "so", 3)]),
        ('resource "t" "n" { # nubes:ignore a, b why\n}\n', [("a", "why", 1), ("b", "why", 1)]),
        ('resource "t" "n" {} # nubes:ignore a\n', [("a", "", 1)]),
        ('resource "t" "n" {\n  g = {\n    x = 1 # nubes:ignore a почему\n  }\n}\n', [("a", "почему", 3)]),
        ("# nubes:ignore\n" + BLOCK, [("", "", 1)]),
        ("# nubes:ignore a why\n\n" + BLOCK, []),
        ("# do not use nubes:ignore a here\n# nubes:ignored a\n" + BLOCK, []),
        (f"{OTHER} # nubes:ignore a why\n{BLOCK}", []),
        (f"{BLOCK}# nubes:ignore a why\n{OTHER}", []),
        ('resource "t" "n" {\n  x = "# nubes:ignore a b"\n  y = <<E\n# nubes:ignore a b\nE\n}\n', []),
    ],
)
def test_ignore_comments(configuration, text, wanted, saved):
    found = ignores_of(configuration({"main.tf": saved(text)}), (), "t", "n")
    assert [(one.rule, one.reason, one.place.line) for one in found] == wanted


def test_a_module_call_ignores_for_all_inside_it(configuration):
    sources = configuration(
        {
            "main.tf": '# nubes:ignore outer x\nmodule "a" { source = "./a" }\nmodule "b" { source = "./a" }\n'
            "# nubes:ignore gone x\nremoved { from = module.b.t.old }\n",
            "a/main.tf.json": json.dumps({"resource": {"t": {"n": {"//": "nubes:ignore inner x"}}}}),
        }
    )
    assert [one.rule for one in ignores_of(sources, ("a",), "t", "n")] == ["inner", "outer"]
    assert [one.rule for one in ignores_of(sources, ("b",), "t", "n")] == ["inner"]
    assert [one.rule for one in ignores_of(sources, ("b",), "t", "old")] == ["gone"]
    assert ignores_of(sources, ("b",), "t", "older") == []


def test_json_blocks_have_lines_and_overrides_win(configuration):
    text = r"""{"//": "${ is not code", "resource": [{"t": {
      "m": {"a": 1e5, "b": "\/\b\ud83d\ude00", "c": "${var.x[\"k\"]}"},
      "n": {"a": "\u0416\/",
            "g": {"x": 1}}}}]}"""
    sources = configuration({"main.tf": BLOCK, "ci_override.tf.json": codecs.BOM_UTF8 + text.encode()})
    header = ("resource", "t", "n")
    assert str(sources.find((), header).place()) == "main.tf:1"
    assert str(sources.find((), header, "g").place(["g", "x"])) == "ci_override.tf.json:4"
    assert syntax.constant(sources.find((), header, "a").attributes["a"].value) == "Ж/"
    assert syntax.references(sources.find((), ("resource", "t", "m")).attributes["c"].value) == ['var.x["k"]']


def test_provider_blocks_by_module_and_alias(configuration):
    sources = configuration(
        {
            "main.tf": """
                provider "nubes" { realm = "one" }
                provider "nubes" {
                  alias = "second"
                  realm = var.realm
                }
                module "m" {
                  source = "./m"
                  inner  = "${var.realm}-m"
                }""",
            "m/main.tf": 'variable "inner" {}\nprovider "nubes" {\n realm = var.inner\n rules = "${path.module}/r"\n}',
        }
    )
    values = Configuration(sources, Inputs(outside={"realm": "two"}))
    assert values.provider_arguments("nubes") == {"realm": "one"}
    assert values.provider_arguments("nubes", alias="second") == {"realm": "two"}
    assert values.provider_arguments("nubes", ("m",)) == {"realm": "two-m", "rules": "m/r"}


def test_the_place_for_what_has_no_block(configuration):
    assert configuration({}).fallback() is None
    assert str(configuration({"a.tf": "", "main.tf": '\nmodule "m" {}'}).fallback()) == "main.tf:1"
    assert str(configuration({}).fallback(("m", "gone"))) == "main.tf:2"
    assert str(configuration({"z.tf": '\n\nprovider "nubes" {}'}).fallback(("gone",))) == "z.tf:3"
