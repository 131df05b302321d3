"""Sound blocks of databases, queues, DNS and the other services. Each takes the arguments that a case changes."""

import json

from tests.advisor.rules.world import access
from tests.support.standin import Ref

CLOSED = {"master_ip_space": "no-needed"}
BACKUP = {"s3_uid": "my-s3"}
DELETE = {"suspend_on_destroy": False, "keep_on_destroy": False}


def instance(world, service, name, defaults, arguments):
    return world.add(f"nubes_{service}.{name}", **{"resource_name": name} | defaults | arguments)


def item(world, kind, name, parent, defaults, arguments):
    """`parent` is a reference, or the name of an instance of the account."""
    service = next(each for each in world.catalog.resource_types.values() if each.type_name == f"nubes_{kind}")
    return world.add(f"nubes_{kind}.{name}", **{service.parent_attribute: parent} | defaults | arguments)


def key(reference, attribute):
    return Ref(reference.address, attribute)


def user(world, name="app", parent=None, **arguments):
    defaults = {"username": name, "role": "ddl_user"}
    return key(item(world, "postgres_user", name, parent or world.postgres(), defaults, arguments), "username")


def database(world, owner, name="orders", parent=None, **arguments):
    defaults = {"db_name": name, "db_owner": owner}
    return item(world, "postgres_database", name, parent or Ref("nubes_postgres.db"), defaults, arguments)


def mariadb(world, **arguments):
    return instance(
        world, "mariadb", "maria", {"access_configuration": CLOSED, "backup_configuration": BACKUP}, arguments
    )


def clickhouse(world, **arguments):
    defaults = {"access_configuration": CLOSED, "backup_configuration": BACKUP}
    return instance(world, "clickhouse", "click", defaults, arguments)


def sql_database(world, service, parent, name="shop", **arguments):
    return item(world, f"{service}_database", name, parent, {"db_name": name}, arguments)


def sql_user(world, service, parent, granted, name="app", **arguments):
    """It waits for each of its databases that the configuration has."""
    field = "dbname" if service == "mariadb" else "dbName"
    waits = [address for each in granted if (address := f"nubes_{service}_database.{each}") in world.config]
    defaults = {"username": name, "db_name": json.dumps([{field: each} for each in granted]), "depends_on": waits}
    return item(world, f"{service}_user", name, parent, defaults, arguments)


def mongodb(world, **arguments):
    defaults = {"access_configuration": CLOSED, "backup_configuration": BACKUP, "mongo_configuration": {"tls": True}}
    return instance(world, "mongodb", "mongo", defaults, arguments)


def rabbitmq(world, **arguments):
    return instance(world, "rabbitmq", "queue", {"access_configuration": CLOSED}, arguments)


def redis(world, name="cache", **arguments):
    return instance(world, "redis", name, {"access_configuration": access()}, arguments)


def kafka(world, brokers=1, name="events", **arguments):
    return instance(world, "kafka", name, {"cluster_configuration": {"replicas": brokers}}, arguments)


def topic(world, parent, name="orders", **arguments):
    return item(world, "kafka_topic", name, parent, {"name_topic": name, "partitions": 3, "replicas": 1}, arguments)


def kafka_user(world, parent, topic_name, **arguments):
    defaults = {"username": "reader", "name_topic": topic_name, "operations": '["Read"]'}
    return item(world, "kafka_user", "reader", parent, defaults, arguments)


def zone(world, name="zone", **arguments):
    return instance(world, "zones_v2", name, {"zone_name": "example.com"}, arguments)


def record(world, parent, record_type, value, name="www", **arguments):
    defaults = {"record_name": name, "record_type": record_type, "record_input": json.dumps([{"record": value}])}
    return item(world, "zones_v2_record", name, parent, defaults, arguments)


def dns_record(world, parent, name="api", **arguments):
    defaults = {"zone_uid": parent, "record_name": name, "record_type": "A", "record_input": "192.0.2.1"}
    return instance(world, "dnsrecord", name, defaults, arguments)


def openbao(world, **arguments):
    return instance(world, "k8s_openbao", "bao", {"domain": "bao"}, arguments)


def engine(world, parent, name="app"):
    return key(item(world, "k8s_openbao_kv", name, parent, {"kv_name": name}, {}), "kv_name")


def secret(world, parent, engine_name, **arguments):
    defaults = {"kv_name": engine_name, "secret_path": "api", "secret_data": '{"token": "swordfish-1"}'}
    return item(world, "k8s_openbao_secrets", "api", parent, defaults, arguments)


def llm(world, name="models"):
    return instance(world, "llm_ai", name, {}, {})


def team(world, parent, name="backend", **arguments):
    defaults = {"team_name": name, "models": '["gpt-oss-120b"]'}
    return key(item(world, "llm_ai_team", name, parent, defaults, arguments), "team_name")


def api_key(world, parent, team_name, **arguments):
    defaults = {"key_name": "ci", "team_name": team_name, "models": '["gpt-oss-120b"]'}
    return item(world, "llm_ai_secrets", "ci", parent, defaults, arguments)


def vdc(world, name, org="my-org", **arguments):
    defaults = {
        "organization_uid": org,
        "provider_vdc": "pvdc-2.8",
        "network_provider": "network",
        "storage_config": '[{"name": "SSD", "size": 300}]',
    }
    return instance(world, "vc_vdc", name, defaults, arguments)


def group(world, primary):
    return instance(world, "vc_vdc_group", "group", {"vdc_uid": primary}, {})


def member(world, parent, joining):
    return item(world, "vc_vdc_group_vdc", "second", parent, {"vdc_uid": joining}, {})


def nextcloud_backup(world, parent, velero="velero", name="nightly"):
    settings = json.dumps({"veleroUid": velero})
    return item(world, "nextcloud_backup", name, parent, {"startup_configuration": settings}, {})


def operation(world, parent, name, **params):
    return world.add("nubes_service_operation.run", instance_uid=parent, operation=name, run_id="1", params=params)
