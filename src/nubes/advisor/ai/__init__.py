"""Advice from a language model: what it is told, how it is asked, and how much of its answer is let through."""
