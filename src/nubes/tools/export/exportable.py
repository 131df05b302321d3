"""Decides which remote values can be written to a file."""

from collections.abc import Iterator

from nubes.catalog.resource_types import AttributeSpec, SubresourceType
from nubes.common.json_values import is_empty
from nubes.tools.export.discovered import DiscoveredResource
from nubes.values.codec import writable
from nubes.values.secret_params import is_secret
from nubes.values.validation import Problem, problems_in_any_role


def invalid_values(found: DiscoveredResource) -> Iterator[tuple[AttributeSpec, Problem]]:
    """Yields the attributes whose remote values the catalogue refuses, each with its first problem."""
    for path, value in found.values.items():
        spec = found.resource_type.attributes[path]
        if is_secret(spec, value) or (is_empty(value) and not spec.required):
            continue
        if problems := problems_in_any_role(spec, writable(spec.param, value)):
            yield spec, problems[0]


def blocking_problem(found: DiscoveredResource) -> Problem | None:
    """Finds an invalid value that the resource cannot be written without."""
    key = found.resource_type.key if isinstance(found.resource_type, SubresourceType) else ()
    return next((problem for spec, problem in invalid_values(found) if spec.required or spec.path in key), None)
