# Nextcloud on its PostgreSQL and Redis.

variable "realm" { default = "k8s-4-ext-nubes-ru" }
variable "require_tls" { type = bool }

resource "nubes_postgres" "files" {
  resource_name          = "files-db"
  startup_configuration  = { resource_realm = var.realm }
  cluster_configuration  = { replicas = 3, disk = 20 }
  postgres_configuration = { ssl_required = var.require_tls }
  access_configuration   = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  backup_configuration   = { s3_uid = "acme-s3" }
}

module "cache" {
  source = "./modules/redis"

  name  = "files-cache"
  realm = var.realm
}

resource "nubes_nextcloud" "files" {
  resource_name         = "files"
  cluster_configuration = { disk = 200 }
  access_configuration  = { domain = "acme-files" }
  startup_configuration = {
    resource_realm = var.realm
    psql_uid       = nubes_postgres.files.id
    redis_uid      = module.cache.id
  }
}
