variable "organization" {
  description = "The name or UUID of your organization in Cloud Director. Make it in the personal cabinet first."
  type        = string
  default     = "my-org"
}

variable "name" {
  description = "What the names of the stand's instances start with."
  type        = string
  default     = "stand"
}

variable "name_suffix" {
  description = "What the names of the Edge and the cluster end with. A deleted instance may keep its name, so give a new suffix to build them again."
  type        = string
  default     = ""
}

variable "freeze" {
  description = "Whether destroy only freezes the stand. To delete it for good, apply with false, then destroy."
  type        = bool
  default     = true
}

# The API does not list the choices for the rest. Copy them from the order forms in the personal cabinet.

variable "provider_vdc" {
  description = "The resource pool of the vDC."
  type        = string
  default     = "example-pvdc-2.8"
}

variable "network_provider" {
  description = "The network backend of the vDC."
  type        = string
  default     = "example-network"
}

variable "storage_policy" {
  description = "The storage policy of the vDC."
  type        = string
  default     = "SSD"
}

variable "sizing_policy" {
  description = "The size of the cluster's nodes."
  type        = string
  default     = "example-4cpu-8gb"
}

variable "ip_space" {
  description = "The IP space that the external addresses come from."
  type        = string
  default     = "internet-ipv4-v1"
}
