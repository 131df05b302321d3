"""One condition of a team rule: checked against the catalogue once, then against each resource."""

from collections.abc import Callable, Iterable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from nubes.advisor.fixes import Fix
from nubes.advisor.resources import Resource
from nubes.advisor.rules.apps import ENVIRONMENT, databases_in_environment
from nubes.advisor.rules.readers import magnitude
from nubes.advisor.rules.services import DATABASES
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.advisor.team_rules.attributes import Attribute, unknown_name
from nubes.advisor.team_rules.file import Condition
from nubes.catalog.catalog import Catalog
from nubes.catalog.resource_types import AttributeSpec, ChildType, ResourceType
from nubes.catalog.typed import Mismatch, Steps
from nubes.common.json_values import as_text
from nubes.common.messages import Text, tr
from nubes.common.terminal import one_line
from nubes.values.basics import name_key
from nubes.values.codec import parse, to_terraform
from nubes.values.validation import problems_in_any_role


class Violation(NamedTuple):
    """A resource that does not meet a condition. `holder` has the attribute."""

    holder: Resource
    title: Text
    evidence: Text
    fixes: tuple[Fix, ...]


class _Demand(NamedTuple):
    """One key of a condition, such as `min`."""

    key: str
    is_met: Callable[[Any], bool]
    operand: str = ""  # as messages show it
    fix_value: str | None = None  # the value that meets it, where there is only one


