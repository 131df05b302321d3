"""The services that rules know by id, and tolerant readers for their values."""

import ipaddress
import re
from collections.abc import Callable
from typing import Any

from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType
from nubes.common.json_values import as_text

S3, BUCKET = 12, 13
ORG, VDC, EDGE, VAPP, VM, VDC_GROUP = 19, 21, 22, 26, 28, 29
MANAGEMENT_CLUSTER, CLUSTER = 148, 150
NEXTCLOUD = 50
POSTGRES, REDIS, MONGODB, RABBITMQ, MARIADB, KAFKA, CLICKHOUSE = 90, 91, 92, 93, 115, 116, 120
DATABASES = (POSTGRES, REDIS, MONGODB, RABBITMQ, MARIADB, KAFKA, CLICKHOUSE)


def instances(*service_ids: int) -> Callable[[ResourceType], bool]:
    """Selects the instance types of these services, or of all services if none is named."""
    return lambda resource_type: (
        isinstance(resource_type, InstanceType) and (not service_ids or resource_type.service.id in service_ids)
    )


def instances_and_modifiers(*service_ids: int) -> Callable[[ResourceType], bool]:
    return lambda resource_type: (
        isinstance(resource_type, InstanceType | ModifierType) and resource_type.service.id in service_ids
    )


def realm_path(resource_type: ResourceType) -> str | None:
    return next((path for path, spec in resource_type.attributes.items() if spec.param.realm), None)


def number(value: Any) -> int:
    """Reads a whole number. Anything else is 0, since the platform's replies are not always of the declared type."""
    text = as_text(value).strip()
    return int(text) if re.fullmatch(r"[0-9]{1,18}", text) else 0


def magnitude(value: Any) -> tuple[int, ...]:
    """Returns a sort key for a whole number or a dotted version. It is empty for any other value."""
    text = as_text(value).strip()
    if not re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18})*", text):
        return ()
    parts = [int(part) for part in text.split(".")]
    while len(parts) > 1 and parts[-1] == 0:
        parts.pop()
    return tuple(parts)


def entries(value: Any) -> list[dict[str, Any]]:
    """Returns the objects in a list value."""
    return [entry for entry in value if isinstance(entry, dict) and entry] if isinstance(value, list) else []


def ip_space(value: Any) -> str | None:
    """Returns the IP space of an external address, or None if there is no such address."""
    name = as_text(value).strip()
    return None if name in ("", "no-needed") else name


def networks(value: Any) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network | None]:
    """Parses an access list. An entry that is not an address gives None."""

    def network(entry: Any) -> ipaddress.IPv4Network | ipaddress.IPv6Network | None:
        try:
            return ipaddress.ip_network(as_text(entry).strip(), strict=False)
        except ValueError:
            return None

    if isinstance(value, list):
        return [network(entry) for entry in value]
    return [network(value)] if value else []
