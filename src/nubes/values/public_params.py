"""An instance's parameters in a form that is safe to show."""

from collections.abc import Collection
from typing import Any

from nubes.catalog.resource_types import ResourceType
from nubes.common.json_values import is_empty
from nubes.common.secrets import masked
from nubes.common.sentinels import MASK
from nubes.values.basics import Values


def public_params(resource_type: ResourceType, values: Values, passwords: Collection[str] = ()) -> dict[str, Any]:
    """Returns the values by Terraform attribute, with secrets masked. What the catalogue lacks is left out."""
    params: dict[str, Any] = {}
    for path, value in values.items():
        spec = resource_type.attributes[path]
        holder = params.setdefault(spec.attribute[0], {}) if len(spec.attribute) > 1 else params
        hidden = spec.sensitive and not is_empty(value)
        holder[spec.attribute[-1]] = MASK if hidden else masked(value, passwords, spec.param.code)
    return params
