"""Routes Terraform's calls, and turns the failure of any of them into a diagnostic."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from grpclib.const import Cardinality, Handler
from grpclib.server import Stream

from nubes.common.messages import tr
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls import (
    actions,
    data_sources,
    ephemeral_resources,
    identities,
    list_resources,
    provider,
    resources,
)
from nubes.plugin.contract import Provider, ProviderError
from nubes.plugin.diagnostics import Diagnostic, Diagnostics
from nubes.plugin.to_wire import diagnostic_message, valid_utf8

_Call = Callable[[Provider, Any, Any, Diagnostics], Awaitable[None]]

_CALLS: dict[Any, _Call] = {
    wire.GetMetadata: provider.get_metadata,
    wire.GetProviderSchema: provider.get_provider_schema,
    wire.ValidateProviderConfig: provider.validate_provider_config,
    wire.ConfigureProvider: provider.configure_provider,
    wire.ValidateResourceConfig: resources.validate_resource_config,
    wire.UpgradeResourceState: resources.upgrade_resource_state,
    wire.ReadResource: resources.read_resource,
    wire.PlanResourceChange: resources.plan_resource_change,
    wire.ApplyResourceChange: resources.apply_resource_change,
    wire.ImportResourceState: resources.import_resource_state,
    wire.GenerateResourceConfig: resources.generate_resource_config,
    wire.GetResourceIdentitySchemas: identities.get_resource_identity_schemas,
    wire.UpgradeResourceIdentity: identities.upgrade_resource_identity,
    wire.ValidateDataResourceConfig: data_sources.validate_data_resource_config,
    wire.ReadDataSource: data_sources.read_data_source,
    wire.ValidateEphemeralResourceConfig: ephemeral_resources.validate_ephemeral_resource_config,
    wire.OpenEphemeralResource: ephemeral_resources.open_ephemeral_resource,
    wire.ValidateListResourceConfig: list_resources.validate_list_resource_config,
    wire.ValidateActionConfig: actions.validate_action_config,
    wire.PlanAction: actions.plan_action,
}
# An empty response says that there is nothing to list, to renew or to close.
_ANSWERED_EMPTY: tuple[Any, ...] = (wire.GetFunctions, wire.RenewEphemeralResource, wire.CloseEphemeralResource)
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
        unary: dict[Any, Callable[[Any], Awaitable[None]]] = {
            **{rpc: partial(self._answer, call, rpc.Response) for rpc, call in _CALLS.items()},
            **{rpc: partial(_answer_empty, rpc.Response) for rpc in _ANSWERED_EMPTY},
            wire.StopProvider: self._stop_provider,
        }
        streaming: dict[Any, Callable[[Any], Awaitable[None]]] = {
            wire.ListResource: self._list_resource,
            wire.InvokeAction: self._invoke_action,
        }
        return {
            **{
                _path(rpc): Handler(answer, Cardinality.UNARY_UNARY, rpc.Request, rpc.Response)
                for rpc, answer in unary.items()
            },
            **{
                _path(rpc): Handler(answer, Cardinality.UNARY_STREAM, rpc.Request, rpc.Event)
                for rpc, answer in streaming.items()
            },
            "/plugin.GRPCController/Shutdown": Handler(self._shutdown, Cardinality.UNARY_UNARY, wire.Empty, wire.Empty),
        }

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

    async def _answer(self, call: _Call, response_type: type, stream: Stream[Any, Any]) -> None:
        request = await stream.recv_message()
        response, diagnostics = response_type(), Diagnostics()
        with _reported(diagnostics, getattr(request, "type_name", "") or getattr(request, "action_type", "")):
            await call(self._provider, request, response, diagnostics)
        response.diagnostics.extend(self._rendered(diagnostics))
        await stream.send_message(response)

    async def _invoke_action(self, stream: Stream[Any, wire.InvokeAction.Event]) -> None:
        request = await stream.recv_message()
        assert request is not None
        diagnostics = Diagnostics()
        with _reported(diagnostics, request.action_type):
            async for line in actions.invoke_action(self._provider, request, diagnostics):
                progress = wire.InvokeAction.Event.Progress(message=valid_utf8(self.redact(line)))
                await stream.send_message(wire.InvokeAction.Event(progress=progress))
        # Terraform takes a stream that ends without this for a success.
        completed = wire.InvokeAction.Event.Completed(diagnostics=self._rendered(diagnostics))
        await stream.send_message(wire.InvokeAction.Event(completed=completed))

    async def _list_resource(self, stream: Stream[Any, wire.ListResource.Event]) -> None:
        request = await stream.recv_message()
        assert request is not None
        diagnostics, events = Diagnostics(), []
        with _reported(diagnostics, request.type_name):
            events = await list_resources.list_resource(self._provider, request, diagnostics)
        # These go first, since Terraform stops reading at its limit of results.
        if diagnostics:
            await stream.send_message(wire.ListResource.Event(diagnostic=self._rendered(diagnostics)))
        for event in events:
            await stream.send_message(event)

    def _rendered(self, diagnostics: list[Diagnostic]) -> list[wire.Diagnostic]:
        return [diagnostic_message(diagnostic, self.redact) for diagnostic in diagnostics]

    async def _stop_provider(self, stream: Stream[Any, Any]) -> None:
        self.stop()
        await _answer_empty(wire.StopProvider.Response, stream)

    async def _shutdown(self, stream: Stream[wire.Empty, wire.Empty]) -> None:
        await _answer_empty(wire.Empty, stream)
        await stream.send_trailing_metadata()
        self._on_shutdown()


def _path(rpc: Any) -> str:
    return f"/tfplugin6.Provider/{rpc.DESCRIPTOR.name}"


async def _answer_empty(response_type: type, stream: Stream[Any, Any]) -> None:
    await stream.recv_message()
    await stream.send_message(response_type())


@contextlib.contextmanager
def _reported(diagnostics: Diagnostics, type_name: str) -> Iterator[None]:
    """Turns an exception into an error diagnostic."""
    try:
        yield
    except ProviderError as error:
        diagnostics.append(error.diagnostic)
    except Exception as error:
        diagnostics.bug(error, type_name)