class CompiledCondition:
    """A condition on one resource type."""

    def __init__(self, condition: Condition, resource_type: ResourceType, catalog: Catalog, steps: Steps) -> None:
        self._condition = condition
        self._via, holder = self._find_holder(resource_type, catalog, steps)
        self.attribute = Attribute.find(holder, condition.attribute, (*steps, "attribute"))
        self._own = Attribute.find(resource_type, condition.same_as, (*steps, "same_as")) if condition.same_as else None
        self._holder = holder
        for key in ("min", "max"):
            if (bound := getattr(condition, key)) is not None and not magnitude(bound):
                raise Mismatch(
                    (*steps, key), tr('"{bound}" is neither a whole number nor a version such as 8.4.', bound=bound)
                )
            if bound is not None and not self.attribute.is_number:
                raise Mismatch(
                    (*steps, key), tr("{attribute} is neither a number nor a version.", attribute=condition.attribute)
                )
        is_boolean = self.attribute.param is not None and self.attribute.param.type == "boolean"
        if is_boolean and condition.equals not in (None, "true", "false"):
            raise Mismatch(
                (*steps, "equals"),
                tr("{attribute} is a boolean, so write true or false.", attribute=condition.attribute),
            )
        if condition.min and condition.max and magnitude(condition.min) > magnitude(condition.max):
            raise Mismatch((*steps, "min"), tr("min is above max, so nothing can pass. Correct one of them."))
        if condition.one_of == ():
            raise Mismatch((*steps, "one_of"), tr("The list is empty, so nothing can pass. Add a value."))
        if condition.set is None and not self._own and not self._demands([]):
            raise Mismatch(
                steps, tr("The condition tests nothing. Add equals, one_of, none_of, like, min, max, set or same_as.")
            )

    @property
    def watches(self) -> list[str]:
        near = self._via if self._condition.via else self.attribute.spec
        return [spec.path for spec in (near, self._own and self._own.spec) if spec]

    async def holds(self, snapshot: Snapshot, resource: Resource) -> bool:
        """Whether the condition is met. One that follows a reference to nothing is not."""
        return bool(await self._holders(snapshot, resource)) and not await self.violations(snapshot, resource)

    async def violations(self, snapshot: Snapshot, resource: Resource) -> list[Violation]:
        own = (await self._own.read(snapshot, resource))[0] if self._own else []
        found = []
        for holder in await self._holders(snapshot, resource):
            values, setting = await self.attribute.read(snapshot, holder)
            if not (unmet := self._unmet(values, own)):
                continue
            owner = setting.owner if setting else holder
            name = self.attribute.name
            if shown := _shown(values):
                evidence = tr(
                    "{attribute} is {value} on {resource}.", attribute=name, value=shown, resource=owner.label
                )
            else:
                evidence = tr("{attribute} is not set on {resource}.", attribute=name, resource=owner.label)
            title = _own_title(name, unmet) if owner is resource else _other_title(name, unmet, owner.label)
            can_change = setting and (not setting.spec.create_only or not await snapshot.existing_uid(owner))
            fixes = self._fix(setting, unmet.fix_value) if setting and can_change else ()
            found.append(Violation(owner, title, evidence, fixes))
        return found

    def _unmet(self, values: list[Any], own: list[Any]) -> _Demand | None:
        """Returns the first demand that is not met."""
        must_be_set = self._condition.set
        if must_be_set is not None and must_be_set != bool(values):
            return _Demand("set" if must_be_set else "unset", lambda _: False)
        return next((demand for demand in self._demands(own) if not all(map(demand.is_met, values or [""]))), None)

    def _demands(self, own: list[Any]) -> list[_Demand]:
        condition = self._condition
        demands = []
        if (equals := condition.equals) is not None:
            demands.append(_Demand("equals", lambda value: _is_among(value, [equals]), equals, equals))
        if one_of := condition.one_of:
            only = one_of[0] if len(one_of) == 1 else None
            demands.append(_Demand("one_of", lambda value: _is_among(value, one_of), ", ".join(one_of), only))
        if none_of := condition.none_of:
            demands.append(_Demand("none_of", lambda value: not _is_among(value, none_of), ", ".join(none_of)))
        if (like := condition.like) is not None:
            demands.append(_Demand("like", lambda value: _is_like(value, like), like))
        if least := condition.min:
            demands.append(_Demand("min", lambda value: magnitude(value) >= magnitude(least), least, least))
        if most := condition.max:
            demands.append(_Demand("max", lambda value: value == "" or _is_within(value, most), most, most))
        if self._own:
            spellings = [spelling for value in own or [""] for spelling in _spellings(value)]
            operand = f"{self._own.name} ({_shown(own) or 'null'})"
            demands.append(_Demand("same_as", lambda value: _is_among(value, spellings), operand))
        return demands

    def _fix(self, setting: Setting, text: str | None) -> tuple[Fix, ...]:
        """Returns the edit to this value, but only if the catalogue accepts it and nothing is lost."""
        param = setting.spec.param
        if text is None or param.is_json or param.ref is not None:
            return ()
        value = to_terraform(param, parse(param, text))
        shrinks = param.grow_only and not setting.owner.is_new and magnitude(text) < magnitude(setting.value)
        return () if value is None or shrinks or problems_in_any_role(setting.spec, value) else setting.fix(value)

    async def _holders(self, snapshot: Snapshot, resource: Resource) -> list[Resource]:
        """Returns the resources whose attribute is tested: the resource itself, or those that `via` leads to."""
        if self._condition.via is None:
            return [resource]
        if self._via and self._via.path == ENVIRONMENT:
            uses = await databases_in_environment(snapshot, resource, guess=False)
            return [use.database for use in uses if use.database.resource_type is self._holder]
        holder = await (snapshot.follow(resource, self._via.path) if self._via else snapshot.parent(resource))
        return [holder] if holder else []

    def _find_holder(
        self, resource_type: ResourceType, catalog: Catalog, steps: Steps
    ) -> tuple[AttributeSpec | None, ResourceType]:
        via, of = self._condition.via, self._condition.of
        references = {
            spec.name: spec for spec in resource_type.attributes.values() if spec.param.ref or spec.path == ENVIRONMENT
        }
        spec = references.get(via or "")
        if spec and spec.path == ENVIRONMENT:
            databases = {one.type_name: one for id, one in catalog.instances.items() if id in DATABASES}
            if of not in databases:
                raise Mismatch(
                    (*steps, "of"),
                    tr("Say which database {via} names. The choices are {types}.", via=via, types=", ".join(databases)),
                )
            return spec, databases[of]
        if of is not None:
            raise Mismatch((*steps, "of"), tr("This key goes only with `via: json_env`. Take it out."))
        if via is None:
            return None, resource_type
        if isinstance(resource_type, ChildType) and via == resource_type.parent_attribute:
            return None, catalog.instances[resource_type.service.id]
        if spec is None or spec.param.ref not in catalog.instances:
            names = [*references, *([resource_type.parent_attribute] if isinstance(resource_type, ChildType) else [])]
            type_name = resource_type.type_name
            raise unknown_name(
                (*steps, "via"),
                via,
                names,
                tr('{type} has no reference "{via}".', type=type_name, via=via),
                lambda nearest: tr(
                    '{type} has no reference "{via}". Did you mean {nearest}?', type=type_name, via=via, nearest=nearest
                ),
            )
        return spec, catalog.instances[spec.param.ref]


