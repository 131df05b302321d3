"""What `nubes plan` does before the review: it runs Terraform, and sorts out what Terraform says."""
