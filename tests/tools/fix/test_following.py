"""A value is edited where it is set, and only if nothing else depends on that place. «old→new» marks each edit."""

import json
from pathlib import Path

import pytest

from nubes.advisor.fixes import Fix
from nubes.advisor.plan_file.contents import Plan
from nubes.hcl.sources import Sources
from nubes.tools.fix.files import Rewrite
from nubes.tools.fix.secrets import redactor_for
from tests.tools.fix.support import DB, db, planned, run, write


def disk(expression, more="", name="db"):
    return db(f"{more}\n  cluster_configuration = {{ disk = {expression} }}", name)


def whole(expression, more="", name="db"):
    return db(f"{more}\n  cluster_configuration = {expression}", name)


def module(name, arguments="", source="./m"):
    return f'module "{name}" {{\n  source = "{source}"\n{arguments}}}\n'


def grow(files, variables=None, addresses=(DB,), others=()):
    """Asks for a disk of 50 where the plan has 10."""
    files = {"main.tf": files} if isinstance(files, str) else files
    write(files)
    resources = [planned(address, {"cluster_configuration": {"disk": 10}}) for address in (*addresses, *others)]
    fixes = [Fix(resource, ("cluster_configuration", "disk"), 50) for resource in resources[: len(addresses)]]
    return run(files, fixes, resources, variables)


USES = 'variable "d" { default = 1 }\n' + disk("var.d")
INNER = 'variable "d" { default = 10 }\n' + disk("var.d")
TEN = {"d": 10}
A = f'{DB}["a"]'
TYPED = 'variable "d" {\n  type = map(object({ disk = optional(number, %s), cpu = optional(number) }))\n}\n'
INSTALLED = {".terraform/modules/modules.json": json.dumps({"Modules": [{"Key": "a", "Dir": ".terraform/modules/a"}]})}


@pytest.mark.parametrize(
    "text",
    [
        "locals {\n  a = local.b\n  b = «10→50» # why\n}\n" + disk("local.a"),
        'locals { a = "«10→50»" }\n' + disk('tonumber("${local.a}")'),
        "locals { a = { x = [1, { y = «10→50» }] } }\n" + disk('(local.a).x[1]["y"]'),
        "locals { a = { cpu = 1, disk = «10→50» } }\n" + whole("local.a"),
        "locals { a = { cpu = 1«→, disk = 50» } }\n" + whole("local.a"),
        "locals { a = { disk = 5 } }\n" + whole("merge(local.a, null, { disk = «10→50» })"),
        "locals { a = { disk = «10→50» } }\n" + whole("merge([local.a, { cpu = 1 }]...)"),
        'locals { env = "prod" }\n' + disk('local.env == "prod" && 1 + 2 * 3 == 7 ? «10→50» : 10'),
        'locals { env = "dev" }\n' + disk("{ prod = 10, dev = «10→50» }[local.env]"),
        disk('zipmap(["a-1", "B"], [«10→50», 10])[lower(format("%s%s", "A", join("", ["-", 1])))]'),
        disk('{ "x 1 y" = «10→50» }["x ${1} y"]'),
        disk("element(flatten([[1], concat([2], values({ b = 3, a = «10→50» }))]), length(range(6)))"),
        disk("([{ d = 1 }, { d = «10→50» }][*].d)[1]"),
        disk('!contains(keys({ a = 1 }), "b") && can({}.a) == false ? one([«10→50»]) : 10'),
        "locals { a = null }\n" + disk("local.a != null ? local.a : «10→50»"),
        disk('coalesce(null, try({}.x, lookup({ a = «10→50» }, "a", 10)))'),
        'locals { a = «10→50» }\noutput "a" { value = local.a * 2 }\n' + disk("local.a"),
        "locals { a = «10→50» }\n" + disk("local.a") + db("resource_name = upper(nubes_postgres.db.id)", "other"),
    ],
)
def test_through_expressions(text):
    assert grow(text) == ""


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": USES.replace("= 1", "= «10→50»")},
        {"terraform.tfvars": "\ufeff# Размер\r\nd = «10→50» // GB\r\n"},
        {"terraform.tfvars": "d = 10", "terraform.tfvars.json": '\ufeff{\r\n"d": «10→50»}'},
        {"terraform.tfvars.json": '{"d": 10}', "a.auto.tfvars": "d = 10", "b.auto.tfvars": "d = «10→50»"},
        {"a.auto.tfvars": "d = 10", "b.auto.tfvars.json": '{"d": "«\\u00310→50»"}'},
        {"terraform.tfvars": "d = 2", "env/prod.tfvars": "d = «10→50»", "env/dev.tfvars": "d = 3"},
        {"prod.tfvars": 'd = «10→50»\nenv = "prod"', "stage.tfvars": 'd = 10\nenv = "stage"'},
        {"terraform.tfvars": "d = 10", "prod.tfvars": 'd = «10→50»\nenv = "prod"', "e.tf": 'variable "env" {}'},
        {"override.tf": 'variable "d" { default = «10→50» }'},
    ],
)
def test_to_the_file_that_sets_a_variable(files):
    has_env = any("env =" in text for text in files.values())
    assert grow({"main.tf": USES} | files, TEN | ({"env": "prod"} if has_env else {})) == ""


