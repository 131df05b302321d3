"""A missing depends_on and an id of the wrong service, from real plans. Each module or label is one case."""

import json

import pytest

from nubes.emulator.sample import IP_SPACE
from tests.cli.advise.support import findings
from tests.cli.advise.test_graph import CLUSTER, REQUIRED, VDC

ORDER, WRONG = "missing-depends-on", "reference-to-wrong-service"
STAND, SNAT = "nubes_k8s_sthutrval_cluster", "nubes_vc_nsxt_snat"


def network(name, repeat="", key="", balancer="true"):
    suffix = "${each.key}" if repeat else ""
    return f"""
resource "nubes_vc_vdc" "{name}" {{
  {repeat}
  resource_name = "{name}{suffix}"
  {VDC}
}}
resource "nubes_vc_nsxt" "{name}" {{
  {repeat}
  resource_name          = "{name}{suffix}"
  vdc_uid                = nubes_vc_vdc.{name}{key}.id
  need_enable_avi        = {balancer}
  virtual_services_count = 3
}}
"""


def snat(name, more="depends_on = [nubes_vc_org_ip_allocation.main]", edge=None):
    return f"""
resource "{SNAT}" "{name}" {{
  nsxt_uid      = {edge or f"nubes_vc_nsxt.{name}.id"}
  ip_space_name = "{IP_SPACE}"
  {more}
}}
"""


def cluster(name, more="", vdc=None, edge=None, title=None):
    return f"""
resource "{STAND}" "{name}" {{
  resource_name = {title or json.dumps(name)}
  startup_configuration = {{
    vdc_uid  = {vdc or f"nubes_vc_vdc.{name}.id"}
    nsxt_uid = {edge or f"nubes_vc_nsxt.{name}.id"}
  }}
  {CLUSTER}
  {more}
}}
"""


def allocation(count, more=""):
    return f"""
resource "nubes_vc_org_ip_allocation" "main" {{
  organization  = "my-org"
  vip_configure = jsonencode([{{ name = "{IP_SPACE}", count = "{count}" }}])
  {more}
}}
"""


def stand(name, more="", **how):
    return network(name) + snat(name) + cluster(name, more, **how)


def in_module(name, edge, more=""):
    """A stand whose cluster is in a module."""
    return f"""{network(name)}
module "{name}" {{
  source = "./cluster"
  name   = "{name}"
  place  = {{ vdc = nubes_vc_vdc.{name}.id, edge = {edge} }}
  {more}
}}
"""


def database(name, owner, more=""):
    return f"""
resource "nubes_postgres" "{name}" {{
  resource_name        = "{name}"
  access_configuration = {{ master_ip_space = "no-needed", slave_ip_space = "no-needed" }}
}}
resource "nubes_postgres_user" "{name}" {{
  postgres_id = nubes_postgres.{name}.id
  username    = "app"
  role        = "ddl_user"
}}
resource "nubes_postgres_database" "{name}" {{
  postgres_id = nubes_postgres.{name}.id
  db_name     = "app"
  db_owner    = {owner}
  {more}
}}
"""


def bucket(name, account, more=""):
    return f"""
resource "nubes_s3bucket" "{name}" {{
  resource_name = "{name}"
  bucket_name   = "{name}"
  s3_user_uid   = {account}
  {more}
}}
"""


