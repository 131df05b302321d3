"""What refers to what. An id that is unknown until apply is followed to each instance that it can mean."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import islice
from typing import Any

from nubes.advisor.candidates import MOST_CANDIDATES, SEVERAL, UnknownChildren, UnknownReference, assumptions, choose
from nubes.advisor.cloud import Cloud
from nubes.advisor.findings import NotChecked
from nubes.advisor.invocations import Invocation
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot.instances import Instances
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ChildType, ModifierType
from nubes.common.json_values import is_empty
from nubes.common.messages import tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.values.attributes import get_attribute
from nubes.values.basics import name_key


class References(Instances):
    """Follows references from a resource to an instance, and from an instance to its children."""

    def __init__(self, catalog: Catalog, cloud: Cloud, *, complete: bool) -> None:
        super().__init__(catalog, cloud, complete=complete)
        self._seen_before: dict[Resource, dict[int, int]] = {}  # how many new instances of each service
        self._children: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        # By type and instance, the children with an unknown parent that can be its own.
        self._possible_children: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        self._modifier_types: dict[int, list[ModifierType]] = {}

    async def parent(self, child: Resource) -> Resource | None:
        """Returns the instance that a subresource, a modifier or an operation belongs to."""
        if isinstance(child, Invocation):
            return await self._invoked_instance(child)
        assert isinstance(child.resource_type, ChildType)
        attribute, service_id = child.resource_type.parent_attribute, child.resource_type.service.id
        target = child.attributes.get(attribute)
        if target is not UNKNOWN:
            return await self._only(service_id, target)
        return _assumed_parent(child) or self._unknown_target(child, (attribute,), service_id)

    async def instance_of(self, resource: Resource) -> Resource | None:
        return resource if resource.is_instance else await self.parent(resource)

    def candidates(self, resource: Resource, service_id: int) -> list[Resource]:
        """Returns the new instances that an unknown value of `resource` can come from, up to one more than is tried."""
        seen = self._seen_before.get(resource, {}).get(service_id, 0)
        earlier = islice(self.new_instances(service_id), seen)
        possible = (one for one in earlier if one is not resource and resource.waits_for(one) is not False)
        return list(islice(possible, MOST_CANDIDATES + 1))

    def assume_one(self, resource: Resource, attribute: str, options: Sequence[Resource | None]) -> Resource | None:
        """Returns what an unknown attribute means, or None for nothing. The rule is run again for each other option."""
        return choose(UnknownReference(resource, (attribute,)), options)

    async def children(self, instance: Resource, resource_type: ChildType) -> list[Resource]:
        """Returns the planned resources of one type on an instance."""
        type_name = resource_type.type_name
        if instance.is_new and self._children.get((type_name, UNKNOWN)):
            raise NotChecked(SEVERAL, is_for_advise=True)
        handles = dict.fromkeys((instance, await self.instance_key(instance), name_key(instance.name or "")))
        found = [child for handle in handles for child in self._children.get((type_name, handle), ())]
        if possible := self._possible_children.get((type_name, instance)):
            parents = {child: _assumed_parent(child) for child in possible}
            found += [child for child, parent in parents.items() if parent is instance]
            if undecided := [child for child, parent in parents.items() if parent is None]:
                options = self._ways_to_share(resource_type, undecided, has_one=bool(found))
                found += choose(UnknownChildren(instance, type_name), options)
        return sorted(found, key=lambda child: child.label) if isinstance(resource_type, ModifierType) else found

    async def modifiers(self, instance: Resource, path: ValuePath) -> list[Resource]:
        """Returns the modifiers that set this field of an instance, or undo it as they are destroyed."""
        found = []
        for resource_type in self.modifier_types(instance.resource_type.service.id):
            if path in resource_type.attributes:
                found += [child for child in await self.children(instance, resource_type) if _decides(child, path)]
        return found

    def modifier_types(self, service_id: int) -> list[ModifierType]:
        if service_id not in self._modifier_types:
            self._modifier_types[service_id] = [
                resource_type
                for resource_type in self.catalog.resource_types.values()
                if isinstance(resource_type, ModifierType) and resource_type.service.id == service_id
            ]
        return self._modifier_types[service_id]

    async def _invoked_instance(self, invocation: Invocation) -> Resource | None:
        attribute, written = invocation.resource_type.parent_attribute, invocation.attributes.get("service")
        service = self.catalog.find_service(written) if isinstance(written, str) else None
        service_ids = [service.id] if service else list(self.catalog.instances)
        target = invocation.attributes.get(attribute)
        if target is UNKNOWN:
            linked = invocation.links.get(attribute, ())
            found = [one for one in linked if one.is_instance and one.resource_type.service.id in service_ids]
            if len(found) != 1:
                raise NotChecked(tr("The instance of the operation is unknown until apply."))
        elif not isinstance(target, str):
            return None
        elif managed := self._by_uid.get(name_key(target)):
            found = [managed]
        else:
            found = [one for service_id in service_ids for one in await self.find(service_id, target)]
        return found[0] if len(found) == 1 else None

    async def _only(self, service_id: int, target: Any) -> Resource | None:
        found = await self.find(service_id, target) if isinstance(target, str) and not is_empty(target) else []
        return found[0] if len(found) == 1 else None

    def _unknown_target(self, resource: Resource, attribute: tuple[str, ...], service_id: int) -> Resource | None:
        if found := self._possible_targets(resource, attribute, service_id):
            return choose(UnknownReference(resource, attribute), found)
        if attribute in resource.id_sources:
            return None  # it is the id of something else, which another rule reports
        target_type = self.catalog.instances.get(service_id)
        raise NotChecked(
            tr(
                "{attribute} is unknown until apply, but no new {type} comes before this resource. Check that it is "
                "not the id of another type.",
                attribute=".".join(attribute),
                type=target_type.type_name if target_type else service_id,
            ),
            is_for_advise=True,
        )

    def _possible_targets(self, resource: Resource, attribute: tuple[str, ...], service_id: int) -> list[Resource]:
        source = resource.id_sources.get(attribute)
        linked = [source] if source else resource.links.get(attribute[0], ())
        found = [one for one in linked if one.is_instance and one.resource_type.service.id == service_id]
        return found if found or source else self.candidates(resource, service_id)

    def _ways_to_share(
        self, resource_type: ChildType, undecided: Sequence[Resource], *, has_one: bool
    ) -> list[tuple[Resource, ...]]:
        """Lists the sets of these children that are worth trying as those of one instance."""
        has_lists = any(spec.param.list_key for spec in resource_type.attributes.values())
        if not isinstance(resource_type, ModifierType) or has_lists:
            return [(), tuple(undecided)]
        # Two of these on one instance would undo each other. So as many of them as instances means one for each.
        if has_one:
            return [()]
        attribute, service_id = (resource_type.parent_attribute,), resource_type.service.id
        parents = {parent for child in undecided for parent in self._possible_targets(child, attribute, service_id)}
        free = [parent for parent in parents if not self._children.get((resource_type.type_name, parent))]
        singles: list[tuple[Resource, ...]] = [(child,) for child in undecided]
        return singles if len(undecided) >= len(free) else [*singles, ()]

    def _attach(self, resource: Resource) -> None:
        """Links a child to its parent, and notes what its unknown references can mean."""
        resource_type = resource.resource_type
        parent = (
            resource.attributes.get(resource_type.parent_attribute) if isinstance(resource_type, ChildType) else None
        )
        if parent is UNKNOWN or (resource.is_changing and _has_unknown_input(resource)):
            # What comes later cannot be a target, so the candidates are counted now.
            self._seen_before[resource] = {service_id: len(new) for service_id, new in self._new.items()}
        if not isinstance(resource_type, ChildType) or parent is None:
            return
        type_name, attribute = resource_type.type_name, resource_type.parent_attribute
        if parent is not UNKNOWN:
            self._children[type_name, name_key(parent)].append(resource)
            if managed := self._by_uid.get(name_key(parent)):
                resource.links.setdefault(attribute, [managed])
            return
        possible = self._possible_targets(resource, (attribute,), resource_type.service.id)
        if len(possible) == 1:
            resource.links.setdefault(attribute, possible)
            self._children[type_name, possible[0]].append(resource)
        elif len(possible) > MOST_CANDIDATES:
            self._children[type_name, UNKNOWN].append(resource)
        else:
            for instance in possible:
                self._possible_children[type_name, instance].append(resource)


def _assumed_parent(child: Resource) -> Resource | None:
    """Returns the parent that the running check has already given to a child."""
    assert isinstance(child.resource_type, ChildType)
    for question, answer in assumptions().items():
        if isinstance(question, UnknownChildren):
            if child in answer:
                return question.instance
        elif question == (child, (child.resource_type.parent_attribute,)):
            parent: Resource = answer
            return parent
    return None


def _has_unknown_input(resource: Resource) -> bool:
    return any(
        get_attribute(resource.attributes, spec) is UNKNOWN for spec in resource.resource_type.attributes.values()
    )


def _decides(modifier: Resource, path: ValuePath) -> bool:
    """Whether a modifier sets a field, or resets it when it is destroyed."""
    if modifier.change_type != "destroy":
        return modifier.sets(path) or (modifier.written is None and modifier.resource_type.attributes[path].required)
    assert isinstance(modifier.resource_type, ModifierType)
    undone = any(undo.code == path for undo in modifier.resource_type.definition.delete_params)
    return undone and deletion_policy_of(modifier.resource_type, modifier.attributes).action == "delete"
