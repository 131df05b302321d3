"""An instance of a service, as a Terraform resource."""

from nubes.api.errors import RefusedError
from nubes.api.models import Instance, Status
from nubes.catalog.resource_types import AttributeSpec, InstanceType
from nubes.common.json_values import is_empty
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.terminal import quoted
from nubes.engine.apply.instance_create import Creation, look_for_lost_draft
from nubes.engine.apply.instance_delete import destroy
from nubes.engine.apply.instance_update import Goal, converge
from nubes.engine.apply.references import find_uid
from nubes.engine.plan.deletion_policy import deletion_policy_of, destroy_result
from nubes.engine.plan.diff import Changes, only_recorded
from nubes.engine.plan.display import vault_unreadable
from nubes.engine.plan.drift import hidden, never_sent, observed
from nubes.engine.plan.named_outputs import named_values
from nubes.engine.plan.outputs import outputs_of, status_of
from nubes.engine.plan.ownership import ADOPTS_UNKNOWN_NAME, Conflict, explain
from nubes.engine.plan.planned_outputs import filled, moved_outputs, output_names, planned_outputs
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.planning import plan_new, with_unknowns_filled, with_values
from nubes.provider.resources import instance_plan, instance_replace
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Predecessor
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import delete_flags, triggers
from nubes.provider.secret_outputs import vault_for_state
from nubes.provider.unfinished import is_unfinished, marked
from nubes.values.attributes import from_attributes, from_params
from nubes.values.basics import Values, name_key

_DESIRED = (Status.RUNNING, Status.SUSPENDED)


