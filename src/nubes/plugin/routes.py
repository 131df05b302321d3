"""Routes the calls of the provider's protocol, and turns the failure of any of them into a diagnostic."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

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
from nubes.plugin.methods import SCHEMA_METHODS, Handler, Send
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


class Routes:
    """Answers for one provider. An exception in one of its methods reaches Terraform as a diagnostic."""

    def __init__(self, get_provider: Callable[[], Provider], redact: Callable[[str], str]) -> None:
        """`get_provider` is called inside each call, where its failure can be reported."""
        self._provider = get_provider
        self._redact = redact
        handlers: dict[Any, Handler] = {
            **{rpc: partial(self._answer, rpc, call) for rpc, call in _CALLS.items()},
            wire.ListResource: self._list_resource,
            wire.InvokeAction: self._invoke_action,
        }
        self.by_name = {rpc.DESCRIPTOR.name: handler for rpc, handler in handlers.items()}

    async def _answer(self, rpc: Any, call: _Call, message: bytes, send: Send) -> None:
        request, response, diagnostics = rpc.Request.FromString(message), rpc.Response(), Diagnostics()
        with _reported(diagnostics, getattr(request, "type_name", "") or getattr(request, "action_type", "")):
            await call(self._provider(), request, response, diagnostics)
        if diagnostics:
            response.diagnostics.extend(self._rendered(diagnostics))
        await send(response.SerializeToString())

    async def _invoke_action(self, message: bytes, send: Send) -> None:
        request, diagnostics = wire.InvokeAction.Request.FromString(message), Diagnostics()
        with _reported(diagnostics, request.action_type):
            async for line in actions.invoke_action(self._provider(), request, diagnostics):
                progress = wire.InvokeAction.Event.Progress(message=valid_utf8(self._redact(line)))
                await send(wire.InvokeAction.Event(progress=progress).SerializeToString())
        # Terraform takes a stream that ends without this for a success.
        completed = wire.InvokeAction.Event.Completed(diagnostics=self._rendered(diagnostics))
        await send(wire.InvokeAction.Event(completed=completed).SerializeToString())

    async def _list_resource(self, message: bytes, send: Send) -> None:
        request, diagnostics, events = wire.ListResource.Request.FromString(message), Diagnostics(), []
        with _reported(diagnostics, request.type_name):
            events = await list_resources.list_resource(self._provider(), request, diagnostics)
        # These go first, since Terraform stops reading at its limit of results.
        if diagnostics:
            await send(wire.ListResource.Event(diagnostic=self._rendered(diagnostics)).SerializeToString())
        for event in events:
            await send(event.SerializeToString())

    def _rendered(self, diagnostics: list[Diagnostic]) -> list[wire.Diagnostic]:
        return [diagnostic_message(diagnostic, self._redact) for diagnostic in diagnostics]


async def schema_replies(described: Provider) -> dict[str, bytes]:
    """The encoded reply to each call that only asks for schemas, by the method's name. A failure is raised."""
    replies = {}
    for name in SCHEMA_METHODS:
        rpc = getattr(wire, name)
        response = rpc.Response()
        await _CALLS[rpc](described, rpc.Request(), response, Diagnostics())
        replies[name] = response.SerializeToString(deterministic=True)
    return replies


@contextlib.contextmanager
def _reported(diagnostics: Diagnostics, type_name: str) -> Iterator[None]:
    """Turns an exception into an error diagnostic."""
    try:
        yield
    except ProviderError as error:
        diagnostics.append(error.diagnostic)
    except Exception as error:
        diagnostics.bug(error, type_name)
