# One instance of the platform's own test service, for `terraform test`. README.md says how to run it.

# Its id is new on each run, and so is the name: a deleted instance may keep its name for ever.
resource "terraform_data" "run" {}

data "nubes_service" "dummy" {
  service = "dummy"
}

locals {
  name = "first-contact-${substr(terraform_data.run.id, 0, 13)}"

  # The platform does not always say which realms it offers.
  realm = coalesce(var.realm, try(data.nubes_service.dummy.realms[0], "dummy"))
}

resource "nubes_dummy" "probe" {
  count = var.present ? 1 : 0

  resource_name  = local.name
  resource_realm = local.realm
  arr            = jsonencode(["test"])
  duration_ms    = var.duration_ms
  desired_state  = var.desired_state

  operation_timeout = "10m"

  # With both flags false, destroy really deletes it.
  suspend_on_destroy = false
  keep_on_destroy    = false
}

# These read the cloud afresh, so that the test does not merely compare the configuration with itself.

data "nubes_instance" "probe" {
  count = var.present ? 1 : 0

  service       = "dummy"
  resource_name = local.name

  depends_on = [nubes_dummy.probe]
}

data "nubes_instances" "listed" {
  service    = "dummy"
  name_regex = "^${local.name}$"

  depends_on = [nubes_dummy.probe]
}
