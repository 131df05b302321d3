variable "name" {}
variable "vapp" {}
variable "cpu" {}
variable "ram" {}
variable "ip_space" {}
variable "sources" {}
variable "image" { default = "Ubuntu_22-20G" }
variable "revision" { default = "1" }

resource "nubes_vc_vm_v3" "this" {
  resource_name    = "fleet-${var.name}"
  vapp_uid         = var.vapp
  vm_name          = var.name
  vm_cpu           = var.cpu
  vm_ram           = var.ram
  vm_disk          = 40
  image_vm         = var.image
  git_revision     = var.revision
  user_public_key  = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIExample deploy"
  ip_space_name    = var.ip_space
  access_ip_list   = var.ip_space == "no-needed" ? null : jsonencode(var.sources)
  access_port_list = jsonencode([{ port = "443", type = "tcp" }])
}
