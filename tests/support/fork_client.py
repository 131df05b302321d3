"""What Terraform launches in place of the plugin: asks fork_server.py for one, and lives as long as it does.

It imports only built-in modules, since `os`, `signal` and `socket` would triple its time.
"""

import _signal
import _socket
import marshal
import posix
import sys

_PARENT_CHECK_SECONDS = 0.5


def main(address):
    terraform = posix.getppid()
    server = _socket.socket(_socket.AF_UNIX)
    server.connect(address)
    streams = b"".join(number.to_bytes(4, sys.byteorder) for number in range(3))
    server.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, streams)])
    server.sendall(marshal.dumps((posix.getcwd(), posix.environ)))
    plugin = int(server.recv(20))
    for number in (_signal.SIGINT, _signal.SIGTERM, _signal.SIGHUP):
        _signal.signal(number, lambda received, _frame: posix.kill(plugin, received))

    server.settimeout(_PARENT_CHECK_SECONDS)
    while posix.getppid() == terraform:
        try:
            server.recv(1)
        except TimeoutError:
            continue
        return


if __name__ == "__main__":
    main(sys.argv[1])
    posix._exit(0)
