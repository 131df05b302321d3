"""What a resource knows about the instance that it is, or lives on: who last saw it, and its hidden values."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property

from nubes.api.errors import RequestError
from nubes.api.models import Instance
from nubes.catalog.resource_types import BaseType, InstanceType
from nubes.catalog.write_only import write_only_specs
from nubes.common.json_values import is_uuid
from nubes.common.sentinels import MASK
from nubes.engine.apply.hidden_values import HiddenCopy, hidden_attributes
from nubes.plugin.schema import Object
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.session import Session
from nubes.provider.write_only.translation import in_use
from nubes.values.attributes import from_attributes, from_params
from nubes.values.references import pinned, references
from nubes.values.secret_params import learn_values

# Older than any copy that a job has confirmed, and newer than one that a state of version 1 brings.
_OWNERS_TIME = 1.0


class InstanceAccess:
    def __init__(self, session: Session, resource_type: BaseType, uid_of: Callable[[Object], str]) -> None:
        """`uid_of` gives the instance's UUID from the resource's state."""
        self._session = session
        self._resource_type = resource_type
        self._uid_of = uid_of

    async def read(self, request: ResourceRequest, state: Object) -> Instance | None:
        """Reads the instance. None only if the resource may leave the state."""
        instances = self._session.client.instances
        instance = await instances.read_existing(self._uid_of(state), self._resource_type.service_id)
        if instance is None:
            await self.confirm_absence(request, state)
        else:
            self.note_seen(request, instance)
        return instance

    def note_seen(self, request: ResourceRequest, instance: Instance) -> None:
        request.private.account = self._session.account
        if not isinstance(self._resource_type, InstanceType):
            request.private.parent_name = instance.name or None

    async def confirm_absence(self, request: ResourceRequest, state: Object) -> None:
        """Raises unless the instance, which was not found, is gone for certain."""
        session, resource_type = self._session, self._resource_type
        values = pinned(resource_type, from_attributes(resource_type, state), request.private.refs)
        related = [each.target.lower() for each in references(resource_type, values) if is_uuid(each.target)]
        last_seen = request.private.account
        request.add_warning(
            await session.absence.confirm(session.client, self._uid_of(state), last_seen, session.account, related)
        )

    def share(self, request: ResourceRequest, state: Object) -> None:
        """Tells the other resources of this run what this one knows."""
        if self._instance_type is None:
            return
        uid, hidden = self._uid_of(state), self._session.memory.hidden
        self._session.absence.note(uid, request.private.account)
        if request.private.hidden:
            hidden.offer(uid, request.private.hidden)
        if self._hidden_paths:
            values = from_attributes(self._resource_type, state)
            own = {path: value for path, value in values.items() if path in self._hidden_paths and value != MASK}
            hidden.offer(uid, HiddenCopy(own, _OWNERS_TIME if own else 0.0))

    async def recall_hidden_values(self, uid: str) -> bool:
        """Learns, during refresh, what a modifier has last set. Returns whether the copy is known to be current."""
        instance_type = self._instance_type
        if instance_type is None or not self._hidden_paths:
            return False
        if any(operation.kind == "modifier" for operation in instance_type.service.operations):
            # An apply asks again before it needs them.
            with suppress(RequestError):
                return await self._session.memory.hidden.recall(self._session.client, instance_type, uid, fresh=False)
        return False

    def save_hidden_values(self, request: ResourceRequest, state: Object | None) -> None:
        """Puts this run's best copy into the resource's private state."""
        if state is None or self._instance_type is None or not self._hidden_paths:
            return
        uid, in_state = self._uid_of(state), self._session.secrets_seen_in_state
        if self._resource_type.operations.get("modify") == self._instance_type.operations.get("modify"):
            in_state.update((uid, path) for path in from_attributes(self._resource_type, state))
        # Nothing tells whether another resource has a secret as write-only, so only one from a state is copied.
        secrets = {spec.secret.path for spec in write_only_specs(self._instance_type)}
        copy = self._session.memory.hidden.of(uid).without(path for path in secrets if (uid, path) not in in_state)
        request.private.hidden = copy if copy.values else None

    async def learn_write_only_values(self, state: Object) -> None:
        """Teaches the redactor the live values of an instance's write-only secrets, which a job's log may quote."""
        resource_type = self._resource_type
        if isinstance(resource_type, InstanceType) and in_use(write_only_specs(resource_type), state):
            # The job itself reports an instance that cannot be read.
            with suppress(RequestError):
                if instance := await self._session.client.instances.read(self._uid_of(state)):
                    learn_values(self._session.redactor, resource_type, from_params(resource_type, instance.params))

    @cached_property
    def _instance_type(self) -> InstanceType | None:
        return self._session.instance_type(self._resource_type.service_id)

    @cached_property
    def _hidden_paths(self) -> set[str]:
        return {spec.path for spec in hidden_attributes(self._instance_type)}
