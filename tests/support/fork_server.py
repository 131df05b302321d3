"""Launches the real plugin without the cost of starting Python and importing it each time.

Terraform launches the plugin three times for a plan and four times for an apply. With this server, the launcher starts
fork_client.py, which hands its environment, folder and standard streams to a new fork of a process that has done the
imports. Each launch is still a process of its own. A test of how the plugin starts, or of its place among Terraform's
processes, takes the marker `cold_start` instead.
"""

import contextlib
import gc
import importlib
import marshal
import os
import pkgutil
import select
import shlex
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import traceback
from pathlib import Path

_PRELOADED_PACKAGES = ("nubes.plugin", "nubes.provider", "nubes.api", "nubes.engine", "nubes.advisor")
_PRELOADED_LIBRARIES = ("httpx", "httpcore", "h11", "anyio._backends._asyncio", "encodings.idna")


@contextlib.contextmanager
def forking_plugin(env):
    """Starts the server, and yields a program that stands for `terraform-provider-nubes`."""
    # pytest's own temporary folders are too long for a socket.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:
        address, program = f"{folder}/socket", Path(folder, "terraform-provider-nubes")
        listener.bind(address)
        listener.listen(128)
        client = [sys.executable, "-IS", str(Path(__file__).with_name("fork_client.py")), address]
        program.write_text(f"#!/bin/sh\nexec {shlex.join(client)}\n")
        program.chmod(0o755)
        command = [sys.executable, "-P", __file__, str(listener.fileno())]
        with subprocess.Popen(
            command, env=env, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], start_new_session=True
        ):
            # If the server fails to start, clients are refused instead of left waiting.
            listener.close()
            yield program


def _serve(listener):
    """Forks for each client, until the tests close our standard input."""
    _preload()
    while sys.stdin not in select.select([listener, sys.stdin], [], [])[0]:
        connection, _ = listener.accept()
        if os.fork() == 0:
            listener.close()
            _run_plugin(connection)
        connection.close()
        with contextlib.suppress(ChildProcessError):
            while os.waitpid(-1, os.WNOHANG)[0]:
                pass


def _preload():
    gc.disable()
    for package in map(importlib.import_module, _PRELOADED_PACKAGES):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)
    for name in _PRELOADED_LIBRARIES:
        importlib.import_module(name)
    gc.freeze()


def _run_plugin(connection):
    from nubes.provider.main import main

    try:
        _, streams, _, _ = socket.recv_fds(connection, 1, 3)
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        with connection.makefile("rb") as request:
            folder, env = marshal.load(request)
        os.chdir(folder)
        os.environ.clear()
        os.environb.update(env)
        sys.argv = ["terraform-provider-nubes"]
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # as the launcher leaves it
        connection.sendall(b"%d" % os.getpid())
        threading.Thread(target=_die_with_client, args=[connection], daemon=True).start()
        main()
    except SystemExit as stop:
        print(stop.code, file=sys.stderr)
    except BaseException:
        traceback.print_exc()
    finally:
        sys.stdout.flush()
        os._exit(1)


def _die_with_client(connection):
    """The client cannot pass SIGKILL on."""
    with contextlib.suppress(OSError):
        connection.recv(1)
    os.kill(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    _serve(socket.socket(fileno=int(sys.argv[1])))
