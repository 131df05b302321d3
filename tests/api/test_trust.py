"""Whose certificates pass: at the API, at an https:// proxy and at S3, each a real TLS server on loopback."""

import hashlib
import os
import ssl
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler

import certifi
import pytest
import trustme
import truststore
from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding

from nubes.advisor.s3_probe import empty_buckets
from nubes.api import trust
from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import NubesError, SettingsError, UntrustedCertificateError
from nubes.common.settings import Settings
from nubes.emulator.server import serve_in_thread
from tests.faults.network import connect_proxy, serve_http, server_context
from tests.support.standin import shipped_catalog

pytestmark = pytest.mark.slow

TOKEN = "token-of-the-test"
CORPORATE, OF_THE_PROXY, UNRELATED = trustme.CA(), trustme.CA(), trustme.CA()


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path):
    """The machine's store, which starts with an unrelated CA in its bundle, and an empty folder."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.endswith("_CA_BUNDLE") or name.startswith("SSL_CERT_"):
            monkeypatch.delenv(name)
    (tmp_path / "certs").mkdir()
    save(tmp_path / "bundle.crt", UNRELATED)
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setattr(trust, "SYSTEM_BUNDLES", (str(tmp_path / "another distribution"), str(tmp_path / "bundle.crt")))
    monkeypatch.setattr(trust, "SYSTEM_FOLDERS", (str(tmp_path / "missing"), str(tmp_path / "certs")))
    return tmp_path


def save(path, *authorities):
    path.write_bytes(b"".join(authority.cert_pem.bytes() for authority in authorities))
    return str(path)


class Api:
    @contextmanager
    def serve(self, tls):
        with serve_in_thread(tls=tls, catalog=shipped_catalog(), token=TOKEN) as self.server:
            yield self

    async def answers(self, **arguments):
        given = {"api_endpoint": self.server.url, "api_token": TOKEN, "poll_interval": "1ms"} | arguments
        async with Client(Connection.from_settings(Settings(given, environ={}))) as client:
            return list(await client.instances.listing()) == []


class S3:
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            assert self.headers["Authorization"].startswith("AWS4-HMAC-SHA256 Credential=access/")
            buckets = "<Buckets><Bucket><Name>photos</Name></Bucket></Buckets>" if self.path == "/" else ""
            body = f"<Result>{buckets}</Result>".encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    @contextmanager
    def serve(self, tls):
        with serve_http(self.Handler, tls) as self.server:
            yield self

    async def answers(self, **arguments):
        given = {"s3_endpoint": self.server.url, "s3_access_key": "access", "s3_secret_key": "secret"} | arguments
        return await empty_buckets(Settings(given, environ={}), 1) == ["photos"]


@pytest.fixture(scope="module")
def hosts():
    with Api().serve(server_context(CORPORATE)) as api, S3().serve(server_context(CORPORATE)) as s3:
        yield {"api": api, "s3": s3}


@pytest.fixture(params=["api", "s3"])
def host(request, hosts):
    return hosts[request.param]


@pytest.fixture
def api(hosts):
    return hosts["api"]


async def is_refused(host, **arguments):
    with pytest.raises(NubesError, match=r"(?s)not trusted.*set ca_file"):
        await host.answers(**arguments)
    return True


async def test_a_ca_counts_once_it_is_in_the_systems_bundle(host, system):
    assert await is_refused(host)
    save(system / "bundle.crt", UNRELATED, CORPORATE)
    assert await host.answers()


@pytest.mark.parametrize("name", ["corporate.crt", "no extension"])
async def test_a_ca_that_is_only_dropped_into_the_systems_folder_counts(api, system, name):
    (system / "certs/README").write_text("not a certificate")
    (system / "certs/dangling.pem").symlink_to("gone")
    os.mkfifo(system / "certs/pipe")
    save(system / "certs" / name, CORPORATE)
    assert await api.answers()


async def test_a_hashed_folder_is_read_only_on_demand(api, system):
    # OpenSSL names a certificate by the hash of its subject in lower case, without the outer sequence.
    subject = x509.load_pem_x509_certificate(CORPORATE.cert_pem.bytes()).subject
    lowered = [x509.Name([x509.NameAttribute(each.oid, each.value.lower())]).public_bytes()[2:] for each in subject]
    save(system / "certs/corporate.pem", CORPORATE)
    (system / f"certs/{hashlib.sha1(b''.join(lowered)).digest()[3::-1].hex()}.0").symlink_to("corporate.pem")
    assert trust.verifying_context().cert_store_stats()["x509"] == 1
    assert await api.answers()


async def test_ca_file_adds_to_the_systems_store(host, system):
    assert await host.answers(ca_file=save(system / "ca.pem", CORPORATE))
    save(system / "bundle.crt", CORPORATE)
    assert await host.answers(ca_file=save(system / "ca.pem", UNRELATED))


async def test_ssl_cert_file_takes_the_place_of_the_bundle(host, system, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", save(system / "own.pem", CORPORATE))
    assert await host.answers()
    save(system / "own.pem", UNRELATED)
    save(system / "bundle.crt", CORPORATE)
    assert await is_refused(host)


async def test_ssl_cert_dir_takes_the_place_of_the_folders(api, system, monkeypatch):
    (system / "own").mkdir()
    save(system / "certs/corporate.pem", CORPORATE)
    monkeypatch.setenv("SSL_CERT_DIR", f"{system}/missing::{system}/own")
    assert await is_refused(api)
    save(system / "own/corporate.pem", CORPORATE)
    assert await api.answers()


async def test_only_a_machine_with_no_store_gets_the_public_cas_of_the_package(api, system, monkeypatch):
    monkeypatch.setattr(certifi, "where", lambda: save(system / "certifi.pem", CORPORATE))
    assert await is_refused(api)
    (system / "bundle.crt").unlink()
    assert await api.answers()


@pytest.mark.parametrize("variable", ["AWS_CA_BUNDLE", "REQUESTS_CA_BUNDLE"])
async def test_s3_keeps_the_variables_of_its_client(hosts, system, monkeypatch, variable):
    monkeypatch.setenv(variable, save(system / "aws.pem", CORPORATE))
    assert await hosts["s3"].answers()
    assert await is_refused(hosts["api"])


@pytest.mark.parametrize("setting", ["ca_file", "SSL_CERT_FILE"])
async def test_a_missing_ca_file_is_named(host, system, monkeypatch, setting):
    missing = str(system / "нет.pem")
    monkeypatch.setenv(setting, missing)
    with pytest.raises(SettingsError, match=f"{setting} is not usable\n{missing}: cannot be read: No such file"):
        await host.answers(ca_file=missing if setting == "ca_file" else None)


@pytest.mark.parametrize(
    "convert",
    [
        lambda pem: x509.load_pem_x509_certificate(pem).public_bytes(Encoding.DER),
        lambda pem: UNRELATED.cert_pem.bytes().strip() + pem,
        lambda pem: b"  " + pem.replace(b"\n", b"\n  "),
        lambda pem: CORPORATE.private_key_pem.bytes() + pem,
        lambda pem: pem.replace(b" CERTIFICATE", b" TRUSTED CERTIFICATE"),
    ],
    ids=["DER", "joined with no line break", "indented", "after a key", "OpenSSL's own form"],
)
async def test_a_ca_file_as_it_is_handed_out(api, system, convert):
    (system / "ca.cer").write_bytes(convert(CORPORATE.cert_pem.bytes()))
    assert await api.answers(ca_file=str(system / "ca.cer"))


async def test_a_ca_file_that_is_cut_short_is_named(api, system):
    (system / "ca.pem").write_bytes(CORPORATE.cert_pem.bytes()[:200])
    with pytest.raises(SettingsError, match=r"ca\.pem: it holds no certificate, or a damaged one"):
        await api.answers(ca_file=str(system / "ca.pem"))


async def test_an_issuing_ca_is_enough_without_its_root(system):
    issuing = CORPORATE.create_child_ca()
    with Api().serve(server_context(issuing)) as api:
        assert await api.answers(ca_file=save(system / "ca.pem", issuing))


async def test_an_https_proxy_is_checked_as_the_host_is(host, system, monkeypatch):
    with connect_proxy(host.server.port, server_context(OF_THE_PROXY)) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        assert await is_refused(host, ca_file=save(system / "ca.pem", CORPORATE))
        assert not proxy.tunnels
        assert await is_refused(host, ca_file=save(system / "ca.pem", OF_THE_PROXY))

        for arguments in ({"ca_file": save(system / "ca.pem", CORPORATE, OF_THE_PROXY)}, {"insecure": "true"}):
            proxy.tunnels.clear()
            assert await host.answers(**arguments)
            assert proxy.tunnels
        save(system / "bundle.crt", CORPORATE, OF_THE_PROXY)
        assert await host.answers()


async def test_a_proxy_with_the_certificate_of_another_host_is_refused(api, system, monkeypatch):
    with connect_proxy(api.server.port, server_context(CORPORATE, "other.invalid")) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        with pytest.raises(UntrustedCertificateError):
            await api.answers(ca_file=save(system / "ca.pem", CORPORATE))
    assert not proxy.tunnels


def test_macos_asks_the_keychain_unless_a_ca_is_named(system, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    assert type(trust.verifying_context()) is truststore.SSLContext
    save(system / "ca.pem", CORPORATE)
    assert type(trust.verifying_context(system / "ca.pem")) is ssl.SSLContext
