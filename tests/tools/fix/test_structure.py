"""`depends_on` and `moved`. «old→new» marks each edit."""

from pathlib import Path

import pytest

from nubes.advisor.fixes import DependsOnFix, MovedFix
from tests.tools.fix.support import DB, db, planned, run, write

FIRST = "nubes_postgres.first"
OTHER = db("a = 1", "first")


def module(name, body=""):
    return f'module "{name}" {{\n  source = "./{name}"\n{body}}}\n'


def order(files, waiter=DB, awaited=FIRST):
    write(files)
    resources = [planned(waiter), planned(awaited)]
    return run(files, [DependsOnFix(*resources)], resources)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "body",
    [
        f"resource_name = 1«→\n\n  depends_on = [{FIRST}]»",
        f"depends_on = [«→{FIRST}»]",
        f"depends_on = [a_b.c«→, {FIRST}»] # why",
        f"depends_on = [a_b.c«→, {FIRST}», ]",
        f"depends_on = [\n    a_b.c, # why\n«→    {FIRST},\n»  ]",
        f"depends_on = [\n    a_b.c«→,» # why\n«→    {FIRST},\n»  ]",
    ],
)
def test_depends_on(body, newline):
    assert order({"main.tf": (OTHER + db(body)).replace("\n", newline)}) == ""


@pytest.mark.parametrize("body", [f'"a": 1«→, "depends_on": ["{FIRST}"]»', f'"depends_on": ["a_b.c"«→, "{FIRST}"»]'])
def test_depends_on_in_json(body):
    assert order({"a.tf": OTHER, "b.tf.json": f'{{"resource": {{"nubes_postgres": {{"db": {{{body}}}}}}}}}'}) == ""


def added(name):
    return f"«→\n  depends_on = [{name}]\n»"


@pytest.mark.parametrize(
    ("files", "waiter", "awaited"),
    [
        ({"main.tf": OTHER + module("a", added(FIRST)), "a/a.tf": db("")}, f"module.a.{DB}", f"{FIRST}[0]"),
        ({"main.tf": module("a", added("module.b")) + module("b"), "a/a.tf": db(""), "b/b.tf": OTHER},
         f'module.a["x"].{DB}', f"module.b.{FIRST}"),
        ({"main.tf": module("a"), "a/a.tf": OTHER + db(f"a = 1«→\n\n  depends_on = [{FIRST}]»")},
         f"module.a[0].{DB}", f"module.a[0].{FIRST}"),
        ({"main.tf": OTHER + db(f"a = 1«→\n\n  depends_on = [{FIRST}]»"), "override.tf": db("a = 2")}, DB, FIRST),
    ],
)  # fmt: skip
def test_depends_on_goes_where_both_can_be_named(files, waiter, awaited):
    assert order(files, waiter, awaited) == ""


@pytest.mark.parametrize(
    ("files", "waiter", "awaited", "reason"),
    [
        ({"main.tf": f"locals {{ a = {DB}.id }}\n" + db("") + db("a = local.a", "first")}, DB, FIRST, "cycle"),
        ({"main.tf": db("") + db(f"depends_on = [{DB}]", "first")}, DB, FIRST, "cycle"),
        ({"main.tf": db("count = 2")}, f"{DB}[0]", f"{DB}[1]", "cycle"),
        # The two resources would make no cycle, but the whole module would.
        ({"main.tf": module("a") + db("a = module.a.x", "first"), "a/a.tf": db("") + 'output "x" { value = 1 }'},
         f"module.a.{DB}", FIRST, "cycle"),
        ({"main.tf": db("") + module("a", f"  v = {DB}.id\n"), "a/a.tf": OTHER + 'variable "v" {}'},
         DB, f"module.a.{FIRST}", "cycle"),
        ({"main.tf": module("a"), "a/a.tf": db("") + OTHER}, f"module.a[0].{DB}", f"module.a[1].{FIRST}", "cycle"),
        ({"main.tf": OTHER + module("a"), "a/a.tf": db("") + 'provider "nubes" { realm = "x" }'},
         f"module.a.{DB}", FIRST, "a provider block of its own"),
    ],
)  # fmt: skip
def test_no_depends_on_that_terraform_would_refuse(files, waiter, awaited, reason):
    assert reason in order(files, waiter, awaited)


def test_no_depends_on_a_module_that_reverses_another_missing_order():
    files = {"main.tf": db("") + module("a"), "a/a.tf": OTHER + db("", "last")}
    write(files)
    first, middle, last = resources = [*map(planned, (f"module.a.{FIRST}", DB, "module.a.nubes_postgres.last"))]

    reasons = run(files, [DependsOnFix(middle, first), DependsOnFix(last, middle)], resources)

    assert f"would also make {DB} wait for module.a.nubes_postgres.last" in reasons
    assert f"would also make module.a.{FIRST} wait for {DB}" in reasons


def move(files, old, new):
    write(files)
    resources = [planned(old, destroyed=True), planned(new)]
    return run(files, [MovedFix(*resources)], resources)


def moved(old, new):
    return f"\nmoved {{\n  from = {old}\n  to   = {new}\n}}\n"


OLD = "nubes_postgres.old"
ODD = f'{DB}["a\\"b $${{c}}\\n.d"]'


@pytest.mark.parametrize(
    ("files", "old", "new"),
    [
        ({"main.tf": db("") + f"«→{moved(OLD, DB)}»\n" + OTHER}, OLD, DB),
        ({"main.tf": (db("") + f"«→{moved(OLD, DB)}»").replace("\n", "\r\n")}, OLD, DB),
        ({"main.tf": db("").strip() + f" # end«→\n{moved(f'{DB}[0]', ODD)}»"}, f"{DB}[0]", ODD),
        ({"main.tf": module("a") + f"«→{moved(DB, f'module.a.{DB}')}»", "a/a.tf": db("")}, DB, f"module.a.{DB}"),
        ({"main.tf": module("a"), "a/a.tf": db("") + f"«→{moved(OLD, DB)}»"}, f"module.a.{OLD}", f"module.a.{DB}"),
        ({"main.tf": module("a", "  count = 2\n") + f"«→{moved(f'module.a[1].{OLD}', f'module.a[1].{DB}')}»",
          "a/a.tf": db("")}, f"module.a[1].{OLD}", f"module.a[1].{DB}"),
    ],
)  # fmt: skip
def test_moved(files, old, new):
    assert move(files, old, new) == ""


def test_moved_beside_a_json_file_gets_a_file_of_its_own():
    assert move({"main.tf.json": '{"resource": {"nubes_postgres": {"db": {}}}}'}, OLD, DB) == ""
    assert Path("moved.tf").read_text() == moved(OLD, DB).lstrip()


def test_no_moved_that_contradicts_another():
    assert "main.tf:5 already names" in move({"main.tf": db("") + moved(OLD, FIRST)}, OLD, DB)


def test_an_address_that_is_code_is_not_written():
    assert "No .tf file" in move({"main.tf": db("")}, f'{OLD}\n}}\nlocals {{ a = file("x")', DB)
