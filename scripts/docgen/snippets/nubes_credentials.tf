ephemeral "nubes_credentials" "app" {
  instance = "orders"
  username = "app"
}

resource "nubes_nodejs" "shop" {
  resource_name     = "shop"
  app_configuration = { git_path = "https://git.example.com/example/shop.git" }

  json_env_wo         = jsonencode({ PGPASSWORD = ephemeral.nubes_credentials.app.password })
  json_env_wo_version = 1
}
