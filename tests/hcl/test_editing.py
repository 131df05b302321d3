"""One attribute changes, and every other byte of a block stays."""

from pathlib import Path

import pytest

from nubes.hcl.addresses import Address
from nubes.hcl.assigning import Assignment, candidates
from nubes.hcl.configuration import Configuration
from nubes.hcl.editing import NotEditableError
from nubes.hcl.sources import Sources
from nubes.hcl.variable_files import Inputs
from nubes.tools.fix.draft import Draft
from nubes.tools.fix.files import Rewrite, save
from nubes.values.equality import same

FILE = Path("nowhere/main.tf")


def edit(body, path, old, new, inside=(), newline="\n"):
    block = f'\nresource "t" "n" {{{body}}}'.replace("\n", newline).encode()
    configuration = Configuration(Sources(FILE.parent).edited({FILE: block}), Inputs())
    arguments = configuration.arguments(Address((), ("resource", "t", "n")))
    assignment = Assignment(tuple(path.split(".")), old, new, bool(inside), inside)
    edited = Draft(configuration).edited([next(candidates(arguments, assignment, Inputs(), same))])
    text = edited.contents[FILE].decode()
    assert text.count("\n") == text.count(newline)
    return text.replace(newline, "\n").removeprefix('\nresource "t" "n" {').removesuffix("}")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("body", "path", "old", "new", "wanted"),
    [
        ("\n  a = false # why\n", "a", False, True, "\n  a = true # why\n"),
        ("\n  a = 1    # x\n  b = 1000 # y\n", "a", 1, 30, "\n  a = 30   # x\n  b = 1000 # y\n"),
        ("\n  a = /* é */ 1 // x\n", "a", 1, 2, "\n  a = /* é */ 2 // x\n"),
        ('\n  a = "1"\n', "a", 1, 3, '\n  a = "3"\n'),
        ("\n  a = null\n", "a", 1, 3, "\n  a = 3\n"),
        ('\n  a = "x"\n', "a", "x", '"${var.y}\n', '\n  a = "\\"$${var.y}\\n"\n'),
        ("\n  # a = 1\n  long = 1\n", "a", 1, 3, "\n  # a = 1\n  long = 1\n  a    = 3\n"),
        ("\n  b = 1\n", "long", 1, 3, "\n  b = 1\n\n  long = 3\n"),
        ("\n  lifecycle {\n    a = 1\n  }\n", "a", 1, 3, "\n  lifecycle {\n    a = 1\n  }\n\n  a = 3\n"),
        ("", "a", 1, 3, "\n  a = 3\n"),
        (" b = 1 ", "a", 1, 3, "\n  b = 1\n\n  a = 3\n"),
        ('\n  a = 1\n  g = { "a" : 1 }\n', "g.a", 1, 3, '\n  a = 1\n  g = { "a" : 3 }\n'),
        ("\n  g = { b = var.b }\n", "g.a", 1, 3, "\n  g = { b = var.b, a = 3 }\n"),
        ("\n  g = {\n    b = 1 # x\n  }\n", "g.a", 1, 3, "\n  g = {\n    b = 1 # x\n    a = 3\n  }\n"),
        ("\n  b = 1\n", "g.a", 1, 3, "\n  b = 1\n\n  g = {\n    a = 3\n  }\n"),
        ("\n  h = <<E\n  a = 1\nE\n  a = 1\n", "a", 1, 3, "\n  h = <<E\n  a = 1\nE\n  a = 3\n"),
    ],
)
def test_edits(body, path, old, new, wanted, newline):
    assert edit(body, path, old, new, newline=newline) == wanted


OLD, NEW = [{"name": "x", "count": 1}], [{"name": "x", "count": 3}]


def test_inside_jsonencode_only_the_literal_changes():
    body = '\n  a = jsonencode([\n    # first\n    { name = var.x, count = "1" },\n  ])\n'
    assert edit(body, "a", OLD, NEW, (0, "count")) == body.replace('"1"', '"3"')


@pytest.mark.parametrize("written", ['"[{\\"name\\":\\"x\\",\\"count\\":1}]"', '<<E\n[{"name": "x", "count": 1}]\nE'])
def test_json_text_becomes_jsonencode(written):
    edited = " ".join(edit(f"\n  a = {written}\n  b = 1\n", "a", OLD, NEW, (0, "count")).split())
    assert edited == 'a = jsonencode([ { name = "x" count = 3 }, ]) b = 1'


@pytest.mark.parametrize(
    ("body", "path", "reason"),
    [
        ("\n  a = var.a\n", "a", "computed by var.a at nowhere/main.tf:3"),
        ("\n  a = var.big ? 2 : 1\n", "a", "computed by var.big"),
        ('\n  a = "${local.a}"\n', "a", "computed by"),
        ("\n  g = merge(local.g, { a = 1 })\n", "g.a", "computed by merge"),
        ("\n  a = 2\n", "a", "no longer has the value"),
        ("\n  a = = 1\n", "a", "cannot be edited safely"),
    ],
)
def test_refusals(body, path, reason):
    with pytest.raises(NotEditableError, match=reason):
        edit(body, path, 1, 3)


def test_no_file_is_saved_if_one_changed_after_the_diff(tmp_path):
    first, second = tmp_path / "a.tf", tmp_path / "main.tf"
    first.write_bytes(b"old")
    second.write_bytes(b"theirs")
    with pytest.raises(NotEditableError, match="changed while the diff was shown"):
        save([Rewrite(first, b"old", b"new"), Rewrite(second, b"old", b"new")])
    assert [file.read_bytes() for file in sorted(tmp_path.iterdir())] == [b"old", b"theirs"]


def test_a_link_stays_a_link(tmp_path):
    (tmp_path / "real.tf").write_bytes(b"old")
    (tmp_path / "main.tf").symlink_to("real.tf")
    save([Rewrite(tmp_path / "main.tf", b"old", b"new")])
    assert ((tmp_path / "main.tf").is_symlink(), (tmp_path / "real.tf").read_bytes()) == (True, b"new")
