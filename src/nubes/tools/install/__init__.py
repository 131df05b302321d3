"""Lets Terraform and the provider find each other on this machine, for `nubes install`."""
