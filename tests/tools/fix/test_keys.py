"""Keys that Terraform drops: which are found, and how they are corrected. «old→new» marks each edit."""

from pathlib import Path

import pytest

from nubes.advisor.fixes import KeyFix
from nubes.advisor.key_search import mark_dropped_keys
from nubes.advisor.plan_file.contents import Plan
from nubes.advisor.plan_file.document import PlanDocument
from nubes.hcl import spelling
from nubes.hcl.sources import Sources
from tests.tools.fix.support import DB, db, planned, run, write

TYPO = "«disk_size→disk»"


def whole(expression, more="", name="db"):
    return db(f"{more}\n  cluster_configuration = {expression}", name)


def correct(files, variables=None, addresses=(DB,)):
    """Returns the dropped keys, and the reasons for those that were not corrected."""
    files = {"main.tf": files} if isinstance(files, str) else files
    write(files)
    resources = [planned(address) for address in addresses]
    mark_dropped_keys(Plan(resources=resources, variables=variables or {}), PlanDocument(), Sources(Path()))
    found = [(resource, key) for resource in resources for key in resource.dropped_keys]
    fixes = [KeyFix(resource, key.attribute, key.nearest) for resource, key in found if key.is_certain]
    return [key for _, key in found], run(files, fixes, resources, variables)


@pytest.mark.parametrize(
    ("files", "variables", "addresses"),
    [
        (whole(f"{{ {TYPO} = 500 }}"), {}, [DB]),
        ('variable "d" {}\n' + whole(f"{{ {TYPO} = var.d }}"), {"d": 5}, [DB]),
        (whole(f"{{\n    cpu«       →  »= 1\n    {TYPO} = 500\n  }}"), {}, [DB]),
        (f'locals {{ a = {{ "{TYPO}" : 5 }} }}\n' + whole("merge({ cpu = 1 }, local.a)"), {}, [DB]),
        (f"locals {{ a = {{ {TYPO} = 5 }} }}\n" + whole("local.a", "count = 2"), {}, [f"{DB}[0]", f"{DB}[1]"]),
        (whole(f"[{{ disk = 1 }}, {{ {TYPO} = 5 }}][count.index]", "count = 2"), {}, [f"{DB}[1]"]),
        (whole(f"{{ for k, v in {{ {TYPO} = 5 }} : k => v }}"), {}, [DB]),
        ({"main.tf": 'variable "c" {}\n' + whole("var.c"), "terraform.tfvars.json": f'{{"c": {{"{TYPO}": 5}}}}'},
         {"c": {"disk_size": 5}}, [DB]),
        ({"main.tf": f'variable "c" {{ type = object({{ {TYPO} = number }}) }}\n' + whole("var.c"),
          "terraform.tfvars": f"c = {{ {TYPO} = 5 }}"}, {"c": {"disk_size": 5}}, [DB]),
        ({"main.tf": f'module "m" {{\n  source = "./m"\n  c = [{{ {TYPO} = 5 }}]\n}}',
          "m/m.tf": 'variable "c" { type = list(object({ disk = optional(number, 1) })) }\n'
          + whole("{ disk = var.c[0].disk }")}, {}, [f"module.m.{DB}"]),
    ],
)  # fmt: skip
def test_found_and_corrected(files, variables, addresses):
    keys, refusals = correct(files, variables, addresses)
    assert [(key.attribute, key.nearest) for key in keys] == [(("cluster_configuration", "disk_size"), "disk")] * len(
        addresses
    )
    assert refusals == ""


@pytest.mark.parametrize(
    "text",
    [
        whole("{ disk = 1, cpu = 1 }"),
        whole("{ disk_size = null }"),
        whole("true ? { disk = 1 } : { disk_size = 1 }"),
        'locals { a = { disk = 1, name = "x" } }\n' + whole("local.a", "resource_name = local.a.name"),
        'variable "c" {\n  type = object({ disk = number })\n  default = { disk = 1, owner = "x" }\n}\n'
        + whole("var.c"),
    ],
)
def test_no_false_alarm(text):
    assert correct(text) == ([], "")


@pytest.mark.parametrize("written", ["{ disk = 1, disk_size = 5 }", "{ disk_gb = 5 }"])
def test_a_guess_is_named_and_not_made(written):
    (key,), _ = correct(whole(written))
    assert (key.nearest, key.is_certain, key.place) == ("disk", False, "main.tf:3")


@pytest.mark.parametrize(
    ("text", "variables", "reason"),
    [
        ('variable "c" {}\n' + whole("var.c"), {"c": {"disk_size": 5}}, "TF_VAR_c"),
        (
            'variable "c" { type = object({ disk_size = number }) }\n' + whole("var.c"),
            {"c": {"disk_size": 5}},
            "TF_VAR_c",
        ),
        (
            'locals { a = { disk_size = 5 } }\noutput "a" { value = local.a.disk_size }\n' + whole("local.a"),
            {},
            "break",
        ),
        ('locals { a = { disk_size = 5 } }\nresource "x_y" "z" { v = local.a }\n' + whole("local.a"), {}, "v of x_y.z"),
    ],
)
def test_found_and_left(text, variables, reason):
    keys, refusals = correct(text, variables)
    assert len(keys) == 1
    assert reason in refusals


@pytest.mark.parametrize(
    ("key", "meant"),
    [
        *dict.fromkeys(["disk_size", "diskSize", "dsik", "disks", "Disk"], "disk").items(),
        *{"cpu_count": "cpu", "mem": "memory", "memroy": "memory", "replica_count": "replicas"}.items(),
        *{"sslRequired": "ssl_required", "ssl_requred": "ssl_required"}.items(),
        *dict.fromkeys(["memory_gb", "disk_type", "gpu", "size", "name", ""]).items(),
    ],
)
def test_what_a_key_stands_for(key, meant):
    assert spelling.meant(key, ["cpu", "memory", "disk", "replicas", "ssl_required"]) == meant
