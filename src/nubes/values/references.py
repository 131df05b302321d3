"""Finds and rewrites the references in a resource's values, those inside JSON too."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec, ResourceType
from nubes.common.json_values import is_empty, is_uuid
from nubes.values.basics import Values, name_key


class Reference(NamedTuple):
    spec: AttributeSpec
    service_id: int
    target: str  # a UUID or a display name, as written

    @property
    def key(self) -> str:
        return reference_key(self.service_id, self.target)


def reference_key(service_id: int, name: str) -> str:
    return f"{service_id}/{name_key(name)}"


def references(resource_type: ResourceType, values: Values) -> Iterator[Reference]:
    """The references that are set and known."""
    for path, value in values.items():
        found: list[Reference] = []
        spec = resource_type.attributes[path]
        _rewrite(spec.param, value, lambda service, target: found.append(Reference(spec, service, target)))  # noqa: B023
        yield from found


def pinned(resource_type: ResourceType, values: Values, uids: Mapping[str, str]) -> Values:
    """With each name that `uids` knows, by its reference key, replaced by the UUID."""
    if not uids:
        return values

    def pin(service_id: int, target: str) -> str:
        return target if is_uuid(target) else uids.get(reference_key(service_id, target), target)

    return {path: _rewrite(resource_type.attributes[path].param, value, pin) for path, value in values.items()}


def _rewrite(param: Param, value: Any, replace: Callable[[int, str], Any]) -> Any:
    if param.ref is not None and isinstance(value, str) and not is_empty(value):
        return replace(param.ref, value.strip())
    if param.fields and isinstance(value, list):
        return [_rewrite(param, entry, replace) for entry in value]
    if param.fields and isinstance(value, dict):
        fields = (field for field in param.fields if field.code in value)
        return value | {field.code: _rewrite(field, value[field.code], replace) for field in fields}
    return value
