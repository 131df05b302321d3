"""Reads catalogue files, and applies their corrections."""
