"""Pure decisions. Nothing here sends a request."""
