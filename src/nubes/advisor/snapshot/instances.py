"""Which instance is which, among those of the plan and those of the cloud."""

from collections import defaultdict
from collections.abc import Hashable
from contextlib import suppress

from nubes.advisor.cloud import Cloud
from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.api.models import InstanceSummary, Status
from nubes.catalog.catalog import Catalog
from nubes.common.json_values import is_uuid
from nubes.common.messages import tr
from nubes.engine.plan.deletion_policy import deletion_policy_of
from nubes.values.basics import name_key


class Instances:
    """Finds instances by name and by UUID, and tells a planned resource from the instance that it manages."""

    def __init__(self, catalog: Catalog, cloud: Cloud, *, complete: bool) -> None:
        self.catalog = catalog
        self.cloud = cloud
        self.complete = complete
        self._by_uid: dict[str, Resource] = {}
        self._by_name: defaultdict[Hashable, list[Resource]] = defaultdict(list)
        self._new: defaultdict[int, list[Resource]] = defaultdict(list)
        self._remote: dict[str, Resource] = {}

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
