"""State files as the Go provider leaves them, each with the account that it would have made.

They are built from the description of its schema: version 0, no private data, and none of our further attributes.
"""

import hashlib
import json

from nubes.catalog.resource_types import ModifierType, SubresourceType

GO_ADDRESS = "registry.terraform.io/repinoid/nubes"
NO_UUID = "00000000-0000-0000-0000-000000000000"
_LIMITS = {"operation_timeout": None, "log_level": None}
_FLAGS = {"adopt_existing_on_create": False, "keep_on_destroy": False}
_OURS = ("status", "desired_state", "delete_s3_bucket", "need_full_update_secret")
_OURS += ("state_out_secrets", "state_params_secrets")
_MAPS = ("state_params", "state_params_flat", "state_out", "state_out_flat", "vault_secrets")

REQUIREMENTS = """
terraform {
  required_providers {
    nubes = {
      source  = "repinoid/nubes"
      version = "~> 1.0"
    }
  }
}

provider "nubes" {
  log_level = "none"
}
"""

STAND = """
resource "nubes_vc_vdc" "main" {
  resource_name    = "stand-vdc"
  organization_uid = "My-Org"
  provider_vdc     = "pvdc-2.8"
  network_provider = "nsxt"
  cpu_allocated    = 40
  storage_config   = "[ { \\"name\\": \\"SSD\\", \\"size\\": 500 } ]"
}

resource "nubes_vc_nsxt" "main" {
  resource_name            = "stand-edge"
  vdc_uid                  = nubes_vc_vdc.main.id
  need_enable_avi          = true
  virtual_services_count   = 3
  qos_profile              = "gold"
  routed_net_configuration = {}
}

resource "nubes_vc_org_ip_allocation" "main" {
  organization  = "my-org"
  vip_configure = jsonencode([{ name = "internet-ipv4-v1", count = "3" }])
  depends_on    = [nubes_vc_nsxt.main]
}

resource "nubes_vc_nsxt_snat" "main" {
  nsxt_uid      = nubes_vc_nsxt.main.id
  ip_space_name = "internet-ipv4-v1"
  depends_on    = [nubes_vc_org_ip_allocation.main]
}

resource "nubes_k8s_sthutrval_cluster" "main" {
  resource_name               = "stand-cluster"
  operation_timeout           = "60m"
  startup_configuration       = { vdc_uid = nubes_vc_vdc.main.id, nsxt_uid = nubes_vc_nsxt.main.id }
  cluster_configuration       = {}
  control_plane_configuration = {}
  access_configuration        = {}
  worker_configuration        = jsonencode([{ groupName = "workers", sizingPolicy = "small", count = 2 }])
  depends_on                  = [nubes_vc_nsxt_snat.main]
}
"""

POSTGRES = """
resource "nubes_postgres" "main" {
  resource_name           = "orders-db"
  reconcile_trigger       = "1"
  startup_configuration   = {}
  cluster_configuration   = { cpu = 1000 }
  access_configuration    = { master_ip_space = "no-needed", slave_ip_space = "no-needed" }
  postgres_configuration  = { version = "16" }
  postgres_conf           = {}
  backup_configuration    = {}
  autoscale_configuration = {}
}

resource "nubes_postgres_user" "main" {
  for_each    = toset(["app", "reports"])
  postgres_id = nubes_postgres.main.id
  username    = each.key
  role        = "app_user"
}

resource "nubes_postgres_database" "main" {
  postgres_id = nubes_postgres.main.id
  db_name     = "orders"
  db_owner    = nubes_postgres_user.main["app"].username
}

resource "nubes_service_operation" "restart" {
  instance_uid = nubes_postgres.main.id
  operation    = "restart"
  run_id       = "1"
}
"""


