"""Operations that run once: on create, and again when what they are given changes."""

from functools import cached_property
from typing import Any, Protocol

from nubes.api.errors import RefusedError
from nubes.api.models import Instance, Status
from nubes.catalog.model import Operation, Params
from nubes.catalog.resource_types import AnyOperationType, OperationType, ServiceOperationType
from nubes.common.json_values import as_text, is_uuid
from nubes.common.messages import Message, tr
from nubes.common.secrets import passwords_in
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.terminal import quoted
from nubes.engine.apply.operations import parsed_values, run_once, unlisted
from nubes.engine.plan.deletion_policy import operation_loses_data
from nubes.engine.plan.diff import classify, is_restore
from nubes.engine.plan.operation_checks import nearest_operation, no_such_operation
from nubes.engine.plan.payload import nested
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.planning import plan_new, with_unknowns_filled
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Predecessor
from nubes.provider.resources.parameters import Parameters
from nubes.provider.resources.parent import AnyParent, Parent
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.session import Session
from nubes.provider.unfinished import is_unfinished
from nubes.values.attributes import from_attributes
from nubes.values.basics import name_key

# The instance, the operation, and the values of its parameters.
Prepared = tuple[Instance, Operation, Params]


class _Source(Protocol):
    """Where a resource gets its operation from."""

    def validate(self, config: Object, diagnostics: Diagnostics) -> None: ...

    def inputs(self, resource: Object) -> list[Any]:
        """Beside the parent, a change of these runs the operation again."""

    def losing_data(self, resource: Object) -> object:
        """The operation's name if it can lose data, UNKNOWN if the plan cannot tell, and otherwise None."""

    async def prepare(self, request: ResourceRequest, planned: Object) -> Prepared: ...


class OperationResource(BaseResource[AnyOperationType]):
    @cached_property
    def parent(self) -> AnyParent:
        return AnyParent(self.session, self.resource_type)

    @cached_property
    def _source(self) -> _Source:
        if isinstance(self.resource_type, ServiceOperationType):
            return _FromConfiguration(self.session, self.resource_type)
        return _FromCatalog(self.resource_type, Parent(self.session, self.resource_type), self.parameters)

    def identity(self, resource: Object) -> str | None:
        inputs = self._source.inputs(resource)
        return self.parent.identity(resource, as_text(inputs) if is_known(inputs) else None)

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        """A run of an operation owns nothing."""
        return frozenset()

    def instance_uid(self, state: Object) -> str:
        return self.parent.uid(state)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        self.parent.validate(config, diagnostics)
        self._source.validate(config, diagnostics)

    async def find(self, request: ResourceRequest, import_id: str) -> Object:
        raise RefusedError(
            tr("it cannot be imported"), tr("It stands for one run of an operation. There is nothing to import.")
        )

    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        return state

    async def plan_create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> Object:
        if not (predecessor and predecessor.is_taken_up):
            await self._check_name(request, config)
            await self._warn_of_loss(request, config, predecessor.state if predecessor else None)
        return self._plan_run(request, config)

    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        planned, desired, current = await self.parameters.compare(request, config, prior)
        changes = classify(self.resource_type, desired, current)
        is_same = not (changes.immutable or changes.immutable_unknown) and self._source.inputs(
            planned
        ) == self._source.inputs(prior)
        if is_same and not is_unfinished(prior) and await self.parent.is_same(config, prior):
            return planned | {name: prior[name] for name in ("id", self.resource_type.parent_attribute)}
        if config.get("operation") != prior.get("operation"):
            await self._check_name(request, config)
        await self._warn_of_loss(request, config, prior)
        return self._plan_run(request, config)

    def warn_on_destroy(self, request: ResourceRequest, prior: Object) -> None:
        """There is nothing to undo, and so nothing to say."""

    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        progress = request.progress
        if earlier and self.identity(earlier) != self.identity(planned):
            # Its inputs have changed since, so this is another run.
            progress.create_uid, progress.sent = None, {}
        parent, operation, desired = await self._source.prepare(request, written)
        state = self._state(planned, parent, operation)
        progress.id, progress.create_operation, progress.exists = state["id"], operation.name, False
        is_asked_again = earlier is not None or self.session.apply_tracker.was_replaced(
            self.resource_type.type_name, parent.uid
        )
        context = self.start_context(request, planned, parent.service_id)
        may_repeat = is_asked_again or not is_restore(operation)
        await run_once(context, parent.uid, operation, desired, progress.create_uid, may_repeat=may_repeat)
        return state

    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object:
        if planned["id"] is not UNKNOWN:
            return planned
        known = with_unknowns_filled(self.resource_type, planned, {})
        parent, operation, desired = await self._source.prepare(request, known)
        earlier = request.earlier_job(operation.name, self.identity(known))
        await run_once(self.start_context(request, planned, parent.service_id), parent.uid, operation, desired, earlier)
        return self._state(planned, parent, operation)

    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        """The operation has run, and cannot be taken back."""
        identity, tracker = self.identity(prior), self.session.apply_tracker
        if identity and is_unfinished(prior):
            # The plan may not have known the inputs of the create that follows.
            tracker.hand_over(identity, prior)
        if request.private.is_replaced:
            tracker.note_replaced(self.resource_type.type_name, self.instance_uid(prior))

    def _plan_run(self, request: ResourceRequest, config: Object) -> Object:
        self.parameters.check_create(request, config, may_exist=False)
        return plan_new(self.resource_type, config, with_defaults=True) | {"id": UNKNOWN}

    async def _check_name(self, request: ResourceRequest, config: Object) -> None:
        """Refuses a name that is no operation. The platform may have ones that the catalogue lacks, so doubt passes."""
        if not isinstance(self.resource_type, ServiceOperationType) or not isinstance(config["operation"], str):
            return
        name, services = config["operation"].strip().lower(), list(self.session.catalog.services.values())
        instance = await self.parent.peek(config[self.resource_type.parent_attribute])
        services = [each for each in services if instance and each.id == instance.service_id] or services
        if any(each.operation(name) for each in services) or (instance and instance.offer(name)):
            return
        shows_all = instance and instance.status is Status.RUNNING and instance.available_operations
        if shows_all or nearest_operation(services, name):
            request.add_error(no_such_operation(services, name), ("operation",))

    async def _warn_of_loss(self, request: ResourceRequest, config: Object, prior: Object | None) -> None:
        operation, target = self._source.losing_data(config), config[self.resource_type.parent_attribute]
        if operation is None:
            return
        loss = tr("This apply runs {name}, which replaces or removes what the instance holds.", name=operation)
        if operation is UNKNOWN:
            loss = tr("The operation is not known until apply. It may be a restore or a delete.")
        last_run = None
        if target is UNKNOWN and prior is not None:
            target = self.instance_uid(prior)
            last_run = tr("The instance is not known until apply. The one named here is that of the last run.")
        parent = await self.parent.peek(target)
        summary = tr("data will be lost in {name}", name=quoted(parent.name)) if parent else tr("data will be lost")
        request.add_warning(
            Message(
                summary, loss, last_run, remedies=[tr("Save what it holds before you apply.")], facts={"loses": "data"}
            )
        )

    def _state(self, planned: Object, parent: Instance, operation: Operation) -> Object:
        id_ = f"{parent.uid}:{operation.name}:{planned['run_id']}"
        return with_unknowns_filled(self.resource_type, planned, {}) | {"id": id_}


