"""The socket that Terraform connects to, the handshake that announces it, and the reasons to close it."""

import asyncio
import base64
import contextlib
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from nubes.common.handshake import PROTOCOL_VERSION
from nubes.plugin.grpc_server import GrpcServer
from nubes.plugin.log import HclogFormatter, forward_logs
from nubes.plugin.methods import StoredReplies
from nubes.plugin.servicer import Servicer
from nubes.plugin.tls import MutualTls

if TYPE_CHECKING:
    from nubes.plugin.contract import Provider

# A socket's whole path may have 104 bytes on macOS, and 108 on Linux.
_LONGEST_BASE_FOLDER = 70
_PARENT_CHECK_SECONDS = 0.5
# Terraform hangs up once it has the reply to Shutdown. If we went first, it could take the call for failed.
_HANG_UP_SECONDS = 0.3


def run(
    make_provider: "Callable[[], Provider]", stored: StoredReplies | None, parent: int, tls: MutualTls | None
) -> None:
    """Serves one provider until Terraform shuts it down, or the process `parent` is gone."""
    # Unlike asyncio.run, this does not wait at the end for calls whose answers nobody is left to hear.
    with socket_folder() as folder:
        asyncio.new_event_loop().run_until_complete(_listen(make_provider, stored, parent, tls, folder))


@contextlib.contextmanager
def socket_folder() -> Iterator[Path]:
    """A temporary folder that only this user can enter, with a path that is short enough for a socket."""
    base = os.environ.get("PLUGIN_UNIX_SOCKET_DIR") or tempfile.gettempdir()
    if len(os.fsencode(base)) > _LONGEST_BASE_FOLDER:
        base = "/tmp"
    with tempfile.TemporaryDirectory(prefix="plugin", dir=base) as folder:
        yield Path(folder)


async def _listen(
    make_provider: "Callable[[], Provider]",
    stored: StoredReplies | None,
    parent: int,
    tls: MutualTls | None,
    folder: Path,
) -> None:
    loop = asyncio.get_running_loop()
    done, is_shut_down = asyncio.Event(), False

    def on_shutdown() -> None:
        nonlocal is_shut_down
        is_shut_down = True
        loop.call_later(_HANG_UP_SECONDS, done.set)

    def on_disconnect(_servicer: Servicer) -> None:
        if is_shut_down:
            done.set()

    servicer = Servicer(make_provider, on_shutdown, stored)
    forward_logs(HclogFormatter(servicer.redact))
    # A cancelled CI job sends SIGTERM to the whole group. Terraform takes it as Ctrl-C and still wants our results.
    loop.add_signal_handler(signal.SIGTERM, servicer.stop)
    loop.add_signal_handler(signal.SIGHUP, done.set)

    context, certificate = tls.server_context(folder) if tls else (None, b"")
    socket = folder / "socket"
    server = GrpcServer(lambda: servicer, on_disconnect)
    await server.start(path=str(socket), ssl=context)
    encoded_certificate = base64.b64encode(certificate).decode().rstrip("=")
    print(f"1|{PROTOCOL_VERSION}|unix|{socket}|grpc|{encoded_certificate}", flush=True)
    # If this pipe ended only at our exit, Terraform could close it while it still reads, and log a false error.
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())

    while not done.is_set() and os.getppid() == parent:
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(done.wait(), _PARENT_CHECK_SECONDS)

    server.close()
    await servicer.close()
