# vDC -> Edge -> external addresses -> SNAT -> Shturval cluster.
# Destroy freezes this stand, and the next apply takes the same instances up again.

resource "nubes_vc_vdc" "main" {
  resource_name    = "${var.name}-vdc"
  organization_uid = var.organization
  provider_vdc     = var.provider_vdc
  network_provider = var.network_provider
  cpu_allocated    = 40
  mem_allocated    = 96
  storage_config   = jsonencode([{ name = var.storage_policy, size = 500 }])

  adopt_existing_on_create = true
  suspend_on_destroy       = var.freeze
  keep_on_destroy          = false
}

resource "nubes_vc_nsxt" "main" {
  resource_name = "${var.name}-edge${var.name_suffix}"
  vdc_uid       = nubes_vc_vdc.main.id

  # The cluster publishes its API and its ingress through the load balancer.
  need_enable_avi        = true
  virtual_services_count = 3

  # An Edge cannot be suspended, so it is left running.
  adopt_existing_on_create = true
  keep_on_destroy          = var.freeze
}

resource "nubes_vc_org_ip_allocation" "main" {
  organization  = var.organization
  vip_configure = jsonencode([{ name = var.ip_space, count = "3" }])

  # A suspended cluster still holds its addresses.
  keep_on_destroy = var.freeze

  depends_on = [nubes_vc_nsxt.main]
}

resource "nubes_vc_nsxt_snat" "main" {
  nsxt_uid      = nubes_vc_nsxt.main.id
  ip_space_name = var.ip_space

  keep_on_destroy = var.freeze

  depends_on = [nubes_vc_org_ip_allocation.main]
}

resource "nubes_k8s_sthutrval_cluster" "main" {
  resource_name = "${var.name}-cluster${var.name_suffix}"

  startup_configuration = {
    vdc_uid      = nubes_vc_vdc.main.id
    nsxt_uid     = nubes_vc_nsxt.main.id
    cluster_name = var.name
  }

  control_plane_configuration = {
    sizing_policy = var.sizing_policy
  }

  worker_configuration = jsonencode([
    { groupName = "workers", sizingPolicy = var.sizing_policy, sizingDisk = 50, count = 2 },
  ])

  # Put your own network here: an empty list opens the Kubernetes API to the world.
  access_configuration = {
    access_ip_list_api = jsonencode(["203.0.113.0/24"])
  }

  operation_timeout        = "60m"
  adopt_existing_on_create = true
  suspend_on_destroy       = var.freeze
  keep_on_destroy          = false

  # The nodes need a way out to the internet.
  depends_on = [nubes_vc_nsxt_snat.main]
}