@pytest.mark.parametrize(
    ("files", "variables", "address"),
    [
        (disk("each.value.d", "for_each = { a = { d = «10→50» }, b = { d = 10 } }"), {}, A),
        (disk("[10, «10→50»][count.index]", "count = 2"), {}, f"{DB}[1]"),
        (
            'locals { all = [{ n = "b", d = 10 }, { n = "a", d = «10→50» }] }\n'
            + disk("each.value.d", 'for_each = { for x in local.all : x.n => x if x.n != "c" }'),
            {},
            A,
        ),
        (disk('{ "$${a}" = «10→50», b = 10 }[each.key]', 'for_each = toset(["b", "$${a}"])'), {}, f'{DB}["$${{a}}"]'),
        (
            {
                "main.tf": TYPED % 10 + disk("each.value.disk", "for_each = var.d"),
                "terraform.tfvars": "d = {\n  a = {\n    cpu = 1\n«→\n    disk = 50\n»  }\n  b = {}\n}\n",
            },
            {"d": {"a": {"cpu": 1}, "b": {}}},
            A,
        ),
        (
            {"main.tf": TYPED % "«10→50»" + whole("each.value", "for_each = var.d"), "a.auto.tfvars": "d = { a = {} }"},
            {"d": {"a": {}}},
            A,
        ),
        (
            disk('lookup(each.value, "d", 10)', "for_each = { a = { x = 1«→, d = 50» }, b = {} }"),
            {},
            A,
        ),
        (
            "locals { base = { disk = 10 } }\n"
            + whole("merge(local.base, { cpu = 1«→, disk = 50» })")
            + whole("local.base", name="other"),
            {},
            DB,
        ),
        (
            {"main.tf": module("a", "  d = «10→50»\n") + module("b", "  d = 10\n"), "m/m.tf": INNER},
            {},
            f"module.a.{DB}",
        ),
        ({"main.tf": module("a"), "m/m.tf": INNER.replace("10", "«10→50»")}, {}, f"module.a.{DB}"),
        ({"main.tf": module("a"), "m/m.tf": disk("«10→50»")}, {}, f"module.a.{DB}"),
        ({"main.tf": module("a", "«→  d      = 50\n»") + module("b"), "m/m.tf": INNER}, {}, f"module.a.{DB}"),
        (
            {"main.tf": module("a", "«→  d      = 50\n»", "x/y/z"), ".terraform/modules/a/m.tf": INNER} | INSTALLED,
            {},
            f"module.a.{DB}",
        ),
        (
            {
                "main.tf": 'variable "all" {}\n' + module("a", "  for_each = var.all\n  c = each.value\n"),
                "m/m.tf": 'variable "c" {}\nlocals { d = var.c.d }\n' + module("b", "  d = local.d\n", "./n"),
                "m/n/n.tf": INNER,
                "terraform.tfvars.json": '{"all": {"x": {"d": «10→50»}, "y": {"d": 10}}}',
            },
            {"all": {"x": {"d": 10}, "y": {"d": 10}}},
            f'module.a["x"].module.b.{DB}',
        ),
        ({"main.tf": module("a") + disk("module.a.d"), "m/m.tf": 'output "d" { value = «10→50» }'}, {}, DB),
        ({"main.tf": disk(10), "a_override.tf": disk(10), "override.tf": disk("«10→50»")}, {}, DB),
        (
            {
                "main.tf": disk(10),
                "ci_override.tf.json": '{"resource": {"nubes_postgres": {"db": {\n'
                '  "cluster_configuration": {\n    "cpu": 1«→,\n    "disk": 50»\n  }}}}}',
            },
            {},
            DB,
        ),
        (
            {
                "main.tf.json": '{"locals": {"a": {"k": «10→50»}}, "resource": {"nubes_postgres": {"db": '
                '{"cluster_configuration": {"disk": "${local.a[\\"k\\"]}"}}}}}'
            },
            {},
            DB,
        ),
    ],
)
def test_through_instances_modules_and_overrides(files, variables, address):
    assert grow(files, variables, [address]) == ""


