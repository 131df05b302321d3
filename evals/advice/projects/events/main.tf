# Kafka, with its topics and their readers in a module.

variable "brokers" { type = number }
variable "topics" { type = map(object({ partitions = number, copies = number })) }

resource "nubes_kafka" "events" {
  resource_name         = "events"
  cluster_configuration = { replicas = var.brokers, disk = 100 }
}

module "topic" {
  source   = "./modules/topic"
  for_each = var.topics

  kafka      = nubes_kafka.events.id
  name       = each.key
  partitions = each.value.partitions
  copies     = each.value.copies
}

resource "nubes_kafka_user" "audit" {
  kafka_id   = nubes_kafka.events.id
  username   = "audit"
  name_topic = "orders"
  operations = jsonencode(["Describe", "Read"])

  depends_on = [module.topic]
}
