"""Decides which instance a display name in a configuration stands for."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeAlias

from nubes.api.errors import RefusedError
from nubes.api.models import InstanceSummary, Status, with_name
from nubes.catalog.resource_types import ResourceType
from nubes.common.json_values import is_uuid
from nubes.common.terminal import quoted
from nubes.values.basics import Values
from nubes.values.references import Reference, references

# Reference key to UUID.
Pins: TypeAlias = Mapping[str, str]


def uid_by_name(rows: list[InstanceSummary], name: str, what: str) -> str:
    found = with_name(rows, name)
    found = [row for row in found if row.status is not Status.NOT_CREATED] or found
    if len(found) == 1:
        return found[0].uid
    if found:
        lines = "\n".join(f"  - {row.uid} (service {row.service_id}, {row.status})" for row in found)
        detail = f"Several instances are called {quoted(name)}. Write the UUID of one:\n{lines}"
        raise RefusedError(f"{what} matches several instances", detail)
    nearest = get_close_matches(name, [row.name for row in rows], n=5, cutoff=0)
    hint = f"The nearest names are {', '.join(map(quoted, nearest))}." if nearest else "The account has none at all."
    detail = f"No instance of the right service is called {quoted(name)}. {hint} Write a name or UUID that exists."
    raise RefusedError(f"{what} matches no instance", detail)


def in_use(resource_type: ResourceType, values: Values, pins: Pins) -> dict[str, str]:
    return {name.key: pins[name.key] for name in named_references(resource_type, values) if name.key in pins}


def named_references(resource_type: ResourceType, values: Values) -> list[Reference]:
    return [reference for reference in references(resource_type, values) if not is_uuid(reference.target)]
