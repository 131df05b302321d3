# One MariaDB, with a database for each site by count.

variable "sites" { type = list(string) }
variable "engine" { type = string }
variable "disk" { type = number }

locals {
  disk_ceiling = 100
}

resource "nubes_mariadb" "sites" {
  resource_name           = "sites-db"
  cluster_configuration   = { cpu = 1000, memory = 2048, disk = var.disk }
  mariadb_configuration   = { version = var.engine }
  access_configuration    = { master_ip_space = "no-needed" }
  backup_configuration    = { s3_uid = "acme-s3" }
  autoscale_configuration = { enabled = true, quota = local.disk_ceiling }
}

resource "nubes_mariadb_database" "site" {
  count = length(var.sites)

  mariadb_id      = nubes_mariadb.sites.id
  db_name         = var.sites[count.index]
  keep_on_destroy = false
}

resource "nubes_mariadb_user" "editor" {
  mariadb_id = nubes_mariadb.sites.id
  username   = "editor"
  password   = "example-Zq81-vv20"
  db_name    = jsonencode([{ dbname = "blog" }])

  depends_on = [nubes_mariadb_database.site]
}
