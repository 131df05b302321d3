"""Terraform's calls, each turned into one call of the provider."""

import contextlib
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from grpclib.const import Cardinality, Handler
from grpclib.server import Stream

from nubes.plugin import codec
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.contract import Planned, Provider, ProviderError, Stored
from nubes.plugin.diagnostics import AttributePath, Diagnostics
from nubes.plugin.messages import diagnostic_message, path_message, write_schema
from nubes.plugin.schema import Object, Schema

_T = TypeVar("_T")
# A call fills its response step by step, so what it had set before an exception still reaches Terraform.
_Call = Callable[[Any, Any, Diagnostics], Awaitable[None]]

_CAPABILITIES = wire.Capabilities(plan_destroy=True, get_provider_schema_optional=True)


class Servicer:
    def __init__(self, make_provider: Callable[[], Provider], on_shutdown: Callable[[], None]) -> None:
        self._make_provider = make_provider
        self._on_shutdown = on_shutdown
        self._made: Provider | None = None

    def __mapping__(self) -> dict[str, Handler]:
        calls: dict[str, tuple[_Call, type, type]] = {
            "GetMetadata": (self._metadata, wire.Empty, wire.MetadataResponse),
            "GetProviderSchema": (self._schemas, wire.Empty, wire.SchemaResponse),
            "GetResourceIdentitySchemas": (self._nothing, wire.Empty, wire.Empty),
            "GetFunctions": (self._nothing, wire.Empty, wire.Empty),
            "ValidateProviderConfig": (self._validate, wire.ValidateProviderRequest, wire.ValidateProviderResponse),
            "ConfigureProvider": (self._configure, wire.ConfigureRequest, wire.DiagnosticsResponse),
            "ValidateResourceConfig": (self._validate_resource, wire.ConfigRequest, wire.DiagnosticsResponse),
            "UpgradeResourceState": (self._upgrade, wire.UpgradeRequest, wire.StateResponse),
            "ReadResource": (self._read, wire.ReadRequest, wire.ReadResponse),
            "PlanResourceChange": (self._plan, wire.PlanRequest, wire.PlanResponse),
            "ApplyResourceChange": (self._apply, wire.ApplyRequest, wire.ApplyResponse),
            "ImportResourceState": (self._import, wire.ImportRequest, wire.ImportResponse),
            "ValidateDataResourceConfig": (self._validate_data, wire.ConfigRequest, wire.DiagnosticsResponse),
            "ReadDataSource": (self._read_data, wire.ConfigRequest, wire.StateResponse),
        }
        routes = {
            f"/tfplugin6.Provider/{name}": _unary(partial(self._answer, call, response), request, response)
            for name, (call, request, response) in calls.items()
        }
        routes["/tfplugin6.Provider/StopProvider"] = _unary(self._stop, wire.Empty, wire.Empty)
        routes["/plugin.GRPCController/Shutdown"] = _unary(self._shutdown, wire.Empty, wire.Empty)
        return routes

    def stop(self) -> None:
        if self._made is not None:
            self._made.stop()

    async def close(self) -> None:
        if self._made is not None:
            await self._made.close()

    @property
    def _provider(self) -> Provider:
        """Made inside the first call, where a failure can be reported as a diagnostic."""
        if self._made is None:
            self._made = self._make_provider()
        return self._made

    async def _answer(self, call: _Call, response_type: type, stream: Stream[Any, Any]) -> None:
        request = await stream.recv_message()
        response = response_type()
        diagnostics = Diagnostics()
        try:
            await call(request, response, diagnostics)
        except ProviderError as error:
            diagnostics.append(error.diagnostic)
        except Exception as error:
            diagnostics.bug(error, getattr(request, "type_name", ""))
        for diagnostic in diagnostics:
            response.diagnostics.append(diagnostic_message(diagnostic, self._redact))
        await stream.send_message(response)

    def _redact(self, text: str) -> str:
        if self._made is None:
            return text
        # Whatever goes wrong here must not cost the response, which may hold the only record of a new resource.
        with contextlib.suppress(Exception):
            return self._made.redact(text)
        return "(withheld: the provider failed to remove secrets from this text)"

    async def _stop(self, stream: Stream[wire.Empty, wire.Empty]) -> None:
        await stream.recv_message()
        self.stop()
        await stream.send_message(wire.Empty())

    async def _shutdown(self, stream: Stream[wire.Empty, wire.Empty]) -> None:
        await stream.recv_message()
        await stream.send_message(wire.Empty())
        await stream.send_trailing_metadata()
        self._on_shutdown()

    async def _nothing(self, request: wire.Empty, response: wire.Empty, diagnostics: Diagnostics) -> None:
        """An empty message says that there are none."""

    async def _metadata(self, request: wire.Empty, response: wire.MetadataResponse, diagnostics: Diagnostics) -> None:
        response.server_capabilities.CopyFrom(_CAPABILITIES)
        for name in self._provider.resources:
            response.resources.add(type_name=name)
        for name in self._provider.data_sources:
            response.data_sources.add(type_name=name)

    async def _schemas(self, request: wire.Empty, response: wire.SchemaResponse, diagnostics: Diagnostics) -> None:
        response.server_capabilities.CopyFrom(_CAPABILITIES)
        write_schema(response.provider, self._provider.schema)
        for name, resource in self._provider.resources.items():
            write_schema(response.resource_schemas[name], resource.schema)
        for name, source in self._provider.data_sources.items():
            write_schema(response.data_source_schemas[name], source.schema)

    async def _validate(
        self, request: wire.ValidateProviderRequest, response: wire.ValidateProviderResponse, diagnostics: Diagnostics
    ) -> None:
        self._provider.validate(_config(request.config, self._provider.schema), diagnostics)

    async def _configure(
        self, request: wire.ConfigureRequest, response: wire.DiagnosticsResponse, diagnostics: Diagnostics
    ) -> None:
        self._provider.configure(_config(request.config, self._provider.schema), diagnostics)

    async def _validate_resource(
        self, request: wire.ConfigRequest, response: wire.DiagnosticsResponse, diagnostics: Diagnostics
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        resource.validate(_config(request.config, resource.schema), diagnostics)

    async def _upgrade(
        self, request: wire.UpgradeRequest, response: wire.StateResponse, diagnostics: Diagnostics
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        state = resource.upgrade(request.version, codec.decode_json(request.raw_state.json), diagnostics)
        response.state.msgpack, misfits = codec.encode(state, resource.schema)
        for path in misfits:
            diagnostics.warning(
                f"{request.type_name}: the stored {_dotted(path)} no longer fits its type",
                "The attribute's type has changed since the state was written, so it is read as null. "
                "Check the plan for this attribute before you apply.",
            )

    async def _read(self, request: wire.ReadRequest, response: wire.ReadResponse, diagnostics: Diagnostics) -> None:
        response.new_state.CopyFrom(request.current_state)
        response.private = request.private
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        current = Stored(codec.decode(request.current_state.msgpack, schema), request.private)
        stored = await resource.read(current, diagnostics)
        response.new_state.msgpack = _pack(stored.state, schema, diagnostics)
        response.private = stored.private

    async def _plan(self, request: wire.PlanRequest, response: wire.PlanResponse, diagnostics: Diagnostics) -> None:
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        prior = Stored(codec.decode(request.prior_state.msgpack, schema), request.prior_private)
        planned = await resource.plan(prior, codec.decode(request.config.msgpack, schema), diagnostics)
        response.planned_state.msgpack = _pack(planned.state, schema, diagnostics, keep_unknown=True)
        response.planned_private = planned.private
        response.requires_replace.extend(map(path_message, planned.requires_replace))

    async def _apply(self, request: wire.ApplyRequest, response: wire.ApplyResponse, diagnostics: Diagnostics) -> None:
        response.new_state.CopyFrom(request.prior_state)
        response.private = request.planned_private
        resource = _find(self._provider.resources, request.type_name)
        schema = resource.schema
        prior = codec.decode(request.prior_state.msgpack, schema)
        planned = Planned(codec.decode(request.planned_state.msgpack, schema), request.planned_private)
        stored = await resource.apply(prior, planned, codec.decode(request.config.msgpack, schema), diagnostics)
        response.new_state.msgpack = _pack(stored.state, schema, diagnostics)
        response.private = stored.private

    async def _import(
        self, request: wire.ImportRequest, response: wire.ImportResponse, diagnostics: Diagnostics
    ) -> None:
        resource = _find(self._provider.resources, request.type_name)
        stored = await resource.import_state(request.id, diagnostics)
        if stored.state is not None:
            state = wire.Value(msgpack=_pack(stored.state, resource.schema, diagnostics))
            response.imported_resources.add(type_name=request.type_name, state=state, private=stored.private)

    async def _validate_data(
        self, request: wire.ConfigRequest, response: wire.DiagnosticsResponse, diagnostics: Diagnostics
    ) -> None:
        source = _find(self._provider.data_sources, request.type_name)
        source.validate(_config(request.config, source.schema), diagnostics)

    async def _read_data(
        self, request: wire.ConfigRequest, response: wire.StateResponse, diagnostics: Diagnostics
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
        raise ProviderError(f"Unknown type {name}", "This version of the provider does not have it.") from None


def _config(value: wire.Value, schema: Schema) -> Object:
    return codec.decode(value.msgpack, schema) or dict.fromkeys(schema.attributes)


def _pack(state: Object | None, schema: Schema, diagnostics: Diagnostics, *, keep_unknown: bool = False) -> bytes:
    packed, misfits = codec.encode(state, schema, keep_unknown=keep_unknown)
    for path in misfits:
        diagnostics.add_bug(f"It gave {_dotted(path)} a value of the wrong type.")
    return packed


def _dotted(path: AttributePath) -> str:
    return ".".join(map(str, path))