SOUND = (
    stand("direct", f"depends_on = [{SNAT}.direct]")
    + stand("by_reference", edge=f"{SNAT}.by_reference.nsxt_uid")
    + stand("by_local", edge="local.ready.edge")
    + f"locals {{\n  ready = {{ edge = nubes_vc_nsxt.by_local.id, after = {SNAT}.by_local.id }}\n}}\n"
    + stand("by_data", edge="data.nubes_instance.edge.id")
    + f'data "nubes_instance" "edge" {{\n  id = nubes_vc_nsxt.by_data.id\n  depends_on = [{SNAT}.by_data]\n}}\n'
    + stand("by_other", "depends_on = [terraform_data.wait]")
    + f'resource "terraform_data" "wait" {{\n  input = {SNAT}.by_other.id\n}}\n'
    + in_module("by_call", "nubes_vc_nsxt.by_call.id", f"depends_on = [{SNAT}.by_call]")
    + snat("by_call")
    + in_module("by_output", "module.snat_of_by_output.ready")
    + in_module("by_module", "module.snat_of_by_module.edge", "depends_on = [module.snat_of_by_module]")
    + database("by_username", "nubes_postgres_user.by_username.username")
    + database("listed", '"app"', "depends_on = [nubes_postgres_user.listed]")
    + bucket("by-attribute", "nubes_s3.new.resource_name")
    + bucket("existing", '"my-s3"')
)
BROKEN = (
    stand("no_wait")
    + stand("other_snat", f"depends_on = [{SNAT}.direct]")
    + network("early")
    + snat("early", "")
    + network("reverse")
    + snat("reverse", f"depends_on = [{STAND}.reverse, nubes_vc_org_ip_allocation.main]")
    + cluster("reverse")
    + in_module("plain_output", "module.snat_of_plain_output.edge")
    + database("literal", '"app"')
    + bucket("by-name", '"NEW"')
    + bucket("wrong", "nubes_vc_vdc.direct.id")
    + stand("swapped", f"depends_on = [{SNAT}.swapped]", vdc="nubes_vc_nsxt.swapped.id", edge="nubes_vc_vdc.swapped.id")
    + in_module("through", f"{SNAT}.through.id")
    + snat("through")
)
SNAT_CALLS = "".join(
    f'module "snat_of_{name}" {{\n  source = "./snat"\n  edge = nubes_vc_nsxt.{name}.id\n'
    "  depends_on = [nubes_vc_org_ip_allocation.main]\n}\n"
    for name in ("by_output", "by_module", "plain_output")
)
# Only the Edge "off" lacks its balancer. Each cluster picks an Edge in another way, and its label says which.
PICKS = {
    "off_by_variable": "nubes_vc_nsxt.keyed[var.stand].id",
    "on_by_local_map": "local.edges.on",
    "off_by_lookup": 'lookup(local.edges, "off", null)',
    "on_by_condition": 'var.stand == "off" ? local.edges["on"] : local.edges["off"]',
    "off_by_filter": 'one([for key, edge in nubes_vc_nsxt.keyed : edge.id if key != "on"])',
    "on_by_splat": "element(values(nubes_vc_nsxt.keyed)[*].id, 1)",
    "off_by_try": 'try(nubes_vc_nsxt.keyed["gone"].id, nubes_vc_nsxt.keyed["o${"ff"}"].id)',
}
KEYED = (
    'variable "stand" {\n  default = "off"\n}\n'
    "locals {\n  edges = { for key, edge in nubes_vc_nsxt.keyed : key => edge.id }\n}\n"
    + network("keyed", 'for_each = toset(["on", "off"])', "[each.key]", 'each.key == "on"')
    + "".join(cluster(name, vdc='nubes_vc_vdc.keyed["on"].id', edge=edge) for name, edge in PICKS.items())
    + 'variable "keys" {\n  type = set(string)\n  default = ["on", "off"]\n}\n'
    + cluster(
        "from_set",
        "for_each = var.keys",
        vdc="nubes_vc_vdc.keyed[each.key].id",
        edge="local.edges[each.value]",
        title='"from-set-${each.key}"',
    )
    + cluster(
        "crossed",
        'for_each = { on = { edge = "off" }, off = { edge = "on" } }',
        vdc="nubes_vc_vdc.keyed[each.key].id",
        edge="nubes_vc_nsxt.keyed[each.value.edge].id",
        title='"crossed-${each.key}"',
    )
)
APP = """
ephemeral "nubes_credentials" "db" {
  instance = nubes_postgres.listed.id
  username = nubes_postgres_user.listed.username
}
resource "nubes_nodejs" "app" {
  resource_name         = "app"
  startup_configuration = { resource_realm = "k8s-example-2" }
  app_configuration     = { git_path = "https://git.example.com/app.git" }
  json_env_wo           = jsonencode({ PGPASSWORD = ephemeral.nubes_credentials.db.password })
  json_env_wo_version   = 1
}
"""
ACCOUNT = 'resource "nubes_s3" "new" {\n  resource_name = "new"\n  display_name  = "Example"\n}\n'
FILES = {
    "main.tf": allocation(99, "depends_on = [nubes_vc_nsxt.direct]") + ACCOUNT + SNAT_CALLS + APP,
    "sound.tf": SOUND,
    "broken.tf": BROKEN,
    "keyed.tf": KEYED,
    "cluster/main.tf": REQUIRED
    + 'variable "name" {}\nvariable "place" {}\n'
    + cluster("this", vdc="var.place.vdc", edge="var.place.edge", title="var.name"),
    "snat/main.tf": REQUIRED
    + 'variable "edge" {}\noutput "edge" { value = var.edge }\n'
    + f'output "ready" {{\n  value = var.edge\n  depends_on = [{SNAT}.this]\n}}\n'
    + snat("this", "", "var.edge"),
}