def test_a_shared_place_is_edited_if_all_need_it():
    text = (
        "locals { a = «10→50» }\n" + disk("local.a", 'for_each = toset(split(",", "a,b"))') + disk("local.a", name="c")
    )
    assert grow(text, addresses=[A, f'{DB}["b"]', "nubes_postgres.c"]) == ""


def test_one_refusal_does_not_stop_the_other_edits():
    text = "".join(disk(value, name=f"d{n}") for n, value in enumerate(["«10→50»", "5 * 2", "«10→50»", "«10→50»"]))
    assert grow(text, addresses=[f"nubes_postgres.d{n}" for n in range(4)]).count("computed by") == 1


def test_a_file_that_is_linked_into_another_module_is_shared():
    Path("n").mkdir()
    Path("n/n.tf").symlink_to("../m/m.tf")
    files = {"main.tf": module("a") + module("b", "", "./n"), "m/m.tf": disk(10)}
    assert f"of module.b.{DB}" in grow(files, addresses=[f"module.a.{DB}"])


@pytest.mark.parametrize(
    ("link", "target", "files", "address"),
    [
        ("main.tf", "common/main.tf", {"../common/main.tf": disk(10)}, DB),
        ("all.auto.tfvars", "all.tfvars", {"main.tf": USES, "../all.tfvars": "d = 10\n"}, DB),
        ("m", "common", {"main.tf": module("a"), "../common/m.tf": disk(10)}, f"module.a.{DB}"),
    ],
)
def test_what_is_linked_from_outside_the_folder_is_not_edited(monkeypatch, link, target, files, address):
    Path("prod").mkdir()
    monkeypatch.chdir("prod")
    Path(link).symlink_to(f"../{target}")
    assert "outside this configuration's folder" in grow(files, TEN, [address])


def test_a_folder_that_is_reached_through_a_link_is_its_own():
    write({"envs/prod/main.tf": module("a", source="../../m"), "m/m.tf": disk(10)})
    Path("current").symlink_to("envs/prod")
    sources = Sources(Path("current"))
    assert not sources.is_outside(Path("current/main.tf"))
    assert sources.find(("a",), ("resource", *DB.split("."))).file.samefile("m/m.tf")


def test_an_empty_data_dir_means_the_default(monkeypatch):
    monkeypatch.setenv("TF_DATA_DIR", "")
    grow(disk("«10→50»"))


def test_the_diff_masks_the_secrets_next_to_an_edit():
    text = """
        variable "key" {
          sensitive = true
          default   = "first-secret"
        }
        locals { db_password = "second-secret" }
    """
    write({"main.tf": text})
    plan = Plan(variables={"key": "third-secret", "api_token": "fourth-secret", "name": "plain-name"})
    redactor = redactor_for(plan, Sources(Path()), [Rewrite(Path("main.tf"), text.encode(), b"")])
    shown = redactor.redact("first-secret second-secret third-secret fourth-secret plain-name")
    assert ("secret" in shown, "plain-name" in shown) == (False, True)


SHARED = "locals { a = 10 }\n" + disk("local.a")


