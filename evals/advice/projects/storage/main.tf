# An S3 account with a quota, and buckets by for_each.

variable "buckets" { type = set(string) }
variable "most_buckets" { default = 3 }

resource "nubes_s3" "media" {
  resource_name        = "media"
  display_name         = "acme_media"
  max_size_gb_per_user = 500
  max_buckets_per_user = var.most_buckets
}

resource "nubes_s3bucket" "private" {
  for_each = var.buckets

  resource_name = "acme-${each.key}"
  s3_user_uid   = nubes_s3.media.id
  bucket_name   = "acme-${each.key}"
}
