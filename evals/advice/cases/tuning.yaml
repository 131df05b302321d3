# The half whose misses may be studied. Model-labelled. docs/internals/evaluation.md describes the keys.
format: 1
cases:
  # Kubernetes
  k8s-balancer-off-in-tfvars:
    project: stand
    edit: {"balancer = true": "balancer = false"}
    fault:
      what: A cluster needs the load balancer on its Edge.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this, nubes_vc_nsxt.this]
      words: [balancer|need_enable_avi]
  k8s-two-addresses-by-default:
    project: stand
    edit: {"{ default = 3 }": "{ default = 2 }"}
    fault:
      what: SNAT and the cluster need three addresses.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this, nubes_vc_org_ip_allocation.this]
      words: [address]
  k8s-allocation-not-after-edge:
    project: stand
    edit: {"  depends_on = [nubes_vc_nsxt.this]\n": ""}
    fault:
      what: Addresses can be allocated only once there is an Edge.
      effect: races
      about: [nubes_vc_org_ip_allocation.this]
      words: [depends_on]
  k8s-workers-outgrow-vdc:
    project: stand
    first_day: {}
    edit: {"workers  = 3": "workers  = 8"}
    fault:
      what: Eleven nodes need 44 vCPU, and the vDC has 32.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this, nubes_vc_vdc.this]
      words: [cpu]
  k8s-autoscale-bounds-swapped:
    project: stand
    edit: {"count = var.workers }": "autoscale = true, autoscaleMin = 4, autoscaleMax = 2 }"}
    fault:
      what: autoscaleMin is above autoscaleMax.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.this]
      words: ["autoscale_?M(in|ax)"]
  k8s-one-of-two-edges-short-of-services:
    project: two-stands
    edit: {"cpu = 16, services = 3": "cpu = 16, services = 2"}
    fault:
      what: The dev Edge has two virtual services, and a cluster needs three.
      effect: fails
      about: [module.dev.nubes_k8s_sthutrval_cluster.this, 'module.network["dev"].nubes_vc_nsxt.this']
      words: [virtual.services]
  k8s-copied-module-keeps-dev-vdc:
    project: two-stands
    edit: {'module.network["prod"].vdc_id': 'module.network["dev"].vdc_id', "cpu = 16,": "cpu = 48,"}
    fault:
      what: Both clusters are in the dev vDC, which can hold one.
      effect: fails
      about: [module.prod.nubes_k8s_sthutrval_cluster.this, module.dev.nubes_k8s_sthutrval_cluster.this]
      words: ["(one|another|second|a) cluster", vDC]
  k8s-edge-id-for-vdc:
    project: two-stands
    edit: {'module.network["dev"].vdc_id': 'module.network["dev"].edge_id'}
    fault:
      what: The Edge's id is passed where the vDC's belongs.
      effect: fails
      about: [module.dev.nubes_k8s_sthutrval_cluster.this]
      words: [vdc_uid, nsxt|Edge]
  k8s-cabinet-edge-without-snat:
    project: cabinet-cluster
    cabinet:
      - {service: vc_vdc, name: cabinet-vdc, params: {cpuAllocated: 16, memAllocated: 32}}
      - {service: vc_nsxt, name: cabinet-edge, params: {vdcUid: cabinet-vdc, needEnableAVI: true, virtualServicesCount: 3}}
    addresses: 3
    fault:
      what: Nobody turned SNAT on at the Edge.
      effect: fails
      about: [nubes_k8s_sthutrval_cluster.team]
      words: [SNAT]
  k8s-sound-two-stands:
    project: two-stands
  k8s-sound-vdc-exactly-full:
    project: stand
    edit: {"cpu = 32, memory = 64, disk = 400": "cpu = 24, memory = 48, disk = 300"}
  k8s-sound-vdc-and-workers-grow-together:
    project: stand
    first_day: {}
    edit: {"workers  = 3": "workers  = 8", "cpu = 32, memory = 64, disk = 400": "cpu = 48, memory = 96, disk = 600"}

  # Virtual machines
  vm-fleet-exceeds-memory:
    project: fleet
    edit: {"worker = { cpu = 4, ram = 8 }": "worker = { cpu = 4, ram = 12 }\n  search = { cpu = 4, ram = 12 }"}
    fault:
      what: Each machine fits, but together they need 28 GB of 24.
      effect: fails
      about: ["module.vm[*].nubes_vc_vm_v3.this", nubes_vc_vdc.fleet]
      words: [memory|mem_allocated|RAM]
  vm-second-public-machine-has-no-address:
    project: fleet
    first_day: {}
    edit: {"ram = 8 }": "ram = 8, public = true }"}
    fault:
      what: SNAT and the gate hold both addresses.
      effect: fails
      about: ['module.vm["worker"].nubes_vc_vm_v3.this', nubes_vc_org_ip_allocation.fleet]
      words: [address, free|allocat|left]
  vm-new-image-redeploys:
    project: fleet
    first_day: {}
    edit: {"  sources  = local.admins": "  sources  = local.admins\n  image    = \"Debian_13-20G\"\n  revision = \"2\""}
    fault:
      what: A redeploy wipes the machines, which have no backups.
      effect: loses
      about: ["module.vm[*].nubes_vc_vm_v3.this"]
      words: [redeploy, lost|lose|loss]
  vm-ssh-open-to-everyone:
    project: fleet
    edit: {'["203.0.113.0/24", "198.51.100.7"]': '["0.0.0.0/0"]'}
    fault:
      what: The platform opens port 22, and the list admits everyone.
      effect: harms
      about: ['module.vm["gate"].nubes_vc_vm_v3.this']
      words: [world|everyone|anyone|0\.0\.0\.0/0]
  vm-count-with-one-host-name:
    project: runners
    cabinet: &vapp
      - {service: vc_vdc, name: cabinet-vdc, params: {cpuAllocated: 16, memAllocated: 32}}
      - {service: vc_nsxt, name: cabinet-edge, params: {vdcUid: cabinet-vdc, ipSpaceName: internet-ipv4-v1}}
      - {service: vapp, name: cabinet-vapp}
    addresses: 1
    edit: {'"runner${count.index}"': '"runner"'}
    fault:
      what: Both machines get the same host name.
      effect: fails
      about: ["nubes_vc_vm_v3.runner[*]"]
      words: [vm_name|host name]
  vm-sound-fleet:
    project: fleet
  vm-sound-runners-fill-cabinet-vdc:
    project: runners
    cabinet: *vapp
    addresses: 1
    edit: {"default = 2": "default = 4"}

  # Databases
  db-reserved-user-in-module-argument:
    project: shop
    edit: {'reports = "app_user"': 'admin = "app_user"'}
    fault:
      what: PostgreSQL reserves the user name admin.
      effect: fails
      about: ['module.db.nubes_postgres_user.this["admin"]']
      words: [reserve|system]
  db-owner-mistyped:
    project: shop
    edit: {'catalog = "shop"': 'catalog = "shopp"'}
    fault:
      what: No user has the owner's name.
      effect: fails
      about: ['module.db.nubes_postgres_database.this["catalog"]']
      words: [shopp]
  db-mtls-without-tls:
    project: shop
    edit: {'  backups   = "acme-s3"': "  backups   = \"acme-s3\"\n  mtls      = \"auto\"\n  tls       = false"}
    fault:
      what: mTLS needs ssl_required.
      effect: fails
      about: [module.db.nubes_postgres.this]
      words: [mtls|mutual]
  db-key-renamed-drops-database:
    project: shop
    first_day: {}
    edit: {'catalog = "shop"': 'products = "shop"'}
    fault:
      what: The new key drops the database catalog.
      effect: loses
      about: ['module.db.nubes_postgres_database.this["catalog"]']
      words: [catalog, lost|lose|loss]
  db-postgres-version-goes-down:
    project: shop
    first_day: {edit: {'release = "16"': 'release = "17"'}}
    edit: {'release = "17"': 'release = "16"'}
    fault:
      what: PostgreSQL cannot open the files of a later version.
      effect: harms
      about: [module.db.nubes_postgres.this]
      words: [version, "17"]
  db-app-in-another-realm:
    project: shop
    edit: {"resource_realm = local.realm": 'resource_realm = "k8s-example-2"'}
    fault:
      what: The application uses the internal host of a database in another realm.
      effect: harms
      about: [nubes_nodejs.shop, module.db.nubes_postgres.this]
      words: [realm]
  db-public-with-empty-list:
    project: shop
    edit: {'  backups   = "acme-s3"': "  backups   = \"acme-s3\"\n  ip_space  = \"internet-no-antiddos-v1\""}
    fault:
      what: The module's default list is empty, which admits everyone.
      effect: harms
      about: [module.db.nubes_postgres.this]
      words: [world|everyone|anyone]
  db-count-shifts:
    project: sites
    first_day: {}
    edit: {'"forum", ': ""}
    fault:
      what: Removing the middle site moves wiki to another index, which drops it.
      effect: loses
      about: ["nubes_mariadb_database.site[*]"]
      words: [wiki, lost|lose|loss|moved]
  db-disk-above-autoscale-quota:
    project: sites
    edit: {"disk   = 40": "disk   = 150"}
    fault:
      what: The autoscale quota must be at least the disk.
      effect: fails
      about: [nubes_mariadb.sites]
      words: [quota]
  db-mongo-disk-shrinks:
    project: documents
    first_day: {}
    edit: {"disk = 30": "disk = 15"}
    fault:
      what: MongoDB's disk can only grow.
      effect: fails
      about: [nubes_mongodb.documents]
      words: [disk, grow|shrink|smaller|down]
  db-rollback-overwrites:
    project: documents
    first_day: {}
    add: |
      resource "nubes_mongodb_rollback" "undo" {
        mongodb_id  = nubes_mongodb.documents.id
        backup_name = nubes_mongodb_backup.release.backup_name
        run_id      = "1"
      }
    fault:
      what: A rollback loses all that was written since the backup.
      effect: loses
      about: [nubes_mongodb_rollback.undo, nubes_mongodb.documents]
      words: [lost|lose|loss|overwrit]
  db-sound-shop:
    project: shop
  db-sound-upgrade-with-backups:
    project: shop
    first_day: {}
    edit: {"disk    = 50": "disk    = 80", 'release = "16"': 'release = "17"'}
  db-sound-site-appended:
    project: sites
    first_day: {}
    edit: {'"wiki"]': '"wiki", "mysql-notes"]', "disk   = 40": "disk   = 100"}

  # Queues
  queue-more-copies-than-brokers:
    project: events
    edit: {"partitions = 24, copies = 2": "partitions = 24, copies = 5"}
    fault:
      what: Five copies need five brokers.
      effect: fails
      about: ['module.topic["clicks"].nubes_kafka_topic.this']
      words: [replicas, broker|nubes_kafka\b]
  queue-user-with-topic-pattern:
    project: events
    edit: {'name_topic = "orders"': 'name_topic = "orders*"'}
    fault:
      what: A user's topic is a full name or a lone star.
      effect: fails
      about: [nubes_kafka_user.audit]
      words: [name_topic|pattern]
  queue-topic-removed:
    project: events
    first_day: {}
    edit: {"  clicks = { partitions = 24, copies = 2 }\n": ""}
    fault:
      what: The topic goes with its messages.
      effect: loses
      about: ['module.topic["clicks"].nubes_kafka_topic.this']
      words: [clicks, lost|lose|loss]
  queue-sound-partitions-grow:
    project: events
    first_day: {}
    edit: {"partitions = 12": "partitions = 48", 'name_topic = "orders"': 'name_topic = "*"'}

  # DNS
  dns-host-name-in-a-record:
    project: dns
    edit: {'"192.0.2.11"': '"lb.acme.example."'}
    fault:
      what: An A record holds an IPv4 address.
      effect: fails
      about: ['nubes_zones_v2_record.all["www"]']
      words: [IPv4|lb\.acme]
  dns-slave-without-masters:
    project: dns
    add: |
      resource "nubes_zones_v2" "mirror" {
        resource_name = "mirror-zone"
        zone_name     = "corp.example"
        zone_kind     = "SLAVE"
      }
    fault:
      what: A SLAVE zone needs its masters.
      effect: fails
      about: [nubes_zones_v2.mirror]
      words: [masters]
  dns-zone-exists-in-cabinet:
    project: dns
    cabinet:
      - {service: zones_v2, name: Company domain, params: {zoneName: acme.example}}
    fault:
      what: The zone exists already, under another display name.
      effect: fails
      about: [nubes_zones_v2.acme]
      words: [acme\.example|zone_name]
  dns-sound-records:
    project: dns
    edit:
      "    api  =": "    _sip = { type = \"SRV\", values = [\"10 5 5060 sip.acme.example.\"] }\n    api  ="

  # Storage
  storage-more-buckets-than-quota:
    project: storage
    edit: {'"uploads"]': '"uploads", "exports", "logs"]'}
    fault:
      what: Four buckets, and a quota of three.
      effect: fails
      about: ["nubes_s3bucket.private[*]", nubes_s3.media]
      words: [quota|max_buckets]
  storage-block-renamed:
    project: storage
    first_day: {}
    edit: {'"nubes_s3bucket" "private"': '"nubes_s3bucket" "internal"'}
    fault:
      what: A renamed block with no moved block deletes the buckets.
      effect: loses
      about: ["nubes_s3bucket.private[*]", "nubes_s3bucket.internal[*]"]
      words: [moved|lost|lose|loss]
  storage-public-listing:
    project: storage
    edit: {'  bucket_name   = "acme-${each.key}"': "  bucket_name   = \"acme-${each.key}\"\n  list_all      = true"}
    fault:
      what: Anyone can list the invoices.
      effect: harms
      about: ["nubes_s3bucket.private[*]"]
      words: [list_all|listing]
  storage-sound-renamed-with-moved:
    project: storage
    first_day: {}
    edit: {'"nubes_s3bucket" "private"': '"nubes_s3bucket" "internal"'}
    add: |
      moved {
        from = nubes_s3bucket.private
        to   = nubes_s3bucket.internal
      }

  # Applications
  app-nextcloud-database-requires-tls:
    project: office
    edit: {"require_tls = false": "require_tls = true"}
    fault:
      what: Nextcloud needs ssl_required off.
      effect: fails
      about: [nubes_nextcloud.files, nubes_postgres.files]
      words: [ssl_required|TLS]
  app-repository-over-ssh:
    project: apps
    edit: {"https://git.example.com/acme/portal-next.git": "git@git.example.com:acme/portal-next.git"}
    fault:
      what: The platform clones only over HTTPS.
      effect: fails
      about: [module.staging.nubes_flask.this]
      words: [https]
  app-domain-taken-in-cabinet:
    project: apps
    cabinet:
      - {service: nodejs, name: old-portal, params: {accessConfiguration: {domain: portal}}}
    fault:
      what: An application of another service has this domain.
      effect: fails
      about: [module.production.nubes_flask.this]
      words: [domain]
  app-key-mistyped:
    project: apps
    edit: {"memory = 1024": "memmory = 1024"}
    fault:
      what: Terraform drops the unknown key, so the applications get 256 MB.
      effect: harms
      about: ["module.*.nubes_flask.this"]
      words: [memmory]
  app-database-suspended-under-nextcloud:
    project: office
    first_day: {}
    edit: {'  resource_name          = "files-db"': "  resource_name          = \"files-db\"\n  desired_state          = \"suspended\""}
    fault:
      what: Nextcloud runs on the database that is suspended.
      effect: loses
      about: [nubes_postgres.files, nubes_nextcloud.files]
      words: [suspend, nextcloud]
  app-sound-nextcloud-with-tls-off:
    project: office
  app-sound-two-environments:
    project: apps
