"""Mutual TLS with Terraform: each side makes a certificate per launch and trusts only the other's."""

import os

# Not from `typing`, whose import would delay the fork.
TYPE_CHECKING = False
if TYPE_CHECKING:
    import ssl
    from pathlib import Path


class MutualTls:
    """The server's side of the TLS connection.

    A child process makes the key, so that loading the cryptography library overlaps with the rest of the start.
    """

    def __init__(self, client_certificate: str) -> None:
        self._client_certificate = client_certificate
        self._pipe, child_end = os.pipe()
        self._child = os.fork()
        if self._child == 0:
            try:
                from nubes.plugin.certificate import new_key_and_certificate

                os.write(child_end, new_key_and_certificate())
            except Exception as error:
                os.write(child_end, repr(error).encode())
            finally:
                os._exit(0)
        os.close(child_end)

    def server_context(self, private_folder: "Path") -> "tuple[ssl.SSLContext, bytes]":
        """Returns a context that admits only the holder of the client's certificate, and our certificate (DER)."""
        import ssl

        with os.fdopen(self._pipe) as pipe:
            pem = pipe.read()
        os.waitpid(self._child, 0)
        if ssl.PEM_HEADER not in pem:
            raise OSError(f"no certificate could be made: {pem}")
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.verify_mode = ssl.CERT_REQUIRED
        context.load_verify_locations(cadata=self._client_certificate)
        context.set_alpn_protocols(["h2"])
        # The ssl module reads a key only from a file.
        key_file = private_folder / "key.pem"
        key_file.write_text(pem)
        context.load_cert_chain(key_file)
        key_file.unlink()
        return context, ssl.PEM_cert_to_DER_cert(pem[pem.index(ssl.PEM_HEADER) :])
