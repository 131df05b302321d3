# A Node.js application on PostgreSQL, with nightly backups and a bucket for uploads in S3.
# Destroy suspends what can be suspended, and keeps the database, its owner and the bucket.

resource "nubes_s3" "main" {
  resource_name = "${var.name}-storage"
  display_name  = var.company

  adopt_existing_on_create = true
}

resource "nubes_s3bucket" "uploads" {
  resource_name = "${var.name}-uploads"
  s3_user_uid   = nubes_s3.main.id
  bucket_name   = "${var.name}-uploads"

  adopt_existing_on_create = true
  keep_on_destroy          = true
}

resource "nubes_postgres" "main" {
  resource_name = "${var.name}-db"

  startup_configuration = {
    resource_realm = var.realm
  }

  cluster_configuration = {
    cpu      = 1000
    memory   = 2048
    disk     = 20
    replicas = 3
  }

  # No external address: the application runs in the same realm.
  access_configuration = {
    master_ip_space = "no-needed"
    slave_ip_space  = "no-needed"
  }

  backup_configuration = {
    s3_uid   = nubes_s3.main.id
    schedule = "0 3 * * *"
    retain   = 14
  }

  adopt_existing_on_create = true
}

resource "nubes_postgres_user" "app" {
  postgres_id = nubes_postgres.main.id
  username    = "app"
  role        = "ddl_user"

  # The platform refuses to delete a user who owns a database.
  adopt_existing_on_create = true
  keep_on_destroy          = true
}

resource "nubes_postgres_database" "app" {
  postgres_id = nubes_postgres.main.id
  db_name     = "orders"
  db_owner    = nubes_postgres_user.app.username

  # Without this, destroy drops the database before it suspends the cluster.
  adopt_existing_on_create = true
  keep_on_destroy          = true
}

resource "nubes_nodejs" "app" {
  resource_name = "${var.name}-app"

  startup_configuration = {
    resource_realm = var.realm
  }

  access_configuration = {
    domain = var.name
  }

  app_configuration = {
    git_path    = var.repository
    version     = "22"
    health_path = "/health"
  }

  json_env = jsonencode({
    PGHOST         = nubes_postgres.main.host
    PGDATABASE     = nubes_postgres_database.app.db_name
    PGUSER         = nubes_postgres_user.app.username
    PGPASSWORD     = nubes_postgres_user.app.password
    PGSSLMODE      = "require"
    UPLOADS_BUCKET = nubes_s3bucket.uploads.bucket_name
  })

  # A new value deploys the repository again.
  git_revision = var.revision

  adopt_existing_on_create = true
}
