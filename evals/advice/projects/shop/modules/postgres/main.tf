variable "name" {}
variable "realm" {}
variable "release" {}
variable "disk" {}
variable "users" {}
variable "databases" {}
variable "backups" { default = null }
variable "tls" { default = true }
variable "mtls" { default = "off" }
variable "ip_space" { default = "no-needed" }
variable "clients" { default = [] }

resource "nubes_postgres" "this" {
  resource_name          = var.name
  startup_configuration  = { resource_realm = var.realm }
  cluster_configuration  = { cpu = 2000, memory = 4096, replicas = 3, disk = var.disk }
  postgres_configuration = { version = var.release, ssl_required = var.tls }
  mtls_configuration     = { type = var.mtls }
  backup_configuration   = { s3_uid = var.backups, retain = 14 }
  access_configuration = {
    master_ip_space    = var.ip_space
    master_access_list = jsonencode(var.clients)
    slave_ip_space     = "no-needed"
  }
}

resource "nubes_postgres_user" "this" {
  for_each = var.users

  postgres_id = nubes_postgres.this.id
  username    = each.key
  role        = each.value
}

resource "nubes_postgres_database" "this" {
  for_each = var.databases

  postgres_id     = nubes_postgres.this.id
  db_name         = each.key
  db_owner        = each.value
  keep_on_destroy = false

  depends_on = [nubes_postgres_user.this]
}

output "id" { value = nubes_postgres.this.id }
output "host" { value = nubes_postgres.this.host }
