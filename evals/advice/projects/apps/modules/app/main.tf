variable "name" {}
variable "domain" {}
variable "repository" {}
variable "replicas" { default = 1 }
variable "realm" { default = "k8s-4-ext-nubes-ru" }

resource "nubes_flask" "this" {
  resource_name         = var.name
  startup_configuration = { resource_realm = var.realm }
  cluster_configuration = { cpu = 1000, memory = 1024, replicas = var.replicas }
  access_configuration  = { domain = var.domain }
  app_configuration     = { git_path = var.repository, health_path = "/health" }
}
