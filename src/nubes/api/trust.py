"""Which certificates are trusted: those of the system, found as Terraform finds them, and the user's own."""

import base64
import os
import re
import ssl
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nubes.common.errors import SettingsError
from nubes.common.files import FileError, decode, read_bytes
from nubes.common.limits import CA_FILE
from nubes.common.messages import tr

# OpenSSL's own defaults are of no use: in the zip, they are those of the distribution that built it.
SYSTEM_BUNDLES = (
    "/etc/ssl/certs/ca-certificates.crt",  # Debian, Ubuntu, Astra, Alpine
    "/etc/pki/tls/certs/ca-bundle.crt",  # Fedora, RHEL, RED OS, ALT
    "/etc/ssl/ca-bundle.pem",  # openSUSE
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  # newer Fedora and RHEL
    "/etc/ssl/cert.pem",  # macOS
)
SYSTEM_FOLDERS = ("/etc/ssl/certs", "/etc/pki/tls/certs")

_HASHED_NAME = re.compile(r"[0-9a-f]{8}\.[0-9]+")
_PEM_CERTIFICATE = re.compile(r"-----BEGIN (?:X509 )?CERTIFICATE-----([^-]*)")


def verifying_context(ca_file: Path | None = None) -> ssl.SSLContext:
    """A TLS context that trusts the system's CAs and those in `ca_file`. Raises SettingsError."""
    bundle, folders = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    # The keychain has stricter rules than OpenSSL, so a CA that the user names is not left to it.
    if sys.platform == "darwin" and not (ca_file or bundle or folders):
        # Not on Linux, where it would read all certificates again for each connection.
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # As for Terraform, any certificate that is trusted can end a chain, also one that is not a root.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if ca_file:
        add_authorities(context, ca_file, "ca_file")
    if bundle:
        add_authorities(context, Path(bundle), "SSL_CERT_FILE")
    else:
        bundle = next((path for path in SYSTEM_BUNDLES if _load(context, path)), None)
    loaded = {_file_id(bundle)} if bundle else set()
    for folder in folders.split(os.pathsep) if folders else SYSTEM_FOLDERS:
        for path in _unhashed_files(context, folder, loaded):
            _load(context, path)
    if not (bundle or folders):
        # A bare container has no store of its own.
        import certifi

        context.load_verify_locations(certifi.where())
    return context


def unverified_context() -> ssl.SSLContext:
    """A TLS context that accepts any certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context


def add_authorities(context: ssl.SSLContext, path: Path, setting: str) -> None:
    """Trusts the certificates in a PEM or DER file. Raises SettingsError, which names `setting`."""
    remedies = [tr("Point it at the CA's certificate in PEM form.")]
    try:
        content = read_bytes(path, CA_FILE)
        blocks = _PEM_CERTIFICATE.findall(decode(content, errors="replace"))
        context.load_verify_locations(cadata=b"".join(map(base64.b64decode, blocks)) or content)
    except FileError as error:
        raise SettingsError(setting, error.message, remedies=remedies) from None
    except (ssl.SSLError, ValueError):
        # OpenSSL also has a form of its own, BEGIN TRUSTED CERTIFICATE, which it reads only from a file.
        if not (path.is_file() and _load(context, str(path))):
            cause = tr("{path}: it holds no certificate, or a damaged one.", path=path)
            raise SettingsError(setting, cause, remedies=remedies) from None


def is_untrusted_certificate(error: BaseException | None) -> bool:
    """Whether a connection failed because a certificate did not pass the check."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _load(context: ssl.SSLContext, path: str) -> bool:
    try:
        context.load_verify_locations(path)
    except OSError:
        return False
    return True


def _unhashed_files(context: ssl.SSLContext, folder: str, loaded: set[tuple[int, int] | None]) -> Iterator[str]:
    """Lets OpenSSL look in a folder, and yields the files there that it would miss and that are not in `loaded`.

    OpenSSL reads only a file that is named by its hash, and only once it needs it. Terraform reads them all.
    """
    with suppress(OSError):
        entries = list(filter(os.path.isfile, Path(folder).iterdir()))
        context.load_verify_locations(capath=folder)
        loaded.update(_file_id(entry) for entry in entries if _HASHED_NAME.fullmatch(entry.name))
        for entry in entries:
            if (file_id := _file_id(entry)) not in loaded:
                loaded.add(file_id)
                yield str(entry)


def _file_id(path: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
