# Virtual machines from a map in terraform.tfvars, each made by a module.

variable "machines" { type = map(object({ cpu = number, ram = number, public = optional(bool, false) })) }

locals {
  ip_space = "internet-ipv4-v1"
  admins   = ["203.0.113.0/24", "198.51.100.7"]
}

resource "nubes_vc_vdc" "fleet" {
  resource_name    = "fleet-vdc"
  organization_uid = "acme"
  provider_vdc     = "pvdc-2.8"
  network_provider = "nsxt-1"
  cpu_allocated    = 12
  mem_allocated    = 24
  storage_config   = jsonencode([{ name = "SATA", size = 300 }])
}

resource "nubes_vc_nsxt" "fleet" {
  resource_name = "fleet-edge"
  vdc_uid       = nubes_vc_vdc.fleet.id
}

resource "nubes_vc_org_ip_allocation" "fleet" {
  organization  = "acme"
  vip_configure = jsonencode([{ name = local.ip_space, count = 2 }])

  depends_on = [nubes_vc_nsxt.fleet]
}

resource "nubes_vc_nsxt_snat" "fleet" {
  nsxt_uid      = nubes_vc_nsxt.fleet.id
  ip_space_name = local.ip_space

  depends_on = [nubes_vc_org_ip_allocation.fleet]
}

resource "nubes_vapp" "fleet" {
  resource_name = "fleet"
  vapp_name     = "fleet-apps"
  vdc_uid       = nubes_vc_vdc.fleet.id
  nsxt_uid      = nubes_vc_nsxt.fleet.id
}

module "vm" {
  source   = "./modules/vm"
  for_each = var.machines

  name     = each.key
  vapp     = nubes_vapp.fleet.id
  cpu      = each.value.cpu
  ram      = each.value.ram
  ip_space = each.value.public ? local.ip_space : "no-needed"
  sources  = local.admins

  depends_on = [nubes_vc_nsxt_snat.fleet]
}
