"""Debug mode: a plugin that is started by hand, and that Terraform finds through TF_REATTACH_PROVIDERS."""

import asyncio
import json
import os
import shlex
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from nubes.common.handshake import PROTOCOL_VERSION
from nubes.common.messages import tr
from nubes.plugin.contract import Provider
from nubes.plugin.grpc_server import GrpcServer
from nubes.plugin.listener import socket_folder
from nubes.plugin.log import TerminalFormatter, forward_logs, silence_libraries
from nubes.plugin.servicer import Servicer
from nubes.plugin.start_errors import socket_failure


def serve_debug(make_provider: Callable[[], Provider], address: str) -> None:
    """Serves any number of Terraform commands as the provider at `address`, until Ctrl-C."""
    silence_libraries()
    try:
        with socket_folder() as folder:
            asyncio.run(_listen(make_provider, address, folder / "socket"))
    except OSError as error:
        sys.exit(str(socket_failure(error)))


class _Servicers:
    """Keeps one servicer, and so one provider, for each open connection.

    Terraform connects anew wherever it would otherwise start a process: for each provider block in each graph walk.
    What a provider has tracked and cached holds for that walk alone.
    """

    def __init__(self, make_provider: Callable[[], Provider]) -> None:
        self._make_provider = make_provider
        self._open: list[Servicer] = []
        self._closing: set[asyncio.Task[None]] = set()

    def connect(self) -> Servicer:
        servicer = Servicer(self._make_provider, on_shutdown=lambda: None)
        self._open.append(servicer)
        return servicer

    def disconnect(self, servicer: Servicer) -> None:
        task = asyncio.create_task(self._close(servicer))
        self._closing.add(task)
        task.add_done_callback(self._closing.discard)

    def redact(self, text: str) -> str:
        """Masks the secrets of all providers, since they share one log."""
        for servicer in tuple(self._open):
            text = servicer.redact(text)
        return text

    async def _close(self, servicer: Servicer) -> None:
        await servicer.close()
        self._open.remove(servicer)


async def _listen(make_provider: Callable[[], Provider], address: str, socket: Path) -> None:
    servicers = _Servicers(make_provider)
    forward_logs(TerminalFormatter(servicers.redact), default_level="debug")
    done = asyncio.Event()
    for signal_number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        asyncio.get_running_loop().add_signal_handler(signal_number, done.set)

    server = GrpcServer(servicers.connect, servicers.disconnect)
    await server.start(path=str(socket))
    print(tr("The provider is running. Press Ctrl-C to stop it. Set this variable where you run Terraform:"))
    print(f"\nexport TF_REATTACH_PROVIDERS={shlex.quote(_reattach_json(address, socket))}\n", flush=True)
    await done.wait()
    server.close()


def _reattach_json(address: str, socket: Path) -> str:
    plugin = {
        "Protocol": "grpc",
        "ProtocolVersion": int(PROTOCOL_VERSION),
        "Pid": os.getpid(),
        # Without this, Terraform kills the process after the first walk.
        "Test": True,
        "Addr": {"Network": "unix", "String": str(socket)},
    }
    return json.dumps({address: plugin})
