"""References through modules, locals, count and for_each, and what --fix does about each. All from one real plan."""

import pytest

from tests.cli.advise.support import findings, line_of

VDC = """
  organization_uid = "my-org"
  provider_vdc     = "pool"
  network_provider = "network"
  cpu_allocated    = 100
  mem_allocated    = 200
  storage_config   = jsonencode([{ name = "SSD", size = 2000 }])
"""
CLUSTER = """
  control_plane_configuration = { sizing_policy = "small" }
  worker_configuration = jsonencode([{ groupName = "www", sizingPolicy = "small", sizingDisk = 50, count = 1 }])
  access_configuration        = { access_ip_list_api = jsonencode(["203.0.113.0/24"]) }
"""
REQUIRED = 'terraform {\n  required_providers {\n    nubes = { source = "terraform.local/nubes/nubes" }\n  }\n}\n'


def trio(label, name, index, balancer, repeat="", edge_id=None):
    """A vDC, an Edge and a cluster on them."""
    return f"""
resource "nubes_vc_vdc" "{label}" {{
  {repeat}
  resource_name = "{name}"
  {VDC}
}}
resource "nubes_vc_nsxt" "{label}" {{
  {repeat}
  resource_name          = "{name}"
  vdc_uid                = nubes_vc_vdc.{label}{index}.id
  virtual_services_count = 3
  need_enable_avi        = {balancer} # balancer of {label}
}}
resource "nubes_k8s_sthutrval_cluster" "{label}" {{
  {repeat}
  resource_name = "{name}"
  startup_configuration = {{
    vdc_uid      = nubes_vc_vdc.{label}{index}.id
    nsxt_uid     = {edge_id or f"nubes_vc_nsxt.{label}{index}.id"}
    cluster_name = "k8s"
  }}
  {CLUSTER}
}}
"""


FILES = {
    "keyed.tf": 'locals {\n  stands = { good = true, "b.a]d" = false }\n}\n'
    + trio("keyed", "k${each.value}", "[each.key]", "each.value", "for_each = local.stands"),
    "counted.tf": trio("counted", "c${count.index}", "[count.index]", "false", "count = 2"),
    "local.tf": 'variable "balancer" {\n  default = true\n}\nlocals {\n  edge = nubes_vc_nsxt.local.id\n}\n'
    + trio("local", "local", "", "var.balancer", edge_id="local.edge"),
    "terraform.tfvars": "# The root's values.\nbalancer = false\n",
    "modules.tf": """
        module "network" {
          source   = "./network"
          for_each = toset(["x", "y"])
          name     = each.key
          balancer = each.key == "x"
        }
        module "cluster" {
          source   = "./cluster"
          for_each = toset(["x", "y"])
          name     = each.key
          vdc      = module.network[each.key].vdc
          edge     = module.network[each.key].edge
        }
        module "whole" { source = "./whole" }
    """,
    "network/main.tf": f"""{REQUIRED}
variable "name" {{}}
variable "balancer" {{}}
resource "nubes_vc_vdc" "this" {{
  resource_name = "m${{var.name}}"
  {VDC}
}}
resource "nubes_vc_nsxt" "this" {{
  resource_name          = "m${{var.name}}"
  vdc_uid                = nubes_vc_vdc.this.id
  virtual_services_count = 3
  need_enable_avi        = var.balancer
}}
output "vdc" {{ value = nubes_vc_nsxt.this.vdc_uid }}
output "edge" {{ value = nubes_vc_nsxt.this.id }}
""",
    "cluster/main.tf": f"""{REQUIRED}
variable "name" {{}}
variable "vdc" {{}}
variable "edge" {{}}
resource "nubes_k8s_sthutrval_cluster" "this" {{
  resource_name         = "m${{var.name}}"
  startup_configuration = {{ vdc_uid = var.vdc, nsxt_uid = var.edge, cluster_name = "k8s" }}
  {CLUSTER}
}}
""",
    "whole/main.tf": REQUIRED + trio("this", "whole", "", "false"),
}
OTHER_RULES = ["--ignore=cluster-needs-snat", "--ignore=cluster-needs-addresses"]


