# One Kubernetes stand in one file, sized in terraform.tfvars.

variable "vdc" { type = object({ cpu = number, memory = number, disk = number }) }
variable "balancer" { type = bool }
variable "workers" { type = number }
variable "addresses" { default = 3 }

locals {
  ip_space         = "internet-ipv4-v1"
  office           = ["203.0.113.0/24"]
  virtual_services = 3
}

resource "nubes_vc_vdc" "this" {
  resource_name    = "platform-vdc"
  organization_uid = "acme"
  provider_vdc     = "pvdc-2.8"
  network_provider = "nsxt-1"
  cpu_allocated    = var.vdc.cpu
  mem_allocated    = var.vdc.memory
  storage_config   = jsonencode([{ name = "SSD", size = var.vdc.disk }])
}

resource "nubes_vc_nsxt" "this" {
  resource_name          = "platform-edge"
  vdc_uid                = nubes_vc_vdc.this.id
  need_enable_avi        = var.balancer
  virtual_services_count = local.virtual_services
}

resource "nubes_vc_org_ip_allocation" "this" {
  organization  = "acme"
  vip_configure = jsonencode([{ name = local.ip_space, count = var.addresses }])

  depends_on = [nubes_vc_nsxt.this]
}

resource "nubes_vc_nsxt_snat" "this" {
  nsxt_uid      = nubes_vc_nsxt.this.id
  ip_space_name = local.ip_space

  depends_on = [nubes_vc_org_ip_allocation.this]
}

resource "nubes_k8s_sthutrval_cluster" "this" {
  resource_name = "platform"
  startup_configuration = {
    vdc_uid      = nubes_vc_vdc.this.id
    nsxt_uid     = nubes_vc_nsxt.this.id
    cluster_name = "platform"
  }
  control_plane_configuration = { sizing_policy = "4cpu-8ram", count = 3 }
  worker_configuration = jsonencode([
    { groupName = "general", sizingPolicy = "4cpu-8ram", sizingDisk = 50, count = var.workers },
  ])
  access_configuration = { access_ip_list_api = jsonencode(local.office) }

  depends_on = [nubes_vc_nsxt_snat.this]
}
