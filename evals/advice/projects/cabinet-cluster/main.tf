# A cluster on a network that an administrator made in the personal cabinet.

resource "nubes_k8s_sthutrval_cluster" "team" {
  resource_name               = "team-k8s"
  startup_configuration       = { vdc_uid = "cabinet-vdc", nsxt_uid = "cabinet-edge", cluster_name = "team" }
  control_plane_configuration = { sizing_policy = "4cpu-8ram" }
  worker_configuration        = jsonencode([{ groupName = "workers", sizingPolicy = "4cpu-8ram", count = 2 }])
  access_configuration        = { access_ip_list_api = jsonencode(["203.0.113.0/24"]) }
}
