"""A private CA's server, and a proxy in front of it."""

import contextlib
import select
import socket
import socketserver
import ssl
import threading
from types import SimpleNamespace


def server_context(authority, host="127.0.0.1"):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(host).configure_cert(context)
    return context


@contextlib.contextmanager
def serve_http(handler, tls=None):
    """Serves a socketserver handler on loopback, over TLS if it is given a context."""

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True

        def finish_request(self, request, address):
            # A client that does not trust us breaks the handshake off.
            with (
                contextlib.suppress(ssl.SSLError, ConnectionError),
                tls.wrap_socket(request, server_side=True) if tls else request as connection,
            ):
                super().finish_request(connection, address)

    with Server(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        port = server.server_address[1]
        try:
            yield SimpleNamespace(url=f"{'https' if tls else 'http'}://127.0.0.1:{port}", port=port)
        finally:
            server.shutdown()


@contextlib.contextmanager
def connect_proxy(port, tls=None):
    """Tunnels to this one port on loopback, and nowhere else. `tunnels` holds the head of each request."""
    tunnels = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            tunnels.append(head := self.request.recv(65536).decode())
            if not head.startswith(f"CONNECT 127.0.0.1:{port} "):
                self.request.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")
                return
            with socket.create_connection(("127.0.0.1", port)) as upstream, contextlib.suppress(ConnectionError):
                self.request.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
                other = {self.request: upstream, upstream: self.request}
                while data := (source := select.select(list(other), [], [])[0][0]).recv(65536):
                    other[source].sendall(data)

    with serve_http(Handler, tls) as server:
        yield SimpleNamespace(url=server.url, tunnels=tunnels)
