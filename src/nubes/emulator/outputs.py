"""state.out and the vault, worked out from an instance whenever they are read."""

import hashlib
from collections.abc import Callable
from typing import Any

from nubes.emulator import services, subresources
from nubes.emulator.account import Account, Instance

Document = dict[str, Any]

_ZONE = "apps.example.invalid"
_CERTIFICATE_FILES = ("ca.crt", "ca.p12", "ca.password", "user.crt", "user.key", "user.p12", "user.password")
_VAULT_FIELDS = {
    services.MARIADB: ("adminUser", "adminPass"),
    services.REDIS: ("adminPass",),
    services.RABBITMQ: ("adminUser", "adminPass"),
    services.HARBOR: ("adminPass",),
    services.NEXTCLOUD: ("adminPass",),
    services.GITEA: ("adminUser", "adminPass"),
    services.AKHQ: ("adminUser", "adminPass"),
    services.OPENBAO: ("unsealKey_1", "unsealKey_2", "unsealKey_3"),
}


def outputs(account: Account, instance: Instance) -> Document:
    monitoring = {name: f"https://monitoring.{_ZONE}/{name}/{instance.uid}" for name in ("logs", "resourceMetrics")}
    out: Document = {"instanceUid": instance.uid, "monitoring": monitoring}
    if domain := instance.get("domain") or instance.get("accessConfiguration.domain"):
        out["connectionUrl"] = f"https://{domain}" if "." in domain else f"https://{domain}.{_ZONE}"
    if instance.service_id == services.S3:
        monitoring_s3 = {"s3ceph": {"url": f"https://monitoring.{_ZONE}/s3/{instance.uid}"}}
        out["monitoring"] = monitoring | monitoring_s3
    if particular := _PARTICULAR.get(instance.service_id):
        out |= particular(account, instance)
    return out | subresources.collections(account, instance) | instance.outputs


def vault(account: Account, instance: Instance) -> Document:
    secrets: Document = {
        name: "admin" if name == "adminUser" else _secret(instance, name)
        for name in _VAULT_FIELDS.get(instance.service_id, ())
    }
    passwords = instance.passwords
    if instance.service_id == services.S3:
        passwords = {s3_user(instance): _secret(instance, "s3")} | passwords
    if passwords or instance.service_id in (services.POSTGRES, services.CLICKHOUSE):
        upper = account.switches["vault_user_case"] == "upper"
        secrets["users"] = {name.upper() if upper else name: {"password": word} for name, word in passwords.items()}
    if instance.service_id == services.KAFKA:
        for name, entry in secrets.get("users", {}).items():
            entry.update((file, _secret(instance, name + file)) for file in _CERTIFICATE_FILES)
    if instance.service_id == services.DUMMY and instance.get("bodymessage"):
        secrets["bodymessage"] = instance.get("bodymessage")
    return secrets | instance.vault


def s3_user(instance: Instance) -> str:
    return f"s3-{instance.uid[:8]}"


def _secret(instance: Instance, name: str) -> str:
    return "s" + hashlib.sha256(f"{instance.uid}/{name}".encode()).hexdigest()[:23]


def _internal(instance: Instance, host: str) -> str:
    return f"{host}.ns-{instance.uid[:8]}.svc.cluster.local"


def _address(instance: Instance, index: int = 0) -> str:
    return f"203.0.113.{1 + (int(instance.uid[:4], 16) + index) % 254}"


def _public(instance: Instance, host: str) -> Document:
    return {"fqdn": f"{host}.ns-{instance.uid[:8]}.{_ZONE}", "ip": _address(instance)}


def _external(instance: Instance, role: str = "master") -> Document:
    if instance.get(f"accessConfiguration.{role}IpSpace") in (None, "", services.NO_ADDRESS):
        return {"fqdn": "", "ip": ""}
    return _public(instance, "write" if role == "master" else "read")