def _own_title(attribute: str, demand: _Demand) -> Text:
    """Returns the title for an attribute of the checked resource."""
    value = one_line(demand.operand)
    titles = {
        "set": tr("{attribute} must be set", attribute=attribute),
        "unset": tr("{attribute} must not be set", attribute=attribute),
        "equals": tr("{attribute} must be {value}", attribute=attribute, value=value),
        "one_of": tr("{attribute} must be one of {value}", attribute=attribute, value=value),
        "none_of": tr("{attribute} must be none of {value}", attribute=attribute, value=value),
        "like": tr("{attribute} must match {value}", attribute=attribute, value=value),
        "min": tr("{attribute} must be at least {value}", attribute=attribute, value=value),
        "max": tr("{attribute} must be at most {value}", attribute=attribute, value=value),
        "same_as": tr("{attribute} must be the same as {value}", attribute=attribute, value=value),
    }
    return titles[demand.key]


def _other_title(attribute: str, demand: _Demand, resource: str) -> Text:
    """Returns the title for an attribute of the `resource` that the checked one refers to."""
    value = one_line(demand.operand)
    titles = {
        "set": tr("{attribute} must be set on {resource}", attribute=attribute, resource=resource),
        "unset": tr("{attribute} must not be set on {resource}", attribute=attribute, resource=resource),
        "equals": tr("{attribute} must be {value} on {resource}", attribute=attribute, value=value, resource=resource),
        "one_of": tr(
            "{attribute} must be one of {value} on {resource}", attribute=attribute, value=value, resource=resource
        ),
        "none_of": tr(
            "{attribute} must be none of {value} on {resource}", attribute=attribute, value=value, resource=resource
        ),
        "like": tr("{attribute} must match {value} on {resource}", attribute=attribute, value=value, resource=resource),
        "min": tr(
            "{attribute} must be at least {value} on {resource}", attribute=attribute, value=value, resource=resource
        ),
        "max": tr(
            "{attribute} must be at most {value} on {resource}", attribute=attribute, value=value, resource=resource
        ),
        "same_as": tr(
            "{attribute} must be the same as {value} on {resource}", attribute=attribute, value=value, resource=resource
        ),
    }
    return titles[demand.key]


def _spellings(value: Any) -> list[str]:
    """Returns the texts that a value matches. A reference matches the name of its target and its UUID."""
    return [value.name or "", *filter(None, [value.uid])] if isinstance(value, Resource) else [as_text(value)]


def _is_among(value: Any, choices: Iterable[str]) -> bool:
    return not set(map(name_key, _spellings(value))).isdisjoint(map(name_key, choices))


def _is_like(value: Any, pattern: str) -> bool:
    return fnmatchcase(name_key(_spellings(value)[0]), name_key(pattern))


def _is_within(value: Any, most: str) -> bool:
    return () < magnitude(value) <= magnitude(most)


def _shown(values: list[Any]) -> str:
    return one_line(", ".join(_spellings(value)[0] for value in values))