@pytest.fixture(scope="session")
def recorded(record):
    return record(FILES)


def chains(result, rule):
    return {tuple(one["chain"][:2]) for one in findings(result, rule)}


def advise(nubes, *options):
    result = nubes("advise", "plan.json", "--format", "json", *options, ok=None)
    assert [line for line in result.stdout.splitlines() if "bug in the provider" in line] == []
    return result


def test_the_graph_with_its_files(nubes, bring, recorded):
    bring(recorded)
    result = advise(nubes)

    assert chains(result, ORDER) == {
        (f"{STAND}.no_wait", f"{SNAT}.no_wait"),
        (f"{STAND}.other_snat", f"{SNAT}.other_snat"),
        (f"{SNAT}.early", "nubes_vc_org_ip_allocation.main"),
        (f"{STAND}.reverse", f"{SNAT}.reverse"),
        (f"module.plain_output.{STAND}.this", f"module.snat_of_plain_output.{SNAT}.this"),
        ("nubes_postgres_database.literal", "nubes_postgres_user.literal"),
        ("nubes_s3bucket.by-name", "nubes_s3.new"),
        *(
            (f"{STAND}.{name}", "nubes_vc_org_ip_allocation.main")
            for name in (*PICKS, 'crossed["on"]', 'crossed["off"]', 'from_set["on"]', 'from_set["off"]')
        ),
    }
    assert "Turn that dependency around" in result
    assert chains(result, WRONG) == {
        ("nubes_s3bucket.wrong", "nubes_vc_vdc.direct"),
        (f"{STAND}.swapped", "nubes_vc_vdc.swapped"),
        (f"{STAND}.swapped", "nubes_vc_nsxt.swapped"),
        (f"module.through.{STAND}.this", f"{SNAT}.through"),
    }
    behind_off = (*(name for name in PICKS if name.startswith("off")), 'crossed["on"]', 'from_set["off"]')
    assert chains(result, "cluster-needs-balancer") == {
        (f"{STAND}.{name}", 'nubes_vc_nsxt.keyed["off"]') for name in behind_off
    }
    assert chains(result, "app-realm-differs") == {("nubes_nodejs.app", "nubes_postgres.listed")}
    assert [one for one in result.json()["findings"] if not one["checked"]] == []


def test_the_advised_depends_on_is_one_that_terraform_takes(nubes, bring, recorded):
    bring(recorded)
    result = nubes("advise", "plan.json")

    assert f"fix: Add {SNAT}.no_wait to the depends_on of this resource." in result
    assert "fix: Add module.snat_of_plain_output to the depends_on of module.plain_output." in result
    assert "edit: depends_on = [module.snat_of_plain_output] in module.plain_output\n" in result.stdout


def test_the_advised_depends_on_inside_a_module_has_a_local_name(terraform, nubes):
    terraform.write(REQUIRED + database("inner", '"app"'), "db/main.tf")
    terraform.write('module "db" {\n  source = "./db"\n  count = 1\n}\n')
    terraform.plan("-out=tfplan")

    result = nubes("advise", "tfplan")

    assert "fix: Add nubes_postgres_user.inner to the depends_on of this resource." in result
    assert "edit: depends_on = [nubes_postgres_user.inner] in module.db[0].nubes_postgres_database.inner (db/" in result