class InstanceResource(BaseResource[InstanceType]):
    def identity(self, resource: Object) -> str | None:
        name = resource.get("resource_name")
        return f"{self.resource_type.type_name}/{name_key(name)}" if isinstance(name, str) else None

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        keys = (self.identity(state or config or {}), self.instance_uid(state) if state else None)
        return frozenset(filter(None, keys))

    def instance_uid(self, state: Object) -> str:
        return str(state["id"]).lower()

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        name, desired = config["resource_name"], config.get("desired_state")
        if isinstance(name, str) and not name.strip():
            diagnostics.add_error(
                Message(tr("resource_name is empty"), remedies=[tr("Give it a name.")]),
                subject=self.resource_type.type_name,
                path=("resource_name",),
            )
        if isinstance(desired, str) and desired not in _DESIRED:
            diagnostics.add_error(
                Message(
                    tr("desired_state is not valid"),
                    tr('desired_state: {value} is neither "running" nor "suspended".', value=quoted(desired)),
                ),
                subject=self.resource_type.type_name,
                path=("desired_state",),
            )

    def upgrade(self, version: int, state: Object, diagnostics: Diagnostics) -> Object:
        if version == 0 and state.get("resource_name") is None and state.get("state_params") is None:
            # After a failed create the Go provider saves the id alone.
            state = marked(state | {"resource_name": None}, None)
        if version > 0:
            # A state from before an output had its name holds the value already.
            state = named_values(self.resource_type.named_outputs, state.get("state_out_flat") or {}) | state
        return super().upgrade(version, state, diagnostics)

    async def find(self, request: ResourceRequest, import_id: str) -> Object:
        client, service_id = self.session.client, self.resource_type.service.id
        uid = await find_uid(client, service_id, import_id, tr("the import id"))
        instance = await client.instances.read_existing(uid, service_id)
        if instance is None or instance.status is Status.NOT_CREATED:
            raise RefusedError(
                tr("there is nothing to import"),
                tr("Instance {uid} is deleted, unknown, or a draft that was never created.", uid=uid),
                remedies=[tr("Check the id.")],
            )
        if instance.service_id not in (None, service_id):
            other = self.session.catalog.instances.get(instance.service_id or 0)
            remedy = tr("The catalogue does not have that service. Add its file to NUBES_CATALOG_PATH.")
            if other:
                remedy = tr("Import it as {type_name}.", type_name=other.type_name)
            raise RefusedError(
                tr("the instance is of another service"),
                tr("It is of service {id}.", id=instance.service_id),
                remedies=[remedy],
            )
        request.private.unrecorded = hidden(self.resource_type, from_params(self.resource_type, instance.params)) | {
            *triggers(self.resource_type)
        }
        return {"id": uid, "resource_name": instance.name}

    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        instance = await self.instance.read(request, state)
        if instance is None:
            return None
        remote = from_params(self.resource_type, instance.params)
        if is_foreign:
            state = self._from_go_provider(request, state, remote)
        state = state | {"resource_name": state["resource_name"] or instance.name}
        if is_unfinished(state):
            # Its values stay as they were sent, for the create that takes it up.
            return state
        await self.instance.recall_hidden_values(instance.uid)
        state = await self.parameters.refreshed(request, state, remote) | await self._outputs(request, instance, state)
        return self.parameters.settle_private(request, state)

    async def plan_create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> Object:
        is_taken_up = predecessor is not None and predecessor.is_taken_up
        if predecessor and not is_taken_up and self.resource_type.offers("suspend"):
            request.add_error(instance_plan.NOT_REPLACED)
        may_exist = is_taken_up or config["adopt_existing_on_create"] is not False
        self.parameters.check_create(request, config, may_exist=is_taken_up or self.may_adopt(config, predecessor))
        if config["adopt_existing_on_create"] is True and config["resource_name"] is UNKNOWN:
            request.add_warning(ADOPTS_UNKNOWN_NAME)
        self._note_deletion_policy(request, config, None)
        planned = plan_new(self.resource_type, config, with_defaults=not may_exist)
        return planned | self._unknown_outputs | {"id": UNKNOWN, "status": config.get("desired_state") or UNKNOWN}

    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        resource_type = self.resource_type
        self._note_deletion_policy(request, config, prior)
        if is_unfinished(prior):
            return self._plan_replace(request, config, prior, []) or self._plan_take_up(request, config, prior)
        planned, desired, current = await self.parameters.compare(request, config, prior)
        changes, triggered = instance_plan.changes_of(resource_type, request, config, prior, desired, current)
        forcing = changes.immutable + await self._references_that_leave(config, changes, current)
        if replacement := self._plan_replace(request, config, prior, forcing):
            return replacement
        name = instance_plan.planned_name(resource_type, request, config, prior)
        self.parameters.check_changes(request, config, changes, current)
        instance_plan.check_create_only(resource_type, request, config, changes, desired, current)
        instance_plan.check_redeploy(resource_type, request, changes, triggered, desired, current)
        instance_plan.check_carried(resource_type, request, changes, current)
        instance_plan.check_suspension(request, config, prior, needs_jobs=bool(changes.modified or triggered))
        changed = {spec.path: desired[spec.path] for spec in changes.modified + changes.redeployed}
        for spec in await self._names_passed_on(request, prior, changes):
            request.add_warning(instance_plan.name_passed_on(spec), spec.attribute)
            changed[spec.path] = UNKNOWN
        operations = instance_plan.operations_of(config, prior, changes, triggered)
        planned |= planned_outputs(resource_type, prior, changed, current, operations)
        status = config.get("desired_state") or planned["status"]
        return planned | {"id": prior["id"], "resource_name": name, "status": status}

    async def warn_on_replace(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        self.warn_on_destroy(request, prior)
        if self.identity(prior) != self.identity(config):
            return
        policy = deletion_policy_of(self.resource_type, prior)
        if policy.action == "delete":
            request.add_warning(instance_plan.NAME_MAY_BE_HELD)
        elif policy.action == "keep" and not (request.requires_replace or config["adopt_existing_on_create"]):
            # It is tainted. An error would also block its destroy, which works.
            message = instance_replace.name_stays_taken(self.resource_type, policy)
            request.add_warning(message.extended(remedies=[tr("To keep it, run `terraform untaint` on it.")]))

    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        desired = await self.parameters.resolved(request, written)
        context, progress = self.start_context(request, planned), request.progress
        creation = Creation(
            context, self.resource_type, planned["resource_name"].strip(), desired, _desired_status(planned)
        )
        instance = await self._obtain(creation, planned, earlier)
        self.session.apply_tracker.own([instance.uid])
        outputs = await self._outputs(request, instance, {}, fresh=True)
        remote = from_params(self.resource_type, instance.params)
        self.parameters.warn_of_differences(request, desired, remote)
        if progress.adopting:
            self._note_adoption(request, desired, remote)
        state = with_unknowns_filled(self.resource_type, planned, observed(self.resource_type, remote, progress.sent))
        return self._applied(request, state, outputs | {"id": instance.uid})

    async def after_failure(self, request: ResourceRequest, planned: Object) -> None:
        if request.context and request.progress.draft_may_exist:
            await look_for_lost_draft(request.context, self.resource_type, planned["resource_name"].strip())

    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object:
        values, current = (
            self.parameters.planned_changes(request, planned, prior),
            self.parameters.values(request, prior),
        )
        changes, triggered = instance_plan.changes_of(self.resource_type, request, planned, prior, values, current)
        needs_jobs = changes.modified or instance_plan.operations_of(planned, prior, changes, triggered)
        if not needs_jobs and is_known(planned):
            return self._applied(request, planned, {})
        request.progress.changed_by = {
            "modify": [spec.path for spec in changes.modified],
            "redeploy": [spec.path for spec in changes.redeployed],
        }
        causes = {
            operation: planned[name]
            for name, operation in triggers(self.resource_type).items()
            if operation in triggered
        }
        if any(spec.param.unreadable for spec in changes.modified):
            causes["modify"] = {spec.path: values[spec.path] for spec in changes.modified}
        earlier_jobs = {operation: request.earlier_job(operation, cause) for operation, cause in causes.items()}
        changed = changes.modified + changes.redeployed + await self._names_passed_on(request, prior, changes)
        desired = await self.parameters.resolved(request, planned, only=changed)
        status = _desired_status(planned)
        goal = Goal(
            desired,
            current | {spec.path: values[spec.path] for spec in changes.state_only},
            changes.modified,
            triggered,
            status=status if status != prior["status"] else None,
            may_wake=status is Status.SUSPENDED and prior["status"] == Status.SUSPENDED,
            left_running={operation: uid for operation, uid in earlier_jobs.items() if uid},
        )
        context, uid = self.start_context(request, planned), self.instance_uid(prior)
        async with context.instance_lock(uid):
            instance = await converge(context, self.resource_type, await context.require(uid), goal)
        outputs = await self._outputs(request, instance, prior, fresh=True)
        self.parameters.warn_of_differences(request, desired, from_params(self.resource_type, instance.params))
        request.add_warning(moved_outputs(planned, outputs))
        return self._applied(request, planned, outputs)

    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        policy, uid = deletion_policy_of(self.resource_type, prior), self.instance_uid(prior)
        if policy.action == "keep":
            request.add_warning(destroy_result(self.resource_type, policy))
            return
        context = self.start_context(request, prior)
        async with context.instance_lock(uid):
            if self.session.apply_tracker.is_owned([uid]):
                request.add_warning(
                    Message(
                        tr("left as is"), tr("Another resource of this run has taken instance {uid} over.", uid=uid)
                    )
                )
                return
            switches = {code: prior[name] is True for name, code in delete_flags(self.resource_type).items()}
            await destroy(context, self.resource_type, uid, policy, switches)

    @property
    def _unknown_outputs(self) -> Object:
        return dict.fromkeys(output_names(self.resource_type), UNKNOWN)

    async def _references_that_leave(self, config: Object, changes: Changes, current: Values) -> list[AttributeSpec]:
        """The unknown create-only references that will differ, since this plan takes their instance away."""
        specs, tracker = [], self.session.plan_tracker
        for spec in changes.immutable_unknown if instance_replace.is_allowed(self.resource_type, config) else ():
            target_type, uid = self.session.instance_type(spec.param.ref), current.get(spec.path)
            if target_type and isinstance(uid, str) and await tracker.will_leave(target_type.type_name, uid.lower()):
                specs.append(spec)
        return specs

    def _plan_replace(
        self, request: ResourceRequest, config: Object, prior: Object, changed: list[AttributeSpec]
    ) -> Object | None:
        """The first plan of a replacement, if the change needs one and may have it. Terraform then plans a create."""
        if instance_replace.is_allowed(self.resource_type, config):
            request.requires_replace = instance_replace.forcing(config, prior, changed)
        if not request.requires_replace:
            return None
        instance_replace.check_name_is_freed(self.resource_type, request, config, prior)
        return plan_new(self.resource_type, config, with_defaults=False) | self._unknown_outputs | {"id": UNKNOWN}

    def _plan_take_up(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        name = instance_plan.planned_name(self.resource_type, request, config, prior)
        request.add_warning(self.taking_up(prior))
        kept = {"id": prior["id"], "resource_name": name, "status": config.get("desired_state") or UNKNOWN}
        return plan_new(self.resource_type, config, with_defaults=False) | self._unknown_outputs | kept

    async def _names_passed_on(self, request: ResourceRequest, prior: Object, changes: Changes) -> list[AttributeSpec]:
        """The unchanged references for which a modify would otherwise carry the UUID of a deleted instance."""
        if not changes.modified:
            return []
        return [spec for spec in await self.parameters.names_passed_on(request, prior) if spec not in changes.modified]

    async def _obtain(self, creation: Creation, planned: Object, earlier: Object | None) -> Instance:
        if earlier:
            uid = self.instance_uid(earlier)
            self.session.apply_tracker.own([uid])
            if instance := await creation.finish(uid):
                return instance
            if planned["id"] is not UNKNOWN:
                raise RefusedError(
                    tr("the instance is gone"),
                    tr("Instance {uid} has been deleted since the plan.", uid=uid),
                    remedies=[tr("Plan again.")],
                )
        return await creation.start(adopt=planned["adopt_existing_on_create"], on_adoption=self._take_over)

    def _take_over(self, uid: str) -> None:
        """For an adoption whose name the plan did not know."""
        if self.session.apply_tracker.is_owned([uid]):
            message = explain(Conflict.ADOPTED_FROM_OWNER, self.resource_type.type_name)
            raise RefusedError(message)
        self.session.apply_tracker.own([uid])

    def _note_adoption(self, request: ResourceRequest, desired: Values, remote: Values) -> None:
        unseen = [
            spec for path, spec in self.resource_type.attributes.items() if path in hidden(self.resource_type, remote)
        ]
        request.private.unrecorded = {spec.path for spec in unseen if spec.create_only} | {
            *triggers(self.resource_type)
        }
        request.add_warning(only_recorded([spec for spec in unseen if not is_empty(desired.get(spec.path))]))

    def _note_deletion_policy(self, request: ResourceRequest, config: Object, prior: Object | None) -> None:
        known_as = self.instance_uid(prior) if prior else str(self.identity(config))
        action = deletion_policy_of(self.resource_type, config).action
        self.session.plan_tracker.note_deletion_policy(self.resource_type.service.id, known_as, action)
        is_default = "keep_on_destroy" in request.omitted and config["keep_on_destroy"] is True
        if is_default and (prior is None or prior["keep_on_destroy"] is not True):
            request.add_warning(instance_plan.KEPT_BY_DEFAULT, ("suspend_on_destroy",))

    def _from_go_provider(self, request: ResourceRequest, state: Object, remote: Values) -> Object:
        unreadable = hidden(self.resource_type, remote)
        if state["resource_name"] is None:  # its import leaves the name null
            request.private.unrecorded |= unreadable | {*triggers(self.resource_type)}
        else:
            specs = self.resource_type.attributes
            request.private.unrecorded |= {
                path for path in unreadable if specs[path].create_only or specs[path].sensitive
            }
        unsent = never_sent(self.resource_type, remote, from_attributes(self.resource_type, state))
        return with_values(self.resource_type, state, dict.fromkeys(unsent))

    def _applied(self, request: ResourceRequest, planned: Object, results: Object) -> Object:
        state = planned | {name: filled(planned[name], value) for name, value in results.items()}
        return self.parameters.settle_private(request, state)

    async def _outputs(
        self, request: ResourceRequest, instance: Instance, prior: Object, *, fresh: bool = False
    ) -> Object:
        secrets, failures = await vault_for_state(self.session, self.resource_type.service, instance, fresh=fresh)
        earlier = prior.get("vault_secrets") or {}
        secrets |= {field: earlier[field] for field in failures if field in earlier}
        request.add_warning(vault_unreadable(failures))
        outputs = outputs_of(self.resource_type.service, instance, secrets)
        outputs |= named_values(self.resource_type.named_outputs, outputs["state_out_flat"])
        return outputs | {"status": status_of(instance).value}


def _desired_status(planned: Object) -> Status | None:
    return Status(planned["desired_state"]) if planned.get("desired_state") else None
