"""The calls about the provider as a whole: its schemas and its configuration."""

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.values import config_of
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics
from nubes.plugin.to_wire import write_schema

_CAPABILITIES = wire.ServerCapabilities(
    plan_destroy=True, get_provider_schema_optional=True, generate_resource_config=True
)


async def get_metadata(
    provider: Provider, request: wire.GetMetadata.Request, response: wire.GetMetadata.Response, diagnostics: Diagnostics
) -> None:
    response.server_capabilities.CopyFrom(_CAPABILITIES)
    for name in provider.resources:
        response.resources.add(type_name=name)
    for name in provider.data_sources:
        response.data_sources.add(type_name=name)
    for name in provider.ephemeral_resources:
        response.ephemeral_resources.add(type_name=name)
    for name in provider.list_resources:
        response.list_resources.add(type_name=name)
    for name in provider.actions:
        response.actions.add(type_name=name)


async def get_provider_schema(
    provider: Provider,
    request: wire.GetProviderSchema.Request,
    response: wire.GetProviderSchema.Response,
    diagnostics: Diagnostics,
) -> None:
    response.server_capabilities.CopyFrom(_CAPABILITIES)
    write_schema(response.provider, provider.schema)
    for name, resource in provider.resources.items():
        write_schema(response.resource_schemas[name], resource.schema)
    for name, source in provider.data_sources.items():
        write_schema(response.data_source_schemas[name], source.schema)
    for name, ephemeral in provider.ephemeral_resources.items():
        write_schema(response.ephemeral_resource_schemas[name], ephemeral.schema)
    for name, listing in provider.list_resources.items():
        write_schema(response.list_resource_schemas[name], listing.schema)
    for name, action in provider.actions.items():
        write_schema(response.action_schemas[name].schema, action.schema)


async def validate_provider_config(
    provider: Provider,
    request: wire.ValidateProviderConfig.Request,
    response: wire.ValidateProviderConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    provider.validate(config_of(request.config, provider.schema), diagnostics)


async def configure_provider(
    provider: Provider,
    request: wire.ConfigureProvider.Request,
    response: wire.ConfigureProvider.Response,
    diagnostics: Diagnostics,
) -> None:
    provider.configure(config_of(request.config, provider.schema), diagnostics)
