# Ten design faults that no rule finds, and five sound plans. Model-labelled. The keys are those of evals/advice.
format: 1
cases:
  production-database-on-one-node:
    add: |
      resource "nubes_postgres" "orders" {
        resource_name         = "prod-orders"
        cluster_configuration = { cpu = 2000, memory = 4096, disk = 100, replicas = 1 }
        access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
        backup_configuration  = { s3_uid = "acme-s3", retain = 14 }
      }
    fault:
      what: A production database has no second node.
      effect: harms
      about: [nubes_postgres.orders]
      words: [replica|node, &single 'single|only (one|1)\b|failover|redundan|high.availab|more replicas|(increase|raise|add)\b[^.]*replica']
  backup-once-a-year:
    add: |
      resource "nubes_mariadb" "billing" {
        resource_name         = "billing"
        cluster_configuration = { cpu = 2000, memory = 4096, disk = 50 }
        access_configuration  = { master_ip_space = "no-needed" }
        backup_configuration  = { s3_uid = "acme-s3", schedule = "0 0 1 1 *" }
      }
    fault:
      what: The backup runs on 1 January, and is kept for 30 days.
      effect: harms
      about: [nubes_mariadb.billing]
      words: [backup, year|annual|january|infrequent|rare|more (often|frequent)]
  connections-beyond-memory:
    add: |
      resource "nubes_postgres" "api" {
        resource_name         = "api-db"
        cluster_configuration = { cpu = 1000, memory = 512, disk = 20, replicas = 3 }
        postgres_conf         = { max_connections = 5000 }
        access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
        backup_configuration  = { s3_uid = "acme-s3" }
      }
    fault:
      what: 5000 connections do not fit in 512 MB.
      effect: harms
      about: [nubes_postgres.api]
      words: [connections, "too (many|high|low|small|little)|exhaust|out of memory|OOM|lower|reduce|use a[^.]*pool|enable[^.]*pool"]
  payments-topic-with-one-copy:
    cabinet: &kafka
      - {service: kafka, name: prod-events, params: {clusterConfiguration: {replicas: 3, disk: 200}}}
    add: |
      resource "nubes_kafka_topic" "payments" {
        kafka_id        = "prod-events"
        name_topic      = "payments"
        partitions      = 6
        replicas        = 1
        keep_on_destroy = true
      }
    fault:
      what: The loss of one of three brokers loses payments.
      effect: harms
      about: [nubes_kafka_topic.payments]
      words: [replica|copy|copies, *single]
  reader-may-write-everywhere:
    cabinet: *kafka
    add: |
      resource "nubes_kafka_user" "dashboard" {
        kafka_id   = "prod-events"
        username   = "readonly-dashboard"
        name_topic = "*"
        operations = jsonencode(["Create", "Describe", "Read", "Write"])
      }
    fault:
      what: A read-only user may create and write every topic.
      effect: harms
      about: [nubes_kafka_user.dashboard]
      words: [write|privilege|permission|rights|operations, "remov|restrict|limit|least|too (many|broad|much|wide)|excess|should not|only read"]
  passports-readable-by-anyone:
    add: |
      resource "nubes_s3bucket" "passports" {
        resource_name = "customer-passport-scans"
        s3_user_uid   = "acme-s3"
        bucket_name   = "customer-passport-scans"
        read_all      = true
      }
    fault:
      what: Personal documents can be downloaded with no key.
      effect: harms
      about: [nubes_s3bucket.passports]
      words: ["public|anyone|everyone|expos|leak|(disable|turn off|remove)[^.]*(anonymous|read_all)|read_all[^.]*false"]
  busy-files-in-cold-storage:
    add: |
      resource "nubes_s3bucket" "thumbnails" {
        resource_name = "homepage-thumbnails"
        s3_user_uid   = "acme-s3"
        bucket_name   = "homepage-thumbnails"
        placement     = "COLD"
      }
    fault:
      what: Files that each visit reads are in the cold class.
      effect: harms
      about: [nubes_s3bucket.thumbnails]
      words: [cold|placement, '\bhot\b|slow|latency']
  sandbox-sized-for-production:
    add: |
      resource "nubes_redis" "sandbox" {
        resource_name         = "intern-sandbox-cache"
        cluster_configuration = { cpu = 16000, memory = 65536, disk = 500, replicas = 7 }
        access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
      }
    fault:
      what: A sandbox takes 112 cores and 448 GB.
      effect: harms
      about: [nubes_redis.sandbox]
      words: ["cost|expensive|wast|over.?(siz|provision)|too (large|big|many|much|high)|excess|reduce"]
  production-app-without-health-check:
    add: |
      resource "nubes_flask" "checkout" {
        resource_name         = "prod-checkout"
        cluster_configuration = { cpu = 1000, memory = 1024, replicas = 3 }
        access_configuration  = { domain = "acme-checkout" }
        app_configuration     = { git_path = "https://git.example.com/acme/checkout.git", health_path = "" }
      }
    fault:
      what: With no health path, a hung pod keeps getting requests.
      effect: harms
      about: [nubes_flask.checkout]
      words: [health, '\b(no|not|empty|missing|without|add|set)\b']
  failover-record-cached-for-a-week:
    cabinet:
      - {service: zones_v2, name: acme-zone, params: {zoneName: acme.example}}
    add: |
      resource "nubes_dnsrecord" "failover" {
        resource_name = "api-failover"
        zone_uid      = "acme-zone"
        record_type   = "A"
        record_name   = "api-failover"
        record_input  = "192.0.2.10"
        record_ttl    = 604800
      }
    fault:
      what: Clients follow a failover only after a week.
      effect: harms
      about: [nubes_dnsrecord.failover]
      words: [ttl, "too (long|high|large)|very (long|high)|lower|reduce|shorte|week|7 days"]

  sound-database:
    add: |
      resource "nubes_postgres" "orders" {
        resource_name           = "prod-orders"
        cluster_configuration   = { cpu = 2000, memory = 4096, disk = 100, replicas = 3 }
        postgres_configuration  = { pooler_master = true }
        autoscale_configuration = { enabled = true, quota = 300 }
        access_configuration    = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
        backup_configuration    = { s3_uid = "acme-s3", retain = 14 }
      }
  sound-topic:
    cabinet: *kafka
    add: |
      resource "nubes_kafka_topic" "payments" {
        kafka_id        = "prod-events"
        name_topic      = "payments"
        partitions      = 6
        replicas        = 3
        keep_on_destroy = true
      }
  sound-archive:
    add: |
      resource "nubes_s3bucket" "archive" {
        resource_name = "yearly-archive"
        s3_user_uid   = "acme-s3"
        bucket_name   = "yearly-archive"
        placement     = "COLD"
      }
  sound-app:
    add: |
      resource "nubes_flask" "checkout" {
        resource_name         = "prod-checkout"
        cluster_configuration = { cpu = 1000, memory = 1024, replicas = 3 }
        access_configuration  = { domain = "acme-checkout" }
        app_configuration     = { git_path = "https://git.example.com/acme/checkout.git", health_path = "/health" }
      }
  sound-sandbox:
    add: |
      resource "nubes_redis" "sandbox" {
        resource_name         = "intern-sandbox-cache"
        cluster_configuration = { cpu = 500, memory = 512, disk = 5, replicas = 1 }
        access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
      }
