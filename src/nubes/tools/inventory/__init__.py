"""The account as one document."""
