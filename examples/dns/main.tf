# A DNS zone and its records. Delegate the domain to the name servers in the output.

locals {
  # One entry for each name: the platform deletes a name with all its types at once.
  records = {
    www  = { type = "A", values = ["192.0.2.10", "192.0.2.11"] }
    api  = { type = "AAAA", values = ["2001:db8::10"] }
    shop = { type = "CNAME", values = ["www.${var.domain}."] }
    mail = { type = "TXT", values = ["\"v=spf1 -all\""] }
  }
}

# `records` is left out, because it would replace the records below.
resource "nubes_zones_v2" "main" {
  resource_name = "${var.domain}${var.name_suffix}"
  zone_name     = var.domain
}

resource "nubes_zones_v2_record" "main" {
  for_each = local.records

  zones_v2_id  = nubes_zones_v2.main.id
  record_name  = each.key
  record_type  = each.value.type
  record_ttl   = 300
  record_input = jsonencode([for value in each.value.values : { record = value }])
}
