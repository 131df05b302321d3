"""Writes the instances of an account as Terraform files, for `nubes export`. Start at exporter.py."""
