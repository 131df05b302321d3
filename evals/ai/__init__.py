"""Scores a language model on design faults that no rule finds."""
