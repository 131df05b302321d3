"""The calls about actions."""

import asyncio
from collections.abc import AsyncIterator

from nubes.common.messages import Text
from nubes.plugin import wire_pb2 as wire
from nubes.plugin.calls.values import config_of, find
from nubes.plugin.contract import Provider
from nubes.plugin.diagnostics import Diagnostics


async def validate_action_config(
    provider: Provider,
    request: wire.ValidateActionConfig.Request,
    response: wire.ValidateActionConfig.Response,
    diagnostics: Diagnostics,
) -> None:
    action = find(provider.actions, request.type_name)
    action.validate(config_of(request.config, action.schema), diagnostics)


async def plan_action(
    provider: Provider, request: wire.PlanAction.Request, response: wire.PlanAction.Response, diagnostics: Diagnostics
) -> None:
    action = find(provider.actions, request.action_type)
    await action.plan(config_of(request.config, action.schema), diagnostics)


async def invoke_action(
    provider: Provider, request: wire.InvokeAction.Request, diagnostics: Diagnostics
) -> AsyncIterator[str]:
    """Runs the action, and yields each line of its progress as it comes."""
    action = find(provider.actions, request.action_type)
    config = config_of(request.config, action.schema)
    lines: asyncio.Queue[Text | str | None] = asyncio.Queue()
    running = asyncio.create_task(action.invoke(config, lines.put_nowait, diagnostics))
    running.add_done_callback(lambda _task: lines.put_nowait(None))
    try:
        while (line := await lines.get()) is not None:
            yield str(line)
        await running
    finally:
        running.cancel()
