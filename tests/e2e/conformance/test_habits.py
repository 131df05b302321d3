"""Configurations as the Go provider's users write them converge, and their secrets stay hidden."""

import json

import pytest

from tests.support.outcome import changes, operations_run

KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExampleExampleExampleExampleExampleExample0 user@example.com"
HABITS = """
variable "cpu" { default = 1000 }

resource "nubes_vc_vdc" "main" {
  resource_name    = "Мой vDC"
  organization_uid = "MY-ORG"
  provider_vdc     = "pvdc-2.8"
  network_provider = "nsxt"
  storage_config   = <<-EOT
    [
      { "size" : 500,   "name" : "SSD" }
    ]
  EOT
}

resource "nubes_vc_nsxt" "main" {
  resource_name            = "edge"
  vdc_uid                  = nubes_vc_vdc.main.resource_name
  routed_net_configuration = {}
}

resource "nubes_vapp" "main" {
  resource_name = "vapp"
  vdc_uid       = upper(nubes_vc_vdc.main.id)
  nsxt_uid      = nubes_vc_nsxt.main.resource_name
}

resource "nubes_vc_vm_v3" "web" {
  count            = 2
  resource_name    = "web-${count.index}"
  vm_name          = "web-${count.index}"
  vapp_uid         = nubes_vapp.main.id
  vm_cpu           = var.cpu / 1000
  ip_space_name    = "no-needed"
  image_vm         = "Ubuntu_22-20G"
  user_public_key  = file("${path.module}/id.pub")
  access_ip_list   = "[]"
  access_port_list = jsonencode([{ port = 443, type = "tcp" }, { port = "22", type = "tcp" }])
  cloud_init       = <<-EOT
    #cloud-config
    password: machine-secret
  EOT
}

resource "nubes_postgres" "main" {
  resource_name           = "pg"
  startup_configuration   = {}
  cluster_configuration   = { cpu = var.cpu, disk = "20" }
  access_configuration    = { master_ip_space = "no-needed", slave_ip_space = "no-needed", master_access_list = "[ ]" }
  postgres_configuration  = { version = 16 }
  postgres_conf           = {}
  backup_configuration    = { s3_uid = "Backups" }
  autoscale_configuration = {}
  mtls_configuration      = {}
}

resource "nubes_postgres_user" "app" {
  for_each    = toset(["shop", "blog"])
  postgres_id = nubes_postgres.main.id
  username    = each.key
  role        = "ddl_user"
}

resource "nubes_redis" "main" {
  resource_name        = "cache"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
}

resource "nubes_nodejs" "app" {
  for_each              = nubes_postgres_user.app
  resource_name         = each.key
  cluster_configuration = { cpu = var.cpu }
  access_configuration  = {}
  app_configuration     = { git_path = "https://git.example.com/${each.key}.git" }
  json_env = jsonencode({
    PORT      = 3000
    DEBUG     = false
    EMPTY     = ""
    GREETING  = "Привет, \\"$${name}\\" <&>"
    PGVERSION = nubes_postgres.main.postgres_configuration.version
    DB        = each.value.password
    CACHE     = nubes_redis.main.vault_secrets["adminPass"]
  })
}

resource "nubes_http" "site" {
  resource_name = "site"
  json_env      = file("${path.module}/env.json")
}

resource "nubes_pgadmin" "main" {
  resource_name = "console"
  login         = "admin@example.com"
  password      = "console-secret"
}

resource "nubes_kafka" "main" {
  resource_name         = "kafka"
  startup_configuration = {}
  cluster_configuration = { replicas = 1 }
  access_configuration  = {}
}

resource "nubes_kafka_user" "app" {
  kafka_id   = nubes_kafka.main.id
  username   = "app"
  name_topic = "*"
  operations = "Create,Read"
}
"""
MAPS = ("state_params", "state_params_flat", "state_out", "state_out_flat")


@pytest.mark.parametrize(
    "switches",
    [{"postgres_outputs": "old"}, {"echo": "text", "empty_values": "blurred", "collections": "listed"}],
    ids=["reshaped", "as text"],
)
def test_they_converge_and_leak_nothing(cloud, terraform, switches):
    cloud.control.set_switches(**switches)
    cloud.control.seed("vc_org", "my-org")
    storage = cloud.control.seed("s3", "backups")
    terraform.write(HABITS)
    terraform.write(f"{KEY}\n", "id.pub")
    (terraform.path / "env.json").write_bytes(b'\xef\xbb\xbf{\r\n  "MODE" : "site-secret"\r\n}\r\n')

    terraform.apply()

    server, environment = cloud.control.instance("pg"), cloud.control.instance("shop").params["jsonEnv"]
    assert server.params["backupConfiguration"]["s3Uid"] == storage
    assert environment["DB"] == server.vault["users"]["shop"]["password"]
    assert environment["CACHE"] == cloud.control.instance("cache").vault["adminPass"]
    assert environment["GREETING"] == 'Привет, "${name}" <&>'
    assert cloud.control.instance("web-1").params["userPublicKey"] == KEY
    assert cloud.control.instance("site").params["jsonEnv"] == {"MODE": "site-secret"}
    operations_run(cloud)

    # The platform repeats secrets where nobody expects them.
    repeated = {"dsn": f"host=pg pwd={environment['DB']}", "url": "postgres://app:url-secret@pg/db"}
    cloud.control.change("pg", outputs=repeated | {"admin": {"password": "output-secret"}})
    cloud.control.change("console", outputs={"Password": "console-secret"})
    cloud.control.change("site", outputs={"pod": {"jsonEnv": {"MODE": "site-secret"}}})
    shown = terraform.run("plan", "-no-color", "-var=cpu=2000").stdout
    result = terraform.apply("-var=cpu=2000")

    assert set(changes(result).values()) == {"update"}
    assert operations_run(cloud) == ["modify"] * 5
    assert cloud.control.instance("shop").params["jsonEnv"] == environment
    secrets = [f"{name}-secret" for name in ("machine", "site", "console", "url", "output")]
    secrets += [environment["DB"], environment["CACHE"], server.outputs.get("adminPass", "url-secret")]
    maps = json.dumps([[each["attributes"].get(name) for name in MAPS] for each in terraform.state().values()])
    assert "no-needed" in maps
    for text in (maps, shown, result.output, terraform.run("show", "-no-color").stdout):
        assert [secret for secret in secrets if secret in text] == []
    assert terraform.resource("nubes_postgres.main")["state_out_secrets"]["admin.password"] == "output-secret"
