"""The cloud as it will be once a plan is applied. It reads the cloud only when a question needs that."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

from nubes.advisor.cloud import Cloud
from nubes.advisor.findings import NotChecked
from nubes.advisor.fixes import Fix
from nubes.advisor.invocations import Invocation
from nubes.advisor.resources import Resource
from nubes.api.models import InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import AttributeSpec, ChildType, ModifierType
from nubes.common.json_values import as_text, is_empty, is_uuid
from nubes.common.messages import Text, tr
from nubes.common.sentinels import MASK, UNKNOWN, is_known
from nubes.common.terminal import one_line
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.values.attributes import from_params, get_attribute
from nubes.values.basics import Values, name_key
from nubes.values.codec import default_of, parse

ASK_ADVISE = tr("Run `nubes advise` on the saved plan: it has the whole graph.")


class Setting(NamedTuple):
    """A value, and the resource that decides it."""

    value: Any
    owner: Resource
    spec: AttributeSpec

    def describe(self) -> Text:
        if self.value is None:
            return tr("{attribute} is not set on {resource}.", attribute=self.spec.name, resource=self.owner.label)
        return tr(
            "{attribute} is {value} on {resource}.",
            attribute=self.spec.name,
            value=one_line(as_text(self.value)),
            resource=self.owner.label,
        )

    @property
    def is_editable(self) -> bool:
        return self.owner.change_type not in ("remote", "destroy")

    def fix(self, value: bool | int | str, *inside: str | int) -> tuple[Fix, ...]:
        """Returns the edit that sets the value, or nothing if the plan has no block to edit."""
        return (Fix(self.owner, self.spec.attribute, value, inside),) if self.is_editable else ()


class Snapshot:
    """Answers the rules' questions about the plan and the cloud together."""

    def __init__(
        self,
        catalog: Catalog,
        cloud: Cloud,
        resources: Iterable[Resource] = (),
        *,
        complete: bool,
        invocations: Iterable[Invocation] = (),
    ) -> None:
        """`complete` says that no more resources will come, so that one that is not here is not in the plan."""
        self.catalog = catalog
        self.cloud = cloud
        self.complete = complete
        self.resources = list(resources)
        self.invocations = list(invocations)
        self.memos: dict[Hashable, Any] = {}  # what rules keep between resources
        self._by_uid: dict[str, Resource] = {}
        self._by_name: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        self._new: defaultdict[int, list[Resource]] = defaultdict(list)
        self._candidates: dict[Resource, dict[int, int]] = {}
        self._children: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        self._remote: dict[str, Resource] = {}
        self._remote_values: dict[str, Values] = {}
        for resource in self.resources:
            self._index(resource)
        for resource in self.resources:
            self._attach(resource)

    def add(self, resource: Resource) -> None:
        """Adds a resource while Terraform plans. Each comes after those that it refers to."""
        self.resources.append(resource)
        self._index(resource)
        self._attach(resource)

    def concerns(self, resource: Resource, *paths: str) -> bool:
        """Whether to check these paths. While Terraform plans, an update is checked only for what it changes."""
        return (
            self.complete
            or resource.change_type != "update"
            or any(resource.changes(ValuePath(path)) for path in paths)
        )

    # Which instance is which.

    def planned_namesakes(self, service_id: int, name: str) -> list[Resource]:
        return self._by_name.get((service_id, name_key(name)), [])

    def new_instances(self, service_id: int) -> list[Resource]:
        return self._new.get(service_id, [])

    async def existing_with_name(self, resource: Resource) -> InstanceSummary | None:
        """Returns the instance that already has the name of one that the plan creates."""
        if not resource.is_new or resource.name is None:
            return None
        rows = (await self.cloud.listing()).named(resource.resource_type.service.id, resource.name)
        return rows[0] if len(rows) == 1 else None

    async def existing_uid(self, instance: Resource) -> str | None:
        """Returns the instance's UUID, or None if the cloud does not have it yet."""
        if not instance.is_new:
            return instance.uid
        try:
            existing = await self.existing_with_name(instance)
        except NotChecked:
            if instance.adopts:
                raise
            return None
        return existing.uid if existing else None

    async def instance_key(self, instance: Resource) -> Hashable:
        """Returns a key that is the same for a planned resource and for the instance that it manages."""
        with suppress(NotChecked):
            return await self.existing_uid(instance) or instance
        return instance

    async def before_apply(self, instance: Resource) -> Resource | None:
        """Returns the instance as it is now, or None if the apply creates it."""
        if instance.change_type == "create":
            existing = await self.existing_with_name(instance)
            return (
                Resource.from_listing(self.catalog.instances[instance.resource_type.service.id], existing)
                if existing
                else None
            )
        if instance.change_type in ("update", "destroy"):
            return Resource.planned(instance.resource_type, instance.prior, instance.prior, address=instance.address)
        return None if instance.is_new else instance

    def resource_for(self, row: InstanceSummary) -> Resource:
        """Returns the planned resource that manages or adopts this instance, or else the instance as it is."""
        service_id = row.service_id or 0
        adopters = [resource for resource in self.planned_namesakes(service_id, row.name) if resource.is_new]
        if planned := next(iter(adopters), self._by_uid.get(row.uid)):
            return planned
        if row.uid not in self._remote:
            self._remote[row.uid] = Resource.from_listing(self.catalog.instances[service_id], row)
        return self._remote[row.uid]

    def status(self, instance: Resource) -> Status:
        """Returns the status that the instance has after the apply."""
        if instance.row:
            return instance.row.status
        if instance.change_type == "destroy":
            policy = deletion_policy_of(instance.resource_type, instance.attributes)
            if policy.action != "keep":
                return Status.DELETED if policy.action == "delete" else Status.SUSPENDED
        prior = instance.prior if instance.prior and not instance.is_new else {}
        statuses = (instance.attributes.get("desired_state"), instance.attributes.get("status"), prior.get("status"))
        return next((Status(text) for text in statuses if text in list(Status)), Status.RUNNING)

    # References.

    async def find(self, service_id: int, target: str) -> list[Resource]:
        """Returns every instance that a UUID or a display name can mean."""
        if is_uuid(target):
            uid = target.strip().lower()
            if uid in self._by_uid:
                return [self._by_uid[uid]] if self._by_uid[uid].resource_type.service.id == service_id else []
            row = (await self.cloud.listing()).by_uid.get(uid)
            rows = [row] if row and row.service_id == service_id else []
        elif planned := self.planned_namesakes(service_id, target):
            return [next((one for one in reversed(planned) if one.change_type != "destroy"), planned[0])]
        else:
            rows = (await self.cloud.listing()).named(service_id, target)
            # Apply passes over a draft in the same way.
            rows = [row for row in rows if row.status is not Status.NOT_CREATED] or rows
        if service_id not in self.catalog.instances:
            raise NotChecked(tr("The catalogue has no service {service_id}.", service_id=service_id))
        return [self.resource_for(row) for row in rows]

    async def follow(self, resource: Resource, path: ValuePath) -> Resource | None:
        """Returns the target of a reference. None if it is not set or matches nothing, which another rule reports."""
        spec = self._spec(resource, path)
        assert spec.param.ref is not None, f"{path} is no reference"
        if resource.values.get(path) is UNKNOWN and (resource.written is None or resource.sets(path)):
            return self._unknown_target(resource, spec.attribute[0], spec.param.ref)
        return await self._only(spec.param.ref, (await self.own_setting(resource, path)).value)

    async def parent(self, child: Resource) -> Resource | None:
        """Returns the instance that a subresource, a modifier or an operation belongs to."""
        if isinstance(child, Invocation):
            return await self._invoked_instance(child)
        assert isinstance(child.resource_type, ChildType)
        target = child.attributes.get(child.resource_type.parent_attribute)
        if target is UNKNOWN:
            return self._unknown_target(child, child.resource_type.parent_attribute, child.resource_type.service.id)
        return await self._only(child.resource_type.service.id, target)

    async def instance_of(self, resource: Resource) -> Resource | None:
        return resource if resource.is_instance else await self.parent(resource)

    def candidates(self, resource: Resource, service_id: int) -> list[Resource]:
        """Returns at most two of the new instances that an unknown value of `resource` can come from."""
        seen = self._candidates.get(resource, {}).get(service_id, 0)
        return self.new_instances(service_id)[: min(seen, 2)]

    async def children(self, instance: Resource, resource_type: ChildType) -> list[Resource]:
        """Returns the planned resources of one type on an instance."""
        if instance.is_new and self._children.get((resource_type.type_name, UNKNOWN)):
            raise self._ambiguous_reference()
        handles = {instance, await self.instance_key(instance), name_key(instance.name or "")}
        found = [child for handle in handles for child in self._children.get((resource_type.type_name, handle), ())]
        return sorted(found, key=lambda child: child.label) if len(found) > 1 else found

    async def modifiers(self, instance: Resource, path: ValuePath) -> list[Resource]:
        """Returns the modifiers that set this field of an instance, or undo it as they are destroyed."""
        found = []
        for resource_type in self._modifier_types(instance.resource_type.service.id):
            if path in resource_type.attributes:
                found += [child for child in await self.children(instance, resource_type) if _decides(child, path)]
        return found

    # Values.

    async def setting(self, resource: Resource, path: ValuePath) -> Setting:
        """Returns what a field will be after the apply, the plan's modifiers included."""
        modifiers = await self.modifiers(resource, path) if resource.is_instance else []
        for modifier in sorted(modifiers, key=lambda one: one.change_type == "destroy"):
            if modifier.change_type != "destroy":
                return await self.own_setting(modifier, path)
            assert isinstance(modifier.resource_type, ModifierType)
            for undo in modifier.resource_type.definition.delete_params:
                if undo.code == path and undo.value is not None:
                    spec = modifier.resource_type.attributes[path]
                    return Setting(parse(spec.param, undo.value), modifier, spec)
        return await self.own_setting(resource, path)

    async def value(self, resource: Resource, path: ValuePath) -> Any:
        return (await self.setting(resource, path)).value

    async def own_setting(self, resource: Resource, path: ValuePath) -> Setting:
        """Returns what the resource itself gives a field. Raises NotChecked if that is unknown or hidden."""
        spec = self._spec(resource, path)
        value = resource.values.get(path)
        if resource.change_type == "remote":
            value = (await self.remote_values(resource)).get(path)
        elif not is_known(value) and (resource.sets(path) or (resource.written is None and not resource.adopts)):
            raise NotChecked(
                tr(
                    "{attribute} of {type} is unknown until apply.",
                    attribute=spec.name,
                    type=resource.resource_type.type_name,
                )
            )
        elif value is UNKNOWN and not resource.is_new:
            value = resource.prior_values.get(path)
        elif value in (None, UNKNOWN) and resource.is_new:
            adopted = await self.remote_values(resource) if resource.adopts and resource.is_instance else {}
            value = adopted.get(path) if adopted else default_of(spec.param)
        if value == MASK or (resource.change_type == "remote" and spec.param.unreadable):
            raise NotChecked(
                tr(
                    "The platform hides {attribute} of {type}.",
                    attribute=spec.name,
                    type=resource.resource_type.type_name,
                )
            )
        return Setting(value, resource, spec)

    async def remote_values(self, instance: Resource) -> Values:
        """Returns the values that the cloud has now. They are empty for an instance that is not there yet."""
        uid = await self.existing_uid(instance)
        if uid is None:
            return {}
        if uid not in self._remote_values:
            self._remote_values[uid] = from_params(instance.resource_type, (await self.cloud.instance(uid)).params)
        return self._remote_values[uid]

    def _spec(self, resource: Resource, path: ValuePath) -> AttributeSpec:
        if path not in resource.resource_type.attributes:
            raise NotChecked(
                tr("The catalogue has no {path} in {type}.", path=path, type=resource.resource_type.type_name)
            )
        return resource.resource_type.attributes[path]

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

    def _unknown_target(self, resource: Resource, attribute: str, service_id: int) -> Resource:
        linked = resource.links.get(attribute, ())
        found = [one for one in linked if one.is_instance and one.resource_type.service.id == service_id]
        found = found or self.candidates(resource, service_id)
        if len(found) == 1:
            return found[0]
        if found:
            raise self._ambiguous_reference()
        raise self._not_checked(
            tr("A reference is unknown until apply, and no new instance of this plan can be its target.")
        )

    def _ambiguous_reference(self) -> NotChecked:
        return self._not_checked(
            tr("A reference is unknown until apply, and several new instances could be its target.")
        )

    def _not_checked(self, reason: Text) -> NotChecked:
        return NotChecked(reason, None if self.complete else ASK_ADVISE)

    def _modifier_types(self, service_id: int) -> list[ModifierType]:
        if (ModifierType, service_id) not in self.memos:
            self.memos[ModifierType, service_id] = [
                resource_type
                for resource_type in self.catalog.resource_types.values()
                if isinstance(resource_type, ModifierType) and resource_type.service.id == service_id
            ]
        found: list[ModifierType] = self.memos[ModifierType, service_id]
        return found

    def _index(self, resource: Resource) -> None:
        if not resource.is_instance:
            return
        service_id = resource.resource_type.service.id
        if resource.name is not None:
            namesakes = self._by_name[service_id, name_key(resource.name)]
            if resource.change_type == "replace" and not self.complete:
                # Terraform has planned the same resource once already, with its prior state.
                namesakes[:] = [other for other in namesakes if other.is_new]
            namesakes.append(resource)
        if resource.is_new:
            self._new[service_id].append(resource)
        elif resource.uid:
            self._by_uid[resource.uid] = resource

    def _attach(self, resource: Resource) -> None:
        """Links a child to its parent, and notes what its unknown references can mean."""
        resource_type = resource.resource_type
        parent = (
            resource.attributes.get(resource_type.parent_attribute) if isinstance(resource_type, ChildType) else None
        )
        if parent is UNKNOWN or (resource.is_changing and _has_unknown_input(resource)):
            # What comes later cannot be a target, so the candidates are counted now.
            self._candidates[resource] = {service_id: len(new) for service_id, new in self._new.items()}
        if not isinstance(resource_type, ChildType) or parent is None:
            return
        handle: Hashable = UNKNOWN if parent is UNKNOWN else name_key(parent)
        if parent is UNKNOWN:
            with suppress(NotChecked):
                handle = self._unknown_target(resource, resource_type.parent_attribute, resource_type.service.id)
                resource.links[resource_type.parent_attribute] = [handle]
        elif managed := self._by_uid.get(name_key(parent)):
            resource.links[resource_type.parent_attribute] = [managed]
        self._children[resource_type.type_name, handle].append(resource)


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
