"""The calls about ephemeral resources."""

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.values import config_of, find, pack
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics


async def validate_ephemeral_resource_config(
    provider: Provider,
    request: wire.ValidateEphemeralResourceConfig.Request,
    response: wire.ValidateEphemeralResourceConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.ephemeral_resources, request.type_name)
    resource.validate(config_of(request.config, resource.schema), diagnostics)


async def open_ephemeral_resource(
    provider: Provider,
    request: wire.OpenEphemeralResource.Request,
    response: wire.OpenEphemeralResource.Response,
    diagnostics: Diagnostics,
) -> None:
    resource = find(provider.ephemeral_resources, request.type_name)
    result = await resource.open(config_of(request.config, resource.schema), diagnostics)
    # OpenTofu takes an unknown result for a bug, so it gets null. Terraform leaves this flag out of this one request.
    is_opentofu = request.client_capabilities.write_only_attributes_allowed
    response.result.msgpack = pack(result, resource.schema, diagnostics, keep_unknown=not is_opentofu)
