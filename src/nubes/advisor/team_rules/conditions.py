"""One condition of a team rule: checked against the catalogue once, then against each resource."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from nubes.advisor.findings import Fix, NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rules.apps import ENVIRONMENT, databases_in_environment
from nubes.advisor.rules.services import DATABASES, entries, magnitude, realm_path
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.advisor.team_rules.file import Condition
from nubes.catalog.catalog import Catalog
from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec, ChildType, InstanceType, ResourceType
from nubes.catalog.typed import Mismatch, Steps
from nubes.common.json_values import as_text, is_empty
from nubes.common.terminal import one_line
from nubes.values.basics import name_key
from nubes.values.codec import parse, to_terraform
from nubes.values.validation import problems_in_any_role

_NAME = "resource_name"


def unknown_name(steps: Steps, problem: str, written: str, choices: Iterable[str]) -> Mismatch:
    nearest = get_close_matches(written, list(choices), n=1, cutoff=0.3)
    return Mismatch(steps, problem + "".join(f" Did you mean {choice}?" for choice in nearest))


@dataclass(frozen=True, slots=True)
class Attribute:
    name: str
    spec: AttributeSpec | None  # None for resource_name
    field: Param | None = None  # of each entry, where the leaf is a list of objects

    @classmethod
    def find(cls, resource_type: ResourceType, name: str, steps: Steps) -> "Attribute":
        known = {spec.name: cls(spec.name, spec) for spec in resource_type.attributes.values()}
        for spec in resource_type.attributes.values():
            for field in spec.param.fields if spec.param.is_list else ():
                known[f"{spec.name}.{field.code}"] = cls(f"{spec.name}.{field.code}", spec, field)
        if isinstance(resource_type, InstanceType):
            known[_NAME] = cls(_NAME, None)
        if path := realm_path(resource_type):
            known["realm"] = known[resource_type.attributes[path].name]
        if name not in known:
            raise unknown_name(steps, f'{resource_type.type_name} has no attribute "{name}".', name, known)
        if (found := known[name]).spec and found.spec.sensitive:
            raise Mismatch(steps, f"{name} can hold a secret, which a finding would show. Choose another attribute.")
        return found

    @property
    def param(self) -> Param | None:
        return self.field or (self.spec.param if self.spec else None)

    @property
    def is_number(self) -> bool:
        """Or a version. The catalogue gives those, and some numbers, as text."""
        if self.param is None:
            return False
        samples = self.param.values or [sample for sample in (self.param.default, self.param.example) if sample]
        return self.param.is_integer or (bool(samples) and all(magnitude(one.lstrip("-")) for one in samples))

    async def read(self, snapshot: Snapshot, resource: Resource) -> tuple[list[Any], Setting | None]:
        """A list gives its entries, and a value that is not set gives none."""
        if self.spec is None:
            if resource.name is None:
                raise NotChecked(f"{_NAME} is unknown until apply.")
            return [resource.name], None
        if self.spec.param.ref is not None and (target := await snapshot.follow(resource, self.spec.path)):
            return [target], None
        setting = await snapshot.setting(resource, self.spec.path)
        value = setting.value
        if self.field:
            value = [entry.get(self.field.code, self.field.default) for entry in entries(value)]
        return [one for one in (value if isinstance(value, list) else [value]) if not is_empty(one)], setting


class Violation(NamedTuple):
    holder: Resource
    evidence: str
    demand: str
    fixes: tuple[Fix, ...]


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
                raise Mismatch((*steps, key), f'"{bound}" is neither a whole number nor a version such as 8.4.')
            if bound is not None and not self.attribute.is_number:
                raise Mismatch((*steps, key), f"{condition.attribute} is no number and no version.")
        is_boolean = self.attribute.param is not None and self.attribute.param.type == "boolean"
        if is_boolean and condition.equals not in (None, "true", "false"):
            raise Mismatch((*steps, "equals"), "it must be true or false.")
        if condition.min and condition.max and magnitude(condition.min) > magnitude(condition.max):
            raise Mismatch((*steps, "min"), "it is above max, so nothing can pass.")
        if condition.one_of == ():
            raise Mismatch((*steps, "one_of"), "it is empty, so nothing can pass.")
        if condition.set is None and not self._own and not self._demands([]):
            raise Mismatch(steps, "it tests nothing. Add equals, one_of, none_of, like, min, max, set or same_as.")

    @property
    def watches(self) -> list[str]:
        near = self._via if self._condition.via else self.attribute.spec
        return [spec.path for spec in (near, self._own and self._own.spec) if spec]

    async def holds(self, snapshot: Snapshot, resource: Resource) -> bool:
        """A condition across a reference that leads nowhere does not hold."""
        return bool(await self._holders(snapshot, resource)) and not await self.violations(snapshot, resource)

    async def violations(self, snapshot: Snapshot, resource: Resource) -> list[Violation]:
        own = (await self._own.read(snapshot, resource))[0] if self._own else []
        found = []
        for holder in await self._holders(snapshot, resource):
            values, setting = await self.attribute.read(snapshot, holder)
            if not (unmet := self._unmet(values, own)):
                continue
            owner = setting.owner if setting else holder
            evidence = f"{self.attribute.name} is {_shown(values) or 'not set'} on {owner.label}."
            can_change = setting and (not setting.spec.create_only or not await snapshot.existing_uid(owner))
            fixes = self._fix(setting, unmet[1]) if setting and can_change else ()
            found.append(Violation(owner, evidence, f"{self.attribute.name} must {unmet[0]}", fixes))
        return found

    def _unmet(self, values: list[Any], own: list[Any]) -> tuple[str, str | None] | None:
        """The first demand that is not met, and the value that would meet it."""
        wanted = self._condition.set
        if wanted is not None and wanted != bool(values):
            return ("be set" if wanted else "not be set"), None
        for demand, is_met, fix_value in self._demands(own):
            if not all(map(is_met, values or [""])):
                return demand, fix_value
        return None

    def _demands(self, own: list[Any]) -> list[tuple[str, Callable[[Any], bool], str | None]]:
        condition = self._condition
        demands: list[tuple[str, Callable[[Any], bool], str | None]] = []
        if (equals := condition.equals) is not None:
            demands.append((f"be {equals}", lambda value: _is_among(value, [equals]), equals))
        if one_of := condition.one_of:
            only = one_of[0] if len(one_of) == 1 else None
            demands.append((f"be one of {', '.join(one_of)}", lambda value: _is_among(value, one_of), only))
        if none_of := condition.none_of:
            demands.append((f"be none of {', '.join(none_of)}", lambda value: not _is_among(value, none_of), None))
        if (like := condition.like) is not None:
            demands.append((f"match {like}", lambda value: _is_like(value, like), None))
        if least := condition.min:
            demands.append((f"be at least {least}", lambda value: magnitude(value) >= magnitude(least), least))
        if most := condition.max:
            demands.append((f"be at most {most}", lambda value: value == "" or _is_within(value, most), most))
        if self._own:
            spellings = [spelling for value in own or [""] for spelling in _spellings(value)]
            demand = f"be the same as {self._own.name}, {_shown(own) or 'which is not set'}"
            demands.append((demand, lambda value: _is_among(value, spellings), None))
        return demands

    def _fix(self, setting: Setting, text: str | None) -> tuple[Fix, ...]:
        """Only with a value that the catalogue takes, and that loses nothing."""
        param = setting.spec.param
        if text is None or param.is_json or param.ref is not None:
            return ()
        value = to_terraform(param, parse(param, text))
        shrinks = param.grow_only and not setting.owner.is_new and magnitude(text) < magnitude(setting.value)
        return () if value is None or shrinks or problems_in_any_role(setting.spec, value) else setting.fix(value)

    async def _holders(self, snapshot: Snapshot, resource: Resource) -> list[Resource]:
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
        ways = {
            spec.name: spec for spec in resource_type.attributes.values() if spec.param.ref or spec.path == ENVIRONMENT
        }
        spec = ways.get(via or "")
        if spec and spec.path == ENVIRONMENT:
            databases = {one.type_name: one for id, one in catalog.instances.items() if id in DATABASES}
            if of not in databases:
                raise Mismatch((*steps, "of"), f"say which database {via} names: one of {', '.join(databases)}.")
            return spec, databases[of]
        if of is not None:
            raise Mismatch((*steps, "of"), "it goes only with `via: json_env`. Take it out.")
        if via is None:
            return None, resource_type
        if isinstance(resource_type, ChildType) and via == resource_type.parent_attribute:
            return None, catalog.instances[resource_type.service.id]
        if spec is None or spec.param.ref not in catalog.instances:
            names = [*ways, *([resource_type.parent_attribute] if isinstance(resource_type, ChildType) else [])]
            raise unknown_name((*steps, "via"), f'{resource_type.type_name} has no reference "{via}".', via, names)
        return spec, catalog.instances[spec.param.ref]


def _spellings(value: Any) -> list[str]:
    """A reference answers to the name of its target and to the UUID."""
    return [value.name or "", *filter(None, [value.uid])] if isinstance(value, Resource) else [as_text(value)]


def _is_among(value: Any, choices: Iterable[str]) -> bool:
    return not set(map(name_key, _spellings(value))).isdisjoint(map(name_key, choices))


def _is_like(value: Any, pattern: str) -> bool:
    return fnmatchcase(name_key(_spellings(value)[0]), name_key(pattern))


def _is_within(value: Any, most: str) -> bool:
    return () < magnitude(value) <= magnitude(most)


def _shown(values: list[Any]) -> str:
    return one_line(", ".join(_spellings(value)[0] for value in values))
