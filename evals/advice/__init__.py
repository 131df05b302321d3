"""Scores the plan, `nubes advise` and `--fix` on broken and sound configurations."""
