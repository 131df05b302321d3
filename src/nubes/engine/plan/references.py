"""Decides which instance a display name in a configuration stands for."""

from collections.abc import Mapping
from difflib import get_close_matches
from typing import TypeAlias

from nubes.api.errors import RefusedError
from nubes.api.listing import Listing
from nubes.api.models import Status
from nubes.catalog.resource_types import BaseType
from nubes.common.json_values import is_uuid
from nubes.common.messages import Text, bullets, tr
from nubes.common.terminal import quoted
from nubes.values.basics import Values
from nubes.values.references import Reference, references

# Reference key to UUID.
Pins: TypeAlias = Mapping[str, str]


def uid_by_name(listing: Listing, service_id: int | None, name: str, attribute: Text | str) -> str:
    """The UUID of the one instance with this name, which was written in `attribute`. A draft is the last choice."""
    found = listing.named(service_id, name)
    found = [row for row in found if row.status is not Status.NOT_CREATED] or found
    if len(found) == 1:
        return found[0].uid
    if found:
        raise RefusedError(
            tr("{attribute} matches several instances", attribute=attribute),
            tr("Several instances are called {name}. Write the UUID of one:", name=quoted(name)),
            bullets(
                tr("{uid} (service {service}, {status})", uid=row.uid, service=row.service_id, status=row.status)
                for row in found
            ),
        )
    nearest = get_close_matches(name, [row.name for row in listing.of(service_id)], n=5, cutoff=0)
    if nearest:
        hint = tr("The nearest names are {names}.", names=", ".join(map(quoted, nearest)))
    else:
        hint = tr("The account has none at all.")
    raise RefusedError(
        tr("{attribute} matches no instance", attribute=attribute),
        tr("No instance of the right service is called {name}.", name=quoted(name)),
        hint,
        remedies=[tr("Write a name or UUID that exists.")],
    )


def in_use(resource_type: BaseType, values: Values, pins: Pins) -> dict[str, str]:
    """The pins of the names that `values` still has."""
    if not pins:
        return {}
    return {name.key: pins[name.key] for name in named_references(resource_type, values) if name.key in pins}


def named_references(resource_type: BaseType, values: Values) -> list[Reference]:
    """The references that are written as names, and not as UUIDs."""
    return [reference for reference in references(resource_type, values) if not is_uuid(reference.target)]
