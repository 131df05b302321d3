"""Measurements of how good the advice is. They are not shipped."""
