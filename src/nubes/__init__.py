"""Terraform and OpenTofu provider for the Nubes cloud."""

__version__ = "0.2.0"
