"""Decides which remote values can be written to a file."""

from collections.abc import Iterator
from typing import Any

from nubes.catalog.resource_types import AttributeSpec, SubresourceType
from nubes.common.json_values import as_text, is_empty
from nubes.common.secrets import holds_credential, masked
from nubes.common.sentinels import is_masked
from nubes.tools.export.discovered import DiscoveredResource
from nubes.values.codec import writable
from nubes.values.validation import Problem, problems_in_any_role


def is_secret(spec: AttributeSpec, value: Any) -> bool:
    """Whether the value must stay out of the files, and out of messages."""
    if spec.sensitive or is_masked(value) or holds_credential(as_text(value)):
        return True
    return bool(masked(value, name=spec.param.code) != value)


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