def _postgres(account: Account, instance: Instance) -> Document:
    master, slave = _internal(instance, "postgresqlk8s-master"), _internal(instance, "postgresqlk8s-repl")
    if account.switches["postgres_outputs"] == "current":
        return {"internalMaster": master, "internalSlave": slave, "externalMaster": _external(instance)["fqdn"]}
    return {
        "internalConnect": {"master": master.removesuffix("cluster.local"), "slave": slave},
        "externalConnect": {role: _external(instance, role) for role in ("master", "slave")},
        "adminUser": "admin",
        "adminPass": _secret(instance, "adminPass"),
    }


def _mariadb(_: Account, instance: Instance) -> Document:
    out: Document = {"internalConnect": {"master": _internal(instance, "mariadb")}}
    external = _external(instance)
    if external["fqdn"]:
        out["externalConnect"] = {"master": {"dns": external["fqdn"], "ip": external["ip"], "port": 3306}}
    return out


def _rabbitmq(_: Account, instance: Instance) -> Document:
    endpoints = {"admin": _public(instance, "admin"), "master": _external(instance)}
    external = {name: endpoint for name, endpoint in endpoints.items() if endpoint["fqdn"]}
    return {"internalConnect": _internal(instance, "rabbitmqk8s"), "externalConnect": external}


def _kafka(_: Account, instance: Instance) -> Document:
    external = instance.get("accessConfiguration.allocationExternal")

    def endpoint(host: str) -> Document:
        return {"fqdn": _public(instance, host)["fqdn"] if external else _internal(instance, host), "port": 9093}

    names = [f"broker-{number + 1}" for number in range(instance.get("clusterConfiguration.replicas") or 1)]
    connect = {"bootstrap": endpoint("bootstrap"), "brokers": {name: endpoint(name) for name in names}}
    return {"internalConnect": {} if external else connect, "externalConnect": connect if external else {}}


def _clickhouse(_: Account, instance: Instance) -> Document:
    hosts = {"local": _internal(instance, "clickhousek8s"), "external": _external(instance)["fqdn"]}
    return {
        f"{place}ConnectionUrl{protocol}": host and f"{protocol.lower()}://{host}:{port}"
        for place, host in hosts.items()
        for protocol, port in (("Http", 8123), ("Tcp", 9000))
    }


def _record(account: Account, instance: Instance) -> Document:
    zone = account.find(instance.get("zoneUid"))
    name = instance.get("recordName")
    return {"record": f"{name}.{zone.get('zoneName')}" if zone else name}


def _cluster(_: Account, instance: Instance) -> Document:
    return {"kubernetesApiAddress": _address(instance), "ingressAddress": _address(instance, 1)}


_PARTICULAR: dict[int, Callable[[Account, Instance], Document]] = {
    services.POSTGRES: _postgres,
    services.KAFKA: _kafka,
    services.CLICKHOUSE: _clickhouse,
    services.RECORD: _record,
    services.CLUSTER: _cluster,
    services.MANAGEMENT_CLUSTER: _cluster,
    services.MARIADB: _mariadb,
    services.REDIS: lambda _, it: {"internalConnect": {"master": _internal(it, "redis")}},
    services.MONGODB: lambda _, it: {
        "internalConnect": _internal(it, "mongodb"),
        "externalConnect": _external(it)["fqdn"],
    },
    services.RABBITMQ: _rabbitmq,
    services.S3: lambda _, it: {
        "urlConnect": "https://s3.example.invalid",
        "isTrial": not any(code.startswith("max") for code in it.params),
    },
    services.ZONE: lambda _, it: {
        "dnsServers": ["ns3.ngcloud.ru", "ns4.ngcloud.ru"],
        "zoneSerial": 2026010101,
        "zoneSoaServer": "ns3.ngcloud.ru",
    },
    services.NEXTCLOUD: lambda _, it: {"namespace": f"ns-{it.uid[:8]}"},
    services.LLM: lambda _, it: {"connectionUrl": "https://llm.example.invalid"},
}
