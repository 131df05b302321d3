"""The calls about data sources."""

from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.values import config_of, find, pack
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics


async def validate_data_resource_config(
    provider: Provider,
    request: wire.ValidateDataResourceConfig.Request,
    response: wire.ValidateDataResourceConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    source = find(provider.data_sources, request.type_name)
    source.validate(config_of(request.config, source.schema), diagnostics)


async def read_data_source(
    provider: Provider,
    request: wire.ReadDataSource.Request,
    response: wire.ReadDataSource.Response,
    diagnostics: Diagnostics,
) -> None:
    source = find(provider.data_sources, request.type_name)
    state = await source.read(config_of(request.config, source.schema), diagnostics)
    response.state.msgpack = pack(state, source.schema, diagnostics)
