variable "name" {}
variable "vdc" {}
variable "edge" {}
variable "masters" { default = 1 }
variable "workers" { default = 2 }

resource "nubes_vc_nsxt_snat" "this" {
  nsxt_uid      = var.edge
  ip_space_name = "internet-ipv4-v1"
}

resource "nubes_k8s_sthutrval_cluster" "this" {
  resource_name               = "${var.name}-k8s"
  startup_configuration       = { vdc_uid = var.vdc, nsxt_uid = var.edge, cluster_name = var.name }
  control_plane_configuration = { sizing_policy = "4cpu-8ram", count = var.masters }
  worker_configuration        = jsonencode([{ groupName = "workers", sizingPolicy = "4cpu-8ram", count = var.workers }])
  access_configuration        = { access_ip_list_api = jsonencode(["203.0.113.0/24"]) }

  depends_on = [nubes_vc_nsxt_snat.this]
}
