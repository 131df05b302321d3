"""A user, a database, a topic or the like, as a Terraform resource."""

import re
from functools import cached_property

from nubes.api.errors import NubesError, RefusedError, RequestError
from nubes.api.models import Instance, Status
from nubes.catalog.resource_types import AttributeSpec, SubresourceType
from nubes.common.json_values import UUID, is_uuid
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN, is_known
from nubes.common.terminal import quoted
from nubes.engine.apply import subresources
from nubes.engine.apply.operations import is_same_job
from nubes.engine.plan.credentials import password_fields
from nubes.engine.plan.deletion_policy import deletion_policy_of, destroy_result
from nubes.engine.plan.diff import classify
from nubes.engine.plan.display import comparison, vault_unreadable
from nubes.engine.plan.drift import observed, readable
from nubes.engine.plan.outputs import password_in
from nubes.engine.plan.ownership import ADOPTS_UNKNOWN_NAME, Conflict, explain
from nubes.engine.plan.payload import nested, with_random_defaults
from nubes.engine.plan.subresource_lookup import as_listed, comparable_key, import_key, matches, values_of_key
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object
from nubes.provider.planning import plan_new, with_unknowns_filled, with_values
from nubes.provider.resources import subresource_messages as says
from nubes.provider.resources.base import BaseResource
from nubes.provider.resources.claims import Predecessor
from nubes.provider.resources.parent import LEFT_ON_SUSPENDED_PARENT, Parent, unknown_until_apply
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.unfinished import is_unfinished
from nubes.values.attributes import from_attributes
from nubes.values.basics import Values, name_key
from nubes.values.codec import default_of
from nubes.values.equality import differing


