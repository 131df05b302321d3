"""The resource types and attributes that configurations written for the Go provider rely on."""

import pytest

from nubes.catalog.names import attribute_name
from nubes.catalog.resource_types import ModifierType, OperationType, SubresourceType

INSTANCES = {
    1: "dummy", 2: "template", 12: "s3", 13: "s3bucket", 19: "vc_org", 21: "vc_vdc", 22: "vc_nsxt", 25: "vcexternalip",
    26: "vapp", 28: "vc_vm_v3", 29: "vc_vdc_group", 50: "nextcloud", 81: "superset", 82: "harbor", 86: "k8s_velero",
    89: "flask", 90: "postgres", 91: "redis", 92: "mongodb", 93: "rabbitmq", 94: "lucee", 95: "nodejs", 96: "pgadmin",
    98: "http", 99: "gitea", 109: "zones_v2", 111: "dnsrecord", 115: "mariadb", 116: "kafka", 119: "akhq",
    120: "clickhouse", 148: "vc_mgmt_sthutrval_cluster", 149: "valo_tenant", 150: "k8s_sthutrval_cluster",
    151: "k8s_openbao", 163: "llm_ai",
}  # fmt: skip
SUBRESOURCE_KEYS = {
    "clickhouse_database": "dbName", "clickhouse_user": "username", "k8s_openbao_kv": "kvName",
    "k8s_openbao_policy": "policyName", "k8s_openbao_secrets": "kvName secretPath",
    "k8s_sthutrval_cluster_user": "admins", "kafka_topic": "nameTopic", "kafka_user": "username",
    "llm_ai_secrets": "keyName", "llm_ai_team": "teamName", "mariadb_database": "dbName", "mariadb_user": "username",
    "mongodb_backup": "backupName", "mongodb_user": "username", "nextcloud_backup": "", "postgres_backup": "",
    "postgres_database": "dbName", "postgres_user": "username", "s3_sub_user": "subUserName", "vc_org_user": "admins",
    "vc_vdc_group_vdc": "vdcUid", "zones_v2_record": "recordName",
}  # fmt: skip

# Every attribute: its type, then whether it is required, its default or what it refers to, and whether it is fixed.
ATTRIBUTES = {
    "vc_vdc": """
        organization_uid string ->19 fixed
        provider_vdc string required fixed
        network_provider string required fixed
        cpu_allocated number =80
        cpu_guaranteed number =0 fixed
        mem_allocated number =200
        storage_config string
        suffix_name string random fixed
    """,
    "vc_nsxt": """
        vdc_type string =vdc fixed
        vdc_uid string ->21 fixed
        vdc_group_uid string ->29 fixed
        need_enable_avi bool =false
        virtual_services_count number =1
        qos_profile string
        ip_space_name string
        routed_net_configuration.ip_addr_pool string =10.10.102.0/24 fixed
        routed_net_configuration.main_dns string =81.22.46.22
        routed_net_configuration.second_dns string =185.247.187.77
    """,
    "vc_org_ip_allocation": "vip_configure string required",
    "vc_nsxt_snat": "ip_space_name string required",
    "vc_nsxt_network": """
        need_enable_avi bool
        virtual_services_count number
        qos_profile string
    """,
    "s3_quota": """
        max_size_gb_per_user number
        max_objects_per_bucket number
        max_buckets_per_user number
    """,
    "k8s_sthutrval_cluster": """
        startup_configuration.vdc_uid string required ->21 fixed
        startup_configuration.nsxt_uid string required ->22 fixed
        startup_configuration.cluster_name string random fixed
        startup_configuration.ex_logging bool =true fixed
        startup_configuration.ex_monitoring bool =true fixed
        startup_configuration.ex_local_csi bool =true fixed
        startup_configuration.ex_vip bool =true fixed
        startup_configuration.ex_update bool =true fixed
        startup_configuration.ex_ingress bool =true fixed
        startup_configuration.ex_named_csi bool =true fixed
        cluster_configuration.app_version string =2.14.0
        control_plane_configuration.count number =1
        control_plane_configuration.sizing_disk number =50
        control_plane_configuration.sizing_policy string
        access_configuration.need_external_address_api bool =true
        access_configuration.need_external_address_ingress bool =true
        access_configuration.access_ip_list_api string =[]
        access_configuration.access_ip_list_ingress string =[]
        worker_configuration string
    """,
    "postgres": """
        startup_configuration.resource_realm string =k8s-4-ext-nubes-ru fixed
        cluster_configuration.cpu number =500
        cluster_configuration.memory number =512
        cluster_configuration.disk number =10
        cluster_configuration.replicas number =1
        access_configuration.master_ip_space string required
        access_configuration.slave_ip_space string required
        access_configuration.master_access_list string =[]
        access_configuration.slave_access_list string =[]
        postgres_configuration.version string =17
        postgres_configuration.ssl_required bool =true
        postgres_configuration.pooler_master bool =false
        postgres_configuration.pooler_slave bool =false
        postgres_conf.log_connections string =off
        postgres_conf.log_disconnections string =off
        postgres_conf.max_connections number =100
        backup_configuration.s3_uid string ->12
        backup_configuration.schedule string =0 0 * * *
        backup_configuration.retain number =7
        backup_configuration.increment_count number =0
        autoscale_configuration.enabled bool =false
        autoscale_configuration.percent number =10
        autoscale_configuration.quota number =100
        autoscale_configuration.schedule number =0
        mtls_configuration.type string =off
        mtls_configuration.duration_ca number =175200
        mtls_configuration.duration_server number =43800
        mtls_configuration.cert_ca string
        mtls_configuration.cert_server string
        mtls_configuration.refresh_cert bool =false
    """,
    "postgres_user": """
        username string required fixed
        role string required fixed
        mtls_access bool =false fixed
    """,
    "postgres_database": """
        db_name string required fixed
        db_owner string required fixed
    """,
    "s3bucket": """
        s3_user_uid string ->12 fixed
        bucket_name string required fixed
        max_size string =-1 fixed
        placement string =HOT fixed
        read_all bool =false fixed
        list_all bool =false fixed
        cors_all bool =false fixed
    """,
    "mongodb_rollback": "backup_name string required fixed",
}


