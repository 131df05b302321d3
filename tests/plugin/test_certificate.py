"""The certificate of a launch, as the strict parser of `cryptography` reads it."""

import time
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from nubes.plugin.certificate import new_key_and_certificate


@pytest.mark.parametrize("year", [2027, 2049, 2051])
def test_it_is_signed_by_its_new_key_and_valid_for_localhost_now(monkeypatch, year):
    now = datetime(year, 6, 1, tzinfo=UTC)
    monkeypatch.setattr(time, "time", now.timestamp)
    # The length of a signature varies.
    made = [new_key_and_certificate() for _ in range(50)]
    certificates = [x509.load_pem_x509_certificate(pem) for pem in made]
    for pem, certificate in zip(made, certificates, strict=True):
        certificate.verify_directly_issued_by(certificate)
        assert certificate.public_key() == load_pem_private_key(pem, None).public_key()
        assert certificate.version is x509.Version.v3
        assert [extension.value for extension in certificate.extensions] == [
            x509.SubjectAlternativeName([x509.DNSName("localhost")])
        ]
        assert certificate.not_valid_before_utc == now - timedelta(hours=1)
        assert certificate.not_valid_after_utc == now + timedelta(days=365)
    assert len({certificate.serial_number for certificate in certificates}) == 50
    assert len({certificate.public_key().public_numbers() for certificate in certificates}) == 50
