"""Reads, writes and edits Terraform configuration text. It knows nothing of Nubes."""
