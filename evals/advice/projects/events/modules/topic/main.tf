variable "kafka" {}
variable "name" {}
variable "partitions" {}
variable "copies" {}

resource "nubes_kafka_topic" "this" {
  kafka_id        = var.kafka
  name_topic      = var.name
  partitions      = var.partitions
  replicas        = var.copies
  keep_on_destroy = false
}
