# MongoDB with a manual backup, and RabbitMQ.

locals {
  mongo  = { replicas = 3, disk = 30 }
  rabbit = { replicas = 5, disk = 20 }
}

resource "nubes_mongodb" "documents" {
  resource_name         = "documents"
  cluster_configuration = local.mongo
  access_configuration  = { master_ip_space = "no-needed" }
  backup_configuration  = { s3_uid = "acme-s3" }
  mongo_configuration   = { tls = true }
}

resource "nubes_mongodb_backup" "release" {
  mongodb_id      = nubes_mongodb.documents.id
  backup_name     = "before-release"
  keep_on_destroy = true
}

resource "nubes_rabbitmq" "tasks" {
  resource_name         = "tasks"
  cluster_configuration = local.rabbit
  access_configuration  = { master_ip_space = "no-needed" }
}
