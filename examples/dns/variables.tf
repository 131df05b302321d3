variable "domain" {
  description = "The domain of the zone."
  type        = string
  default     = "example.com"
}

variable "name_suffix" {
  description = "What the instance's name ends with. A deleted instance may keep its name, so give a new suffix to apply after a destroy."
  type        = string
  default     = ""
}
