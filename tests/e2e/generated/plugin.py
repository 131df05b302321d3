"""The real plugin, in a new process for each Terraform command, without the cost of starting Python each time.

Terraform would launch it six times for a plan, a show and an apply, which would be half of the whole test's time.
Here each process is forked from one that has done the imports, and Terraform attaches to it as to a debugged provider.
"""

import contextlib
import json
import multiprocessing
import os
import signal

from nubes.common.handshake import MAGIC_COOKIE
from nubes.provider.main import main
from nubes.tools.install.mirror import DEFAULT_ADDRESS

_FORKS = multiprocessing.get_context("forkserver")
# Each fork imports the main module again, which here is pytest's.
_FORKS.set_forkserver_preload(["pytest", "httpx", "nubes.plugin.listener", "nubes.provider.provider", __name__])


@contextlib.contextmanager
def running_plugin(workspace, program=main):
    """Yields the environment that makes Terraform use the new process."""
    reader, writer = _FORKS.Pipe(duplex=False)
    process = _FORKS.Process(target=_serve, args=(program, workspace.env, workspace.path, writer))
    process.start()
    writer.close()
    try:
        with reader, os.fdopen(reader.fileno(), closefd=False) as output:
            _, version, network, socket, protocol, _ = output.readline().split("|")
            address = {"Network": network, "String": socket}
            plugin = {"Protocol": protocol, "ProtocolVersion": int(version), "Pid": process.pid, "Addr": address}
            yield {"TF_REATTACH_PROVIDERS": json.dumps({DEFAULT_ADDRESS: plugin | {"Test": True}})}
    finally:
        # The plugin takes a hangup as the end of Terraform, and removes its socket.
        os.kill(process.pid, signal.SIGHUP)
        process.join()


def _serve(program, env, folder, output):
    os.environ.clear()
    os.environ.update(env, TF_PLUGIN_MAGIC_COOKIE=MAGIC_COOKIE)
    os.chdir(folder)
    os.dup2(output.fileno(), 1)
    program()
