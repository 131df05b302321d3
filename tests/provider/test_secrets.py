"""Through the real Terraform, secrets stay out of all that is shown, and names and our own words stay whole."""

import json
import re

import pytest

from nubes.common.sentinels import MASK
from nubes.emulator.sample import seed_sample

TOKENS = ("glpat-first9Token", "glpat-second9Token", "glpat-outside9Token")
APP = """
    variable "token" {
      sensitive = true
    }
    resource "nubes_nodejs" "app" {
      resource_name     = "shop"
      app_configuration = { git_path = "https://${var.token}@git.example.com/shop.git" }
    }
"""
SOURCE = "appConfiguration.gitPath"


def repository(token):
    return f"https://{token}@git.example.com/shop.git"


def leaks(texts, secrets):
    return [line for text in texts for line in text.splitlines() if any(secret in line for secret in secrets)]


def without_drift(log, terraform):
    """The log, less the entries in which OpenTofu itself lists the ordinary attributes that a refresh has changed."""
    if terraform.binary.name != "tofu":
        return log.read_text()
    return re.sub(r'(?m)^\S+ \[WARN\]  Provider "\S+" .* during refresh\.\n(?: +- .*\n)+', "", log.read_text())


@pytest.fixture
def log(tmp_path, cli_env):
    file = tmp_path / "trace.log"
    cli_env.update(TF_LOG="TRACE", TF_LOG_PATH=str(file), NUBES_LOG_LEVEL="debug")
    return file


@pytest.mark.also_opentofu
def test_a_token_in_a_url_is_never_shown_from_create_to_drift(terraform, cloud, log):
    first, second, outside = TOKENS
    terraform.write(APP + 'output "params" {\n value = nubes_nodejs.app.state_params_flat\n}\n')

    def apply(token, ok=True):
        return terraform.run("apply", "-no-color", "-auto-approve", ok=ok, env={"TF_VAR_token": token})

    created = apply(first)
    assert terraform.outputs()["params"][SOURCE] == MASK
    assert terraform.resource("nubes_nodejs.app")["state_params_secrets"][SOURCE] == repository(first)

    job_log = f"cannot clone {repository(second)}: {second} has expired; the last build used {repository(first)}"
    cloud.control.next_job("fail", job_log)
    failed = apply(second, ok=False)
    assert f"cannot clone {repository(MASK)}: {MASK} has expired" in failed

    drift = {"appConfiguration": {"gitPath": repository(outside)}}
    cloud.control.change("shop", params=drift, outputs={"build": f"cloned with {outside}"})
    repaired = apply(second)
    assert "1 changed" in repaired
    assert cloud.control.instance("shop").params["appConfiguration"]["gitPath"] == repository(second)
    assert leaks([created.output, failed.output, repaired.output, without_drift(log, terraform)], TOKENS) == []


def test_a_token_in_a_url_is_not_shown_by_an_adoption_an_import_or_the_inventory(terraform, cloud, nubes, log):
    first, _, outside = TOKENS
    params = {"appConfiguration": {"gitPath": repository(outside)}}
    cloud.control.seed("nodejs", "shop", params, status="suspended", outputs={"source": repository(outside)})
    env = {"TF_VAR_token": first}

    terraform.write(APP.replace('"shop"\n', '"shop"\n adopt_existing_on_create = true\n'))
    refused = terraform.run("apply", "-no-color", "-auto-approve", ok=False, env=env)
    assert f'"{repository(MASK)}" in the cloud' in refused

    terraform.write(APP + 'import {\n to = nubes_nodejs.app\n id = "shop"\n}\n')
    imported = terraform.run("plan", "-no-color", env=env)
    assert "1 to import" in imported
    assert SOURCE in imported

    inventory = nubes("inventory", "--json")
    assert inventory.json()["instances"][0]["params"]["app_configuration"]["git_path"] == MASK
    assert leaks([refused.output, imported.output, inventory.output, without_drift(log, terraform)], TOKENS) == []


@pytest.mark.on("terraform-1.5", "opentofu")
def test_the_log_of_the_provider_alone_has_no_token_where_the_cli_would_log_its_drift(terraform, cloud, tmp_path):
    first, _, outside = TOKENS
    terraform.write(APP)
    terraform.apply(converges=False, env={"TF_VAR_token": first})
    cloud.control.change("shop", params={"appConfiguration": {"gitPath": repository(outside)}})

    def logged(variable):
        file = tmp_path / f"{variable}.log"
        terraform.plan(env={"TF_VAR_token": first, variable: "TRACE", "TF_LOG_PATH": str(file)})
        assert "terraform-provider-nubes" in file.read_text()
        return leaks([file.read_text()], TOKENS)

    assert logged("TF_LOG_PROVIDER") == []
    # The limit that SECURITY.md states.
    assert logged("TF_LOG") != []


def test_a_job_log_that_quotes_a_part_of_cloud_init_loses_it(terraform, cloud, log):
    seed_sample(cloud.control)
    vapp = cloud.control.seed("vapp", "machines")
    cloud_init = "#cloud-config\npassword: tulip\nruncmd:\n  - join the cluster with open sesame\n"
    terraform.write(f"""
        resource "nubes_vc_vm_v3" "vm" {{
          resource_name    = "worker"
          vapp_uid         = "{vapp}"
          ip_space_name    = "no-needed"
          image_vm         = "Ubuntu_22-20G"
          user_public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample user@example.com"
          access_port_list = jsonencode([{{ port = "443", type = "tcp" }}])
          cloud_init       = {json.dumps(cloud_init)}
        }}
    """)
    cloud.control.next_job("fail", "line 4: join the cluster with open sesame: not found; tulip is too weak")

    failed = terraform.apply(ok=False)

    assert f"line 4: {MASK}: not found; {MASK} is too weak" in failed
    assert leaks([failed.stdout, log.read_text()], ["sesame", "tulip"]) == []


def test_ordinary_values_of_an_environment_garble_nothing(terraform, cloud):
    environment = {"CHANNEL": "current", "APP": "orders-backend", "DB_PASSWORD": "instance", "STRIPE": "sk_9fA3xQ7b"}
    terraform.write(f"""
        resource "nubes_nodejs" "app" {{
          resource_name     = "orders-backend"
          app_configuration = {{ git_path = "https://git.example.com/orders.git" }}
          json_env          = jsonencode({json.dumps(environment)})
        }}
    """)
    busy = "Concurrent operations"
    cloud.control.add_fault("status", status=422, text=busy, path="/instanceOperations/*/run")
    cloud.control.next_job("fail", f"{busy} on the current orders-backend, with the key sk_9fA3xQ7b")

    error = terraform.apply(ok=False).error

    assert 'nubes_nodejs "orders-backend"' in error.summary
    assert f"{busy} on the current orders-backend, with the key {MASK}" in error
    assert str(error).count(MASK) == 1
    assert len([request for request in cloud.control.requests() if request.path.endswith("/run")]) == 2
