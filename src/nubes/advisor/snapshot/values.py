"""What each value will be after the apply."""

from collections import ChainMap
from collections.abc import Awaitable, Callable, Hashable, Iterable, Mapping, MutableMapping
from typing import Any, TypeAlias

from nubes.advisor.candidates import current_trial
from nubes.advisor.cloud import Cloud
from nubes.advisor.findings import NotChecked
from nubes.advisor.invocations import Invocation
from nubes.advisor.resources import Resource
from nubes.advisor.snapshot.references import References
from nubes.advisor.snapshot.setting import Setting
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import AttributeSpec, ModifierType
from nubes.common.messages import Message, tr
from nubes.common.sentinels import MASK, UNKNOWN, is_known
from nubes.values.attributes import from_params
from nubes.values.basics import Values
from nubes.values.codec import default_of, parse

# Asks the rules in force why the apply of a resource fails. The answer has the message of each rule, by its id.
Predictor: TypeAlias = Callable[["Snapshot", Resource], Awaitable[Mapping[str, Message]]]


class Snapshot(References):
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
        super().__init__(catalog, cloud, complete=complete)
        self.resources = list(resources)
        self.invocations = list(invocations)
        self.predictor: Predictor | None = None  # the engine sets it
        self.indexes: dict[Hashable, Any] = {}  # like `memos`, for what rests on no assumption
        self._memos: dict[Hashable, Any] = {}
        self._remote_values: dict[str, Values] = {}
        for resource in self.resources:
            self._index(resource)
        for resource in self.resources:
            self._attach(resource)

    @property
    def memos(self) -> MutableMapping[Hashable, Any]:
        """What rules keep between resources. What they store while they assume a candidate lasts only for that run."""
        trial = current_trial()
        return ChainMap(trial.memos, self._memos) if trial and trial.assumed else self._memos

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

    async def follow(self, resource: Resource, path: ValuePath) -> Resource | None:
        """Returns the target of a reference. None if it is not set or matches nothing, which another rule reports."""
        spec = self._spec(resource, path)
        assert spec.param.ref is not None, f"{path} is no reference"
        if resource.values.get(path) is UNKNOWN and (resource.written is None or resource.sets(path)):
            return self._unknown_target(resource, spec.attribute, spec.param.ref)
        return await self._only(spec.param.ref, (await self.own_setting(resource, path)).value)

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
