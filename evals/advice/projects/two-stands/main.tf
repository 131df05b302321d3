# Two stands in one state. They share the organization's addresses.

module "network" {
  source   = "./modules/network"
  for_each = var.stands

  name     = each.key
  cpu      = each.value.cpu
  services = each.value.services
}

resource "nubes_vc_org_ip_allocation" "shared" {
  organization  = "acme"
  vip_configure = jsonencode([{ name = "internet-ipv4-v1", count = 6 }])

  depends_on = [module.network]
}

module "dev" {
  source = "./modules/cluster"

  name = "dev"
  vdc  = module.network["dev"].vdc_id
  edge = module.network["dev"].edge_id

  depends_on = [nubes_vc_org_ip_allocation.shared] # for dev's SNAT
}

module "prod" {
  source = "./modules/cluster"

  name    = "prod"
  vdc     = module.network["prod"].vdc_id
  edge    = module.network["prod"].edge_id
  masters = 3
  workers = 4

  depends_on = [nubes_vc_org_ip_allocation.shared] # for prod's SNAT
}

variable "stands" { type = map(object({ cpu = number, services = number })) }
