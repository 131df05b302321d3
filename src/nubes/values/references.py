"""Finds and rewrites the references in a resource's values, those inside JSON too."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from nubes.catalog.model import Param
from nubes.catalog.resource_types import AttributeSpec, BaseType
from nubes.common.json_values import is_empty, is_uuid
from nubes.values.basics import Values, name_key


class Reference(NamedTuple):
    """One place where a resource refers to an instance."""

    spec: AttributeSpec
    service_id: int
    target: str  # a UUID or a display name, as written

    @property
    def key(self) -> str:
        return reference_key(self.service_id, self.target)


def reference_key(service_id: int, name: str) -> str:
    """The text under which a name is pinned to a UUID. It is stored in private state."""
    return f"{service_id}/{name_key(name)}"


def references(resource_type: BaseType, values: Values) -> Iterator[Reference]:
    """The references that are set and known."""
    for path, value in values.items():
        spec = resource_type.attributes[path]
        for service_id, target in _targets(spec.param, value):
            yield Reference(spec, service_id, target)


def pinned(resource_type: BaseType, values: Values, uids: Mapping[str, str]) -> Values:
    """`values` with each name that `uids` knows, by its reference key, replaced by the UUID."""
    if not uids:
        return values

    def pin(service_id: int, target: str) -> str:
        return target if is_uuid(target) else uids.get(reference_key(service_id, target), target)

    return {path: _rewrite(resource_type.attributes[path].param, value, pin) for path, value in values.items()}


def _targets(param: Param, value: Any) -> Iterator[tuple[int, str]]:
    if param.ref is not None and isinstance(value, str) and not is_empty(value):
        yield param.ref, value.strip()
    elif param.fields and isinstance(value, list):
        for entry in value:
            yield from _targets(param, entry)
    elif isinstance(value, dict):
        for field in param.fields:
            yield from _targets(field, value.get(field.code))


def _rewrite(param: Param, value: Any, replace: Callable[[int, str], Any]) -> Any:
    if param.ref is not None and isinstance(value, str) and not is_empty(value):
        return replace(param.ref, value.strip())
    if param.fields and isinstance(value, list):
        return [_rewrite(param, entry, replace) for entry in value]
    if param.fields and isinstance(value, dict):
        fields = (field for field in param.fields if field.code in value)
        return value | {field.code: _rewrite(field, value[field.code], replace) for field in fields}
    return value
