# One resource of each kind, and each thing that private state can hold.

provider "nubes" {
  rules_path = "rules.yaml"
}

resource "nubes_vc_vdc" "main" {
  resource_name    = "vdc"
  organization_uid = "my-org"
  provider_vdc     = "provider"
  network_provider = "network"
  storage_config   = "[ {\"size\": 100, \"name\": \"ssd\"} ]"
}

resource "nubes_vc_nsxt" "main" {
  resource_name = "edge"
  vdc_uid       = nubes_vc_vdc.main.id
  qos_profile   = "gold"
}

resource "nubes_vc_org_ip_allocation" "main" {
  organization  = "my-org"
  vip_configure = jsonencode([{ name = "internet-ipv4-v1", count = "2" }])
  depends_on    = [nubes_vc_nsxt.main]
}

resource "nubes_vc_nsxt_snat" "main" {
  nsxt_uid      = nubes_vc_nsxt.main.id
  ip_space_name = "internet-ipv4-v1"
  depends_on    = [nubes_vc_org_ip_allocation.main]
}

resource "nubes_postgres" "main" {
  resource_name            = "orders"
  adopt_existing_on_create = true
  access_configuration     = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration     = { s3_uid = "my-s3" }
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.main.id
  username    = "app"
  role        = "ddl_user"
}

resource "nubes_postgres_database" "app" {
  postgres_id     = nubes_postgres.main.id
  db_name         = "orders"
  db_owner        = nubes_postgres_user.app.username
  keep_on_destroy = true
}

resource "nubes_service_operation" "restart" {
  instance_uid = nubes_postgres.main.id
  operation    = "restart"
  run_id       = "1"
}

resource "nubes_widget" "own_service" {
  resource_name = "widget"
  size          = 3
}

resource "nubes_flask" "write_only" {
  resource_name       = "site"
  app_configuration   = { git_path = "https://git.example.com/site.git" }
  json_env_wo         = jsonencode({ MODE = "production" })
  json_env_wo_version = 1
}

# Its create outlasts the timeout, so the state holds it as unfinished.
resource "nubes_s3bucket" "unfinished" {
  resource_name     = "unfinished"
  s3_user_uid       = "my-s3"
  bucket_name       = "unfinished"
  operation_timeout = "3s"
}
