"""Rules of DNS zones and records."""

import ipaddress
import re

from nubes.emulator.rules.registry import Change, rule
from nubes.emulator.services import RECORD, ZONE

_HOST = r"[^\s]+"
_SHAPES = {
    "CNAME": _HOST, "NS": _HOST, "PTR": _HOST,
    "MX": rf"\d+ +{_HOST}", "SRV": rf"\d+ +\d+ +\d+ +{_HOST}", "SSHFP": r"\d+ +\d+ +[0-9a-fA-F]+",
}  # fmt: skip


@rule("A zone exists once, and a SLAVE zone has masters.", ZONE, on="create")
def new_zone(change: Change) -> str | None:
    name = str(change.get("zoneName"))
    if any(str(zone.get("zoneName")).lower() == name.lower() for zone in change.others(ZONE)):
        return f"Zone '{name}' уже существует (already exists)"
    if change.get("zoneKind") == "SLAVE" and not change.get("zoneMastersForSlave"):
        return "zoneKind SLAVE requires zoneMastersForSlave"
    return None


@rule("A record's value must fit its type.", ZONE, RECORD, on="create modify create_record modify_record")
def record_value(change: Change) -> str | None:
    if change.spec.subresource:
        pairs = [(change.values.get("recordType"), entry["record"]) for entry in change.values.get("recordInput", [])]
    else:
        records = [change.params] if change.instance.service_id == RECORD else change.values.get("records", [])
        pairs = [(record.get("recordType"), record.get("recordInput", "")) for record in records]
    wrong = next(((record_type, value) for record_type, value in pairs if not _fits(str(record_type), value)), None)
    return f"'{wrong[1]}' is not valid for a record of type {wrong[0]}" if wrong else None


def _fits(record_type: str, value: str) -> bool:
    if record_type not in ("A", "AAAA"):
        return record_type not in _SHAPES or re.fullmatch(_SHAPES[record_type], value) is not None
    try:
        return ipaddress.ip_address(value).version == (4 if record_type == "A" else 6)
    except ValueError:
        return False