@pytest.fixture(scope="session")
def recorded(record):
    return record(FILES)


@pytest.fixture
def folder(bring, recorded):
    return bring(recorded)


def test_each_cluster_is_joined_to_its_own_edge(nubes, folder):
    result = nubes("advise", "plan.json", "--format", "json", *OTHER_RULES)
    assert {kind: count for kind, count in result.json()["counts"].items() if count} == {"error": 6}, result
    cluster = "nubes_k8s_sthutrval_cluster"
    assert {(*one["chain"], one["location"]["file"]) for one in findings(result, "cluster-needs-balancer")} == {
        (f'{cluster}.keyed["b.a]d"]', 'nubes_vc_nsxt.keyed["b.a]d"]', "keyed.tf"),
        (f"{cluster}.counted[0]", "nubes_vc_nsxt.counted[0]", "counted.tf"),
        (f"{cluster}.counted[1]", "nubes_vc_nsxt.counted[1]", "counted.tf"),
        (f"{cluster}.local", "nubes_vc_nsxt.local", "local.tf"),
        (f'module.cluster["y"].{cluster}.this', 'module.network["y"].nubes_vc_nsxt.this', "cluster/main.tf"),
        (f"module.whole.{cluster}.this", "module.whole.nubes_vc_nsxt.this", "whole/main.tf"),
    }


def test_without_the_files_a_local_value_is_not_checked_rather_than_guessed(nubes, folder):
    (folder / "local.tf").unlink()
    result = nubes("advise", "plan.json", "--format", "json", *OTHER_RULES)
    assert len(findings(result)) == 5
    assert {one["resource"] for one in result.json()["findings"] if not one["checked"]} >= {
        "nubes_k8s_sthutrval_cluster.local"
    }


def test_fix_edits_each_value_where_it_is_set(nubes, folder):
    before = {file: file.read_bytes() for file in folder.rglob("*.tf*")}
    result = nubes("advise", "plan.json", "--fix", "--yes", *OTHER_RULES)
    edited = {file.relative_to(folder).as_posix() for file, content in before.items() if file.read_bytes() != content}
    assert edited == {"counted.tf", "terraform.tfvars", "whole/main.tf"}
    assert "= true # balancer of counted" in (folder / "counted.tf").read_text()
    for words in (
        "It is set at keyed.tf:2, and an edit there would also change resource_name",
        f'computed by each.key == "x" at modules.tf:{line_of(folder / "modules.tf", "balancer")}',
    ):
        assert words in result


def test_a_targeted_plan_says_that_it_is_partial(nubes, bring, record):
    bring(record({"main.tf": trio("one", "one", "", "true")}, "-target=nubes_vc_nsxt.one"))
    result = nubes("advise", "plan.json", "--format", "json")
    assert "-target" in result.json()["notes"][0]
    assert not findings(result, "edge-unused")


def test_a_block_that_makes_several_is_left_alone_unless_all_need_the_edit(nubes, bring, record):
    text = trio("a", "a${count.index}", "[count.index]", "false", "count = 2")
    with_one_cluster = "count = 1".join(text.rsplit("count = 2", 1))
    folder = bring(record({"main.tf": with_one_cluster}))
    result = nubes("advise", "plan.json", "--fix", "--yes", *OTHER_RULES)
    assert "would also change need_enable_avi of nubes_vc_nsxt.a[1]" in result
    assert "= false" in (folder / "main.tf").read_text()


def test_a_downloaded_module_is_found_and_never_edited(nubes, folder):
    copy = folder / ".terraform/modules/whole"
    (folder / "whole").rename(copy)
    for file, source in ((folder / "modules.tf", "./whole"), (folder / ".terraform/modules/modules.json", "whole")):
        start, _, end = file.read_text().rpartition(f'"{source}"')
        file.write_text(f'{start}"{"team/whole/nubes" if file.suffix == ".tf" else copy.relative_to(folder)}"{end}')
    result = nubes("advise", "plan.json", "--fix", "--yes", *OTHER_RULES)
    assert "at .terraform/modules/whole/main.tf:" in result
    assert "is only a downloaded copy" in result
    assert "= false" in (copy / "main.tf").read_text()
