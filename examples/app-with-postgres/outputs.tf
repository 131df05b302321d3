output "url" {
  value = nubes_nodejs.app.url
}

output "database_host" {
  value = nubes_postgres.main.host
}
