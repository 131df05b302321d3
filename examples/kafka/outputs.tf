output "bootstrap_servers" {
  value = nubes_kafka.main.bootstrap_servers
}

output "passwords" {
  value     = { for name, user in nubes_kafka_user.main : name => user.password }
  sensitive = true
}
