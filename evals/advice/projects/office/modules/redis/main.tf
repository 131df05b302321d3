variable "name" {}
variable "realm" {}

resource "nubes_redis" "this" {
  resource_name         = var.name
  startup_configuration = { resource_realm = var.realm }
  access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
}

output "id" { value = nubes_redis.this.id }
