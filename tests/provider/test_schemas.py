"""The schema as Terraform sees it, against what configurations of the Go provider rely on."""

import pytest

from tests.support import Workspace, private_environment

INSTANCES = """
    dummy template s3 s3bucket vc_org vc_vdc vc_nsxt vcexternalip vapp vc_vm_v3 vc_vdc_group nextcloud superset harbor
    k8s_velero flask postgres redis mongodb rabbitmq lucee nodejs pgadmin http gitea zones_v2 dnsrecord mariadb kafka
    akhq clickhouse vc_mgmt_sthutrval_cluster valo_tenant k8s_sthutrval_cluster k8s_openbao llm_ai
"""
SUBRESOURCES = """
    clickhouse_database clickhouse_user k8s_openbao_kv k8s_openbao_policy k8s_openbao_secrets k8s_sthutrval_cluster_user
    kafka_topic kafka_user llm_ai_secrets llm_ai_team mariadb_database mariadb_user mongodb_backup mongodb_user
    nextcloud_backup postgres_backup postgres_database postgres_user s3_sub_user vc_org_user vc_vdc_group_vdc
    zones_v2_record
"""
OTHERS = "vc_org_ip_allocation vc_nsxt_snat mongodb_rollback service_operation vc_nsxt_network s3_quota"

# name:type:mode, with the Go provider's modes. R is required, O optional, C computed, D optional and computed.
LIMITS = "operation_timeout:string:O log_level:string:O"
FLAGS = "adopt_existing_on_create:bool:D keep_on_destroy:bool:D"
INSTANCE = f"""
    id:string:C resource_name:string:R {LIMITS} {FLAGS}
    state_params:map:C state_out:map:C state_params_flat:map:C state_out_flat:map:C
    vault_secrets:map:C vault_url:string:C vault_user_path:string:C vault_fields:list:C
"""
SUBRESOURCE = f"id:string:C {LIMITS} {FLAGS} skip_missing_on_delete:bool:D"
RECONCILED = f"{INSTANCE} reconcile_trigger:string:O"
FROZEN = f"{RECONCILED} suspend_on_destroy:bool:D"
MODIFIER = "id:string:C keep_on_destroy:bool:D"
TABLES = {
    "vc_vdc": f"""{FROZEN}
        organization_uid:string:O provider_vdc:string:R network_provider:string:R cpu_allocated:number:D
        cpu_guaranteed:number:D mem_allocated:number:D storage_config:string:D suffix_name:string:D
    """,
    "vc_nsxt": f"""{RECONCILED}
        vdc_type:string:D vdc_uid:string:O vdc_group_uid:string:O need_enable_avi:bool:D virtual_services_count:number:D
        qos_profile:string:D ip_space_name:string:D
        routed_net_configuration:object:R .ip_addr_pool:string:D .main_dns:string:D .second_dns:string:D
    """,
    "vc_org_ip_allocation": f"{MODIFIER} organization:string:R vip_configure:string:R",
    "vc_nsxt_snat": f"{MODIFIER} nsxt_uid:string:R ip_space_name:string:R",
    "k8s_sthutrval_cluster": f"""{FROZEN}
        startup_configuration:object:R .vdc_uid:string:R .nsxt_uid:string:R .cluster_name:string:D .ex_logging:bool:D
        .ex_monitoring:bool:D .ex_local_csi:bool:D .ex_vip:bool:D .ex_update:bool:D .ex_ingress:bool:D
        .ex_named_csi:bool:D
        cluster_configuration:object:R .app_version:string:D
        control_plane_configuration:object:R .count:number:D .sizing_disk:number:D .sizing_policy:string:D
        access_configuration:object:R .need_external_address_api:bool:D .need_external_address_ingress:bool:D
        .access_ip_list_api:string:D .access_ip_list_ingress:string:D
        worker_configuration:string:D
    """,
    "postgres": f"""{FROZEN}
        startup_configuration:object:R .resource_realm:string:D
        cluster_configuration:object:R .cpu:number:D .memory:number:D .disk:number:D .replicas:number:D
        access_configuration:object:R .master_ip_space:string:R .slave_ip_space:string:R .master_access_list:string:D
        .slave_access_list:string:D
        postgres_configuration:object:R .version:string:D .ssl_required:bool:D .pooler_master:bool:D
        .pooler_slave:bool:D
        postgres_conf:object:R .log_connections:string:D .log_disconnections:string:D .max_connections:number:D
        backup_configuration:object:R .s3_uid:string:D .schedule:string:D .retain:number:D .increment_count:number:D
        autoscale_configuration:object:R .enabled:bool:D .percent:number:D .quota:number:D .schedule:number:D
        mtls_configuration:object:O .type:string:D .duration_ca:number:D .duration_server:number:D .cert_ca:string:O
        .cert_server:string:O .refresh_cert:bool:D
    """,
    "postgres_user": f"""{SUBRESOURCE}
        postgres_id:string:R username:string:R role:string:R mtls_access:bool:D password:string:C
    """,
    "postgres_database": f"{SUBRESOURCE} postgres_id:string:R db_name:string:R db_owner:string:R",
    "s3bucket": f"""{INSTANCE}
        s3_user_uid:string:O bucket_name:string:R max_size:string:D placement:string:D read_all:bool:D list_all:bool:D
        cors_all:bool:D
    """,
    "service_operation": "id:string:C instance_uid:string:R operation:string:R run_id:string:R params:map:O",
    "mongodb_rollback": f"""
        id:string:C mongodb_id:string:R run_id:string:R backup_name:string:R {LIMITS} adopt_existing_on_create:bool:D
    """,
}
ADDED = {"status", "desired_state", "state_out_secrets", "delete_s3_bucket", "operation_timeout", "log_level"}
ADDED |= {"state_params_secrets", "unfinished_create"}
ADDED |= {"host", "read_host", "external_host", "api_address", "ingress_address", "allow_replace"}
_MODES = {("required",): "R", ("optional",): "O", ("computed",): "C", ("optional", "computed"): "D"}


