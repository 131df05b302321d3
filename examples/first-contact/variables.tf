variable "realm" {
  description = "The realm of the test service. By default, the first that the account is offered."
  type        = string
  default     = null
}

# The test's steps set the rest.

variable "present" {
  description = "Whether the instance exists."
  type        = bool
  default     = true
}

variable "duration_ms" {
  description = "How long the test service makes a create or a modify take."
  type        = number
  default     = 100
}

variable "desired_state" {
  description = "Whether the instance is running or suspended."
  type        = string
  default     = "running"
}