class _FromCatalog:
    """The one operation of a resource type such as nubes_mongodb_rollback."""

    def __init__(self, resource_type: OperationType, parent: Parent, parameters: Parameters) -> None:
        self._resource_type = resource_type
        self._parent = parent
        self._parameters = parameters

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        """Its parameters are checked like those of any resource."""

    def inputs(self, resource: Object) -> list[Any]:
        return [resource["run_id"], from_attributes(self._resource_type, resource)]

    def losing_data(self, resource: Object) -> object:
        return self._resource_type.name if self._resource_type.operations["create"].loses_data else None

    async def prepare(self, request: ResourceRequest, planned: Object) -> Prepared:
        parent = await self._parent.find(planned[self._resource_type.parent_attribute])
        desired = await self._parameters.resolved(request, planned)
        return parent, self._resource_type.operations["create"], nested(desired)


class _FromConfiguration:
    """Any operation of any instance, as nubes_service_operation names it."""

    def __init__(self, session: Session, resource_type: ServiceOperationType) -> None:
        self._session = session
        self._resource_type = resource_type

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        uid = config["instance_uid"]
        if isinstance(uid, str) and uid.strip() and not is_uuid(uid):
            diagnostics.add_error(
                Message(
                    tr("instance_uid is not valid"),
                    tr("instance_uid: {value} is not a UUID.", value=quoted(uid)),
                    remedies=[tr("Use the resource's id, or the data source nubes_instance.")],
                ),
                subject=self._resource_type.type_name,
                path=("instance_uid",),
            )

    def inputs(self, resource: Object) -> list[Any]:
        operation, params = resource["operation"], resource["params"] or {}
        if isinstance(params, dict):
            params = {code.casefold(): text for code, text in params.items() if text is not None}
        return [resource["run_id"], name_key(operation) if isinstance(operation, str) else operation, params]

    def losing_data(self, resource: Object) -> object:
        if resource["operation"] is UNKNOWN:
            return UNKNOWN
        name = str(resource["operation"]).strip().lower()
        found = ((service, service.operation(name)) for service in self._session.catalog.services.values())
        return name if any(each and operation_loses_data(service, each) for service, each in found) else None

    async def prepare(self, request: ResourceRequest, planned: Object) -> Prepared:
        session = self._session
        params = {code: text for code, text in (planned["params"] or {}).items() if text is not None}
        session.redactor.add(list(passwords_in(params.items())))
        instance = await session.client.instances.read(planned["instance_uid"], fresh=True)
        if instance is None or instance.status is Status.DELETED:
            raise RefusedError(
                tr("instance_uid matches no instance"),
                tr("The instance is deleted or unknown."),
                remedies=[tr("Check the UUID.")],
            )
        service = None if instance.service_id is None else session.catalog.services.get(instance.service_id)
        name = planned["operation"].strip().lower()
        operation = unlisted((service.operation(name) if service else None) or name, params)
        desired = parsed_values(operation, params)
        session.redactor.add([desired.get(param.code) for param in operation.params if param.sensitive])
        return instance, operation, desired