def test_without_its_files_nothing_sound_is_blamed(nubes, bring, recorded):
    folder = bring(recorded)
    for file in folder.rglob("*.tf"):
        file.unlink()
    result = advise(nubes)

    blamed = {resource for resource, _ in chains(result, ORDER)}
    assert {f"{STAND}.no_wait", f"module.plain_output.{STAND}.this", "nubes_postgres_database.literal"} <= blamed
    assert not [resource for resource in blamed if ".by_" in resource and "by_variable" not in resource]
    assert chains(result, WRONG) == {("nubes_s3bucket.wrong", "nubes_vc_vdc.direct")}


def plan_and_advise(terraform, nubes, *options):
    (terraform.path / "plan.json").write_text(json.dumps(terraform.plan_json(*options)))
    return advise(nubes)


def test_only_what_is_not_there_yet_needs_an_order(cloud, terraform, nubes):
    cloud.control.seed("vc_org", "my-org")
    cloud.control.seed("s3", "my-s3", {"maxBucketsPerUser": 1})
    quota = 'resource "nubes_s3_quota" "main" {\n  s3_uid = "my-s3"\n  max_buckets_per_user = 5\n}\n'
    terraform.write(network("a") + allocation(2) + quota + bucket("one", '"my-s3"'))
    assert chains(plan_and_advise(terraform, nubes), ORDER) == {("nubes_vc_org_ip_allocation.main", "nubes_vc_nsxt.a")}

    nubes("advise", "plan.json", "--fix", "--yes", ok=None)
    assert chains(plan_and_advise(terraform, nubes), ORDER) == set()

    terraform.write(network("a") + allocation(2, "depends_on = [nubes_vc_nsxt.a]") + bucket("one", '"my-s3"'))
    terraform.apply(converges=False)

    # An Edge and a free address are there now, and the quota is used up.
    buckets = bucket("one", '"my-s3"') + bucket("two", '"my-s3"')
    terraform.write(network("a") + network("b") + allocation(3) + snat("a", "") + quota + buckets)
    assert chains(plan_and_advise(terraform, nubes), ORDER) == {("nubes_s3bucket.two", "nubes_s3_quota.main")}


@pytest.mark.also_opentofu
def test_two_sound_stands_cost_six_lines(cloud, terraform, nubes):
    cloud.control.seed("vc_org", "my-org")
    every = 'for_each = toset(["test", "prod"])'
    terraform.write(
        network("all", every, "[each.key]")
        + allocation(6, "depends_on = [nubes_vc_nsxt.all]")
        + snat("all", f"{every}\n  depends_on = [nubes_vc_org_ip_allocation.main]", "nubes_vc_nsxt.all[each.key].id")
        + cluster(
            "all",
            f"{every}\n  depends_on = [{SNAT}.all]",
            "nubes_vc_vdc.all[each.key].id",
            "nubes_vc_nsxt.all[each.key].id",
            "each.key",
        )
    )

    (summary,) = terraform.plan("-out=tfplan").diagnostics

    assert len(f"{summary.summary}\n{summary.detail}".splitlines()) <= 6
    (terraform.path / "plan.json").write_text(terraform.run("show", "-json", "tfplan").stdout)
    assert advise(nubes).json()["findings"] == []


@pytest.mark.on("opentofu")
def test_what_is_disabled_or_only_refreshed_is_not_taken_for_a_target(cloud, terraform, nubes):
    cloud.control.seed("s3", "my-s3")
    off = "lifecycle {\n    enabled = false\n  }"
    terraform.write(REQUIRED + bucket("inner", '"my-s3"'), "inner/main.tf")
    buckets = bucket("one", '"my-s3"') + bucket("two", '"my-s3"') + bucket("off", '"my-s3"', off)
    terraform.write(f'{buckets}module "off" {{\n  source = "./inner"\n  {off}\n}}\n')

    assert plan_and_advise(terraform, nubes).json()["notes"] == []
    (note,) = plan_and_advise(terraform, nubes, "-target=nubes_s3bucket.one").json()["notes"]
    assert "-target" in note
    (note,) = plan_and_advise(terraform, nubes, "-refresh-only").json()["notes"]
    assert "-refresh-only" in note
