"""Finds the resources that an account amounts to, and gives each one a label."""

from collections import defaultdict

from nubes.api.account import Account
from nubes.api.models import Instance, Status
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import ResourceType
from nubes.common.messages import Paragraph
from nubes.tools.export import left_out
from nubes.tools.export.discovered import DiscoveredResource, Discovery
from nubes.tools.export.family import Family
from nubes.tools.export.labels import distinct, slug, unused
from nubes.tools.export.owners import Owners


def discover(catalog: Catalog, account: Account, owners: Owners) -> Discovery:
    """Sorts the account's objects into new, already managed and left out."""
    discovery = Discovery()
    labels = _instance_labels(account)
    children: dict[int, list[ResourceType]] = defaultdict(list)
    for resource_type in catalog.resource_types.values():
        children[resource_type.service.id].append(resource_type)
    listed_under = {summary.uid: summary.service_id for summary in account.listing}
    for uid, instance in account.instances.items():
        service_id = instance.service_id or listed_under[uid] or 0
        if reason := _reason_to_skip(catalog, service_id, instance):
            discovery.left_out.append(reason)
            continue
        family = Family(catalog.instances[service_id], instance, labels[uid], owners, discovery.left_out)
        for member in family.members(children[service_id]):
            if member.owner:
                discovery.managed.append(member)
            else:
                discovery.found.append(member)
    _make_labels_distinct(discovery.found, owners)
    return discovery


def _reason_to_skip(catalog: Catalog, service_id: int, instance: Instance) -> "Paragraph | None":
    if service_id not in catalog.instances:
        return left_out.unknown_service(instance, service_id)
    if not instance.name.strip():
        return left_out.unnamed(instance)
    if instance.status is Status.NOT_CREATED:
        return left_out.draft(instance)
    if instance.status is Status.CREATING:
        return left_out.being_created(instance)
    return None


def _instance_labels(account: Account) -> dict[str, str]:
    """Labels the instances of the whole listing, so that a filter does not change a label."""
    preferred: dict[int | None, dict[str, str]] = defaultdict(dict)
    for summary in account.listing:
        preferred[summary.service_id][summary.uid] = slug(summary.name)
    return {uid: label for of_service in preferred.values() for uid, label in distinct(of_service).items()}


def _make_labels_distinct(found: list[DiscoveredResource], owners: Owners) -> None:
    preferred: dict[str, dict[str, str]] = defaultdict(dict)
    for each in found:
        preferred[each.resource_type.type_name][each.import_id] = each.label
    labels = {type_name: distinct(of_type) for type_name, of_type in preferred.items()}
    in_use: dict[str, set[str]] = defaultdict(set)
    for type_name, label in owners.labels_in_use():
        in_use[type_name].add(label)
    for each in found:
        type_name = each.resource_type.type_name
        each.label = unused(labels[type_name][each.import_id], each.import_id, in_use[type_name])
        in_use[type_name].add(each.label)
