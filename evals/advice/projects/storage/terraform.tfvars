buckets = ["invoices", "uploads"]
