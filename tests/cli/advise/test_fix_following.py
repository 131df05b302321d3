"""`--fix` on configurations as people write them: a real plan, the edits, and a second plan."""

import json

from nubes.emulator.sample import seed_sample
from tests.cli.advise.conftest import STAND
from tests.cli.advise.support import findings

REQUIRED = 'terraform {\n  required_providers {\n    nubes = { source = "terraform.local/nubes/nubes" }\n  }\n}\n'
ACCESS = 'access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }'


def fix(terraform, nubes, *args, plan_passes=True):
    terraform.plan("-out=tfplan", *args, ok=plan_passes)
    (terraform.path / "plan.json").write_text(terraform.run("show", "-json", "tfplan").stdout, "utf-8")
    return nubes("advise", "plan.json", "--fix", "--yes", "--format", "json")


def texts(folder):
    files = (file for file in folder.rglob("*.tf*") if ".terraform" not in file.parts and "state" not in file.name)
    return {file.relative_to(folder).as_posix(): file.read_bytes().decode() for file in files}


def test_a_stand_in_a_module_is_mended_in_four_files(terraform, nubes, cloud):
    seed_sample(cloud.control)
    stand = (STAND / "main.tf").read_text()
    for sound, broken in {
        "need_enable_avi        = true": "need_enable_avi        = var.edge.balancer",
        "services_count = 3": "services_count = var.edge.services",
        "= 40": "= local.quota.cpu",
        '"3"': "tostring(var.addresses)",
        "\n  # The nodes need a way out to the internet.\n  depends_on = [nubes_vc_nsxt_snat.main]\n": "",
    }.items():
        assert sound in stand
        stand = stand.replace(sound, broken)
    files = {
        "stand/main.tf": stand,
        "stand/variables.tf": REQUIRED
        + (STAND / "variables.tf").read_text()
        + """
variable "edge" {
  type = object({ balancer = bool, services = optional(number, 1) })
}
variable "addresses" {}
locals {
  quota = { cpu = 40 }
}
""",
        "stand/ci_override.tf.json": '{"locals": {"quota": {"cpu": 4}}}',
        "main.tf": """
variable "stands" {}
variable "api_token" { default = null }
module "stand" {
  source    = "./stand"
  for_each  = var.stands
  edge      = each.value.edge
  addresses = 1
}
""",
        "terraform.tfvars": "stands = {}\n",
        "env/dev.tfvars": "stands = { dev = { edge = { balancer = false } } }\n",
        "env/prod.tfvars": '\ufeffapi_token = "Hunter2-hunter2"\r\nstands = {\r\n'
        "  prod = { edge = { balancer = false } } # почему\r\n}\r\n",
    }
    for name, text in files.items():
        (terraform.path / name).parent.mkdir(exist_ok=True)
        (terraform.path / name).write_bytes((REQUIRED * (name == "main.tf") + text).encode())
    before = texts(terraform.path)

    result = fix(terraform, nubes, "-var-file=env/prod.tfvars")

    assert "By hand" not in result
    assert "Hunter2" not in result
    edits = {
        "env/prod.tfvars": ("balancer = false", "balancer = true"),
        "main.tf": ("addresses = 1", "addresses = 3"),
        "stand/variables.tf": ("optional(number, 1)", "optional(number, 3)"),
    }
    after = texts(terraform.path)
    assert {name: after[name] for name in edits} == {name: before[name].replace(*edits[name]) for name in edits}
    assert json.loads(after["stand/ci_override.tf.json"])["locals"]["quota"]["cpu"] > 4
    assert "depends_on = [nubes_vc_nsxt_snat.main]" in after["stand/main.tf"]
    nubes("advise", "plan.json", "--fix", "--yes")
    assert texts(terraform.path) == after
    terraform.apply("-var-file=env/prod.tfvars", env={"NUBES_PREFLIGHT": "strict"}, converges=False)


def database(label, more):
    return f"""
resource "nubes_postgres" "{label}" {{
  resource_name        = "orders"
  {ACCESS}
  backup_configuration = {{ s3_uid = "my-s3" }}

  {more}
}}
"""


def test_a_rename_and_a_mistyped_key_on_the_second_day(terraform, nubes, cloud):
    seed_sample(cloud.control)
    terraform.write(database("main", "cluster_configuration = { disk = 10 }"))
    terraform.apply(converges=False)
    sized = "for_each              = var.sizes\n  cluster_configuration = merge({ cpu = 500 }, each.value)"
    terraform.write('variable "sizes" {}\n' + database("db", sized))
    (terraform.path / "terraform.tfvars").write_text('sizes = { "a $${b}" = { disk_size = 50 } }\n')

    # The provider stops the first plan at the rename, so the key is found in the second.
    assert "Edited main.tf" in fix(terraform, nubes, plan_passes=False)
    result = fix(terraform, nubes)

    (typo,) = findings(result, "unknown-key")
    assert "terraform.tfvars:1" in typo["evidence"]
    assert typo["remedy"] == 'Rename "disk_size" to disk.'
    (change,) = terraform.plan_json()["resource_changes"]
    assert (change["previous_address"], change["change"]["actions"]) == ("nubes_postgres.main", ["update"])
    assert change["change"]["after"]["cluster_configuration"]["disk"] == 50


def test_a_key_is_found_without_the_files_and_a_value_from_var_is_left(terraform, nubes, cloud):
    seed_sample(cloud.control)
    text = 'variable "conf" {\n  type = any\n}\n'
    terraform.write(text + database("db", "cluster_configuration = { disk_size = 500 }\n  postgres_conf = var.conf"))
    (terraform.path / "terraform.tfvars").write_text("conf = { max_conections = 10 }\n")
    plan = terraform.plan_json("-var", "conf={max_conections=20}")
    (terraform.path / "plan.json").write_text(json.dumps(plan))

    result = nubes("advise", "plan.json", "--fix", "--yes", "--offline")

    assert "It came from -var, TF_VAR_conf" in " ".join(result.stdout.split())
    assert "{ disk = 500 }" in (terraform.path / "main.tf").read_text()
    assert (terraform.path / "terraform.tfvars").read_text() == "conf = { max_conections = 10 }\n"
    (terraform.path / "main.tf").unlink()
    away = nubes("advise", "plan.json", "--offline", "--format", "json")
    assert [one["attribute"] for one in findings(away, "unknown-key")] == ["cluster_configuration.disk_size"]
