"""Loss, downtime and changed addresses, through real plans and the real `nubes advise`."""

import json
import os

import pytest

from tests.cli.advise.support import findings

REQUIRED = 'terraform {\n  required_providers {\n    nubes = { source = "terraform.local/nubes/nubes" }\n  }\n}\n'


def bucket(label, name, more=""):
    return f"""
resource "nubes_s3bucket" "{label}" {{
  {more}
  resource_name = {name}
  bucket_name   = {name}
  s3_user_uid   = "my-s3"
  allow_replace = true
}}
"""


def postgres(label, realm="k8s-4-ext-nubes-ru", more=""):
    return f"""
resource "nubes_postgres" "{label}" {{
  {more}
  resource_name         = "pg"
  startup_configuration = {{ resource_realm = "{realm}" }}
  access_configuration  = {{ master_ip_space = "no-needed", slave_ip_space = "no-needed" }}
  backup_configuration  = {{ s3_uid = "my-s3" }}
}}
"""


def database(cluster, name, label="orders", more=""):
    return f"""
resource "nubes_postgres_database" "{label}" {{
  {more}
  postgres_id = nubes_postgres.{cluster}.id
  db_name     = {name}
  db_owner    = nubes_postgres_user.app.username
}}
"""


def user(cluster):
    return f"""
resource "nubes_postgres_user" "app" {{
  postgres_id = nubes_postgres.{cluster}.id
  username    = "app"
  role        = "ddl_user"
}}
"""


def app(environment):
    return f"""
resource "nubes_nodejs" "app" {{
  resource_name        = "app"
  access_configuration = {{ domain = "shop" }}
  app_configuration    = {{ git_path = "https://git.example.com/app.git" }}
  json_env             = jsonencode({{ {environment} }})
}}
"""


def operation(label, name, params="{}"):
    return f"""
resource "nubes_service_operation" "{label}" {{
  instance_uid = nubes_postgres.main.id
  operation    = "{name}"
  params       = {params}
  run_id       = "1"
}}
"""


@pytest.fixture(autouse=True)
def account(cloud):
    cloud.control.seed("s3", "my-s3")


def advise(nubes, *args, plan="tfplan"):
    return nubes("advise", plan, "--format", "json", "--fail-on", "error", *args, ok=None)


def test_a_removed_operation_is_ours_and_deletes_nothing(terraform, nubes):
    terraform.write(postgres("main") + operation("sync", "reconcile"))
    terraform.apply(converges=False)
    terraform.write(postgres("main"))
    terraform.plan("-out=tfplan")

    summary = advise(nubes).json()["summary"]

    assert [(one["action"], one["resource"]) for one in summary["changes"]] == [
        ("left", "nubes_service_operation.sync")
    ]
    assert summary["other_changes"] == []


def test_each_loss_is_an_error_that_says_what_is_lost(terraform, nubes):
    staying = postgres("main") + user("main") + bucket("redone", '"redone"') + app("HOST = nubes_postgres.main.host")
    leaving = bucket("files", '"files"') + bucket("kept", '"kept"', "keep_on_destroy = true") + bucket("gone", '"gone"')
    terraform.write(staying + leaving + database("main", '"orders"'))
    terraform.apply(converges=False)
    forget = "removed {\n  from = nubes_s3bucket.gone\n  lifecycle {\n    destroy = false\n  }\n}\n"
    operations = operation("restore", "recovery") + operation("bounce", "restart") + operation("sync", "reconcile")
    operations += operation("drop", "delete_database", '{ dbName = "legacy" }')
    operations += operation("fire", "delete_user", '{ username = "intern" }')
    terraform.write(staying + database("main", '"sales"') + forget + operations)
    plan = terraform.plan("-out=tfplan", "-replace=nubes_s3bucket.redone")

    result = advise(nubes)

    errors = {one["resource"]: one for one in findings(result) if one["severity"] == "error"}
    assert result.code == 1, result
    assert {address: one["title"] for address, one in errors.items()} == {
        "nubes_postgres_database.orders": '"orders" is replaced, and its data is lost',
        "nubes_s3bucket.files": '"files" is deleted, and its data is lost',
        "nubes_s3bucket.redone": '"redone" is replaced, and its data is lost',
        "nubes_service_operation.restore": 'data is lost in "pg"',
        "nubes_service_operation.drop": 'data is lost in "pg"',
    }
    assert "revert db_name" in errors["nubes_postgres_database.orders"]["remedy"]
    assert "without -replace" in errors["nubes_s3bucket.redone"]["remedy"]
    assert 'dbName = "legacy"' in errors["nubes_service_operation.drop"]["evidence"]
    (downtime,) = findings(result, "downtime-under-dependants")
    assert (downtime["resource"], downtime["severity"]) == ("nubes_service_operation.bounce", "warning")
    assert "nubes_nodejs.app" in downtime["evidence"]
    assert "rule: data-" not in plan
    offline = findings(advise(nubes, "--offline"))
    assert {one["resource"] for one in offline if one["severity"] == "error"} == errors.keys()
    assert advise(nubes, "--accept-loss", "*").code == 0


