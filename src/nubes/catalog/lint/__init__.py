"""Looks for what is doubtful in catalogue files that load."""
