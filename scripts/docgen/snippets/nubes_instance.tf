data "nubes_instance" "storage" {
  service       = "s3"
  resource_name = "my-s3"
}

output "s3_url" {
  value = data.nubes_instance.storage.url
}