def test_a_type_that_the_catalogue_lacks_is_not_deleted_unseen(terraform, nubes):
    def review(*options):
        """As when the plan was made with NUBES_CATALOG_PATH, and the review runs without it."""
        text = json.dumps(terraform.plan_json(*options)).replace("nubes_s3bucket", "nubes_store")
        (terraform.path / "plan.json").write_text(text)
        return advise(nubes, plan="plan.json")

    terraform.write(bucket("files", '"files"') + 'resource "terraform_data" "other" {}\n')
    created = review()
    terraform.apply(converges=False)

    assert created.code == 0
    (note,) = created.json()["notes"]
    assert "nubes_store" in note
    assert "NUBES_CATALOG_PATH" in note
    for option in ("-destroy", "-replace=nubes_s3bucket.files"):
        deleted = review(option)
        assert (deleted.code, deleted.stdout) == (2, "")
        assert "The plan deletes nubes_store.files" in deleted
        assert "NUBES_CATALOG_PATH" in deleted
    assert review("-replace=terraform_data.other").code == 0


ENCRYPTION = """
terraform {
  encryption {
    key_provider "pbkdf2" "key" { passphrase = "a passphrase for this test" }
    method "aes_gcm" "main" { keys = key_provider.pbkdf2.key }
    plan { method = method.aes_gcm.main }
  }
}
"""


@pytest.mark.on("opentofu")
def test_a_loss_is_found_in_an_encrypted_plan(terraform, nubes, cli_env):
    cli_env["PATH"] += f"{os.pathsep}{terraform.binary.parent}"
    terraform.write(ENCRYPTION + bucket("files", '"files"'))
    terraform.apply(converges=False)
    terraform.plan("-destroy", "-out=tfplan")
    assert b'"encrypted_data"' in (terraform.path / "tfplan").read_bytes()

    result = advise(nubes)

    assert result.code == 1, result
    assert [one["resource"] for one in findings(result, "data-deleted")] == ["nubes_s3bucket.files"]


def test_an_app_that_uses_only_a_bucket_is_not_tied_to_a_far_database(terraform, nubes):
    far = postgres("far", "k8s-example-2")
    terraform.write(far + bucket("files", '"files"') + app("BUCKET = nubes_s3bucket.files.id"))

    assert "rule: app-" not in terraform.plan("-out=tfplan")
    assert advise(nubes).json()["findings"] == []

    terraform.write(far + bucket("files", '"files"') + app("B = nubes_s3bucket.files.id, H = nubes_postgres.far.host"))
    terraform.plan("-out=tfplan")
    assert {one["rule"] for one in findings(advise(nubes))} == {"app-realm-differs", "app-blocked-by-access-list"}


def test_renames_get_moved_blocks_that_make_the_plan_empty(terraform, nubes):
    names = 'variable "names" {\n  default = ["one", "two"]\n}\nlocals {\n  prefix = "team"\n}\n'
    before = bucket("old", '"plain"') + bucket("inner", '"inner"') + postgres("old") + user("old")
    before += bucket("many", '"${local.prefix}-${var.names[count.index]}"', "count = length(var.names)")
    terraform.write(names + before + database("old", '"orders"', "old"))
    terraform.apply(converges=False)
    after = bucket("new", '"plain"') + 'module "store" {\n  source = "./store"\n  name   = "inner"\n}\n'
    after += bucket("many", '"${local.prefix}-${each.key}"', "for_each = toset(var.names)")
    terraform.write(names + after + postgres("new") + user("new") + database("new", '"orders"', "new"))
    terraform.write(REQUIRED + 'variable "name" {}\n' + bucket("this", "var.name"), "store/main.tf")
    terraform.init()
    terraform.plan("-out=tfplan", ok=False)

    result = advise(nubes)

    remedies = "".join(one["remedy"] for one in findings(result) if one["rule"] in ("data-deleted", "address-changed"))
    for old, new in {
        "nubes_s3bucket.old": "nubes_s3bucket.new",
        "nubes_s3bucket.inner": "module.store.nubes_s3bucket.this",
        "nubes_s3bucket.many[0]": 'nubes_s3bucket.many["one"]',
        "nubes_s3bucket.many[1]": 'nubes_s3bucket.many["two"]',
        "nubes_postgres.old": "nubes_postgres.new",
        "nubes_postgres_database.old": "nubes_postgres_database.new",
    }.items():
        assert remedies.count(f"from = {old}\n    to   = {new}\n") == 1, result
    nubes("advise", "tfplan", "--fix", "--yes", ok=None)
    assert {change["change"]["actions"][0] for change in terraform.plan_json()["resource_changes"]} == {"no-op"}


