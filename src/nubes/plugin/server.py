"""The plugin process, from launch to exit."""

import gc
import os
import signal
import sys
from collections.abc import Callable

from nubes.common.handshake import MAGIC_COOKIE, PROTOCOL_VERSION
from nubes.plugin.tls import MutualTls

# Not from `typing`, whose import would delay the making of the certificate.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from nubes.plugin.contract import Provider
    from nubes.plugin.methods import StoredReplies

# A plan keeps what it has read, so frequent collections would find little.
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def serve(make_provider: "Callable[[], Provider]", stored: "StoredReplies | None" = None) -> None:
    """Serves Terraform until it is done or gone, then ends the process."""
    _check_launch()
    # Ctrl-C reaches the whole process group. Terraform answers it with StopProvider and waits for our results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    # Start-up is most of a small plan, and imports make no garbage worth collecting.
    gc.disable()
    client_certificate = os.environ.get("PLUGIN_CLIENT_CERT")
    tls = MutualTls(client_certificate) if client_certificate else None
    from nubes.plugin import listener, log

    def make_and_collect() -> "Provider":
        try:
            return make_provider()
        finally:
            gc.freeze()
            gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
            gc.enable()

    log.silence_libraries()
    try:
        listener.run(make_and_collect, stored, parent, tls)
    except OSError as error:
        from nubes.plugin.start_errors import socket_failure

        print(socket_failure(error))
        sys.exit(1)
    # Terraform waits for the exit, and tearing the interpreter down would only add to the wait.
    os._exit(0)


def _check_launch() -> None:
    """Ends the process unless a Terraform that speaks our protocol has started it."""
    if os.environ.get("TF_PLUGIN_MAGIC_COOKIE") != MAGIC_COOKIE:
        from nubes.plugin.start_errors import RUN_BY_HAND

        sys.exit(str(RUN_BY_HAND))
    if PROTOCOL_VERSION not in os.environ.get("PLUGIN_PROTOCOL_VERSIONS", PROTOCOL_VERSION).split(","):
        from nubes.plugin.start_errors import TOO_OLD

        # Terraform shows the user what stands in place of the handshake.
        print(TOO_OLD)
        sys.exit(1)
