"""What in a plan is secret. Its JSON holds sensitive values in the clear, with marks beside them."""

from typing import Any

from nubes.advisor.invocations import Invocation
from nubes.advisor.plan_file.document import Change
from nubes.advisor.resources import Resource
from nubes.catalog.model import ValuePath
from nubes.catalog.resource_types import ResourceType
from nubes.common.secrets import passwords_in
from nubes.values.secret_params import secrets_in


def hidden_paths(resource_type: ResourceType, marks: Any) -> set[ValuePath]:
    """Returns the paths of the attributes that Terraform marks as sensitive."""
    return {path for path, spec in resource_type.attributes.items() if _is_marked(marks, spec.attribute)}


def marked_values(resource: Resource, change: Change) -> list[Any]:
    """Returns the values of ordinary parameters that the configuration made sensitive."""
    resource_type = resource.resource_type
    sides = ((resource.values, change.after_sensitive), (resource.prior_values, change.before_sensitive))
    return [
        values[path]
        for values, marks in sides
        for path in hidden_paths(resource_type, marks) & values.keys()
        if not resource_type.attributes[path].sensitive
    ]


def secrets_of(resource: Resource, change: Change) -> list[Any]:
    """Returns what a redactor must learn before anything quotes this resource."""
    return [
        *marked_values(resource, change),
        *secrets_in(resource.resource_type, resource.values),
        *secrets_in(resource.resource_type, resource.prior_values),
        *passwords_in([*resource.attributes.items(), *(resource.prior or {}).items()]),
    ]


def secrets_of_invocation(invocation: Invocation, marks: Any) -> list[Any]:
    """Returns the parameters that the configuration made sensitive, and those that look like passwords."""
    params = {code: text for code, text in invocation.params.items() if isinstance(text, str)}
    return [
        *(text for code, text in params.items() if _is_marked(marks, ("params", code))),
        *passwords_in(params.items()),
    ]


def _is_marked(marks: Any, attribute: tuple[str, ...]) -> bool:
    for name in attribute:
        marks = marks.get(name) if isinstance(marks, dict) else marks
    return marks is True
