"""Through the real CLIs, a generated password reaches an app and is in no file that Terraform writes."""

import base64
import re
import zipfile
from pathlib import Path

import pytest

from nubes.emulator.sample import seed_sample

GUIDE = Path(__file__).parents[2] / "docs/guides/secrets.md"
READER = 'data "nubes_instance" "shop" {\n id = nubes_nodejs.shop.id\n}\n'
MORE_CPU = 'resource "nubes_nodejs" "shop" {\n cluster_configuration = { cpu = 1000 }\n}\n'
APP = """
    resource "nubes_nodejs" "app" {
      resource_name     = "shop"
      app_configuration = { git_path = "https://git.example.com/shop.git" }
      %s
    }
"""


def written_by_terraform(terraform):
    """The bytes of the state, its backup, the log and each member of each plan, and the decoded private states."""
    found = {file.name: file.read_bytes() for file in terraform.path.iterdir() if file.is_file()}
    for plan in terraform.path.glob("*.tfplan"):
        with zipfile.ZipFile(plan) as archive:
            found |= {f"{plan.name}/{name}": archive.read(name) for name in archive.namelist()}
    return found | {address: base64.b64decode(each.get("private", "")) for address, each in terraform.state().items()}


@pytest.mark.on("terraform-1.15", "opentofu")
def test_a_generated_password_reaches_an_app_and_is_stored_nowhere(terraform, cloud):
    seed_sample(cloud.control)
    terraform.write(re.findall(r"```hcl\n(.*?)```", GUIDE.read_text(), re.DOTALL)[0] + READER)
    terraform.init()
    terraform.env |= {"TF_LOG": "TRACE", "TF_LOG_PATH": str(terraform.path / "trace.log"), "NUBES_LOG_LEVEL": "debug"}
    files, printed = {}, []

    def apply(name, *variables):
        """Returns the planned changes, and the password that the app then has."""
        planned = terraform.plan(f"-out={name}.tfplan", *(f"-var={each}" for each in variables))
        printed.extend([planned.output, terraform.run("apply", "-no-color", f"{name}.tfplan").output])
        files.update({f"{name}: {file}": content for file, content in written_by_terraform(terraform).items()})
        managed = {address: action for address, action in planned.changes.items() if address.startswith("nubes_")}
        return managed, cloud.control.instance("shop").params["jsonEnv"]["PGPASSWORD"]

    _, first = apply("create")
    passwords = {name: user["password"] for name, user in cloud.control.instance("db").vault["users"].items()}
    assert first == passwords["blue"]

    update = {"nubes_nodejs.shop": "update"}
    terraform.write(MORE_CPU, "override.tf")
    assert apply("resize", "login=green") == (update, passwords["blue"])
    assert apply("rotate", "login=green", "env_version=2") == (update, passwords["green"])

    assert {"rotate: terraform.tfstate.backup", "rotate: rotate.tfplan/tfstate"} <= files.keys()
    assert b"OpenEphemeralResource" in files["rotate: trace.log"]
    files["output"] = "".join(printed).encode()
    for password in passwords.values():
        assert [name for name, content in files.items() if password.encode() in content] == []


@pytest.mark.on("terraform-1.15", "opentofu")
def test_credentials_that_never_turn_up_warn_at_plan_and_send_nothing(terraform, cloud):
    cloud.control.seed("postgres", "db")
    credentials = 'ephemeral "nubes_credentials" "app" {\n instance = "db"\n username = "nobody"\n}\n'
    environment = "json_env_wo = jsonencode({ A = ephemeral.nubes_credentials.app.password })\n json_env_wo_version = 1"
    terraform.write(credentials + APP % environment)

    assert "the vault has no password for this user" in terraform.plan("-out=tfplan")
    failed = terraform.run("apply", "-no-color", "tfplan", ok=False)

    assert "the vault has no password for this user" in failed
    assert cloud.control.requests(writes_only=True) == []


@pytest.mark.on("terraform-1.5")
def test_an_old_cli_is_refused_only_when_it_uses_a_write_only_argument(terraform):
    terraform.write(APP % 'json_env = "{}"')
    terraform.validate()

    terraform.write(APP % 'json_env_wo = "{}"\n json_env_wo_version = 1')
    assert "json_env_wo needs Terraform or OpenTofu 1.11 or later" in terraform.validate(ok=False).error