class SubresourceResource(BaseResource[SubresourceType]):
    @cached_property
    def parent(self) -> Parent:
        return Parent(self.session, self.resource_type)

    def identity(self, resource: Object) -> str | None:
        return self.parent.identity(resource, self._own_identity(resource))

    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        values = from_attributes(self.resource_type, state or config or {})
        # Without a key, as with a backup, each create makes a new one.
        if not self.resource_type.key or not all(
            path in values and is_known(values[path]) for path in self.resource_type.key
        ):
            return frozenset()
        parents = await self.parent.spellings(state, config)
        names = {name_key(import_key(self.resource_type, values))}
        if self.resource_type.info.key_suffix:
            # The same name can be written with or without the parent's own.
            read = [await self.parent.peek(each) for each in parents if is_uuid(each)]
            names |= {"/".join(comparable_key(self.resource_type, parent, values)) for parent in read if parent}
        return frozenset(f"{self.resource_type.type_name}/{parent}/{name}" for parent in parents for name in names)

    def instance_uid(self, state: Object) -> str:
        return self.parent.uid(state)

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        super().validate(config, diagnostics)
        self.parent.validate(config, diagnostics)

    async def find(self, request: ResourceRequest, import_id: str) -> Object:
        resource_type = self.resource_type
        if own_id := re.fullmatch(rf"({UUID.pattern}):{re.escape(resource_type.name)}:(.*)", import_id, re.IGNORECASE):
            target, key = own_id.groups()
        else:
            target, _, key = import_id.partition("/")
        if not target or (values := values_of_key(resource_type, key)) is None:
            form = "/".join(
                f"<{name}>"
                for name in (
                    resource_type.parent_attribute,
                    *(resource_type.attributes[p].name for p in resource_type.key),
                )
            )
            raise RefusedError(
                tr("the import id is not valid"),
                remedies=[tr("Write it as {form}. The parent is a UUID or a name.", form=form)],
            )
        parent = await self.parent.find(target, tr("the parent in the import id"), fresh=False)
        state = with_values(
            resource_type, {resource_type.parent_attribute: parent.uid}, as_listed(resource_type, parent, values)
        )
        values = await self.parameters.resolved(request, state)
        found = matches(resource_type, parent, values)
        if found == []:
            raise RefusedError(
                tr("there is nothing to import"),
                tr(
                    "Instance {parent} has no {item} {key}.",
                    parent=quoted(parent.name),
                    item=resource_type.name,
                    key=quoted(key),
                ),
            )
        if found is None:
            request.add_warning(says.IMPORTED_UNCHECKED)
        request.private.unrecorded = set(
            resource_type.attributes.keys() - readable(resource_type, found[0] if found else values).keys()
        )
        return state | {"id": self._id(parent.uid, values, key)}

    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        parent = await self.instance.read(request, state)
        if parent is None:
            return None
        if is_unfinished(state):
            return state
        values = self.parameters.values(request, state)
        found = matches(self.resource_type, parent, values)
        if found == [] and request.private.listed:
            return None
        if found:
            request.private.listed = True
            state = await self.parameters.refreshed(request, state, found[0])
            # The Go provider adopts without comparing and never reads back, and the switch must replace nothing.
            claimed = values if is_foreign else request.private.inherited
            unequal = differing(self.resource_type.attributes.values(), claimed, self.parameters.values(request, state))
            request.private.inherited = {
                spec.path: claimed[spec.path] for spec in unequal if self.resource_type.forces_replacement(spec)
            }
        return self.parameters.settle_private(request, state | await self._password(request, parent, values, state))

    async def plan_create(self, request: ResourceRequest, config: Object, predecessor: Predecessor | None) -> Object:
        is_taken_up = predecessor is not None and predecessor.is_taken_up
        may_exist = is_taken_up or config["adopt_existing_on_create"] is not False
        self.parameters.check_create(request, config, may_exist=is_taken_up or self.may_adopt(config, predecessor))
        if config["adopt_existing_on_create"] is True and self._own_identity(config) is None:
            request.add_warning(ADOPTS_UNKNOWN_NAME)
        is_kept = predecessor is not None and deletion_policy_of(self.resource_type, predecessor.state).action == "keep"
        if predecessor and predecessor.is_namesake and is_kept and self.resource_type.key and not is_taken_up:
            request.add_error(says.OWN_PREDECESSOR)
        if self.resource_type.info.holds_data and "keep_on_destroy" in request.omitted and self._parent_freezes(config):
            request.add_warning(says.DELETED_BEFORE_FREEZE)
        return self._planned_new(config, with_defaults=not may_exist)

    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        if is_unfinished(prior):
            return await self._plan_unfinished(request, config, prior)
        if mismatches := self._legacy_mismatches(request, config, prior):
            values = (self.parameters.values(request, each) for each in (config, prior))
            request.add_warning(says.mismatch_at_switch(comparison(mismatches, *values)))
        config = config | {spec.name: prior[spec.name] for spec in mismatches}
        planned, desired, current = await self.parameters.compare(request, config, prior)
        changes = classify(self.resource_type, desired, current, request.private.unrecorded)
        planned |= await self._plan_replacement(
            request, config, prior, changes.modified + changes.immutable + changes.immutable_unknown
        )
        if self.resource_type.generates_password:
            planned["password"] = prior["password"]
        if not request.requires_replace:
            self.parameters.check_changes(request, config, changes, current)
        return planned

    async def warn_on_replace(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        if deletion_policy_of(self.resource_type, prior).action != "delete":
            self.warn_on_destroy(request, prior)
        elif await self.parent.is_left_suspended(prior, config):
            request.add_warning(says.moves_from_suspended_parent(holds_data=self.resource_type.info.holds_data))
        elif self.resource_type.info.holds_data:
            request.add_warning(says.DELETED_BY_REPLACEMENT)

    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        resource_type, progress, tracker = self.resource_type, request.progress, self.session.apply_tracker
        uid = (await self.parent.find(planned[resource_type.parent_attribute])).uid
        desired = await self.parameters.resolved(request, written)
        sent_earlier = progress.sent
        sent = self._defaults() | with_random_defaults(resource_type, await self._with_names(desired), sent_earlier)
        key = {path: sent[path] for path in resource_type.key if path in sent}
        context, operation = self.start_context(request, planned), resource_type.operations["create"].name
        progress.id, progress.create_operation, progress.exists = self._id(uid, desired), operation, False
        async with context.instance_lock(uid):
            is_listed = subresources.is_listed(resource_type, sent | sent_earlier)
            has_succeeded = await context.has_succeeded(uid, operation, progress.create_uid, is_listed)
            # Another client may have filled in, and run, an operation that we had left unrun.
            own_key = {path: sent_earlier[path] for path in resource_type.key if path in sent_earlier}
            if has_succeeded and await is_same_job(
                context.client, progress.create_uid, resource_type.operations["create"], nested(own_key)
            ):
                sent |= sent_earlier
                parent = await subresources.take_over(
                    context, resource_type, await context.require(uid), key | desired, sent
                )
            else:
                progress.sent, progress.done = sent, []
                parent = await context.require(uid)
                made = await subresources.create(
                    context,
                    resource_type,
                    parent,
                    sent,
                    lambda: self._allow_adoption(planned, self._keys_on(parent, key)),
                )
                parent = made.parent
                if made.adopted:
                    sent = key | await self._with_names(desired)
                    parent = await subresources.take_over(context, resource_type, parent, key | desired, sent)
                    request.add_warning(self._adoption(parent, key | desired))
            tracker.own(self._keys_on(parent, sent))
        tracker.note_created(resource_type.type_name, self._own_identity(planned))
        password = await self._password(request, parent, sent, {}, fresh=True)
        if matches(resource_type, parent, sent) == []:
            request.private.listed = False
            request.add_warning(says.NOT_LISTED)
        if password and password["password"] is None:
            request.add_warning(says.NO_PASSWORD)
        item = subresources.item_in(resource_type, parent, sent)
        self.parameters.warn_of_differences(request, desired, item)
        state = with_unknowns_filled(resource_type, planned, observed(resource_type, item, sent)) | password
        return self.parameters.settle_private(request, state | {"id": self._id(uid, sent, progress.job.uid or "")})

    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object:
        current, values = (
            self.parameters.values(request, prior),
            self.parameters.planned_changes(request, planned, prior),
        )
        changes = classify(self.resource_type, values, current, request.private.unrecorded)
        if changes.modified:
            desired = await self.parameters.resolved(request, planned, only=changes.modified)
            current |= {spec.path: values[spec.path] for spec in changes.state_only}
            context, uid = self.start_context(request, planned), self.instance_uid(prior)
            async with context.instance_lock(uid):
                parent = await subresources.update(
                    context, self.resource_type, await context.require(uid), desired, current
                )
            self.parameters.warn_of_differences(
                request, desired, subresources.item_in(self.resource_type, parent, current | desired)
            )
        return self.parameters.settle_private(request, planned)

    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        policy, uid, tracker = (
            deletion_policy_of(self.resource_type, prior),
            self.instance_uid(prior),
            self.session.apply_tracker,
        )
        if policy.action == "keep":
            if is_replaced:
                tracker.leave_behind(request.private.successor or "")
            request.add_warning(destroy_result(self.resource_type, policy))
            return
        context, values = self.start_context(request, prior), self.parameters.values(request, prior)
        # Under create_before_destroy, the new one has been made already.
        has_successor = request.private.is_replaced or tracker.was_created(
            self.resource_type.type_name, self._own_identity(prior)
        )
        async with context.instance_lock(uid):
            parent = await context.idle(uid)
            if parent is None:
                return
            if tracker.is_owned(self._keys_on(parent, values)):
                request.add_warning(says.TAKEN_OVER)
            elif parent.status is Status.SUSPENDED and has_successor and await self._has_moved(request, prior, parent):
                request.add_warning(LEFT_ON_SUSPENDED_PARENT)
            else:
                await subresources.delete(
                    context,
                    self.resource_type,
                    parent,
                    await self._with_names(values),
                    was_listed=request.private.listed,
                    skip_missing=prior["skip_missing_on_delete"] is not False,
                )

    async def _has_moved(self, request: ResourceRequest, prior: Object, parent: Instance) -> bool:
        """Whether the replacement is under another parent, as far as its plan knew."""
        successor = request.private.successor or ""
        spellings = await self.parent.spellings(prior, None) | {name_key(parent.name)}
        return not successor.startswith(tuple(f"{self.resource_type.type_name}/{each}/" for each in spellings))

    async def _plan_replacement(
        self, request: ResourceRequest, config: Object, prior: Object, changed: list[AttributeSpec]
    ) -> Object:
        """Sets what forces a replacement, and returns the planned id and parent. An unknown value deletes no data."""
        values = from_attributes(self.resource_type, config)
        forcing = [spec for spec in changed if self.resource_type.forces_replacement(spec)]
        unknown = [spec for spec in forcing if self.resource_type.info.holds_data and not is_known(values[spec.path])]
        request.requires_replace = tuple(spec.attribute for spec in forcing if spec not in unknown)
        planned = await self.parent.plan(request, config, prior)
        if unknown and not request.requires_replace:
            request.add_warning(unknown_until_apply([spec.name for spec in unknown]), unknown[0].attribute)
        return planned

    async def _plan_unfinished(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        """An unfinished create that has been untainted is taken up, unless it is now meant to be another item."""
        desired, current = self.parameters.values(request, config), self.parameters.values(request, prior)
        renamed = differing([self.resource_type.attributes[path] for path in self.resource_type.key], desired, current)
        await self._plan_replacement(request, config, prior, renamed)
        return self._planned_new(config, with_defaults=False)

    def _own_identity(self, resource: Object) -> str | None:
        """Where the configuration leaves the name to chance, neither it nor the id of its unfinished create has one."""
        values, key = from_attributes(self.resource_type, resource), self.resource_type.key
        is_nameless = is_unfinished(resource) and resource["id"].endswith(f":{self.resource_type.name}:")
        if is_nameless or not all(path in values for path in key):
            return ""
        return name_key(import_key(self.resource_type, values)) if all(is_known(values[path]) for path in key) else None

    def _keys_on(self, parent: Instance, values: Values) -> list[str]:
        key = "/".join(comparable_key(self.resource_type, parent, values))
        return [f"{self.resource_type.type_name}/{parent.uid}/{key}"] if self.resource_type.key else []

    def _legacy_mismatches(self, request: ResourceRequest, config: Object, prior: Object) -> list[AttributeSpec]:
        """The values in which the configuration has differed from the cloud since before the switch of providers."""
        desired, current = self.parameters.values(request, config), self.parameters.values(request, prior)
        inherited = request.private.inherited
        unequal = differing(
            [spec for path, spec in self.resource_type.attributes.items() if path in inherited], desired, current
        )
        return [spec for spec in unequal if spec.path in current and not differing([spec], desired, inherited)]

    def _planned_new(self, config: Object, *, with_defaults: bool) -> Object:
        outputs = ("id", "password") if self.resource_type.generates_password else ("id",)
        return plan_new(self.resource_type, config, with_defaults=with_defaults) | dict.fromkeys(outputs, UNKNOWN)

    def _id(self, parent_uid: str, values: Values, label: str = "") -> str:
        return f"{parent_uid}:{self.resource_type.name}:{import_key(self.resource_type, values) or label}"

    def _defaults(self) -> Values:
        defaults = {
            path: default_of(spec.param)
            for path, spec in self.resource_type.attributes.items()
            if "create" in spec.by_role
        }
        return {path: value for path, value in defaults.items() if value is not None}

    def _allow_adoption(self, planned: Object, keys: list[str]) -> None:
        tracker = self.session.apply_tracker
        if tracker.is_left_behind(self.identity(planned)):
            raise RefusedError(says.OWN_PREDECESSOR)
        if not planned["adopt_existing_on_create"]:
            raise RefusedError(says.already_exists(self.resource_type))
        if tracker.is_owned(keys):
            message = explain(Conflict.ADOPTED_FROM_OWNER, self.resource_type.type_name)
            raise RefusedError(message)

    def _adoption(self, parent: Instance, desired: Values) -> Message:
        shown = (
            *readable(self.resource_type, subresources.item_in(self.resource_type, parent, desired)),
            *self.resource_type.key,
        )
        return says.adoption([self.resource_type.attributes[path].name for path in desired if path not in shown])

    def _parent_freezes(self, config: Object) -> bool:
        tracker, parent = self.session.plan_tracker, config[self.resource_type.parent_attribute]
        policies = tracker.deletion_policies(self.resource_type.service.id, parent) or ["suspend"]
        return self.resource_type.service.operation("suspend") is not None and "suspend" in policies

    async def _with_names(self, values: Values) -> Values:
        """Some deletes want the display name of the instance that the create was given by UUID."""
        named = dict(values)
        for path, spec in self.resource_type.attributes.items():
            uid = values.get(spec.param.name_of) if spec.param.name_of else None
            if uid and path not in values and (instance := await self.session.client.instances.read(uid)):
                named[path] = instance.name
        return named

    async def _password(
        self, request: ResourceRequest, parent: Instance, values: Values, state: Object, *, fresh: bool = False
    ) -> Object:
        """The generated password, or the earlier one where the vault does not give it."""
        owner = self.resource_type.info.password_owner
        if owner is None or not (self.resource_type.generates_password and self.session.arguments.secrets_in_state):
            return {}
        accounts = self.resource_type.service.service.accounts_secret
        username, password = str(values.get(owner)), None
        failures: dict[str, NubesError] = {}
        for field in password_fields(self.resource_type.service, parent.vault_fields, username):
            if password is None:
                try:
                    secret = await self.session.client.instances.secret(parent.uid, field, accounts, fresh=fresh)
                    password = password_in(secret, username, owner)
                except RequestError as error:
                    failures[field] = error
        request.add_warning(vault_unreadable(failures))
        return {"password": password or state.get("password")}
