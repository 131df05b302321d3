"""The plugin process, from launch to exit."""

import gc
import os
import signal
import sys
from collections.abc import Callable

from nubes.common.handshake import MAGIC_COOKIE, PROTOCOL_VERSION
from nubes.common.messages import Message, Text, tr
from nubes.plugin.contract import Provider
from nubes.plugin.tls import MutualTls

_RUN_BY_HAND = Message(
    tr("This program is a plugin: Terraform or OpenTofu starts it, not you."),
    remedies=[
        tr("To use it, name the provider in `required_providers`, then run `terraform init` and `terraform plan`."),
        tr("To debug it, run it with -debug."),
    ],
)
_TOO_OLD = tr("This provider needs plugin protocol 6: use Terraform 1.0 or later, or OpenTofu.")


def serve(make_provider: Callable[[], Provider]) -> None:
    """Serves Terraform until it is done or gone, then ends the process."""
    if os.environ.get("TF_PLUGIN_MAGIC_COOKIE") != MAGIC_COOKIE:
        sys.exit(str(_RUN_BY_HAND))
    if PROTOCOL_VERSION not in os.environ.get("PLUGIN_PROTOCOL_VERSIONS", PROTOCOL_VERSION).split(","):
        # Terraform shows the user what stands in place of the handshake.
        print(_TOO_OLD)
        sys.exit(1)

    # Ctrl-C reaches the whole process group. Terraform answers it with StopProvider and waits for our results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent = os.getppid()

    # Start-up is most of a small plan, and imports make no garbage worth collecting.
    gc.disable()
    client_certificate = os.environ.get("PLUGIN_CLIENT_CERT")
    tls = MutualTls(client_certificate) if client_certificate else None
    from nubes.plugin import listener, log

    def make_and_collect() -> Provider:
        try:
            return make_provider()
        finally:
            gc.freeze()
            gc.enable()

    log.silence_libraries()
    try:
        listener.run(make_and_collect, PROTOCOL_VERSION, parent, tls)
    except OSError as error:
        print(socket_failure(error))
        sys.exit(1)
    # Terraform waits for the exit, and tearing the interpreter down would only add to the wait.
    os._exit(0)


def socket_failure(error: OSError) -> Text:
    return tr(
        "The provider cannot open its socket: {error}. Set TMPDIR to a folder that you can write to.", error=error
    )
