# One application module, called for two environments.

module "staging" {
  source = "./modules/app"

  name       = "portal-staging"
  domain     = "portal-test"
  repository = "https://git.example.com/acme/portal-next.git"
}

module "production" {
  source = "./modules/app"

  name       = "portal-production"
  domain     = "portal"
  repository = "https://git.example.com/acme/portal.git"
  replicas   = 3
}
