"""Ties new resources to each other and to those of the folder, by references and by depends_on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from nubes.api.models import Instance
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import InstanceType, SubresourceType
from nubes.common.json_values import as_text
from nubes.hcl.writing import Expression
from nubes.tools.export.discovered import DiscoveredResource, Discovery
from nubes.tools.export.ordering import create_after, reachable, relatives, uuids_in
from nubes.tools.export.owners import Owner, Owners


class Links:
    """Hands out references, and remembers them so that none closes a cycle."""

    def __init__(
        self, catalog: Catalog, discovery: Discovery, owners: Owners, instances: Mapping[str, Instance]
    ) -> None:
        """`instances` has all that were read, also those that are not exported."""
        self._owners = owners
        self._managed = discovery.managed
        self._relatives = relatives(catalog, instances)
        self._new: dict[tuple[str, str], list[DiscoveredResource]] = defaultdict(list)
        for each in discovery.found:
            self._new[each.resource_type.type_name, each.instance.uid].append(each)
        self._instances = {
            each.import_id: each for each in discovery.found if isinstance(each.resource_type, InstanceType)
        }
        self._refers_to = {uid: set(uuids_in(each.values)) for uid, each in self._instances.items()}
        self._items = {
            (each.instance.uid, each.resource_type.name, as_text(each.values.get(each.resource_type.key[0]))): each
            for each in (*discovery.found, *discovery.managed)
            if isinstance(each.resource_type, SubresourceType) and len(each.resource_type.key) == 1
        }
        # By the address of each new resource: all that it comes after, and the part of that which needs depends_on.
        self._comes_after: dict[str, set[str]] = defaultdict(set)
        self._depends_on: dict[str, set[str]] = defaultdict(set)

    def instance_id(self, dependent: DiscoveredResource, uid: str) -> Expression | None:
        """Refers to the id of an instance from the block of `dependent`. None where the id must stay text."""
        if owner := self._owners.of_instance(uid):
            return self._owner_attribute(dependent, owner, "id")
        if uid not in self._instances:
            return None
        # Terraform refuses references that form a cycle.
        if dependent.import_id in reachable(self._refers_to, [uid]):
            return None
        return self._attribute(dependent, self._instances[uid].address, "id")

    def item_key(self, dependent: DiscoveredResource, subresource: str, value: object) -> Expression | None:
        """Refers to the key of another subresource of the same parent. None where the key must stay text."""
        item = self._items.get((dependent.instance.uid, subresource, as_text(value)))
        if item is None or not isinstance(item.resource_type, SubresourceType):
            return None
        spec = item.resource_type.attributes[item.resource_type.key[0]]
        if item.owner is None:
            return self._attribute(dependent, item.address, spec.name)
        if as_text(item.owner.key.get(spec.path)) == as_text(value):
            return self._owner_attribute(dependent, item.owner, spec.name)
        # Another spelling of the key could plan a replacement.
        self._depend(dependent, item.owner.dependency)
        return None

    def depends_on(self, dependent: DiscoveredResource) -> list[str]:
        """Lists what the resource must come after and does not refer to. Call it after all references are made."""
        for prerequisite in self._prerequisites(dependent):
            for each in self._new.get(prerequisite, []):
                self._depend(dependent, each.address)
            for owner in self._owners.of(*prerequisite):
                self._depend(dependent, owner.dependency)
        return sorted(self._depends_on[dependent.address])

    def missing_in_folder(self) -> Iterator[tuple[Owner, list[str]]]:
        """Resources of the folder that should come after new ones. Export does not edit their blocks."""
        for dependent in self._managed:
            new = sorted(
                each.address
                for prerequisite in self._prerequisites(dependent)
                for each in self._new.get(prerequisite, [])
            )
            if new and dependent.owner and dependent.owner.is_declared:
                yield dependent.owner, new

    def _prerequisites(self, dependent: DiscoveredResource) -> list[tuple[str, str]]:
        """Lists what must be created first, each as a resource type and the UUID of an instance."""
        return [
            (name, uid)
            for name in create_after(dependent.resource_type)
            for uid in sorted(self._relatives[dependent.instance.uid])
        ]

    def _owner_attribute(self, dependent: DiscoveredResource, owner: Owner, name: str) -> Expression | None:
        if owner.reference:
            return self._attribute(dependent, owner.reference, name)
        self._depend(dependent, owner.dependency)
        return None

    def _attribute(self, dependent: DiscoveredResource, address: str, name: str) -> Expression:
        self._comes_after[dependent.address].add(address)
        return Expression(f"{address}.{name}")

    def _depend(self, dependent: DiscoveredResource, address: str | None) -> None:
        if address is None or address in self._comes_after[dependent.address]:
            return
        closes_cycle = dependent.address in reachable(self._comes_after, [address]) | {address}
        if not closes_cycle:
            self._comes_after[dependent.address].add(address)
            self._depends_on[dependent.address].add(address)
