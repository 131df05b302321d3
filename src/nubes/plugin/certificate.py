"""A new key with its self-signed certificate.

The certificate always has the same few fields, so they are written here in DER (RFC 5280). Importing
`cryptography.x509` for that would take longer than the rest of the start, and each handshake would wait for it.
"""

import binascii
import os
import time

from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

_HOST = b"localhost"
_VALID_BEFORE_SECONDS, _VALID_AFTER_SECONDS = 3600, 365 * 24 * 3600

_INTEGER, _BIT_STRING, _OCTET_STRING, _UTF8_STRING, _SEQUENCE, _SET = 0x02, 0x03, 0x04, 0x0C, 0x30, 0x31
_UTC_TIME, _GENERALIZED_TIME = 0x17, 0x18
_VERSION, _EXTENSIONS, _DNS_NAME = 0xA0, 0xA3, 0x82
# Object identifiers, with their tag and length.
_ECDSA_WITH_SHA256 = bytes.fromhex("06082a8648ce3d040302")
_COMMON_NAME = bytes.fromhex("0603550403")
_SUBJECT_ALT_NAME = bytes.fromhex("0603551d11")


def new_key_and_certificate() -> bytes:
    """The key, then the certificate, as PEM."""
    key = ec.generate_private_key(ec.SECP256R1())
    pem = serialization.Encoding.PEM
    key_pem = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    der = _self_signed(key)
    lines = b"".join(binascii.b2a_base64(der[start : start + 48]) for start in range(0, len(der), 48))
    return key_pem + b"-----BEGIN CERTIFICATE-----\n" + lines + b"-----END CERTIFICATE-----\n"


def _self_signed(key: ec.EllipticCurvePrivateKey) -> bytes:
    algorithm = _der(_SEQUENCE, _ECDSA_WITH_SHA256)
    name = _der(_SEQUENCE, _der(_SET, _der(_SEQUENCE, _COMMON_NAME, _der(_UTF8_STRING, _HOST))))
    hosts = _der(_SEQUENCE, _SUBJECT_ALT_NAME, _der(_OCTET_STRING, _der(_SEQUENCE, _der(_DNS_NAME, _HOST))))
    now = time.time()
    signed = _der(
        _SEQUENCE,
        _der(_VERSION, _der(_INTEGER, b"\x02")),  # version 3
        _der(_INTEGER, b"\x01", os.urandom(16)),  # the first byte keeps the serial number positive
        algorithm,
        name,
        _der(_SEQUENCE, _time(now - _VALID_BEFORE_SECONDS), _time(now + _VALID_AFTER_SECONDS)),
        name,
        key.public_key().public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo),
        _der(_EXTENSIONS, _der(_SEQUENCE, hosts)),
    )
    return _der(_SEQUENCE, signed, algorithm, _der(_BIT_STRING, b"\0", key.sign(signed, ec.ECDSA(hashes.SHA256()))))


def _time(seconds: float) -> bytes:
    moment = time.gmtime(seconds)
    text = time.strftime("%Y%m%d%H%M%SZ", moment).encode()
    return _der(_UTC_TIME, text[2:]) if moment.tm_year < 2050 else _der(_GENERALIZED_TIME, text)


def _der(tag: int, *parts: bytes) -> bytes:
    content = b"".join(parts)
    length = len(content).to_bytes(1 if len(content) < 0x100 else 2)
    long_form = bytes([0x80 | len(length)]) if len(content) >= 0x80 else b""
    return bytes([tag]) + long_form + length + content
