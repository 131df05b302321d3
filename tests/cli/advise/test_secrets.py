"""What `nubes advise` reports and would send to a model has no secret, and keeps its names and its words."""

import json

RULES = """
format: 1
rules:
  - id: own-repositories
    resources: [nubes_nodejs]
    require:
      - {attribute: app_configuration.git_path, like: "https://git.example.org/*"}
"""
PLAN = """
    variable "realm" {
      sensitive = true
      default   = "k8s-example-2"
    }
    resource "nubes_postgres" "main" {
      resource_name         = "orders-database-production"
      startup_configuration = { resource_realm = var.realm }
      access_configuration  = { master_ip_space = "internet", slave_ip_space = "no-needed" }
      backup_configuration  = { s3_uid = "backups" }
    }
    resource "nubes_nodejs" "app" {
      resource_name     = "shop"
      app_configuration = { git_path = "https://planned9Token@git.example.com/shop.git" }
      json_env = jsonencode({ HOST = nubes_postgres.main.resource_name, DB_PASSWORD = "database", A_TOKEN = "shop" })
    }
"""
SECRETS = ("planned9Token", "live9Token", "k8s-example-2")


def test_a_token_given_as_the_folder_is_not_shown_but_a_mistyped_folder_is(nubes):
    token = "eyJhbGciOiJIUzI1NiJ9.c2VjcmV0"

    hidden = nubes("advise", "plan.json", "--offline", "--dir", token, ok=False)
    mistyped = nubes("advise", "plan.json", "--offline", "--dir", "stnad", ok=False)

    assert (hidden.code, mistyped.code) == (2, 2)
    assert "may be a secret" in hidden
    assert "eyJ" not in hidden
    assert "stnad is not a folder" in mistyped


def test_reports_and_the_prompt_hide_secrets_and_nothing_else(terraform, cloud, nubes):
    cloud.control.seed("s3", "backups")
    source = {"gitPath": "https://git.example.com/old.git?private_token=live9Token"}
    cloud.control.seed("nodejs", "old", {"appConfiguration": source})
    terraform.write(PLAN)
    (terraform.path / "plan.json").write_text(json.dumps(terraform.plan_json()))
    env = {"NUBES_RULES_PATH": str(terraform.write(RULES, "rules.yaml"))}

    plan = nubes("advise", "plan.json", "--format", "json", env=env, ok=None)
    account = nubes("advise", env=env, ok=None)
    prompt = nubes("advise", "plan.json", "--ai", "--show-prompt", env=env, ok=None)

    assert [secret for secret in SECRETS for result in (plan, account, prompt) if secret in result] == []
    findings = {finding["rule"]: finding for finding in plan.json()["findings"]}
    assert "https://*******@git.example.com/shop.git" in findings["own-repositories"]["evidence"]
    assert "old.git?private_token=*******" in account
    assert [edit["value"] for edit in findings["app-realm-differs"]["edits"]] == ["*******"]
    assert "the database is open to the world" in prompt
    assert '"name":"shop"' in prompt
    assert '"name":"orders-database-production"' in prompt
