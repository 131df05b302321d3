"""The calls of `terraform query`."""

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.identities import write_identity
from nubes.plugin.calls.values import config_of, find, pack
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.to_wire import valid_utf8


async def validate_list_resource_config(
    provider: Provider,
    request: wire.ValidateListResourceConfig.Request,
    response: wire.ValidateListResourceConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    listing = find(provider.list_resources, request.type_name)
    listing.validate(config_of(request.config, listing.schema), diagnostics)


async def list_resource(
    provider: Provider, request: wire.ListResource.Request, diagnostics: Diagnostics
) -> list[wire.ListResource.Event]:
    """Returns an event for each resource that is found."""
    listing = find(provider.list_resources, request.type_name)
    schema = find(provider.resources, request.type_name).schema
    config = config_of(request.config, listing.schema)
    events = []
    for found in await listing.search(config, request.limit, diagnostics, whole=request.include_resource_object):
        event = wire.ListResource.Event(display_name=valid_utf8(found.display_name))
        write_identity(event.identity, provider, request.type_name, found.state, diagnostics)
        if request.include_resource_object:
            event.resource_object.msgpack = pack(found.state, schema, diagnostics)
        events.append(event)
    return events
