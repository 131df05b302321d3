terraform {
  required_providers {
    nubes = {
      source = "terraform.local/nubes/nubes"
    }
  }
}

# The token comes from NUBES_API_TOKEN, and another endpoint from NUBES_API_ENDPOINT.
provider "nubes" {}
