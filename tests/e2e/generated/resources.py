"""The resources that generated configurations are made of. To try a new argument, list its values here."""

import json
from dataclasses import dataclass, field

from nubes.emulator.sample import IP_SPACE, seed_stand

SPARE_SPACES = ("spare-a", "spare-b")


@dataclass(frozen=True)
class Template:
    """How to write one kind of resource. Keys are dotted attribute paths, and NAME in a value is the object's name."""

    type: str
    # The argument that tells it from its siblings. Without one, a parent has at most one.
    named_by: str | None = "resource_name"
    # The attribute that refers to the parent, and the parent's template.
    parent: tuple[str, str] | None = None
    constant: dict = field(default_factory=dict)
    # Values to choose from. `optional` ones may be left out, and `create_only` ones cannot change in place.
    required: dict = field(default_factory=dict)
    optional: dict = field(default_factory=dict)
    create_only: dict = field(default_factory=dict)
    # Entries to choose from, for an argument that is a JSON list.
    lists: dict = field(default_factory=dict)
    triggers: tuple = ()
    # The named outputs that an application may read.
    outputs: tuple = ()

    @property
    def changeable(self):
        return self.required | self.optional


_SIZES = {"cluster_configuration.cpu": [500, 1000, 2000], "cluster_configuration.memory": [1024, 2048, 4096]}
_NO_ADDRESS = {"access_configuration.master_ip_space": "no-needed"}
_NO_ADDRESSES = _NO_ADDRESS | {"access_configuration.slave_ip_space": "no-needed"}
_BACKUPS = {"backup_configuration.s3_uid": "my-s3"}
_DNS = {"routed_net_configuration.main_dns": ["192.0.2.53", "192.0.2.54", "192.0.2.55"]}
_QOS = {"qos_profile": ["gold", "silver", "bronze"]}
_RECONCILE = ("reconcile_trigger",)
_REDEPLOY = ("reconcile_trigger", "git_revision")
_RUN = ("run_id",)