def terraform_type(param):
    if param.is_integer:
        return "number"
    return "bool" if param.type == "boolean" else "string"


def describe(spec):
    param = spec.param
    traits = {
        "required": spec.required,
        f"={param.default}": param.default,
        "random": param.random_default is not None,
        f"->{param.ref}": param.ref,
        "fixed": spec.create_only,
    }
    return " ".join([spec.name, terraform_type(param), *(word for word, holds in traits.items() if holds)])


def of_class(catalog, kind_class):
    return {
        name.removeprefix("nubes_"): kind
        for name, kind in catalog.resource_types.items()
        if isinstance(kind, kind_class)
    }


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("needEnableAVI", "need_enable_avi"),
        ("s3Uid", "s3_uid"),
        ("s3UserUid", "s3_user_uid"),
        ("certCA", "cert_ca"),
        ("recordTTL", "record_ttl"),
        ("minStr1", "min_str1"),
        ("log_connections", "log_connections"),
        ("vIPConfigure", "v_ip_configure"),
        ("deleteS3Bucket", "delete_s3_bucket"),
    ],
)
def test_attribute_name(code, name):
    assert attribute_name(code) == name


def test_instance_types(catalog):
    found = {service_id: kind.type_name for service_id, kind in catalog.instances.items()}
    assert found == {service_id: f"nubes_{name}" for service_id, name in INSTANCES.items()}
    assert sum(kind.offers("suspend") for kind in catalog.instances.values()) == 27


def test_subresource_types_and_their_keys(catalog):
    assert {name: " ".join(kind.key) for name, kind in of_class(catalog, SubresourceType).items()} == SUBRESOURCE_KEYS


def test_modifier_and_action_types(catalog):
    modifiers = {
        name: (kind.parent_attribute, kind.definition.delete_strategy, kind.definition.idempotency)
        for name, kind in of_class(catalog, ModifierType).items()
    }
    assert modifiers == {
        "vc_org_ip_allocation": ("organization", "inverse", "check_before_run"),
        "vc_nsxt_snat": ("nsxt_uid", "inverse", "check_before_run"),
        "vc_nsxt_network": ("nsxt_uid", "inverse", "check_before_run"),
        "s3_quota": ("s3_uid", "noop_warn", "check_before_run"),
    }
    assert list(of_class(catalog, OperationType)) == ["mongodb_rollback"]


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_attributes(catalog, name):
    expected = sorted(line.strip() for line in ATTRIBUTES[name].strip().splitlines())
    assert sorted(map(describe, catalog.resource_types[f"nubes_{name}"].attributes.values())) == expected


def test_an_object_is_required_only_for_a_required_field(catalog):
    groups = catalog.resource_types["nubes_postgres"].objects.values()
    assert [group.attribute for group in groups if group.required] == ["access_configuration"]


def test_corrections_keep_every_name_and_type_and_require_nothing_new(catalog, uncorrected):
    for name, before in uncorrected.resource_types.items():
        after = catalog.resource_types[name]
        assert after.attributes.keys() == before.attributes.keys()
        for path, spec in after.attributes.items():
            fact = before.attributes[path]
            assert (spec.name, terraform_type(spec.param)) == (fact.name, terraform_type(fact.param))
            assert fact.required or not spec.required, f"{name}.{spec.name}"


def test_users_whose_password_the_platform_generates(catalog):
    found = {name for name, kind in of_class(catalog, SubresourceType).items() if kind.generates_password}
    assert found == {"postgres_user", "clickhouse_user", "kafka_user", "mongodb_user"}


@pytest.mark.parametrize(
    ("name", "replaced_by"),
    [
        ("postgres_database", ["db_name", "db_owner"]),
        ("kafka_topic", ["name_topic"]),
        ("k8s_openbao_secrets", ["kv_name", "secret_path"]),
        ("llm_ai_secrets", ["key_name", "team_name"]),
        ("vc_vdc_group_vdc", ["vdc_uid"]),
    ],
)
def test_what_replaces_a_subresource(catalog, name, replaced_by):
    kind = catalog.resource_types[f"nubes_{name}"]
    assert [spec.name for spec in kind.attributes.values() if kind.forces_replacement(spec)] == replaced_by
