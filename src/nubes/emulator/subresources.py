"""Users, databases, topics, records and the like: operations on a parent that keep a collection in it."""

from collections.abc import Iterator
from typing import Any

from nubes.catalog.model import Operation
from nubes.catalog.resource_types import SubresourceType
from nubes.emulator import services
from nubes.emulator.account import Account, Instance, Params
from nubes.emulator.echo import echo
from nubes.emulator.errors import JobFailed
from nubes.emulator.params import as_text

# The collections that clients have seen. The names of all others are guesses.
_SEEN = {
    (services.POSTGRES, "user"), (services.POSTGRES, "database"),
    (services.CLICKHOUSE, "user"), (services.CLICKHOUSE, "database"), (services.MONGODB, "backup"),
}  # fmt: skip


def run(account: Account, parent: Instance, spec: Operation, values: Params) -> None:
    subresource = account.subresource_types(parent.service_id)[spec.subresource or ""]
    role = next((role for role, operation in subresource.operations.items() if operation.name == spec.name), None)
    if is_record(subresource):
        _change_records(account, parent, role, values)
        return
    items = parent.items(subresource.name)
    entries = dict(_entries(account, parent, subresource, values))
    for key in entries:
        if role == "create" and key in items:
            raise JobFailed(f"{subresource.name} '{key}' уже существует (already exists)")
        if role != "create" and key not in items:
            raise JobFailed(f"{subresource.name} '{key}' не найден (not found)")
    for key, item in entries.items():
        if role == "delete":
            remove(parent, subresource, key)
        elif role == "create":
            items[key] = item
            if subresource.name in ("user", "sub_user") and "email" not in item:
                parent.passwords[key] = item.get("password") or account.letters(20)
        elif role == "modify":
            if item.get("needFullUpdateSecret") is False:
                item["secretData"] = items[key].get("secretData", {}) | item.get("secretData", {})
            items[key] = items[key] | item


def is_record(subresource: SubresourceType) -> bool:
    return (subresource.service.id, subresource.name) == (services.ZONE, "record")


def remove(parent: Instance, subresource: SubresourceType, key: str) -> None:
    del parent.items(subresource.name)[key]
    if subresource.name in ("user", "sub_user"):
        parent.passwords.pop(key, None)
    if (subresource.service.id, subresource.name) == (services.OPENBAO, "kv"):
        secrets = parent.items("secrets")
        parent.subresources["secrets"] = {path: item for path, item in secrets.items() if item["kvName"] != key}


def _entries(
    account: Account, parent: Instance, subresource: SubresourceType, values: Params
) -> Iterator[tuple[str, Params]]:
    """Yields the key and the values of each item that an operation names. It may name several, in an array."""
    if not subresource.key:
        name = f"{subresource.name}-{account.letters(8)}"
        yield name, {"name": name} | values
    elif subresource.service.id == services.VDC_GROUP:
        if "vdcName" in values:
            members = parent.items(subresource.name).items()
            yield next((uid for uid, item in members if item["vdcName"] == values["vdcName"]), values["vdcName"]), {}
        else:
            vdc = account.find(values["vdcUid"])
            yield values["vdcUid"].lower(), values | {"vdcName": vdc.name if vdc else ""}
    elif isinstance(several := values.get(subresource.key[0]), list):
        for entry in several:
            item = entry if isinstance(entry, dict) else values | {subresource.key[0]: entry}
            yield as_text(next(iter(entry.values()), "") if isinstance(entry, dict) else entry), item
    else:
        yield "/".join(as_text(values.get(code, "")) for code in subresource.key), dict(values)


def collections(account: Account, parent: Instance) -> dict[str, Any]:
    """The collections as state.out shows them."""
    shape = account.switches["collections"]
    shown: dict[str, Any] = {}
    for subresource in account.subresource_types(parent.service_id).values():
        if is_record(subresource) or (shape == "absent" and (subresource.service.id, subresource.name) not in _SEEN):
            continue
        params = [attribute.param for attribute in subresource.attributes.values()]
        switches = account.switches | {"empty_values": "kept"}
        items = {
            key: echo(params, item, switches) for key, item in parent.subresources.get(subresource.name, {}).items()
        }
        if shape == "bare" and len(subresource.key) < 2:
            items = {key: {} for key in items}
        shown[subresource.collection] = list(items.values()) if shape == "listed" else items
    return shown


def record_name(zone: Instance, name: str) -> str:
    """The name relative to the zone, as records are compared."""
    return name.lower().removesuffix(".").removesuffix(f".{zone.get('zoneName')}".lower())


def _change_records(account: Account, zone: Instance, role: str | None, values: Params) -> None:
    name = values["recordName"]
    records = zone.params.get("records", [])
    others = [record for record in records if record_name(zone, record["recordName"]) != record_name(zone, name)]
    if role != "create" and len(others) == len(records):
        raise JobFailed(f"record '{name}' не найден (not found)")
    if account.switches["record_names"] == "suffixed":
        name = f"{name}.{zone.get('zoneName')}"
    shared = {"recordName": name, "recordType": values.get("recordType"), "recordTTL": values.get("recordTTL")}
    new = [shared | {"recordInput": entry["record"]} for entry in values.get("recordInput", [])]
    kept = records if role == "create" else others
    account.set_params(zone, zone.params | {"records": kept + [record for record in new if record not in kept]})
