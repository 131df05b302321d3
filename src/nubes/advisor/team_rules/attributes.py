"""Finds and reads the attribute that a team rule names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from nubes.advisor.findings import NotChecked
from nubes.advisor.resources import Resource
from nubes.advisor.rules.readers import entries, magnitude
from nubes.advisor.rules.services import realm_path
from nubes.advisor.snapshot import Setting, Snapshot
from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec, InstanceType, ResourceType
from nubes.catalog.typed import Mismatch, Steps
from nubes.common.json_values import is_empty
from nubes.common.messages import Text, tr

_NAME = "resource_name"


def unknown_name(
    steps: Steps, written: str, choices: Iterable[str], problem: Text, suggesting: Callable[[str], Text]
) -> Mismatch:
    """Makes the error for a name that does not exist, and suggests the nearest one."""
    if nearest := get_close_matches(written, list(choices), n=1, cutoff=0.3):
        return Mismatch(steps, suggesting(nearest[0]))
    return Mismatch(steps, problem)


@dataclass(frozen=True, slots=True)
class Attribute:
    """An attribute of a resource type, or a field of each entry of a list attribute."""

    name: str
    spec: AttributeSpec | None  # None for resource_name
    field: Param | None = None  # of each entry, where the attribute is a list of objects

    @classmethod
    def find(cls, resource_type: ResourceType, name: str, steps: Steps) -> "Attribute":
        """Looks an attribute up by its Terraform name. Raises Mismatch."""
        known = {spec.name: cls(spec.name, spec) for spec in resource_type.attributes.values()}
        for spec in resource_type.attributes.values():
            if not spec.param.is_list:
                continue
            for field in spec.param.fields:
                known[f"{spec.name}.{field.code}"] = cls(f"{spec.name}.{field.code}", spec, field)
        if isinstance(resource_type, InstanceType):
            known[_NAME] = cls(_NAME, None)
        if path := realm_path(resource_type):
            known["realm"] = known[resource_type.attributes[path].name]
        if name not in known:
            type_name = resource_type.type_name
            raise unknown_name(
                steps,
                name,
                known,
                tr('{type} has no attribute "{name}".', type=type_name, name=name),
                lambda nearest: tr(
                    '{type} has no attribute "{name}". Did you mean {nearest}?',
                    type=type_name,
                    name=name,
                    nearest=nearest,
                ),
            )
        if (found := known[name]).spec and found.spec.sensitive:
            raise Mismatch(
                steps, tr("{name} can hold a secret, which a finding would show. Choose another attribute.", name=name)
            )
        return found

    @property
    def param(self) -> Param | None:
        return self.field or (self.spec.param if self.spec else None)

    @property
    def is_number(self) -> bool:
        """Whether the value is a number or a version. The catalogue gives versions, and some numbers, as text."""
        if self.param is None:
            return False
        samples = self.param.values or [sample for sample in (self.param.default, self.param.example) if sample]
        return self.param.is_integer or (bool(samples) and all(magnitude(one.lstrip("-")) for one in samples))

    async def read(self, snapshot: Snapshot, resource: Resource) -> tuple[list[Any], Setting | None]:
        """Returns the values to test, and their setting. A list gives its entries, and an unset value gives none."""
        if self.spec is None:
            if resource.name is None:
                raise NotChecked(tr("resource_name is unknown until apply."))
            return [resource.name], None
        if self.spec.param.ref is not None and (target := await snapshot.follow(resource, self.spec.path)):
            return [target], None
        setting = await snapshot.setting(resource, self.spec.path)
        value = setting.value
        if self.field:
            value = [entry.get(self.field.code, self.field.default) for entry in entries(value)]
        return [one for one in (value if isinstance(value, list) else [value]) if not is_empty(one)], setting
