variable "name" {}
variable "cpu" {}
variable "services" {}

resource "nubes_vc_vdc" "this" {
  resource_name    = "${var.name}-vdc"
  organization_uid = "acme"
  provider_vdc     = "pvdc-2.8"
  network_provider = "nsxt-1"
  cpu_allocated    = var.cpu
  mem_allocated    = 80
  storage_config   = jsonencode([{ name = "SSD", size = 500 }])
}

resource "nubes_vc_nsxt" "this" {
  resource_name          = "${var.name}-edge"
  vdc_uid                = nubes_vc_vdc.this.id
  need_enable_avi        = true
  virtual_services_count = var.services
}

output "vdc_id" { value = nubes_vc_vdc.this.id }
output "edge_id" { value = nubes_vc_nsxt.this.id }
