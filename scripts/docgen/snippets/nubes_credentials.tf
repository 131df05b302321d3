ephemeral "nubes_credentials" "cache" {
  instance = nubes_redis.cache.id
}

resource "nubes_nodejs" "shop" {
  resource_name     = "shop"
  app_configuration = { git_path = "https://git.example.com/example/shop.git" }

  json_env_wo         = jsonencode({ REDIS_PASSWORD = ephemeral.nubes_credentials.cache.password })
  json_env_wo_version = 1
}

resource "nubes_redis" "cache" {
  resource_name        = "shop-cache"
  access_configuration = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
}
