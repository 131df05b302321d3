"""A live account as Terraform files."""
