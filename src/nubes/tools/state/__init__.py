"""Terraform's state, as the commands read it."""
