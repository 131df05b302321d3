"""Terraform's calls, each turned into one call of the provider.

A call fills its response step by step, so what it had set before an exception still reaches Terraform.
"""
