"""Where the token goes, and what is believed and shown of a reply. Every server here is the test's own."""

import gzip
import logging
import os

import httpx
import pytest
import trustme

from nubes.api.client import Client
from nubes.api.connection import Connection
from nubes.api.errors import BadReplyError, NubesError, SettingsError, StatusError, UnreachableError
from nubes.common.settings import Settings
from nubes.emulator.server import serve_in_thread
from tests.faults.network import connect_proxy, server_context
from tests.support.standin import StandIn, shipped_catalog

TOKEN = "token-of-the-test"
UID = "0a1b2c3d-0000-4000-8000-000000000001"


@pytest.fixture(autouse=True)
def no_proxy_of_the_user(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def ca_file(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return str(tmp_path / "ca.pem")


@pytest.fixture
def secure(authority):
    with serve_in_thread(tls=server_context(authority), catalog=shipped_catalog(), token=TOKEN) as server:
        yield server


@pytest.fixture
def plain():
    with serve_in_thread(catalog=shipped_catalog(), token=TOKEN) as server:
        yield server


def settings(endpoint, **arguments):
    given = {"api_endpoint": endpoint, "api_token": TOKEN, "poll_interval": "1ms"} | arguments
    return Connection.from_settings(Settings(given, environ={}))


async def listing(endpoint, **arguments):
    async with Client(settings(endpoint, **arguments)) as client:
        return list(await client.instances.listing())


def answered_by(answer):
    return Client(settings("http://127.0.0.1/api"), network=httpx.MockTransport(answer))


async def test_an_unknown_ca_is_refused_before_the_token_is_sent(secure):
    with pytest.raises(UnreachableError, match="set ca_file"):
        await listing(secure.url)
    assert not secure.control.requests()


async def test_ca_file_or_insecure_lets_a_private_ca_pass(secure, ca_file):
    assert await listing(secure.url, ca_file=ca_file) == []
    assert await listing(secure.url, insecure="true") == []


async def test_a_trusted_certificate_for_another_host_is_refused(authority, ca_file):
    with serve_in_thread(tls=server_context(authority, "other.invalid"), catalog=shipped_catalog()) as server:
        with pytest.raises(UnreachableError, match="not trusted"):
            await listing(server.url, ca_file=ca_file)
        assert not server.control.requests()


@pytest.mark.parametrize("content", [None, "", "no certificate"])
async def test_a_bad_ca_file_is_named(secure, tmp_path, content):
    if content is not None:
        (tmp_path / "ca.pem").write_text(content)
    with pytest.raises(SettingsError, match=r"ca\.pem.*\n\nPoint it at .*PEM form"):
        await listing(secure.url, ca_file=str(tmp_path / "ca.pem"))


@pytest.mark.parametrize(
    "save",
    [
        lambda pem: b"\xef\xbb\xbf" + pem.replace(b"\n", b"\r\n"),
        lambda pem: pem.decode().encode("utf-16"),
        lambda pem: "# Корневой сертификат\n".encode() + pem,
    ],
    ids=["BOM and CRLF", "UTF-16", "a Russian comment"],
)
async def test_a_ca_file_as_windows_saves_it(secure, authority, tmp_path, save):
    (tmp_path / "ca.pem").write_bytes(save(authority.cert_pem.bytes()))
    assert await listing(secure.url, ca_file=str(tmp_path / "ca.pem")) == []


@pytest.mark.parametrize(
    ("no_proxy", "is_used"),
    [
        ("", True),
        (".corp.invalid,10.0.0.0/8,fd00::/8,[::1],*.svc", True),
        ("corp.invalid, 127.0.0.1", False),
        ("*", False),
    ],
)
async def test_a_proxy_is_used_unless_excepted_and_never_sees_the_token(
    secure, ca_file, monkeypatch, no_proxy, is_used
):
    with connect_proxy(secure.port) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        monkeypatch.setenv("NO_PROXY", no_proxy)
        await listing(secure.url, ca_file=ca_file)
    assert bool(proxy.tunnels) == is_used
    assert TOKEN not in "".join(proxy.tunnels)


async def test_plain_http_to_loopback_goes_past_any_proxy(plain, monkeypatch):
    with connect_proxy(plain.port) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.setenv("ALL_PROXY", proxy.url)
        await listing(plain.url)
    assert not proxy.tunnels


async def test_an_unusable_proxy_is_named_without_its_password(secure, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"ftp://me:proxy-password@127.0.0.1:{secure.port}")
    with pytest.raises(UnreachableError, match="HTTPS_PROXY") as caught:
        await listing(secure.url)
    assert "proxy-password" not in str(caught.value)


@pytest.mark.parametrize("status", [301, 302, 307, 308])
async def test_a_redirect_is_not_followed(plain, status):
    plain.control.add_fault("redirect", status=status, location=f"{plain.url}/instances")
    with pytest.raises(StatusError, match="never followed"):
        await listing(plain.url)
    assert len(plain.control.requests()) == 1


@pytest.mark.parametrize("host", ["api.invalid", "192.0.2.1", "127.0.0.1.invalid", "localhost.invalid"])
def test_plain_http_beyond_loopback_is_refused_in_the_settings(host):
    with pytest.raises(SettingsError, match="plain text"):
        settings(f"http://{host}/api")
    assert settings(f"http://{host}/api", insecure="true").insecure


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::1]"])
def test_plain_http_to_loopback_is_allowed(host):
    assert settings(f"http://{host}:1/api/").endpoint == f"http://{host}:1/api"


@pytest.mark.parametrize(
    "endpoint",
    [
        "api.invalid",
        "ftp://api.invalid",
        "https://me:pw@api.invalid",
        "https://api.invalid?x=1",
        "https://",
        "https://[x",
    ],
)
def test_an_endpoint_that_is_no_base_url_is_refused(endpoint):
    with pytest.raises(SettingsError, match="base URL"):
        settings(endpoint)


@pytest.mark.parametrize("written", [f"{TOKEN}\n", f"Bearer {TOKEN}", f" bearer  {TOKEN}\r\n"])
async def test_a_token_as_people_paste_it_works(plain, written):
    assert await listing(plain.url, api_token=written) == []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_token_file_as_editors_and_powershell_save_it_works(tmp_path, encoding):
    (tmp_path / "token").write_text(f"Bearer {TOKEN}\r\n\r\n", encoding=encoding)
    assert settings("http://127.0.0.1", api_token_file=str(tmp_path / "token")).read_token() == TOKEN


@pytest.mark.parametrize("written", ["Bearer", "two halves", "first\nX-Header:second", "токен"])
def test_a_broken_token_is_refused_and_not_shown(written):
    with pytest.raises(SettingsError, match="token") as caught:
        settings("http://127.0.0.1", api_token=written).read_token()
    assert written not in str(caught.value)


async def test_the_legacy_url_takes_the_path_as_a_query(plain):
    plain.control.seed("s3", "files")
    assert [row.name for row in await listing(plain.legacy_url)] == ["files"]
    sent = []
    network = httpx.MockTransport(lambda request: sent.append(request.url) or httpx.Response(200, json={"results": []}))
    await Client(settings("http://127.0.0.1/api/v1/index.cfm"), network=network).instances.listing(12)
    assert sent == ["http://127.0.0.1/api/v1/index.cfm?endpoint=/instances&pageSize=100&serviceId=12&page=1"]


async def test_text_from_the_platform_loses_control_characters_and_the_token(caplog):
    caplog.set_level(logging.DEBUG, "nubes")
    text = f"\x1b[2Jbad\x07\r &#27;[31m\u202e{TOKEN[:5]}\x00{TOKEN[5:]} &amp;gt; " + "x" * 5000
    with pytest.raises(StatusError) as caught:
        await answered_by(lambda _: httpx.Response(500, json={"ERROR": text})).instances.listing()
    assert caught.value.text.startswith("bad [31m******* &gt; x")
    assert len(caught.value.text) <= 2001
    assert TOKEN not in caplog.text


async def test_the_http_librarys_own_error_loses_the_token():
    def echo(request):
        raise httpx.LocalProtocolError(f"Illegal header value {request.headers['authorization']}")

    with pytest.raises(NubesError, match=r"Bearer \*+") as caught:
        await answered_by(echo).instances.listing()
    assert TOKEN not in str(caught.value)


async def test_the_limit_on_size_counts_what_a_reply_unpacks_to():
    packed = httpx.ByteStream(gzip.compress(b" " * (33 << 20), 1))
    client = answered_by(lambda _: httpx.Response(200, headers={"Content-Encoding": "gzip"}, stream=packed))
    with pytest.raises(BadReplyError, match="32 MiB"):
        await client.instances.listing()


async def test_a_list_that_ignores_the_page_is_refused():
    client = answered_by(lambda _: httpx.Response(200, json={"results": [{"instanceUid": UID}]}))
    with pytest.raises(BadReplyError, match="repeats itself"):
        await client.instances.listing()


async def test_a_web_page_is_not_taken_for_a_secret():
    with pytest.raises(BadReplyError, match="web page"):
        await answered_by(lambda _: httpx.Response(200, html="<html>Wait</html>")).instances.secret(UID, "adminPass")


def test_an_endpoint_that_is_not_known_yet_gets_no_default():
    terraform = StandIn({"api_endpoint": ...})
    terraform.config["nubes_s3.files"] = {"resource_name": "files", "display_name": "Acme"}
    assert "not known until apply" in terraform.apply()
    assert not terraform.cloud.requests()
