"""Terraform's calls, as all kinds of resource answer them. The rules that hold for every kind are enforced here.

An apply acts on the planned state alone. At apply the configuration still holds what `ignore_changes` ignores.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from nubes.advisor.resources import label_of
from nubes.api.errors import RefusedError
from nubes.catalog.resource_types import BaseType, ChildType, ResourceType, ServiceOperationType
from nubes.catalog.write_only import write_only_specs
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.deletion_policy import deletion_policy_of, destroy_warning, keeps_by_default
from nubes.plugin.contract import Planned, ProviderError, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.provider import unfinished
from nubes.provider.arguments import check_written
from nubes.provider.partial_state import CREATE_BEFORE_DESTROY, Hint, partial_state, recovery_hint
from nubes.provider.planning import as_written, without_masks
from nubes.provider.preflight import Preflight
from nubes.provider.private import Private, decode_private, new_private
from nubes.provider.resources.claims import Claims, Predecessor
from nubes.provider.resources.instance_access import InstanceAccess
from nubes.provider.resources.parameters import Parameters
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import VERSION, flags_of, schema_of
from nubes.provider.secret_outputs import SecretOutputs
from nubes.provider.session import Session
from nubes.provider.write_only.arguments import LACKS_CREDENTIALS, missing_at_create, misuses
from nubes.provider.write_only.translation import Translation, revealed
from nubes.values.attributes import from_attributes, get_attribute
from nubes.values.secret_params import learn_values
from nubes.values.validation import problems_in_any_role

_Type = TypeVar("_Type", bound=BaseType)

_TRUE_BY_DEFAULT = ("suspend_on_destroy", "skip_missing_on_delete")

_TAINTED_AND_RENAMED = tr(
    "Terraform replaces this tainted resource with one of another name, or of a name that is not known yet. To keep "
    "it, run `terraform untaint` on it. If a `removed` block forgets it instead, nothing happens to it."
)


class BaseResource(ABC, Generic[_Type]):
    # A replacement by a namesake deletes nothing.
    replaces_in_place: ClassVar[bool] = False
    # A create takes over what is there, with no flag.
    always_adopts: ClassVar[bool] = False

    def __init__(self, session: Session, preflight: Preflight, resource_type: _Type) -> None:
        self.session = session
        self.resource_type = resource_type
        self.parameters = Parameters(session, resource_type)
        self.instance = InstanceAccess(session, resource_type, self.instance_uid)
        self.write_only = write_only_specs(resource_type)
        self._secret_outputs = SecretOutputs(session, resource_type)
        self._preflight = preflight
        self._claims = Claims(
            session.plan_tracker, self, replaces_in_place=self.replaces_in_place, always_adopts=self.always_adopts
        )

    @cached_property
    def schema(self) -> Schema:
        return schema_of(self.resource_type)

    @abstractmethod
    def identity(self, resource: Object) -> str | None:
        """What a state and a configuration share if they are written for the same thing. None until that is known."""

    @abstractmethod
    async def object_keys(self, state: Object | None, config: Object | None) -> frozenset[str]:
        """Names for the cloud objects that the resource owns. Two resources that share one mean the same object."""

    @abstractmethod
    def instance_uid(self, state: Object) -> str:
        """The UUID of the instance that the resource is, or lives on."""

    @abstractmethod
    async def find(self, request: ResourceRequest, import_id: str) -> Object: ...

    @abstractmethod
    async def refresh(self, request: ResourceRequest, state: Object, *, is_foreign: bool) -> Object | None:
        """`is_foreign`: another provider wrote this state, and this is our first read of it."""

    @abstractmethod
    async def plan_create(
        self, request: ResourceRequest, config: Object, predecessor: Predecessor | None
    ) -> Object: ...

    @abstractmethod
    async def plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object: ...

    @abstractmethod
    async def create(
        self, request: ResourceRequest, planned: Object, written: Object, earlier: Object | None
    ) -> Object:
        """`written` is the plan without the values that the configuration omits. `earlier` is an unfinished create."""

    @abstractmethod
    async def update(self, request: ResourceRequest, planned: Object, prior: Object) -> Object: ...

    @abstractmethod
    async def delete(self, request: ResourceRequest, prior: Object, *, is_replaced: bool) -> None:
        """`is_replaced`: a create of the same identity follows."""

    def warn_on_destroy(self, request: ResourceRequest, prior: Object) -> None:
        assert isinstance(self.resource_type, ResourceType), "a type with no service has nothing to destroy"
        policy = deletion_policy_of(self.resource_type, prior)
        report = request.add_error if policy.action == "refuse" else request.add_warning
        report(destroy_warning(self.resource_type, policy))

    async def warn_on_replace(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        """Says what a replacement takes away. Terraform asks for no destroy plan of what it replaces."""
        self.warn_on_destroy(request, prior)

    async def after_failure(self, request: ResourceRequest, planned: Object) -> None:
        """A last chance to complete the progress, before the state is made from it."""

    def validate(self, config: Object, diagnostics: Diagnostics) -> None:
        request = self._request(config, new_private(), diagnostics)
        check_written(request.subject, config, diagnostics)
        for spec in self.resource_type.attributes.values():
            self.parameters.report(request, spec, problems_in_any_role(spec, get_attribute(config, spec)))
        for pair in self.write_only:
            for message in misuses(pair, config):
                request.add_error(message)
            spec = replace(pair.secret, attribute=(pair.value,))
            self.parameters.report(request, spec, problems_in_any_role(spec, config[pair.value]))

    def upgrade(self, version: int, state: Object, diagnostics: Diagnostics) -> Object:
        if version > VERSION:
            raise ProviderError(
                tr("the state is from a newer version of the provider"),
                tr(
                    "Its schema has version {version}, and this provider reads up to {newest}.",
                    version=version,
                    newest=VERSION,
                ),
                remedies=[tr("Upgrade the provider.")],
                subject=self.resource_type.type_name,
            )
        state = self.with_flags(dict.fromkeys(self.schema.attributes) | state)
        if version == 0:
            state = without_masks(self.resource_type, state)
        if version == 1:
            state = unfinished.from_version_1(state)
        self.session.plan_tracker.load(self.resource_type.type_name, state)
        return state

    async def import_state(self, import_id: str, diagnostics: Diagnostics) -> Stored:
        request = ResourceRequest(self.resource_type.type_name, new_private(), diagnostics)
        request.private.imported = True
        state = None
        async with self.session.reporting(request.subject, diagnostics):
            found = await self.find(request, import_id.strip())
            state = self.with_flags(dict.fromkeys(self.schema.attributes) | found)
            self.session.plan_tracker.load(self.resource_type.type_name, state, is_import=True)
        return Stored(state, request.private.encode())

    async def read(self, current: Stored, diagnostics: Diagnostics) -> Stored:
        assert current.state
        request = self._request(current.state, self._private_of(current), diagnostics)
        tracker, state = self.session.plan_tracker, None
        with tracker.reading(self.resource_type.type_name, current.state) as loaded:
            async with self.session.reporting(request.subject, diagnostics):
                self.instance.share(request, current.state)
                state = await self.refresh(request, current.state, is_foreign=decode_private(current.private) is None)
                state = state and self._secret_outputs.refreshed(current.state, state, request.private)
                self.instance.save_hidden_values(request, state)
            loaded.state, loaded.private = state or current.state, request.private
        if diagnostics.failed or state is None:
            tracker.take(self.resource_type.type_name, current.state)
            return current if diagnostics.failed else Stored(None)
        return Stored(state, request.private.encode())

    async def plan(self, prior: Stored, config: Object | None, diagnostics: Diagnostics) -> Planned:
        request = self._request(prior.state or {}, self._private_of(prior), diagnostics)
        if config is not None:
            self._learn_secrets(config)
            request.subject = self.label(config)
        request.omitted = {name for name, value in (config or {}).items() if value is None}
        planned = config
        async with self.session.reporting(request.subject, diagnostics):
            if config is None:
                await self._plan_destroy(request, prior.state or {})
            else:
                planned = await self._plan_change(request, prior, config)
        if self._is_applying:
            # The plan has given the warnings.
            diagnostics[:] = [each for each in diagnostics if each.severity == "error"]
        planned = planned and planned | {unfinished.ATTRIBUTE: None}
        return Planned(planned, request.private.encode(), request.requires_replace)

    async def apply(
        self, prior: Object | None, planned: Planned, config: Object | None, diagnostics: Diagnostics
    ) -> Stored:
        self.session.apply_tracker.start()
        private = (
            self._private_of(Stored(prior, planned.private)).of_predecessor(prior["id"]) if prior else new_private()
        )
        request = self._request(planned.state or prior or {}, private, diagnostics)
        self._learn_secrets(prior or {})
        if planned.state is None or config is None:
            assert prior
            state = await self._apply_destroy(request, prior)
        else:
            state = await self._apply_change(request, prior, planned.state, config)
        for message in request.context.notes if request.context else ():
            request.add_warning(message)
        if state is None:
            return Stored(None)
        state = self._secret_outputs.applied(planned.state or prior, state, private)
        if request.progress.instance:
            self.instance.note_seen(request, request.progress.instance)
        self._learn_instance_name(state, private)
        self.instance.save_hidden_values(request, state)
        private.update_ticket, private.successor, private.is_replaced = None, None, False
        return Stored(state, private.encode())

    def taking_up(self, state: Object) -> Message:
        return Message(
            tr("the unfinished create will be taken up"),
            tr(
                "An earlier apply ended before this create did. This one waits for the same job and finishes it. "
                "It sends no suspend, no delete and no second create, even where Terraform calls it a replacement."
            ),
            CREATE_BEFORE_DESTROY,
            facts={"instance_uid": self.instance_uid(state)},
        )

    def may_adopt(self, config: Object, predecessor: Predecessor | None) -> bool:
        """Whether a create may find its object there. After a replacement has deleted the namesake, it cannot."""
        if config.get("adopt_existing_on_create") in (None, False):
            return False
        if predecessor is None or predecessor.is_taken_up or not predecessor.is_namesake:
            return True
        return deletion_policy_of(self.resource_type, predecessor.state).action != "delete"

    def label(self, resource: Object) -> str:
        """How messages call the resource. A parent is called by its name, where that is known."""
        if isinstance(self.resource_type, ChildType | ServiceOperationType):
            attribute = self.resource_type.parent_attribute
            name = self.session.instance_names.get(str(resource.get(attribute)).lower())
            resource = resource | {attribute: name} if name else resource
        return label_of(self.resource_type, resource)

    def with_flags(self, resource: Object) -> Object:
        """The resource with its default in each flag that is left out."""
        defaults: Object = {name: name in _TRUE_BY_DEFAULT for name in self._flags}
        if "suspend_on_destroy" in defaults:
            suspend = resource["suspend_on_destroy"]
            defaults["keep_on_destroy"] = UNKNOWN if suspend is UNKNOWN else keeps_by_default(suspend)
        return resource | {name: default for name, default in defaults.items() if resource[name] is None}

    def start_context(
        self, request: ResourceRequest, resource: Object, service_id: int | None = None
    ) -> OperationContext:
        service_id = self.resource_type.service_id if service_id is None else service_id
        request.context = self.session.operation_context(service_id, resource, request.progress)
        return request.context

    @cached_property
    def _flags(self) -> list[str]:
        return flags_of(self.resource_type)

    @property
    def _is_applying(self) -> bool:
        return self.session.apply_tracker.has_started

    async def _plan_destroy(self, request: ResourceRequest, prior: Object) -> None:
        self.session.plan_tracker.take(self.resource_type.type_name, prior)
        # During apply this is a deposed object, which `delete` judges.
        if not self._is_applying:
            self.warn_on_destroy(request, prior)
            await self._claims.destroy(request, prior)
            await self._review(request, prior, None, None)

    async def _plan_change(self, request: ResourceRequest, stored: Stored, written: Object) -> Object:
        translation = Translation(self.write_only, stored.state, written, request.private.unrecorded)
        prior, config = translation.for_plan()
        if prior is not None:
            request.add_warning(translation.only_recorded())
            planned = await self._plan_update(request, config, prior)
        else:
            # A replacement is planned twice. The second time has no prior state, but has its private bytes.
            planned = await self._plan_create(request, config, is_second_plan=bool(stored.private))
        request.requires_replace = tuple(map(translation.path, request.requires_replace))
        request.diagnostics[:] = map(translation.reworded, request.diagnostics)
        planned = translation.planned(planned)
        return self._secret_outputs.planned(written, planned, request.private, is_new=prior is None)

    async def _plan_update(self, request: ResourceRequest, config: Object, prior: Object) -> Object:
        loaded = self.session.plan_tracker.take(self.resource_type.type_name, prior, is_import=request.private.imported)
        planned = await self.plan_update(request, self.with_flags(config), prior)
        if self._is_applying and request.requires_replace:
            raise RefusedError(
                tr("a value has turned out different than the state has it"),
                tr(
                    "It was not known at plan, and only a replacement can change it. The plan showed none, so nothing "
                    "was changed."
                ),
                remedies=[tr("Plan again. That plan shows the replacement.")],
            )
        if not self._is_applying:
            if request.requires_replace:
                await self.warn_on_replace(replace(request, subject=self.label(prior)), prior, config)
            await self._claims.update(request, prior, config, is_import=loaded is not None and loaded.is_import)
            await self._review(request, prior, config, planned, replacing=bool(request.requires_replace))
        return planned

    async def _plan_create(self, request: ResourceRequest, config: Object, *, is_second_plan: bool) -> Object:
        predecessor, old_private = await self._predecessor(request, config, is_second_plan=is_second_plan)
        request.private = new_private()
        for pair in () if self.may_adopt(config, predecessor) else self.write_only:
            if missing := missing_at_create(pair, config):
                request.add_error(missing)
        if predecessor and predecessor.is_taken_up:
            request.add_warning(self.taking_up(predecessor.state))
        planned = await self.plan_create(request, self.with_flags(config), predecessor)
        if not self._is_applying:
            if predecessor and predecessor.is_tainted and not (predecessor.is_taken_up or request.diagnostics.failed):
                await self.warn_on_replace(request, predecessor.state, config)
            await self._claims.create(request, config, predecessor)
            reattaching = predecessor is not None and predecessor.is_taken_up
            is_tainted = predecessor is not None and predecessor.is_tainted and not reattaching
            await self._review(
                request, None, config, planned, reattaching=reattaching, replacing=is_second_plan, tainted=is_tainted
            )
        # These bytes go to the delete of the replacement. The create is planned again, and starts afresh.
        request.private = old_private or new_private()
        request.private.successor, request.private.is_replaced = self.identity(config), True
        return planned

    async def _predecessor(
        self, request: ResourceRequest, config: Object, *, is_second_plan: bool
    ) -> tuple[Predecessor | None, Private | None]:
        """The resource that this create replaces, and its private state if that was seen."""
        if is_second_plan:
            return await self._claims.replaced(request.private.update_ticket, config), request.private
        if self._is_applying:
            state = self.session.apply_tracker.unfinished(self.identity(config))
            return (Predecessor(state, is_tainted=True, is_namesake=True) if state else None), None
        namesake, renamed = await self._claims.tainted(config)
        for loaded in renamed:
            await self._warn_on_renamed(request, loaded.state, config)
        if namesake:
            return Predecessor(namesake.state, is_tainted=True, is_namesake=True), namesake.private
        private = new_private()
        tainted = await self.session.plan_tracker.tainted(self.resource_type.type_name)
        private.tainted = {each.state["id"]: each.private for each in tainted if each.private}
        return None, private

    async def _warn_on_renamed(self, request: ResourceRequest, prior: Object, config: Object) -> None:
        own = ResourceRequest(self.label(prior), request.private, Diagnostics())
        await self.warn_on_replace(own, prior, config)
        for each in own.diagnostics:
            request.diagnostics.add_warning(each.message.extended(_TAINTED_AND_RENAMED), subject=each.subject)
        await self._claims.destroy(request, prior)

    async def _review(
        self, request: ResourceRequest, prior: Object | None, config: Object | None, planned: Object | None, **how: bool
    ) -> None:
        if not request.diagnostics.failed and isinstance(self.resource_type, ResourceType):
            planned = planned and planned | {unfinished.ATTRIBUTE: None}
            await self._preflight.review(self.resource_type, prior, config, planned, request.diagnostics, **how)

    async def _apply_change(
        self, request: ResourceRequest, prior: Object | None, planned: Object, config: Object
    ) -> Object | None:
        """Creates or updates the resource. Returns its state, also after a failure."""
        self._learn_secrets(config)
        # Before anything can fail, so that an unfinished create is never lost.
        stored = prior or self.session.apply_tracker.take_unfinished(self.identity(config))
        values = {pair.value: config[pair.value] for pair in self.write_only}
        translation = Translation(self.write_only, stored, planned | values, request.private.unrecorded)
        before, planned = translation.for_apply()
        earlier = self._take_up(request, before)
        state = None

        async def on_failure(error: Exception) -> Hint:
            nonlocal state
            await self.after_failure(request, planned)
            # The saved job is known by a digest of its change, from which a secret could be guessed.
            if translation.sends_secret:
                request.progress.causes.pop("modify", None)
                request.private.left_running.pop("modify", None)
            request.save_running_job(error)
            state = partial_state(self.resource_type, prior and before, planned, request.progress, error)
            return recovery_hint(self.resource_type, state, request.progress, error)

        async with self.session.reporting(request.subject, request.diagnostics, on_failure):
            if translation.sends_secret and self.session.lacks_credentials:
                raise RefusedError(LACKS_CREDENTIALS)
            if prior and before:
                self.instance.share(request, before)
                await self.instance.learn_write_only_values(prior)
            if before is None or earlier is not None:
                written = as_written(self.resource_type, planned, revealed(self.write_only, config))
                state = await self.create(request, planned, written, earlier)
            else:
                state = await self.update(request, planned, before)
                request.private.imported, request.private.left_running = False, {}
        return state and translation.applied(state)

    async def _apply_destroy(self, request: ResourceRequest, prior: Object) -> Object | None:
        """Destroys the resource. Returns its state if that has failed."""
        state = None

        async def on_failure(error: Exception) -> Hint:
            nonlocal state
            request.save_running_job(error)
            state = prior
            return recovery_hint(self.resource_type, state, request.progress, error)

        async with self.session.reporting(request.subject, request.diagnostics, on_failure):
            self.instance.share(request, prior)
            await self.instance.learn_write_only_values(prior)
            await self._destroy(request, prior)
        return state

    def _take_up(self, request: ResourceRequest, earlier: Object | None) -> Object | None:
        """The state, if it is an unfinished create. The progress then starts from where that one stopped."""
        if earlier is None or not unfinished.is_unfinished(earlier):
            return None
        progress = request.progress
        progress.id, progress.create_uid = earlier["id"], unfinished.operation_of(earlier)
        progress.sent, progress.exists = self.parameters.values(request, earlier), True
        return earlier

    async def _destroy(self, request: ResourceRequest, prior: Object) -> None:
        self.session.plan_tracker.take(self.resource_type.type_name, prior)
        identity = self.identity(prior)
        is_replaced = identity is not None and identity == request.private.successor
        if identity is not None and is_replaced and unfinished.is_unfinished(prior):
            self.session.apply_tracker.hand_over(identity, prior)
            return
        await self.delete(request, prior, is_replaced=is_replaced)
        if request.context and request.progress.instance is None and request.progress.job.uid is None:
            await self.instance.confirm_absence(request, prior)

    def _private_of(self, stored: Stored) -> Private:
        private = decode_private(stored.private)
        if private is None:
            private = new_private()
            # The Go provider stores the mask in place of a password. That is null here, and no reason to send one.
            values = from_attributes(self.resource_type, stored.state or {})
            secrets = (
                path for path, spec in self.resource_type.attributes.items() if spec.sensitive and path not in values
            )
            private.unrecorded = {
                path for path in secrets if stored.state and self.resource_type.attributes[path].param.unreadable
            }
        return private

    def _request(self, resource: Object, private: Private, diagnostics: Diagnostics) -> ResourceRequest:
        self._learn_secrets(resource)
        self._learn_instance_name(resource, private)
        return ResourceRequest(self.label(resource), private, diagnostics)

    def _learn_instance_name(self, resource: Object, private: Private) -> None:
        name = resource.get("resource_name") or private.parent_name
        if isinstance(name, str) and isinstance(resource.get("id"), str):
            self.session.instance_names[resource["id"].lower().partition(":")[0]] = name

    def _learn_secrets(self, resource: Object) -> None:
        redactor = self.session.redactor
        redactor.keep_visible(resource.get("resource_name"))
        learn_values(
            redactor, self.resource_type, from_attributes(self.resource_type, revealed(self.write_only, resource))
        )
        # An apply does not refresh, so it learns the generated secrets from the state.
        redactor.add([resource.get(name) for name in ("password", "vault_secrets", "state_out_secrets")])
