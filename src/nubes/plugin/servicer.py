"""Serves one provider, and loads it only for the first call that needs it."""

import asyncio
import contextlib
from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from nubes.plugin.methods import EMPTY_METHODS, PROVIDER_SERVICE, SCHEMA_METHODS, SHUTDOWN, Handler, Send, StoredReplies

if TYPE_CHECKING:
    from nubes.plugin.contract import Provider

# Terraform kills a plugin that is still there 2 seconds after Shutdown.
_CLOSE_SECONDS = 1


class Servicer:
    """Terraform's first launch only asks for the schemas. With `stored`, it loads neither the provider nor protobuf."""

    def __init__(
        self,
        make_provider: "Callable[[], Provider]",
        on_shutdown: Callable[[], None],
        stored: StoredReplies | None = None,
    ) -> None:
        self._make_provider = make_provider
        self._on_shutdown = on_shutdown
        self._stored = stored
        self._made: Provider | None = None

    def handler(self, path: str) -> Handler | None:
        """The handler of a gRPC method, if it is served."""
        service, _, name = path.rpartition("/")
        if service != PROVIDER_SERVICE:
            return self._shutdown if path == SHUTDOWN else None
        if name in SCHEMA_METHODS:
            return partial(self._describe, name)
        if name in EMPTY_METHODS:
            return _answer_empty
        return self._stop_provider if name == "StopProvider" else self._routes.get(name)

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
        from nubes.common.messages import tr

        return str(tr("This text is withheld, because the provider failed to mask the secrets in it."))

    @cached_property
    def _routes(self) -> dict[str, Handler]:
        from nubes.plugin.routes import Routes

        return Routes(self._provider, self.redact).by_name

    def _provider(self) -> "Provider":
        if self._made is None:
            self._made = self._make_provider()
        return self._made

    async def _describe(self, name: str, request: bytes, send: Send) -> None:
        replies = await self._stored() if self._stored else {}
        if name in replies:
            await send(replies[name])
        else:
            await self._routes[name](request, send)

    async def _stop_provider(self, _request: bytes, send: Send) -> None:
        self.stop()
        await send(b"")

    async def _shutdown(self, _request: bytes, send: Send) -> None:
        await send(b"")
        self._on_shutdown()


async def _answer_empty(_request: bytes, send: Send) -> None:
    await send(b"")
