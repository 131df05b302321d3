# Build machines, by count, in a vApp that was made in the personal cabinet.

variable "runners" { default = 2 }

resource "nubes_vc_vm_v3" "runner" {
  count = var.runners

  resource_name    = "runner-${count.index}"
  vapp_uid         = "cabinet-vapp"
  vm_name          = "runner${count.index}"
  vm_cpu           = 4
  vm_ram           = 8
  image_vm         = "Debian_13-20G"
  user_public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample ci"
  ip_space_name    = "no-needed"
  access_port_list = jsonencode([{ port = "22", type = "tcp" }])
}
