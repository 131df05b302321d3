"""Terraform's calls, each turned into one call of the provider."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from grpclib.const import Cardinality, Handler
from grpclib.server import Stream

from nubes.common.messages import Message, tr
from nubes.plugin import codec
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.contract import Planned, Provider, ProviderError, Stored
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.schema import Object, Schema
from nubes.plugin.to_wire import diagnostic_message, path_message, write_schema

_T = TypeVar("_T")
# A method fills its response step by step, so what it had set before an exception still reaches Terraform.
_Method = Callable[[Any, Any, Diagnostics], Awaitable[None]]

_CAPABILITIES = wire.ServerCapabilities(plan_destroy=True, get_provider_schema_optional=True)
# Terraform kills a plugin that is still there 2 seconds after Shutdown.
_CLOSE_SECONDS = 1


class Servicer:
    """Serves one provider. An exception in one of its methods reaches Terraform as a diagnostic."""

    def __init__(self, make_provider: Callable[[], Provider], on_shutdown: Callable[[], None]) -> None:
        self._make_provider = make_provider
        self._on_shutdown = on_shutdown
        self._made: Provider | None = None

    def routes(self) -> dict[str, Handler]:
        """The handler of each gRPC method, by its path."""
        methods: dict[Any, _Method] = {
            wire.GetMetadata: self._get_metadata,
            wire.GetProviderSchema: self._get_provider_schema,
            wire.ValidateProviderConfig: self._validate_provider_config,
            wire.ConfigureProvider: self._configure_provider,
            wire.ValidateResourceConfig: self._validate_resource_config,
            wire.UpgradeResourceState: self._upgrade_resource_state,
            wire.ReadResource: self._read_resource,
            wire.PlanResourceChange: self._plan_resource_change,
            wire.ApplyResourceChange: self._apply_resource_change,
            wire.ImportResourceState: self._import_resource_state,
            wire.ValidateDataResourceConfig: self._validate_data_resource_config,
            wire.ReadDataSource: self._read_data_source,
            wire.GetResourceIdentitySchemas: self._list_nothing,
            wire.GetFunctions: self._list_nothing,
            wire.StopProvider: self._stop_provider,
        }
        routes = {"/plugin.GRPCController/Shutdown": _unary(self._shutdown, wire.Empty, wire.Empty)}
        for rpc, method in methods.items():
            answer = partial(self._answer, method, rpc.Response)
            routes[f"/tfplugin6.Provider/{rpc.DESCRIPTOR.name}"] = _unary(answer, rpc.Request, rpc.Response)
        return routes

    def stop(self) -> None:
        if self._made is not None:
            self._made.stop()

    async def close(self) -> None:
        """Closes the provider. A failure is dropped, since nobody is left to hear of it."""
        if self._made is not None:
            with contextlib.suppress(Exception):
                await asyncio.wait_for(self._made.close(), _CLOSE_SECONDS)

    def redact(self, text: str) -> str:
        """Masks the secrets that the provider knows of."""
        if self._made is None:
            return text
        # Whatever goes wrong here must not cost the response, which may hold the only record of a new resource.
        with contextlib.suppress(Exception):
            return self._made.redact(text)
        return str(tr("This text is withheld, because the provider failed to mask the secrets in it."))

    @property
    def _provider(self) -> Provider:
        """The provider. It is made inside the first call, where a failure can be reported as a diagnostic."""
        if self._made is None:
            self._made = self._make_provider()
        return self._made

    async def _answer(self, method: _Method, response_type: type, stream: Stream[Any, Any]) -> None:
        request = await stream.recv_message()
        response = response_type()
        diagnostics = Diagnostics()
        try:
            await method(request, response, diagnostics)
        except ProviderError as error:
            diagnostics.append(error.diagnostic)
        except Exception as error:
            diagnostics.bug(error, getattr(request, "type_name", ""))
        for diagnostic in diagnostics:
            response.diagnostics.append(diagnostic_message(diagnostic, self.redact))
        await stream.send_message(response)

    async def _shutdown(self, stream: Stream[wire.Empty, wire.Empty]) -> None:
        await stream.recv_message()
        await stream.send_message(wire.Empty())
        await stream.send_trailing_metadata()
        self._on_shutdown()

    async def _stop_provider(
        self, request: wire.StopProvider.Request, response: wire.StopProvider.Response, diagnostics: Diagnostics
    ) -> None:
        self.stop()

    async def _list_nothing(self, request: object, response: object, diagnostics: Diagnostics) -> None:
        """Leaves the response empty, which says that the provider has none of what was asked for."""

    async def _get_metadata(
        self, request: wire.GetMetadata.Request, response: wire.GetMetadata.Response, diagnostics: Diagnostics
    ) -> None:
        response.server_capabilities.CopyFrom(_CAPABILITIES)
        for name in self._provider.resources:
            response.resources.add(type_name=name)
        for name in self._provider.data_sources:
            response.data_sources.add(type_name=name)

    async def _get_provider_schema(
        self,
        request: wire.GetProviderSchema.Request,
        response: wire.GetProviderSchema.Response,
        diagnostics: Diagnostics,
    ) -> None:
        response.server_capabilities.CopyFrom(_CAPABILITIES)
        write_schema(response.provider, self._provider.schema)
        for name, resource in self._provider.resources.items():
            write_schema(response.resource_schemas[name], resource.schema)
        for name, source in self._provider.data_sources.items():
            write_schema(response.data_source_schemas[name], source.schema)

    async def _validate_provider_config(
        self,
        request: wire.ValidateProviderConfig.Request,
        response: wire.ValidateProviderConfig.Response,
        diagnostics: Diagnostics,
    ) -> None:
        self._provider.validate(_config(request.config, self._provider.schema), diagnostics)

    async def _configure_provider(
        self,
        request: wire.ConfigureProvider.Request,
        response: wire.ConfigureProvider.Response,
        diagnostics: Diagnostics,
    ) -> None:
        self._provider.configure(_config(request.config, self._provider.schema), diagnostics)

    async def _validate_resource_config(
        self,
        request: wire.ValidateResourceConfig.Request,
        response: wire.ValidateResourceConfig.Response,
        diagnostics: Diagnostics,
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        resource.validate(_config(request.config, resource.schema), diagnostics)

    async def _upgrade_resource_state(
        self,
        request: wire.UpgradeResourceState.Request,
        response: wire.UpgradeResourceState.Response,
        diagnostics: Diagnostics,
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        state = resource.upgrade(request.version, codec.decode_json(request.raw_state.json), diagnostics)
        response.upgraded_state.msgpack, misfits = codec.encode(state, resource.schema)
        for path in misfits:
            diagnostics.add_warning(_stored_value_dropped(path), subject=request.type_name)

    async def _read_resource(
        self, request: wire.ReadResource.Request, response: wire.ReadResource.Response, diagnostics: Diagnostics
    ) -> None:
        response.new_state.CopyFrom(request.current_state)
        response.private = request.private
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        current = Stored(codec.decode(request.current_state.msgpack, schema), request.private)
        stored = await resource.read(current, diagnostics)
        response.new_state.msgpack = _pack(stored.state, schema, diagnostics)
        response.private = stored.private

    async def _plan_resource_change(
        self,
        request: wire.PlanResourceChange.Request,
        response: wire.PlanResourceChange.Response,
        diagnostics: Diagnostics,
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        prior = Stored(codec.decode(request.prior_state.msgpack, schema), request.prior_private)
        planned = await resource.plan(prior, codec.decode(request.config.msgpack, schema), diagnostics)
        response.planned_state.msgpack = _pack(planned.state, schema, diagnostics, keep_unknown=True)
        response.planned_private = planned.private
        response.requires_replace.extend(map(path_message, planned.requires_replace))

    async def _apply_resource_change(
        self,
        request: wire.ApplyResourceChange.Request,
        response: wire.ApplyResourceChange.Response,
        diagnostics: Diagnostics,
    ) -> None:
        response.new_state.CopyFrom(request.prior_state)
        response.private = request.planned_private
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        prior = codec.decode(request.prior_state.msgpack, schema)
        planned = Planned(codec.decode(request.planned_state.msgpack, schema), request.planned_private)
        stored = await resource.apply(prior, planned, codec.decode(request.config.msgpack, schema), diagnostics)
        response.new_state.msgpack = _pack(stored.state, schema, diagnostics)
        response.private = stored.private

    async def _import_resource_state(
        self,
        request: wire.ImportResourceState.Request,
        response: wire.ImportResourceState.Response,
        diagnostics: Diagnostics,
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        stored = await resource.import_state(request.id, diagnostics)
        if stored.state is not None:
            state = wire.DynamicValue(msgpack=_pack(stored.state, resource.schema, diagnostics))
            response.imported_resources.add(type_name=request.type_name, state=state, private=stored.private)

    async def _validate_data_resource_config(
        self,
        request: wire.ValidateDataResourceConfig.Request,
        response: wire.ValidateDataResourceConfig.Response,
        diagnostics: Diagnostics,
    ) -> None:
        source = _find(self._provider.data_sources, request.type_name)
        source.validate(_config(request.config, source.schema), diagnostics)

    async def _read_data_source(
        self, request: wire.ReadDataSource.Request, response: wire.ReadDataSource.Response, diagnostics: Diagnostics
    ) -> None:
        source = _find(self._provider.data_sources, request.type_name)
        state = await source.read(_config(request.config, source.schema), diagnostics)
        response.state.msgpack = _pack(state, source.schema, diagnostics)


def _unary(function: Callable[[Any], Awaitable[None]], request_type: type, response_type: type) -> Handler:
    return Handler(function, Cardinality.UNARY_UNARY, request_type, response_type)


def _find(types: Mapping[str, _T], name: str) -> _T:
    try:
        return types[name]
    except KeyError:
        raise ProviderError(
            tr("Unknown type {name}", name=name), tr("This version of the provider does not have it.")
        ) from None


def _config(value: wire.DynamicValue, schema: Schema) -> Object:
    return codec.decode(value.msgpack, schema) or dict.fromkeys(schema.attributes)


def _pack(state: Object | None, schema: Schema, diagnostics: Diagnostics, *, keep_unknown: bool = False) -> bytes:
    packed, misfits = codec.encode(state, schema, keep_unknown=keep_unknown)
    for path in misfits:
        diagnostics.add_bug(tr("It gave {attribute} a value of the wrong type.", attribute=_dotted(path)))
    return packed


def _dotted(path: AttributePath) -> str:
    return ".".join(map(str, path))


def _stored_value_dropped(path: AttributePath) -> Message:
    return Message(
        tr("the stored {attribute} no longer fits its type", attribute=_dotted(path)),
        tr("The attribute's type has changed since the state was written, so it is read as null."),
        remedies=[tr("Check the plan for this attribute before you apply.")],
    )
