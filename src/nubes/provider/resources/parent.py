"""The parent of a subresource, a modifier or a one-shot operation, named by UUID or by display name."""

from contextlib import suppress

from nubes.api.errors import RefusedError, RequestError, SettingsError
from nubes.api.models import Instance, Status
from nubes.catalog.resource_types import ChildType, ServiceOperationType
from nubes.common.json_values import UUID, is_uuid
from nubes.common.messages import Message, Text, bullets, tr
from nubes.common.sentinels import UNKNOWN
from nubes.common.terminal import quoted
from nubes.engine.apply.references import find_uid
from nubes.engine.plan.outputs import status_of
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.session import Session
from nubes.values.basics import name_key

LEFT_ON_SUSPENDED_PARENT = Message(
    tr("left on its suspended parent"),
    tr("It has moved to another parent. The old parent is suspended and runs no jobs, so the old one stays there."),
)


class AnyParent:
    """What can be said of a parent without knowing its service."""

    def __init__(self, session: Session, resource_type: ChildType | ServiceOperationType) -> None:
        self._session = session
        self._resource_type = resource_type
        self.attribute = resource_type.parent_attribute

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        if isinstance(config[self.attribute], str) and not config[self.attribute].strip():
            message = Message(tr("{name} is empty", name=self.attribute), remedies=[tr("Give the instance's UUID.")])
            diagnostics.add_error(message, subject=self._resource_type.type_name, path=(self.attribute,))

    def identity(self, resource: Object, own: str | None) -> str | None:
        """The child's identity, given what tells it from others of its type under the same parent."""
        parent = resource.get(self.attribute)
        if not isinstance(parent, str) or own is None:
            return None
        return f"{self._resource_type.type_name}/{name_key(parent)}/{own}"

    def uid(self, state: Object) -> str:
        """The parent's UUID. Every id starts with it, those of the Go provider too."""
        found = UUID.match((state["id"] or "").strip()) or UUID.match(state[self.attribute] or "")
        if found is None:
            raise RefusedError(
                tr("its id names no parent"), remedies=[tr("Remove it with `terraform state rm`, and import it again.")]
            )
        return found.group().lower()

    async def peek(self, target: object) -> Instance | None:
        """The instance with this UUID, for a plan that can do without it."""
        with suppress(RequestError, SettingsError):
            return await self._session.client.instances.read(str(target)) if is_uuid(target) else None
        return None

    async def is_same(self, config: Object, prior: Object) -> bool:
        desired, before = config[self.attribute], prior[self.attribute]
        if desired is UNKNOWN:
            return False
        if name_key(desired) in (name_key(before or ""), self.uid(prior)):
            return True
        parent = None if is_uuid(desired) else await self._session.client.instances.read(self.uid(prior))
        return parent is not None and name_key(parent.name) == name_key(desired)


class Parent(AnyParent):
    """The parent of a type that belongs to a service, among whose instances a name can be looked up."""

    _resource_type: ChildType

    def __init__(self, session: Session, resource_type: ChildType) -> None:
        super().__init__(session, resource_type)

    async def spellings(self, state: Object | None, config: Object | None) -> set[str]:
        """The parent's UUID and the name that is written for it, as far as they are known at plan."""
        written = (state or config or {}).get(self.attribute)
        found = {name_key(written)} if isinstance(written, str) else set()
        if state is not None:
            return found | {self.uid(state)}
        if isinstance(written, str) and not is_uuid(written):
            # Without the listing, the written name still finds the resources that write the same.
            with suppress(RequestError, SettingsError):
                rows = await self._session.client.instances.named(self._resource_type.service.id, written)
                found |= {row.uid for row in rows}
        return found

    async def find(self, target: str, what: Text | str | None = None, *, fresh: bool = True) -> Instance:
        client, service, what = self._session.client, self._resource_type.service, what or self.attribute
        uid = await find_uid(client, service.id, target, what)
        parent = await client.instances.read_existing(uid, service.id, fresh=fresh)
        if parent is None:
            raise RefusedError(
                tr("{attribute} matches no instance", attribute=what),
                tr("Instance {uid} is deleted or unknown.", uid=uid),
                remedies=[tr("Check the UUID.")],
            )
        if parent.service_id not in (None, service.id):
            raise RefusedError(
                tr("{attribute} names an instance of another service", attribute=what),
                tr("Instance {name} is of service {id}.", name=quoted(parent.name), id=parent.service_id),
                remedies=[tr("Name a nubes_{service}.", service=service.name)],
            )
        return parent

    async def plan(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        """The planned id and parent. Another parent forces a replacement, and one that is only unknown does not."""
        name = self.attribute
        if await self.is_same(config, prior):
            return {"id": prior["id"], name: prior[name] or config[name]}
        if config[name] is UNKNOWN and not await self._is_leaving(prior):
            request.add_warning(unknown_until_apply([name]), (name,))
            return {"id": prior["id"], name: UNKNOWN}
        request.requires_replace += ((name,),)
        return {"id": UNKNOWN, name: config[name]}

    async def is_left_suspended(self, prior: Object, config: Object) -> bool:
        """Whether the child moves away from a parent that is suspended."""
        parent = None if await self.is_same(config, prior) else await self.peek(self.uid(prior))
        return parent is not None and status_of(parent) is Status.SUSPENDED

    async def _is_leaving(self, prior: Object) -> bool:
        parent_type = self._session.catalog.instances[self._resource_type.service.id]
        return await self._session.plan_tracker.will_leave(parent_type.type_name, self.uid(prior))


def unknown_until_apply(names: list[str]) -> Message:
    return Message(
        tr("{names} is not known until apply", names=", ".join(names)),
        tr(
            "A different value would force a replacement, and nothing is deleted over an unknown value. So this is "
            "planned as an update."
        ),
        bullets(
            [
                tr("If the value turns out the same, nothing is sent."),
                tr(
                    "If it differs, the apply changes nothing here and fails, perhaps with Terraform's own "
                    '"inconsistent final plan". The next plan then shows the replacement.'
                ),
            ]
        ),
    )
