# A zone, with its records in a local value.

locals {
  records = {
    www  = { type = "A", values = ["192.0.2.10", "192.0.2.11"] }
    api  = { type = "AAAA", values = ["2001:db8::10"] }
    shop = { type = "CNAME", values = ["www.acme.example."] }
    mail = { type = "MX", values = ["10 mx.acme.example."] }
  }
}

resource "nubes_zones_v2" "acme" {
  resource_name = "acme-zone"
  zone_name     = "acme.example"
}

resource "nubes_zones_v2_record" "all" {
  for_each = local.records

  zones_v2_id  = nubes_zones_v2.acme.id
  record_name  = each.key
  record_type  = each.value.type
  record_input = jsonencode([for value in each.value.values : { record = value }])
}
