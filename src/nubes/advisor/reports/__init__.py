"""What `nubes advise` prints: one document, and its forms for terminals, pull requests and code scanning."""
