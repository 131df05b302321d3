"""Turns the fixes of findings into edits of a configuration."""
