"""Runs examples/stand on the emulator with a real Terraform, for `nubes demo`. Start at script.py."""
