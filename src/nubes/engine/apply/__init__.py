"""The steps that carry the decisions out."""
