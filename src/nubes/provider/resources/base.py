"""What each kind of resource must answer, and the defaults that the kinds share."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from nubes.advisor.resources import label_of
from nubes.catalog.resource_types import BaseType, ChildType, ResourceType, ServiceOperationType
from nubes.catalog.write_only import write_only_specs
from nubes.common.messages import Message, tr
from nubes.common.sentinels import UNKNOWN
from nubes.engine.apply.context import OperationContext
from nubes.engine.plan.deletion_policy import deletion_policy_of, destroy_warning, keeps_by_default
from nubes.plugin.contract import ProviderError, Stored
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.provider import unfinished
from nubes.provider.arguments import check_written
from nubes.provider.partial_state import CREATE_BEFORE_DESTROY
from nubes.provider.planning import without_masks
from nubes.provider.private import Private, decode_private, new_private
from nubes.provider.resources.claims import Predecessor
from nubes.provider.resources.instance_access import InstanceAccess
from nubes.provider.resources.parameters import Parameters
from nubes.provider.resources.request import ResourceRequest
from nubes.provider.schemas import VERSION, flags_of, schema_of
from nubes.provider.secret_outputs import SecretOutputs
from nubes.provider.session import Session
from nubes.provider.write_only.arguments import misuses
from nubes.provider.write_only.translation import revealed
from nubes.values.attributes import from_attributes, get_attribute
from nubes.values.secret_params import learn_values
from nubes.values.validation import problems_in_any_role

_Type = TypeVar("_Type", bound=BaseType)

_TRUE_BY_DEFAULT = ("suspend_on_destroy", "skip_missing_on_delete")


class BaseResource(ABC, Generic[_Type]):
    # A replacement by a namesake deletes nothing.
    replaces_in_place: ClassVar[bool] = False
    # A create takes over what is there, with no flag.
    always_adopts: ClassVar[bool] = False

    def __init__(self, session: Session, resource_type: _Type) -> None:
        self.session = session
        self.resource_type = resource_type
        self.parameters = Parameters(session, resource_type)
        self.instance = InstanceAccess(session, resource_type, self.instance_uid)
        self.write_only = write_only_specs(resource_type)
        self.secret_outputs = SecretOutputs(session, resource_type)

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
        """`is_replaced`: a create of the same object follows."""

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
        request = self.request_for(config, new_private(), diagnostics)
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

    def private_of(self, stored: Stored) -> Private:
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

    def request_for(self, resource: Object, private: Private, diagnostics: Diagnostics) -> ResourceRequest:
        self.learn_secrets(resource)
        self.learn_instance_name(resource, private)
        return ResourceRequest(self.label(resource), private, diagnostics)

    def learn_instance_name(self, resource: Object, private: Private) -> None:
        name = resource.get("resource_name") or private.parent_name
        if isinstance(name, str) and isinstance(resource.get("id"), str):
            self.session.instance_names[resource["id"].lower().partition(":")[0]] = name

    def learn_secrets(self, resource: Object) -> None:
        redactor = self.session.redactor
        redactor.keep_visible(resource.get("resource_name"))
        learn_values(
            redactor, self.resource_type, from_attributes(self.resource_type, revealed(self.write_only, resource))
        )
        # An apply does not refresh, so it learns the generated secrets from the state.
        redactor.add([resource.get(name) for name in ("password", "vault_secrets", "state_out_secrets")])

    @cached_property
    def _flags(self) -> list[str]:
        return flags_of(self.resource_type)