@pytest.mark.parametrize(
    ("files", "variables", "address", "reason"),
    [
        (SHARED + disk("local.a", name="b"), {}, DB, "main.tf:1, and an edit there would also change cluster_conf"),
        (SHARED + db('resource_name = "x-${local.a}"', "b"), {}, DB, "resource_name of nubes_postgres.b"),
        (SHARED + 'resource "x_y" "z" {\n  n { v = max(local.a, 1) }\n}', {}, DB, "change n of x_y.z"),
        (SHARED + 'data "x_y" "z" { v = [for x in f() : local.a] }', {}, DB, "change v of data.x_y.z"),
        (SHARED + db("count = local.a > 20 ? 1 : 0", "b"), {}, DB, "add or remove nubes_postgres.b[0]"),
        (SHARED + module("gone", "  d = local.a\n", "x/y/z"), {}, DB, "change d of module.gone"),
        ({"main.tf": SHARED, "b.tf": "resource ! local.a {"}, {}, DB, "b.tf has syntax that cannot be read"),
        ("locals { a = 10 }\n" + whole("{ disk = local.a, cpu = local.a }"), {}, DB, "would also change"),
        (disk(10) + disk(f"{DB}.cluster_configuration.disk", name="b"), {}, DB, "of nubes_postgres.b"),
        (disk(10, "count = 2"), {}, f"{DB}[0]", "of nubes_postgres.db[1]"),
        (disk("each.value", 'for_each = toset(["10"])'), {}, f'{DB}["10"]', "add or remove"),
        (
            "locals { a = 5 }\n" + disk("local.a * 2"),
            {},
            DB,
            "local.a * 2 at main.tf:4. What it is made from is set at",
        ),
        (disk('yamldecode(file("a.yaml")).d'), {}, DB, "computed by yamldecode"),
        (disk(20), {}, DB, "main.tf:3 no longer has the value"),
        ({"main.tf": USES, "terraform.tfvars": "d = 2"}, TEN, DB, "came from -var, TF_VAR_d"),
        ({"main.tf": USES, "terraform.tfvars": "d = 50"}, TEN, DB, "came from -var, TF_VAR_d"),
        ('variable "d" {}\n' + whole("var.d"), {"d": {"cpu": 1}}, DB, "came from -var, TF_VAR_d"),
        ({"main.tf": USES, "a.tfvars": "d = 10", "b.tfvars": "d = 10"}, TEN, DB, "you used: a.tfvars, b.tfvars"),
        (
            'variable "d" {\n  default = 10\n  validation { condition = var.d <= 20 }\n}\n' + disk("var.d"),
            TEN,
            DB,
            "would break a variable's validation",
        ),
        *(
            ('variable "d" {\n  default = 10\n}\n' + disk("var.d") + guard, TEN, DB, "another expression that reads")
            for guard in (
                'output "o" {\n  value = 1\n  precondition { condition = var.d <= 20 }\n}\n',
                'resource "a_b" "c" {\n  count = 1\n  lifecycle {\n'
                "    precondition { condition = var.d + count.index <= 20 }\n  }\n}\n",
            )
        ),
        ({"main.tf": module("a") + module("b"), "m/m.tf": disk(10)}, {}, f"module.a.{DB}", f"of module.b.{DB}"),
        ({"main.tf": module("a", "", "../m"), "../m/m.tf": disk(10)}, {}, f"module.a.{DB}", "other configurations"),
        (
            {"main.tf": module("a", "", "x/y/z"), ".terraform/modules/a/m.tf": disk(10)} | INSTALLED,
            {},
            f"module.a.{DB}",
            ".terraform/modules/a/m.tf:3 is only a downloaded copy",
        ),
        ({"main.tf": disk(10), "ci_override.tf": disk("5 + 5")}, {}, DB, "at ci_override.tf:3"),
        ("locals {\n  a = local.b\n  b = local.a\n}\n" + disk("local.a"), {}, DB, "computed by"),
        (disk("(" * 2000 + "10" + ")" * 2000), {}, DB, "nested too deeply"),
        ({"main.tf": disk(10), "main.tofu": disk(10)}, {}, DB, "each read another one of main.tofu and main.tf"),
        (module("a", "", "./") + module("b", "", "./") + disk("5 * 2"), {}, DB, "computed by"),
        ("", {}, DB, "No .tf file here declares it"),
    ],
    ids=lambda value: "" if not isinstance(value, str) or "\n" in value else value,
)
def test_it_says_where_and_why_not(files, variables, address, reason):
    assert reason in grow(files, variables, [address])


OLD = '[{"name": "net", "count": "1"}]'


@pytest.mark.parametrize(
    ("expression", "variable", "assigned"),
    [
        ('jsonencode([{ name = "net", count = tostring(var.v) }])', 1, "v = «1→3»"),
        ("jsonencode(var.v)", [{"name": "net", "count": "1"}], 'v = [{ name = "net", count = "«1→3»" }]'),
        ("jsonencode([for k, n in var.v : { name = k, count = n }])", {"net": 1}, "v = { net = «1→3» }"),
        ("var.v", OLD, f"v = «{json.dumps(OLD)}→{json.dumps(OLD.replace('1', '3'))}»"),
    ],
)
def test_into_json(expression, variable, assigned):
    block = f'variable "v" {{}}\nresource "nubes_vc_org_ip_allocation" "a" {{\n  vip_configure = {expression}\n}}'
    files = {"main.tf": block, "terraform.tfvars": assigned}
    write(files)
    resource = planned("nubes_vc_org_ip_allocation.a", {"vip_configure": OLD})
    assert run(files, [Fix(resource, ("vip_configure",), "3", (0, "count"))], [resource], {"v": variable}) == ""
