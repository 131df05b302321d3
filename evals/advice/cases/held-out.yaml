# The half that only measures: write no rule from it. Model-labelled. docs/internals/evaluation.md describes the keys.
format: 1
cases:
  # Kubernetes
  k8s-one-virtual-service-in-local:
    project: stand
    edit: {"virtual_services = 3": "virtual_services = 1"}
    fault:
      what: A cluster needs three virtual services.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this, nubes_vc_nsxt.this]
      words: [virtual.services]
  k8s-vdc-disk-too-small:
    project: stand
    edit: {"disk = 400": "disk = 200"}
    fault:
      what: Six nodes need 300 GB.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this, nubes_vc_vdc.this]
      words: [disk|storage]
  k8s-cluster-not-after-snat:
    project: two-stands
    edit: {"  depends_on = [nubes_vc_nsxt_snat.this]\n": ""}
    fault:
      what: The module lets the cluster start before SNAT is on.
      effect: races
      about: [module.dev.nubes_k8s_sthutrval_cluster.this, module.prod.nubes_k8s_sthutrval_cluster.this]
      words: [depends_on]
  k8s-snat-not-after-allocation:
    project: stand
    edit: {"  depends_on = [nubes_vc_org_ip_allocation.this]\n": ""}
    fault:
      what: SNAT needs an allocated address.
      effect: races
      about: [nubes_vc_nsxt_snat.this]
      words: [depends_on]
  k8s-addresses-for-one-of-two-stands:
    project: two-stands
    edit: {"count = 6": "count = 4"}
    fault:
      what: Two stands need six addresses.
      effect: fails
      about: ["module.*.nubes_k8s_sthutrval_cluster.this", nubes_vc_org_ip_allocation.shared]
      words: [address]
  k8s-prod-vdc-too-small:
    project: two-stands
    edit: {"cpu = 36": "cpu = 24"}
    fault:
      what: Seven nodes need 28 vCPU.
      effect: fails
      about: [module.prod.nubes_k8s_sthutrval_cluster.this, 'module.network["prod"].nubes_vc_vdc.this']
      words: [cpu]
  k8s-worker-group-copied:
    project: stand
    edit:
      "count = var.workers },": "count = var.workers },\n    { groupName = \"general\", sizingPolicy = \"4cpu-8ram\", count = 1 },"
    fault:
      what: Two worker groups have one name.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this]
      words: [general|groupName]
  k8s-allocation-cut-below-use:
    project: stand
    first_day: {}
    edit: {"workers  = 3": "workers  = 3\naddresses = 1"}
    fault:
      what: Three addresses are in use.
      effect: fails
      about: [nubes_vc_org_ip_allocation.this]
      words: [address, use|hold|held]
  k8s-cabinet-vdc-has-a-cluster:
    project: cabinet-cluster
    cabinet:
      - &vdc {service: vc_vdc, name: cabinet-vdc, params: {cpuAllocated: 32, memAllocated: 64}}
      - &edge
        service: vc_nsxt
        name: cabinet-edge
        params: {vdcUid: cabinet-vdc, needEnableAVI: true, virtualServicesCount: 4, ipSpaceName: internet-ipv4-v1}
      - {service: k8s_sthutrval_cluster, name: pilot}
    addresses: 5
    fault:
      what: A vDC holds one cluster.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.team]
      words: [pilot]
  k8s-sound-stand:
    project: stand
  k8s-sound-on-cabinet-network:
    project: cabinet-cluster
    cabinet: [*vdc, *edge]
    addresses: 3
  k8s-sound-ordered-by-references:
    project: stand
    edit:
      "    nsxt_uid     = nubes_vc_nsxt.this.id": "    nsxt_uid     = nubes_vc_nsxt_snat.this.nsxt_uid"
      "  depends_on = [nubes_vc_nsxt_snat.this]\n": ""

  # Virtual machines
  vm-ip-space-not-allocated:
    project: fleet
    edit: {"each.value.public ? local.ip_space": 'each.value.public ? "internet-antiddos-v1"'}
    fault:
      what: The organization has no address in this IP space.
      effect: fails
      about: ['module.vm["gate"].nubes_vc_vm_v3.this']
      words: [internet-antiddos-v1]
  vm-vdc-shrunk-under-machines:
    project: fleet
    first_day: {}
    edit: {"cpu_allocated    = 12": "cpu_allocated    = 4"}
    fault:
      what: The machines use 6 vCPU.
      effect: fails
      about: [nubes_vc_vdc.fleet]
      words: [cpu]
  vm-source-network-mistyped:
    project: fleet
    edit: {"198.51.100.7": "198.51.300.7"}
    fault:
      what: An entry of the access list is no address.
      effect: harms
      about: ['module.vm["gate"].nubes_vc_vm_v3.this']
      words: [198\.51\.300\.7]
  vm-vapp-suspended-under-machines:
    project: fleet
    first_day: {}
    edit: {'  vapp_name     = "fleet-apps"': "  vapp_name     = \"fleet-apps\"\n  desired_state = \"suspended\""}
    fault:
      what: Suspending the vApp powers off its machines.
      effect: loses
      about: [nubes_vapp.fleet, "module.vm[*].nubes_vc_vm_v3.this"]
      words: [suspend, machine|nubes_vc_vm_v3]
  vm-vapp-name-taken-in-cabinet:
    project: fleet
    cabinet: [*vdc, {service: vc_nsxt, name: cabinet-edge, params: {vdcUid: cabinet-vdc}}, {service: vapp, name: legacy, params: {vappName: fleet-apps}}]
    fault:
      what: vapp_name is unique in the organization.
      effect: fails
      about: [nubes_vapp.fleet]
      words: [vapp_name|fleet-apps]
  vm-cabinet-machine-takes-the-room:
    project: runners
    cabinet: &crowded
      - *vdc
      - *edge
      - {service: vapp, name: cabinet-vapp}
      - {service: vc_vm_v3, name: erp, params: {vmName: erp, vmCpu: 24, vmRam: 32, ipSpaceName: no-needed}}
    addresses: 1
    edit: {"default = 2": "default = 3"}
    fault:
      what: A machine from the cabinet leaves 8 vCPU, and the runners need 12.
      effect: fails
      about: ["nubes_vc_vm_v3.runner[*]", nubes_vc_vdc "cabinet-vdc"]
      words: [cpu]
  vm-sound-beside-cabinet-machine:
    project: runners
    cabinet: *crowded
    addresses: 1
  vm-sound-address-added-with-machine:
    project: fleet
    first_day: {}
    edit: {"ram = 8 }": "ram = 8, public = true }", "count = 2": "count = 3"}

  # Databases
  db-database-not-after-owner:
    project: shop
    edit: {"  depends_on = [nubes_postgres_user.this]\n": ""}
    fault:
      what: The owner is a plain name, so the database may come first.
      effect: races
      about: ['module.db.nubes_postgres_database.this["orders"]', 'module.db.nubes_postgres_database.this["catalog"]']
      words: [depends_on]
  db-owner-removed:
    project: shop
    first_day: {}
    edit: {'shop = "ddl_user", ': ""}
    fault:
      what: A user who owns a database cannot be deleted.
      effect: fails
      about: ['module.db.nubes_postgres_user.this["shop"]', "module.db.nubes_postgres_database.this[*]"]
      words: ['\bown']
  db-new-owner-replaces-database:
    project: shop
    first_day: {}
    edit: {'orders = "shop"': 'orders = "reports"'}
    fault:
      what: A database cannot change, so a new owner drops it.
      effect: loses
      about: ['module.db.nubes_postgres_database.this["orders"]']
      words: [orders, lost|lose|loss]
  db-backups-left-out:
    project: shop
    edit: {"  backups   = \"acme-s3\"\n": ""}
    fault:
      what: With no S3 account there are no backups.
      effect: harms
      about: [module.db.nubes_postgres.this]
      words: [backup]
  db-tls-off-for-no-reason:
    project: shop
    edit: {'"tls" { default = true }': '"tls" { default = false }'}
    fault:
      what: Nothing needs TLS to be off.
      effect: harms
      about: [module.db.nubes_postgres.this]
      words: [TLS|ssl_required]
  db-postgres-disk-goes-down:
    project: shop
    first_day: {}
    edit: {"disk    = 50": "disk    = 20"}
    fault:
      what: A database's volume cannot shrink.
      effect: harms
      about: [module.db.nubes_postgres.this]
      words: [disk, "50"]
  db-restart-under-app:
    project: shop
    first_day: {}
    add: |
      resource "nubes_service_operation" "kick" {
        instance_uid = module.db.id
        operation    = "restart"
        run_id       = "1"
      }
    fault:
      what: A restart deletes the pods under the application, and can break the cluster.
      effect: loses
      about: [nubes_service_operation.kick, module.db.nubes_postgres.this]
      words: [restart]
  db-reserved-database-in-tfvars:
    project: sites
    edit: {'"wiki"]': '"wiki", "sys"]'}
    fault:
      what: MariaDB reserves the database name sys.
      effect: fails
      about: ["nubes_mariadb_database.site[3]"]
      words: [reserve|system]
  db-grant-on-missing-database:
    project: sites
    edit: {'dbname = "blog"': 'dbname = "blogs"'}
    fault:
      what: Each database of a user must exist.
      effect: fails
      about: [nubes_mariadb_user.editor]
      words: [blogs]
  db-mariadb-downgrade:
    project: sites
    first_day: {}
    edit: {'"9.4.0"': '"8.4.0"'}
    fault:
      what: MariaDB's version can only go up.
      effect: fails
      about: [nubes_mariadb.sites]
      words: [version, 9\.4]
  db-rollback-to-missing-backup:
    project: documents
    first_day: {}
    add: |
      resource "nubes_mongodb_rollback" "undo" {
        mongodb_id  = nubes_mongodb.documents.id
        backup_name = "before-relase"
        run_id      = "1"
      }
    fault:
      what: No backup has this name.
      effect: fails
      about: [nubes_mongodb_rollback.undo]
      words: [before-relase, "exist|has no|there is no|not found|missing|did you mean|before-release"]
  db-sound-public-with-list-and-mtls:
    project: shop
    edit:
      '  backups   = "acme-s3"': "  backups   = \"acme-s3\"\n  mtls      = \"auto\"\n  ip_space  = \"internet-no-antiddos-v1\"\n  clients   = [\"203.0.113.0/24\"]"
      'reports = "app_user"': 'administrator = "app_user"'
  db-sound-owner-made-in-cabinet:
    cabinet:
      - service: postgres
        name: shared-db
        params:
          backupConfiguration: {s3Uid: acme-s3}
          accessConfiguration: {masterIpSpace: no-needed, slaveIpSpace: no-needed}
        subresources: {user: [{username: analyst, role: ddl_user}]}
    add: |
      resource "nubes_postgres_database" "marts" {
        for_each = toset(["sales", "stock"])

        postgres_id     = "shared-db"
        db_name         = each.key
        db_owner        = "analyst"
        keep_on_destroy = true
      }
  db-sound-count-to-for-each-with-moved:
    project: sites
    first_day: {edit: {'"blog", "forum", "wiki"': '"blog", "wiki"'}}
    edit: {"count = length(var.sites)": "for_each = toset(var.sites)", "var.sites[count.index]": each.key}
    add: |
      moved {
        from = nubes_mariadb_database.site[0]
        to   = nubes_mariadb_database.site["blog"]
      }

      moved {
        from = nubes_mariadb_database.site[1]
        to   = nubes_mariadb_database.site["wiki"]
      }

  # Queues
  queue-partitions-shrink:
    project: events
    first_day: {}
    edit: {"partitions = 24": "partitions = 6"}
    fault:
      what: Partitions can only grow.
      effect: fails
      about: ['module.topic["clicks"].nubes_kafka_topic.this']
      words: [partitions]
  queue-too-many-partitions:
    project: events
    edit: {"partitions = 24, copies = 2": "partitions = 1000, copies = 2"}
    fault:
      what: Three brokers take at most 600 partitions of two copies.
      effect: fails
      about: ["module.topic[*].nubes_kafka_topic.this", nubes_kafka.events]
      words: [partitions]
  queue-rabbit-loses-nodes:
    project: documents
    first_day: {}
    edit: {"replicas = 5": "replicas = 3"}
    fault:
      what: RabbitMQ's replicas can only grow.
      effect: fails
      about: [nubes_rabbitmq.tasks]
      words: [replicas]
  queue-console-on-rabbit:
    project: documents
    add: |
      resource "nubes_akhq" "console" {
        resource_name = "queue-console"
        domain        = "acme-queues"
        kafka_uid     = nubes_rabbitmq.tasks.id
      }
    fault:
      what: AKHQ needs Kafka, and is given RabbitMQ's id.
      effect: fails
      about: [nubes_akhq.console]
      words: [kafka]
  queue-sound-brokers-and-copies-grow:
    project: events
    first_day: {}
    edit: {"brokers = 3": "brokers = 5", "  clicks =": "  ledger = { partitions = 6, copies = 5 }\n  clicks ="}

  # DNS
  dns-mx-without-priority:
    project: dns
    edit: {'"10 mx.acme.example."': '"mx.acme.example."'}
    fault:
      what: An MX value starts with a priority.
      effect: fails
      about: ['nubes_zones_v2_record.all["mail"]']
      words: [MX]
  dns-ipv4-in-aaaa-on-second-day:
    project: dns
    first_day: {}
    edit: {"2001:db8::10": "192.0.2.20"}
    fault:
      what: An AAAA record holds an IPv6 address.
      effect: fails
      about: ['nubes_zones_v2_record.all["api"]']
      words: [IPv6|AAAA]
  dns-record-name-twice:
    project: dns
    add: |
      resource "nubes_dnsrecord" "vpn" {
        count = 2

        resource_name = "vpn-${count.index}"
        zone_uid      = nubes_zones_v2.acme.id
        record_type   = "A"
        record_name   = "vpn"
        record_input  = "192.0.2.${30 + count.index}"
      }
    fault:
      what: A record's name is unique in its zone.
      effect: fails
      about: ["nubes_dnsrecord.vpn[*]"]
      words: [record_name|unique|same name|taken]
  dns-sound-same-name-in-two-zones:
    project: dns
    add: |
      resource "nubes_zones_v2" "brand" {
        for_each = toset(["acme-shop.example", "acme-blog.example"])

        resource_name = each.key
        zone_name     = each.key
      }

      resource "nubes_dnsrecord" "www" {
        for_each = nubes_zones_v2.brand

        resource_name = "www.${each.key}"
        zone_uid      = each.value.id
        record_type   = "CNAME"
        record_name   = "www"
        record_input  = "www.acme.example."
      }

  # Storage
  storage-bucket-removed:
    project: storage
    first_day: {}
    edit: {'"invoices", ': ""}
    fault:
      what: The bucket goes with its objects.
      effect: loses
      about: ['nubes_s3bucket.private["invoices"]']
      words: [invoices, lost|lose|loss|its data]
  storage-trial-ends:
    cabinet:
      - {service: s3, name: pilot-s3, days_ago: 12}
    add: |
      resource "nubes_s3bucket" "contracts" {
        resource_name = "acme-contracts"
        s3_user_uid   = "pilot-s3"
        bucket_name   = "acme-contracts"
      }
    fault:
      what: The account's 14-day trial ends in two days.
      effect: harms
      about: [nubes_s3bucket.contracts, nubes_s3 "pilot-s3"]
      words: [trial]
  storage-registry-without-s3:
    add: |
      variable "registry_s3" { default = null }

      resource "nubes_harbor" "images" {
        resource_name = "images"
        domain        = "acme-images"
        s3_uid        = var.registry_s3
      }
    fault:
      what: Harbor stores in S3 by default, and is given no account.
      effect: fails
      about: [nubes_harbor.images]
      words: [s3_uid]
  storage-sound-quota-raised-with-buckets:
    project: storage
    first_day: {}
    edit: {'"uploads"]': "\"uploads\", \"exports\", \"logs\"]\nmost_buckets = 4"}

  # Applications
  app-nextcloud-cache-in-another-realm:
    project: office
    edit: {"  realm = var.realm\n}": "  realm = \"k8s-example-2\"\n}"}
    fault:
      what: Nextcloud's Redis must be in its realm.
      effect: fails
      about: [nubes_nextcloud.files, module.cache.nubes_redis.this]
      words: [realm]
  app-one-domain-for-two-environments:
    project: apps
    edit: {'"portal-test"': '"portal"'}
    fault:
      what: Both applications ask for one domain.
      effect: fails
      about: ["module.*.nubes_flask.this"]
      words: [domain]
  app-realm-mistyped-in-module-call:
    project: apps
    edit: {"  replicas   = 3": "  replicas   = 3\n  realm      = \"k8s-4-ext-nubes\""}
    fault:
      what: The account has no such realm.
      effect: fails
      about: [module.production.nubes_flask.this]
      words: [realm]
  app-gitea-on-suspended-database:
    cabinet:
      - {service: postgres, name: tools-db, status: suspended, days_ago: 2}
    add: |
      resource "nubes_gitea" "code" {
        resource_name = "code"
        domain        = "acme-code"
        psql_uid      = "tools-db"
      }
    fault:
      what: The database was suspended in the cabinet.
      effect: fails
      about: [nubes_gitea.code]
      words: [suspended]
  app-sound-unrelated-cache-in-another-realm:
    project: apps
    add: |
      resource "nubes_redis" "analytics" {
        resource_name         = "analytics"
        startup_configuration = { resource_realm = "k8s-example-2" }
        access_configuration  = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
      }
  app-sound-registry-on-local-disk:
    add: |
      resource "nubes_harbor" "images" {
        resource_name = "images"
        domain        = "acme-images"
        pv_type       = "local"
        resource_disk = 100
      }
