# An application, and its PostgreSQL in a module.

variable "postgres" { type = object({ release = string, disk = number }) }

locals {
  realm = "k8s-4-ext-nubes-ru"
}

module "db" {
  source = "./modules/postgres"

  name      = "shop-db"
  realm     = local.realm
  release   = var.postgres.release
  disk      = var.postgres.disk
  backups   = "acme-s3"
  users     = { shop = "ddl_user", reports = "app_user" }
  databases = { orders = "shop", catalog = "shop" }
}

resource "nubes_nodejs" "shop" {
  resource_name         = "shop"
  startup_configuration = { resource_realm = local.realm }
  cluster_configuration = { cpu = 1000, memory = 1024, replicas = 3 }
  access_configuration  = { domain = "acme-shop" }
  app_configuration     = { git_path = "https://git.example.com/acme/shop.git", health_path = "/health" }
  json_env              = jsonencode({ PGHOST = module.db.host, PGDATABASE = "orders" })
}
