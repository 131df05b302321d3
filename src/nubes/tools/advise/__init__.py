"""What `nubes advise` does: it opens a plan, runs the rules, and may ask a model."""