def in_go_form(resource, attributes):
    """Of one of our own resources: with its kind of id, and null in each flag and object that is not written."""
    kind, (parent, *rest) = resource.resource_type, attributes["id"].split(":")
    written = {kind.attributes[path].attribute[0] for path in resource.values} | resource.extra_arguments.keys()
    unwritten = {*_FLAGS, "suspend_on_destroy", *(group.attribute for group in kind.objects.values())} - written
    theirs = {name: None if name in unwritten else value for name, value in attributes.items() if name not in _OURS}
    if isinstance(kind, SubresourceType):
        theirs["id"] = f"{parent}:{kind.name}:{hashlib.sha256(rest[1].encode()).hexdigest()}"
    elif isinstance(kind, ModifierType):
        theirs["id"] = parent
    return {"schema_version": 0, "attributes": theirs}


class GoState:
    def __init__(self, control, address):
        self.control = control
        self.address = address
        self.resources = {}

    def add(self, address, attributes, **more):
        entry = {"schema_version": 0, "attributes": attributes, "sensitive_attributes": [], **more}
        self.resources.setdefault(address, []).append(entry)
        return attributes

    def instance(self, address, name, params, attributes, *, suspendable=True, **more):
        """Its id is in upper case, as the Location header gave it."""
        uid = self.control.seed(address.split(".")[0], name, params).upper()
        outputs = {name: {} for name in _MAPS} | {"vault_url": None, "vault_user_path": None, "vault_fields": []}
        common = {"id": uid, "resource_name": name, **_LIMITS, **_FLAGS, **outputs}
        self.add(address, common | ({"suspend_on_destroy": True} if suspendable else {}) | attributes, **more)
        return uid

    def subresource(self, address, parent, params, attributes, **more):
        service, _, kind = address.split(".")[0].partition("_")
        self.control.add_subresource(parent, kind, params)
        identity = ";".join(sorted(f"{code.lower()}={str(value).lower()}" for code, value in params.items()))
        id_ = f"{parent}:{kind}:{hashlib.sha256(identity.encode()).hexdigest()}"
        common = {"id": id_, f"{service}_id": parent, "skip_missing_on_delete": True, **_LIMITS, **_FLAGS}
        return self.add(address, common | attributes, **more)

    def attributes(self, address):
        return self.resources[address][0]["attributes"]

    def stand(self):
        organization = self.control.seed(
            "vc_org", "my-org", {"vIPConfigure": [{"name": "internet-ipv4-v1", "count": 3}]}
        )
        vdc = self.instance(
            "vc_vdc.main",
            "stand-vdc",
            {"providerVdc": "pvdc-2.8", "networkProvider": "nsxt", "cpuAllocated": 40, "suffixName": "iyhbzp73"}
            | {"storageConfig": [{"name": "SSD", "size": 500}]},
            {"organization_uid": "My-Org", "provider_vdc": "pvdc-2.8", "network_provider": "nsxt", "cpu_allocated": 40}
            | {"cpu_guaranteed": 0, "mem_allocated": 200, "suffix_name": "iyhbzp73"}
            # Its read copies the platform's spelling.
            | {"storage_config": '[{"name":"SSD","size":"500"}]'},
        )
        network = {"ip_addr_pool": "10.10.102.0/24", "main_dns": "81.22.46.22", "second_dns": "185.247.187.77"}
        edge = self.instance(
            "vc_nsxt.main",
            "stand-edge",
            {"vdcUid": vdc.lower(), "needEnableAVI": True, "virtualServicesCount": 3, "qosProfile": "gold"}
            | {"ipSpaceName": "internet-ipv4-v1"},
            {"vdc_type": "vdc", "vdc_uid": vdc, "vdc_group_uid": None, "need_enable_avi": True, "qos_profile": "gold"}
            | {"virtual_services_count": 3, "ip_space_name": None, "routed_net_configuration": network},
            suspendable=False,
        )
        addresses = '[{"count":"3","name":"internet-ipv4-v1"}]'
        modifier = {"keep_on_destroy": False}
        self.add(
            "vc_org_ip_allocation.main",
            modifier | {"id": organization, "organization": "my-org", "vip_configure": addresses},
        )
        self.add("vc_nsxt_snat.main", modifier | {"id": edge, "nsxt_uid": edge, "ip_space_name": "internet-ipv4-v1"})
        extras = ("logging", "monitoring", "local_csi", "vip", "update", "ingress", "named_csi")
        workers = [{"count": 2, "groupName": "workers", "sizingPolicy": "small"}]
        startup = {"vdcUid": vdc.lower(), "nsxtUid": edge.lower(), "clusterName": "example-cgxgj77j"}
        self.instance(
            "k8s_sthutrval_cluster.main",
            "stand-cluster",
            {"startupConfiguration": startup, "workerConfiguration": workers}
            | {"controlPlaneConfiguration": {"sizingPolicy": "[]"}},
            {
                "operation_timeout": "60m",
                "startup_configuration": {"vdc_uid": vdc, "nsxt_uid": edge, "cluster_name": "example-cgxgj77j"}
                | {f"ex_{name}": True for name in extras},
                "cluster_configuration": {"app_version": "2.14.0"},
                "control_plane_configuration": {"count": 1, "sizing_disk": 50, "sizing_policy": "[]"},
                "access_configuration": {f"need_external_address_{part}": True for part in ("api", "ingress")}
                | {f"access_ip_list_{part}": "[]" for part in ("api", "ingress")},
                "worker_configuration": json.dumps(workers, separators=(",", ":")),
            },
        )

    def postgres(self):
        access = {"master_ip_space": "no-needed", "slave_ip_space": "no-needed"}
        uid = self.instance(
            "postgres.main",
            "orders-db",
            {"clusterConfiguration": {"cpu": 1000}, "postgresConfiguration": {"version": "16"}}
            | {"backupConfiguration": {"s3Uid": NO_UUID}},
            {
                "reconcile_trigger": "1",
                "startup_configuration": {"resource_realm": "k8s-4-ext-nubes-ru"},
                "cluster_configuration": {"cpu": 1000, "memory": 512, "disk": 10, "replicas": 1},
                "access_configuration": access | {"master_access_list": "[]", "slave_access_list": "[]"},
                "postgres_configuration": {"version": "16", "ssl_required": True}
                | {"pooler_master": False, "pooler_slave": False},
                "postgres_conf": {"log_connections": "off", "log_disconnections": "off", "max_connections": 100},
                "backup_configuration": {"s3_uid": NO_UUID, "schedule": "0 0 * * *", "retain": 7, "increment_count": 0},
                "autoscale_configuration": {"enabled": False, "percent": 10, "quota": 100, "schedule": 0},
                "mtls_configuration": None,
            },
        )
        for name in ("app", "reports"):
            user = {"username": name, "role": "app_user"}
            made = self.subresource(
                "postgres_user.main", uid, user | {"mtlsAccess": False}, user | {"mtls_access": False}, index_key=name
            )
            made["password"] = self.control.instance(uid).vault["users"][name]["password"]
        params, attributes = {"dbName": "orders", "dbOwner": "app"}, {"db_name": "orders", "db_owner": "app"}
        self.subresource("postgres_database.main", uid, params, attributes)
        restart = {"instance_uid": uid, "operation": "restart", "run_id": "1", "params": None}
        self.add("service_operation.restart", {"id": f"{uid}:restart:1"} | restart)
        return uid

    def save(self, terraform):
        resources = [
            {"mode": "managed", "type": f"nubes_{address.split('.')[0]}", "name": address.split(".")[1]}
            | {"provider": f'provider["{self.address}"]', "instances": instances}
            for address, instances in self.resources.items()
        ]
        header = {"version": 4, "terraform_version": "1.9.8", "serial": 7, "lineage": NO_UUID, "outputs": {}}
        terraform.write(json.dumps(header | {"resources": resources}), "terraform.tfstate")
