"""Splits one instance into resources: itself, its modifiers and its subresources. Each value gets one holder."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from nubes.api.models import Instance, Status
from nubes.catalog.model import DeleteParam, Param
from nubes.catalog.resource_types import InstanceType, ModifierType, ResourceType, SubresourceType
from nubes.common.json_values import is_empty
from nubes.common.messages import Paragraph, tr
from nubes.common.secrets import holds_credential
from nubes.engine.plan.subresource_lookup import comparable_key, import_key, items_of
from nubes.tools.export import left_out
from nubes.tools.export.discovered import DiscoveredResource
from nubes.tools.export.exportable import blocking_problem, invalid_values
from nubes.tools.export.labels import slug
from nubes.tools.export.owners import Owner, Owners
from nubes.values.attributes import from_params
from nubes.values.basics import Values, name_key
from nubes.values.codec import parse
from nubes.values.equality import same


class Family:
    """An instance with its modifiers and subresources."""

    def __init__(
        self, resource_type: InstanceType, instance: Instance, label: str, owners: Owners, warnings: list[Paragraph]
    ) -> None:
        self._instance = instance
        self._owners = owners
        self._left_out = warnings
        owner = self._owner(resource_type)
        if owner and owner.reference and owner.address[-1].key is None:
            label = slug(owner.address[-1].name)
        self._parent = DiscoveredResource(
            resource_type, instance, instance.uid, label, from_params(resource_type, instance.params), owner=owner
        )

    def members(self, resource_types: list[ResourceType]) -> list[DiscoveredResource]:
        """Lists the instance's own resource, then its children. `resource_types` are those of its service."""
        parent, instance = self._parent, self._instance
        if parent.owner and parent.owner.other_workspace:
            self._left_out.append(left_out.in_other_workspace(parent, parent.owner.other_workspace))
            return []
        if not self._accept(parent):
            return []
        if instance.status is not Status.RUNNING:
            parent.comments.append(tr("Its status was {status} at the time of the export.", status=instance.status))
        has_subresources = any(isinstance(each, SubresourceType) for each in resource_types)
        if has_subresources and instance.at_rest().status is Status.SUSPENDED:
            self._left_out.append(left_out.suspended_parent(instance))
        members = [parent]
        for resource_type in resource_types:
            if isinstance(resource_type, ModifierType):
                members += self._modifier(resource_type)
            elif isinstance(resource_type, SubresourceType):
                members += self._subresources(resource_type)
        return members

    def _modifier(self, resource_type: ModifierType) -> Iterator[DiscoveredResource]:
        parent, owner = self._parent, self._owner(resource_type)
        values = from_params(resource_type, self._instance.params)
        found = DiscoveredResource(resource_type, self._instance, parent.import_id, parent.label, values, owner=owner)
        if not owner and (self._parent_sets(resource_type.attributes) or not _is_in_effect(resource_type, values)):
            return
        if self._accept(found):
            parent.omitted |= {
                path
                for path, spec in parent.resource_type.attributes.items()
                if path in resource_type.attributes and not spec.required
            }
            yield found

    def _subresources(self, resource_type: SubresourceType) -> list[DiscoveredResource]:
        parent, owners = self._parent, self._owners_by_key(resource_type)
        if owners:
            parent.omitted.add(resource_type.collection)
        # Without a key nothing tells items apart, and nothing can change or delete them.
        if not resource_type.key or self._parent_sets([resource_type.collection]):
            return []
        items = items_of(resource_type, self._instance)
        if items is None:
            if self._instance.at_rest().status is not Status.SUSPENDED:
                parent.comments.append(
                    tr("The platform did not list its {type} items, so none is exported.", type=resource_type.type_name)
                )
            return []
        found = [self._subresource(resource_type, item, owners) for item in items]
        keys = [import_key(resource_type, item) for item in items]
        duplicates = {key for key, times in Counter(keys).items() if times > 1}
        if resource_type.collection in parent.values and not (owners or parent.owner):
            # The parent holds the same items as one value, which is the only way to write some of them.
            if duplicates or any(blocking_problem(each) for each in found):
                parent.comments.append(
                    tr(
                        "Some of its {collection} do not fit {type}, so all are here.",
                        collection=resource_type.collection,
                        type=resource_type.type_name,
                    )
                )
                return []
            parent.omitted.add(resource_type.collection)
        self._left_out += [left_out.duplicate_key(resource_type, self._instance, key) for key in sorted(duplicates)]
        pairs = zip(keys, found, strict=True)
        return [each for key, each in pairs if key not in duplicates and self._accept(each)]

    def _subresource(
        self, resource_type: SubresourceType, item: Values, owners: dict[tuple[str, ...], Owner]
    ) -> DiscoveredResource:
        parent, key = self._parent, import_key(resource_type, item)
        owner = next((owners[each] for each in self._keys(resource_type, item) if each in owners), None)
        label = f"{parent.label}_{slug(key).lstrip('_')}"
        return DiscoveredResource(resource_type, self._instance, f"{parent.import_id}/{key}", label, item, owner=owner)

    def _owner(self, resource_type: ResourceType) -> Owner | None:
        return next(iter(self._owners.of(resource_type.type_name, self._instance.uid)), None)

    def _owners_by_key(self, resource_type: SubresourceType) -> dict[tuple[str, ...], Owner]:
        owners = self._owners.of(resource_type.type_name, self._instance.uid) if resource_type.key else []
        return {key: owner for owner in reversed(owners) for key in self._keys(resource_type, owner.key)}

    def _keys(self, resource_type: SubresourceType, values: Values) -> list[tuple[str, ...]]:
        """The keys of the items that a resource stands for. One with a list of administrators has several."""
        first = resource_type.key[0]
        if isinstance(entries := values.get(first), list):
            return [(name_key(import_key(resource_type, {first: [entry]})),) for entry in entries]
        return [tuple(comparable_key(resource_type, self._instance, values))]

    def _parent_sets(self, paths: Collection[str]) -> bool:
        """Whether the parent's block in the folder manages one of these. A second owner would fight with it."""
        owner, specs = self._parent.owner, self._parent.resource_type.attributes
        return owner is not None and any(owner.sets(spec) for path, spec in specs.items() if path in paths)

    def _accept(self, found: DiscoveredResource) -> bool:
        """Whether the resource can be written. Omits its invalid values, which would fail `terraform validate`."""
        if found.owner:
            return True
        if holds_credential(found.import_id):
            self._left_out.append(left_out.secret_key(found))
            return False
        if problem := blocking_problem(found):
            self._left_out.append(left_out.invalid_value(found, problem))
            return False
        for spec, _ in invalid_values(found):
            found.omitted.add(spec.path)
            found.comments.append(
                tr(
                    "{name} is left out, since the catalogue refuses its current value. It stays as it is.",
                    name=spec.name,
                )
            )
        return True


def _is_in_effect(resource_type: ModifierType, values: Values) -> bool:
    """Whether the parent differs from what it would be without the modifier."""
    if undone := resource_type.definition.delete_params:
        return not all(
            _is_undone(resource_type.attributes[each.code].param, each, values.get(each.code)) for each in undone
        )
    return not all(map(is_empty, values.values()))


def _is_undone(param: Param, inverse: DeleteParam, value: Any) -> bool:
    if is_empty(value):
        return True
    if inverse.each is None or not isinstance(value, list):
        return same(parse(param, inverse.value), value)
    entries = [entry for entry in value if isinstance(entry, dict)]
    return all(same(text, entry.get(code)) for entry in entries for code, text in inverse.each.items())