TEMPLATES = {
    # Instances that can be suspended.
    "redis": Template(
        "nubes_redis",
        constant=_NO_ADDRESSES,
        optional=_SIZES | {"cluster_configuration.replicas": [1, 3, 5]},
        lists={"access_configuration.master_access_list": ["192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24"]},
        triggers=_RECONCILE,
        outputs=("host",),
    ),
    "postgres": Template(
        "nubes_postgres",
        constant=_NO_ADDRESSES | _BACKUPS,
        optional=_SIZES | {"backup_configuration.retain": [3, 7, 14], "postgres_conf.max_connections": [100, 200]},
        triggers=_RECONCILE,
        outputs=("host", "read_host"),
    ),
    "kafka": Template(
        "nubes_kafka", constant={"cluster_configuration.replicas": 3}, optional=_SIZES, outputs=("bootstrap_servers",)
    ),
    "mariadb": Template("nubes_mariadb", constant=_NO_ADDRESS | _BACKUPS, optional=_SIZES),
    "mongodb": Template(
        "nubes_mongodb", constant=_NO_ADDRESS | _BACKUPS | {"mongo_configuration.tls": False}, optional=_SIZES
    ),
    "s3": Template("nubes_s3", constant={"display_name": "NAME"}, triggers=_RECONCILE),
    "app": Template(
        "nubes_nodejs",
        constant={"access_configuration.domain": "NAME", "app_configuration.git_path": "https://example.com/a.git"},
        optional=_SIZES | {"json_env": [json.dumps({"MODE": mode}) for mode in ("live", "live\n", "LIVE", "test")]},
        triggers=_REDEPLOY,
    ),
    "vm": Template(
        "nubes_vc_vm_v3",
        constant={
            "vapp_uid": "my-vapp",
            "vm_name": "NAME",
            "ip_space_name": "no-needed",
            "user_public_key": "ssh-rsa A",
        },
        optional={"vm_cpu": [1, 2, 4], "vm_ram": [1, 2, 8]},
        create_only={"image_vm": ["Ubuntu_22-20G", "Debian_13-20G"]},
        lists={"access_port_list": [{"port": "443", "type": "tcp"}, {"port": "53", "type": "udp"}, {"port": "8080"}]},
        triggers=_REDEPLOY,
    ),
    "vdc": Template(
        "nubes_vc_vdc",
        constant={"organization_uid": "stand-org", "provider_vdc": "provider", "network_provider": "network"},
        optional={"cpu_allocated": [40, 80, 120], "mem_allocated": [100, 200, 300]},
        lists={"storage_config": [{"name": name, "size": 100} for name in ("ssd", "sata", "nvme")]},
    ),
    # Instances that cannot.
    "bucket": Template(
        "nubes_s3bucket",
        constant={"s3_user_uid": "my-s3", "bucket_name": "NAME"},
        create_only={"placement": ["HOT", "COLD"]},
    ),
    "zone": Template(
        "nubes_zones_v2", constant={"zone_name": "NAME.example.com"}, triggers=_RECONCILE, outputs=("name_servers[0]",)
    ),
    "host": Template(
        "nubes_dnsrecord",
        constant={"zone_uid": "my-zone", "record_name": "NAME", "record_type": "A"},
        required={"record_input": ["192.0.2.1", "192.0.2.2"]},
        create_only={"record_ttl": [60, 300, 3600]},
        outputs=("record",),
    ),
    "listed_zone": Template(
        "nubes_zones_v2",
        constant={"zone_name": "NAME.example.com"},
        lists={
            "records": [
                {"recordName": "spf", "recordType": "TXT", "recordInput": "text", "recordTTL": 60},
                {"recordName": "www", "recordInput": "192.0.2.1"},
                {"recordName": "shop", "recordType": "CNAME", "recordInput": "www.example.com."},
                {"recordName": "api", "recordInput": "192.0.2.2"},
            ]
        },
    ),
    "edge": Template("nubes_vc_nsxt", constant={"vdc_uid": "stand-vdc"}, optional=_DNS, triggers=_RECONCILE),
    "qos_edge": Template("nubes_vc_nsxt", constant={"vdc_uid": "stand-vdc"}, optional=_DNS | _QOS, triggers=_RECONCILE),
    # Subresources.
    "database": Template(
        "nubes_postgres_database", "db_name", ("postgres_id", "postgres"), create_only={"db_owner": ["app", "etl"]}
    ),
    "user": Template(
        "nubes_postgres_user", "username", ("postgres_id", "postgres"), create_only={"role": ["ddl_user", "app_user"]}
    ),
    "login": Template(
        "nubes_mariadb_user",
        "username",
        ("mariadb_id", "mariadb"),
        create_only={"password": ["First-Passw0rd-1", "Other-Passw0rd-2"]},
    ),
    "topic": Template(
        "nubes_kafka_topic",
        "name_topic",
        ("kafka_id", "kafka"),
        required={"partitions": [1, 3, 6], "replicas": [1, 2, 3]},
    ),
    "record": Template(
        "nubes_zones_v2_record",
        "record_name",
        ("zones_v2_id", "zone"),
        optional={"record_ttl": [60, 300, 3600]},
        lists={"record_input": [{"record": f"192.0.2.{host}"} for host in (1, 2, 3)]},
    ),
    # Modifiers.
    "snat": Template("nubes_vc_nsxt_snat", None, ("nsxt_uid", "edge"), required={"ip_space_name": list(SPARE_SPACES)}),
    "qos_snat": Template(
        "nubes_vc_nsxt_snat", None, ("nsxt_uid", "qos_edge"), required={"ip_space_name": list(SPARE_SPACES)}
    ),
    "network": Template(
        "nubes_vc_nsxt_network",
        None,
        ("nsxt_uid", "edge"),
        required=_QOS,
        optional={"need_enable_avi": [True, False], "virtual_services_count": [1, 2, 3]},
    ),
    "quota": Template(
        "nubes_s3_quota",
        None,
        ("s3_uid", "s3"),
        required={"max_size_gb_per_user": [10, 20, 30]},
        optional={"max_buckets_per_user": [5, 10, 15]},
    ),
    "allocation": Template(
        "nubes_vc_org_ip_allocation",
        None,
        constant={"organization": "stand-org"},
        lists={"vip_configure": [{"name": name, "count": "2"} for name in SPARE_SPACES]},
    ),
    # One-shot operations.
    "restart": Template(
        "nubes_service_operation", None, ("instance_uid", "postgres"), {"operation": "restart"}, triggers=_RUN
    ),
    "reconcile": Template(
        "nubes_service_operation", None, ("instance_uid", "edge"), {"operation": "reconcile"}, triggers=_RUN
    ),
    "rollback": Template(
        "nubes_mongodb_rollback",
        None,
        ("mongodb_id", "mongodb"),
        required={"backup_name": ["monday", "friday"]},
        triggers=_RUN,
    ),
}


def prepare_account(control):
    """Seeds what the templates refer to by name."""
    seed_stand(control, cluster=False)
    control.seed("s3", "my-s3")
    control.seed("vapp", "my-vapp")
    control.seed("zones_v2", "my-zone", {"zoneName": "example.org"})
    control.change("stand-org", {"vIPConfigure": [{"name": IP_SPACE, "count": 3}]})
    # Values are drawn independently, so these rules would fail most applies. A refused job also hides a wrong one.
    control.disable_rules(
        ["addresses_in_use", "database_owner", "free_address", "rollback_backup", "topic_limits", "vdc_capacity"]
    )
