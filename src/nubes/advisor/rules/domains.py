"""A domain against the DNS zones that the plan manages."""

from collections.abc import AsyncIterator

from nubes.advisor.resources import Resource
from nubes.advisor.rule import NEW, Problem, rule
from nubes.advisor.rules.items import all_items, subresource_type
from nubes.advisor.rules.names import domain_paths
from nubes.advisor.rules.readers import entries
from nubes.advisor.rules.topology import dependants
from nubes.advisor.snapshot import Snapshot
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import InstanceType
from nubes.common.json_values import as_text
from nubes.common.messages import Message, tr
from nubes.common.terminal import quoted
from nubes.values.dns import APEX, canonical_name

_ZONE, _RECORD = 109, 111
_ZONE_NAME, _RECORD_NAME = ValuePath("zoneName"), ValuePath("recordName")


def _native_zones(snapshot: Snapshot) -> dict[str, Resource]:
    """The zones that the plan keeps and whose records are made here, by name."""
    if _native_zones not in snapshot.memos:
        snapshot.memos[_native_zones] = {
            canonical_name(name): one
            for one in snapshot.resources
            if one.is_instance and one.resource_type.service.id == _ZONE and one.change_type != "destroy"
            if isinstance(name := one.values.get(_ZONE_NAME), str) and one.values.get(ValuePath("zoneKind")) != "SLAVE"
        }
    zones: dict[str, Resource] = snapshot.memos[_native_zones]
    return zones


async def _record_names(snapshot: Snapshot, zone: Resource, zone_name: str) -> set[str] | None:
    """The names that have a record after the apply, in any of the three ways to make one. None if some are unknown."""
    items = await all_items(snapshot, zone, subresource_type(snapshot, zone.resource_type.service, "record"))
    if not items.is_whole:
        return None
    names = [*items.present]
    names += [as_text(entry.get(_RECORD_NAME)) for entry in entries(await snapshot.value(zone, ValuePath("records")))]
    records, usage = await dependants(snapshot, zone, _RECORD)
    usage.require_complete()
    names += [as_text(await snapshot.value(record, _RECORD_NAME)) for record in records.members.values()]
    return {canonical_name(name, zone_name) for name in names}


@rule(
    "domain-needs-record",
    "warning",
    75,
    tr("A full domain has no record in the zone that the plan manages for it."),
    on=lambda resource_type: isinstance(resource_type, InstanceType) and bool(domain_paths(resource_type)),
    change_types=NEW,
    only_in_advise=True,
)
async def domain_needs_record(snapshot: Snapshot, resource: Resource) -> AsyncIterator[Problem]:
    for path in domain_paths(resource.resource_type):
        domain = resource.values.get(path)
        labels = canonical_name(domain).split(".") if isinstance(domain, str) else []
        above = (".".join(labels[at:]) for at in range(len(labels)))
        zone_name = next((name for name in above if name in _native_zones(snapshot)), None)
        if zone_name is None or not snapshot.complete or await snapshot.existing_uid(resource):
            continue
        zone, name = _native_zones(snapshot)[zone_name], canonical_name(as_text(domain), zone_name)
        names = await _record_names(snapshot, zone, zone_name)
        # A record above the name may be a wildcard, or hand that part to other name servers.
        if names is None or any(
            name == each or (name != APEX and (each == "*" or name.endswith(f".{each.removeprefix('*.')}")))
            for each in names
        ):
            continue
        yield Problem(
            Message(
                tr("the domain {domain} has no DNS record", domain=quoted(domain)),
                tr(
                    "The create checks that a full domain has an A record, and {zone} has none for it.", zone=zone.label
                ),
            ),
            tr("Add an A record with the ingress address of the realm, and put it in this resource's depends_on."),
            resource.resource_type.attributes[path].attribute,
            (zone,),
        )


RULES = (domain_needs_record,)