@pytest.fixture(scope="module")
def schemas(tmp_path_factory, default_binary, mirror):
    folder = tmp_path_factory.mktemp("schemas")
    terraform = Workspace(default_binary, folder, private_environment(folder / "home", mirror))
    (provider,) = terraform.run("providers", "schema", "-json").json()["provider_schemas"].values()
    found = provider["resource_schemas"].items()
    return {name.removeprefix("nubes_"): dict(flattened(schema["block"])) for name, schema in found}


def flattened(block, prefix=""):
    assert "block_types" not in block, "objects are written x = { ... }"
    for name, attribute in block["attributes"].items():
        yield prefix + name, attribute
        if nested := attribute.get("nested_type"):
            assert nested["nesting_mode"] == "single"
            yield from flattened(nested, f"{name}.")


def described(attribute):
    type_ = attribute.get("type", "object")
    if isinstance(type_, list):
        type_, element = type_
        assert element == "string"
    return type_, _MODES[tuple(mode for mode in ("required", "optional", "computed") if attribute.get(mode))]


def table(text):
    rows, holder = {}, None
    for name, type_, mode in (row.split(":") for row in text.split()):
        holder = holder if name.startswith(".") else name
        rows[holder + name if name.startswith(".") else name] = type_, mode
    return rows


def test_the_62_types_and_two_more(schemas):
    assert sorted(schemas) == sorted(f"{INSTANCES} {SUBRESOURCES} {OTHERS}".split())


@pytest.mark.parametrize("name", TABLES)
def test_attributes(schemas, name):
    ours, theirs = {path: described(each) for path, each in schemas[name].items()}, table(TABLES[name])
    assert ours.keys() - theirs.keys() <= ADDED
    for path, (type_, mode) in theirs.items():
        is_parameter = path not in table(f"{FROZEN} params:map:O")
        has_required_field = any(other.startswith(f"{path}.") and row[1] == "R" for other, row in theirs.items())
        # What is left out keeps its live value, and an object whose fields all have defaults may be left out.
        if (mode == "O" and is_parameter) or (type_ == "object" and not has_required_field):
            mode = "D"
        assert (path, *ours[path]) == (path, type_, mode)


def test_common_attributes(schemas):
    for names, common in ((INSTANCES, INSTANCE), (SUBRESOURCES, SUBRESOURCE)):
        for name in names.split():
            assert {path: described(schemas[name][path]) for path in table(common)} == table(common), name
    for name in SUBRESOURCES.split():
        parent = max((each for each in INSTANCES.split() if name.startswith(f"{each}_")), key=len)
        assert described(schemas[name][f"{parent}_id"]) == ("string", "R")
    assert sum("suspend_on_destroy" in each for each in schemas.values()) == 27
    assert not any({"resume_if_exists", "delete_mode"} & each.keys() for each in schemas.values())


def test_names_that_break_the_rule(schemas):
    assert "v_ip_configure" in schemas["vc_org"]
    assert described(schemas["lucee"]["cluster_configuration.cpu"])[0] == "string"
    assert described(schemas["nextcloud_backup"]["startup_configuration"])[0] == "string"


def test_what_is_sensitive(schemas):
    sensitive = {f"{name}.{path}" for name in schemas for path, each in schemas[name].items() if each.get("sensitive")}
    maps = ("vault_secrets", "state_out_secrets", "state_params_secrets")
    outputs = {f"{name}.{path}" for name in INSTANCES.split() for path in maps}
    generated = {f"{name}_user.password" for name in ("postgres", "clickhouse", "kafka", "mongodb")}
    environments = {f"{name}.json_env" for name in ("flask", "lucee", "nodejs", "http")}
    secrets = environments | {
        "pgadmin.password",
        "mariadb_user.password",
        "k8s_openbao_secrets.secret_data",
        "vc_vm_v3.cloud_init",
        "clickhouse.clickhouse_files_configuration",
        "dummy.array_map_fixed_example",
    }
    nested = {"dummy.map_example.secret", "dummy.map_fixed.param1"}
    write_only = {f"{name}_wo" for name in secrets}
    assert sensitive == outputs | generated | secrets | nested | write_only
