"""Ties new resources to each other and to those of the folder, by references and by depends_on."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from nubes.api.models import Instance
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import InstanceType, SubresourceType
from nubes.common.json_values import as_text
from nubes.hcl.writing import Expression
from nubes.tools.export.discovery import Discovery, Found
from nubes.tools.export.ordering import create_after, reachable, relatives, uuids_in
from nubes.tools.export.owners import Owner, Owners


class Links:
    def __init__(
        self, catalog: Catalog, discovery: Discovery, owners: Owners, instances: Mapping[str, Instance]
    ) -> None:
        """`instances` has all that were read, also those that are not exported."""
        self._owners = owners
        self._managed = discovery.managed
        self._relatives = relatives(catalog, instances)
        self._new: dict[tuple[str, str], list[Found]] = defaultdict(list)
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

    def instance_id(self, user: Found, uid: str) -> Expression | None:
        """The id of an instance for the block of `user`. None where it must stay text."""
        if owner := self._owners.of_instance(uid):
            return self._owner_attribute(user, owner, "id")
        if uid not in self._instances:
            return None
        # Terraform refuses references that run in a circle.
        if user.import_id in reachable(self._refers_to, [uid]):
            return None
        return self._attribute(user, self._instances[uid].address, "id")

    def item_key(self, user: Found, subresource: str, value: object) -> Expression | None:
        """The key of another subresource of the same parent. None where it must stay text."""
        item = self._items.get((user.instance.uid, subresource, as_text(value)))
        if item is None or not isinstance(item.resource_type, SubresourceType):
            return None
        spec = item.resource_type.attributes[item.resource_type.key[0]]
        if item.owner is None:
            return self._attribute(user, item.address, spec.name)
        if as_text(item.owner.key.get(spec.path)) == as_text(value):
            return self._owner_attribute(user, item.owner, spec.name)
        # Another spelling of the key could plan a replacement.
        self._depend(user, item.owner.dependency)
        return None

    def depends_on(self, user: Found) -> list[str]:
        """What the resource must come after and does not refer to. Ask once all references are made."""
        for place in self._prerequisites(user):
            for each in self._new.get(place, []):
                self._depend(user, each.address)
            for owner in self._owners.of(*place):
                self._depend(user, owner.dependency)
        return sorted(self._depends_on[user.address])

    def missing_in_folder(self) -> Iterator[tuple[Owner, list[str]]]:
        """Resources of the folder that should come after new ones. Export does not edit their blocks."""
        for user in self._managed:
            new = sorted(each.address for place in self._prerequisites(user) for each in self._new.get(place, []))
            if new and user.owner and user.owner.is_declared:
                yield user.owner, new

    def _prerequisites(self, user: Found) -> list[tuple[str, str]]:
        """Each as a resource type and the UUID of an instance."""
        return [
            (name, uid)
            for name in create_after(user.resource_type)
            for uid in sorted(self._relatives[user.instance.uid])
        ]

    def _owner_attribute(self, user: Found, owner: Owner, name: str) -> Expression | None:
        if owner.reference:
            return self._attribute(user, owner.reference, name)
        self._depend(user, owner.dependency)
        return None

    def _attribute(self, user: Found, address: str, name: str) -> Expression:
        self._comes_after[user.address].add(address)
        return Expression(f"{address}.{name}")

    def _depend(self, user: Found, address: str | None) -> None:
        if address is None or address in self._comes_after[user.address]:
            return
        closes_circle = user.address in reachable(self._comes_after, [address]) | {address}
        if not closes_circle:
            self._comes_after[user.address].add(address)
            self._depends_on[user.address].add(address)
