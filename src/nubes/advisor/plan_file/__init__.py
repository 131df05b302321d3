"""Reading a Terraform plan: its file, its resources, and the references between them."""
