output "name_servers" {
  value = nubes_zones_v2.main.name_servers
}