def test_a_shifted_index_gets_all_the_moves_to_for_each(terraform, nubes):
    def buckets(name, repeat, *names):
        return f"locals {{\n  names = {list(names)}\n}}\n".replace("'", '"') + bucket("logs", name, repeat)

    counted = "local.names[count.index]", "count = length(local.names)"
    terraform.write(buckets(*counted, "aaa", "bbb", "ccc", "ddd"))
    terraform.apply(converges=False)
    terraform.write(buckets(*counted, "aaa", "ccc", "ddd"))
    terraform.plan("-out=tfplan", ok=False)

    (remedy,) = (one["remedy"] for one in findings(advise(nubes)) if "moved {" in one["remedy"])

    assert "Change nubes_s3bucket.logs from count to for_each" in remedy
    keyed = buckets("each.key", "for_each = toset(local.names)", "aaa", "ccc", "ddd")
    terraform.write(keyed + remedy[remedy.index("moved {") :] + "\n")
    terraform.plan("-out=tfplan")
    assert [(one["resource"], one["title"]) for one in findings(advise(nubes))] == [
        ("nubes_s3bucket.logs[1]", '"bbb" is deleted, and its data is lost')
    ]


def test_a_deposed_object_is_a_loss(cloud, terraform, nubes):
    creates_first = "lifecycle {\n    create_before_destroy = true\n  }"
    terraform.write(bucket("files", '"first"', creates_first))
    terraform.apply(converges=False)
    terraform.write(bucket("files", '"second"', creates_first))
    cloud.control.next_job("fail", "the storage is busy", operation="delete")
    terraform.apply(ok=False)
    terraform.plan("-out=tfplan")

    (found,) = findings(advise(nubes))

    assert (found["severity"], found["title"]) == ("error", '"first" is deleted, and its data is lost')
    assert "deposed object" in found["evidence"]


@pytest.mark.on("terraform-1.15")
def test_an_action_that_restores_is_a_loss(cloud, terraform, nubes):
    access = {"masterIpSpace": "no-needed", "slaveIpSpace": "no-needed"}
    cloud.control.seed("postgres", "pg", {"accessConfiguration": access})
    action = 'action "nubes_operation" "{0}" {{\n config {{\n instance = "pg"\n operation = "{0}"\n {1}\n }}\n}}\n'
    point = 'params = { startupConfiguration = jsonencode({ recoveryPoint = "2026-01-01" }) }'
    trigger = "events = [after_create]\n actions = [action.nubes_operation.recovery, action.nubes_operation.backup]"
    hook = f"lifecycle {{\n action_trigger {{\n {trigger}\n }}\n }}"
    terraform.write(action.format("recovery", point) + action.format("backup", "") + bucket("files", '"files"', hook))
    terraform.plan("-out=tfplan")
    terraform.write(terraform.run("show", "-json", "tfplan").stdout, "plan.json")

    (found,) = findings(advise(nubes, plan="plan.json"))

    assert (found["resource"], found["title"]) == ("action.nubes_operation.recovery", 'data is lost in "pg"')
    assert (found["severity"], "action_trigger on nubes_s3bucket.files" in found["remedy"]) == ("error", True)


def test_risky_settings_are_put_back_by_fix(terraform, nubes):
    safe = 'postgres_configuration = { version = "17", ssl_required = true }\n  cluster_configuration = { disk = 50 }'
    risky = safe.replace("17", "16").replace("true", "false").replace("50", "20")
    terraform.write(postgres("main", more=safe))
    terraform.apply(converges=False)
    file = terraform.write(postgres("main", more=risky) + bucket("files", '"files"', "list_all = true"))
    terraform.plan("-out=tfplan")

    nubes("advise", "tfplan", "--fix", "--yes")

    assert (
        file.read_text().split()
        == (postgres("main", more=safe) + bucket("files", '"files"', "list_all = false")).split()
    )
