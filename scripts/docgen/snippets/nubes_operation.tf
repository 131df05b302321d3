# terraform apply -invoke=action.nubes_operation.restart
action "nubes_operation" "restart" {
  config {
    instance  = "orders"
    operation = "restart"
  }
}
