"""The plugin process, with the test in Terraform's place."""

import base64
import contextlib
import ssl
import stat
import subprocess
from pathlib import Path

import pytest
import trustme
from grpclib.client import Channel, UnaryUnaryMethod
from grpclib.const import Status
from grpclib.exceptions import GRPCError, StreamTerminatedError

from nubes.common.handshake import MAGIC_COOKIE
from nubes.plugin import wire_pb2 as wire
from tests.support import run


@pytest.fixture
def launch(toy_program, toy_env):
    """Starts the plugin, and returns it with the fields of its handshake."""
    with contextlib.ExitStack() as stack:

        def start(**env):
            env = toy_env | {"TF_PLUGIN_MAGIC_COOKIE": MAGIC_COOKIE} | env
            process = stack.enter_context(subprocess.Popen([toy_program], env=env, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process, process.stdout.readline().rstrip("\n").split("|")

        yield start


class LocalhostChannel(Channel):
    async def _create_connection(self):
        _, protocol = await self._loop.create_unix_connection(
            self._protocol_factory, self._path, ssl=self._ssl, server_hostname="localhost" if self._ssl else None
        )
        return protocol


async def call(socket, context, route, response_type):
    async with LocalhostChannel(path=socket, ssl=context) as channel:
        return await UnaryUnaryMethod(channel, route, wire.Empty, response_type)(wire.Empty(), timeout=60)


async def resource_types(socket, context=None):
    metadata = await call(socket, context, "/tfplugin6.Provider/GetMetadata", wire.GetMetadata.Response)
    return [entry.type_name for entry in metadata.resources]


def client_context(server_certificate, authority=None):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.load_verify_locations(cadata=base64.b64decode(server_certificate + "=="))
    context.set_alpn_protocols(["h2"])
    if authority:
        authority.issue_cert("localhost").configure_cert(context)
    return context


async def test_only_the_holder_of_the_client_certificate_is_served(launch):
    trusted = trustme.CA()
    _, (*start, socket, protocol, certificate) = launch(PLUGIN_CLIENT_CERT=trusted.cert_pem.bytes().decode())
    assert (start, protocol) == (["1", "6", "unix"], "grpc")
    folder = Path(socket).parent
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert [path.name for path in folder.iterdir()] == ["socket"]

    for stranger in (client_context(certificate, trustme.CA()), client_context(certificate), None):
        with pytest.raises((StreamTerminatedError, ConnectionError, ssl.SSLError)):
            await resource_types(socket, stranger)
    assert await resource_types(socket, client_context(certificate, trusted)) == ["toy_thing"]


async def test_plain_text_in_a_long_temporary_folder_and_shutdown(launch, tmp_path):
    long_folder = tmp_path / ("x" * 120)
    long_folder.mkdir()
    process, (*_, socket, _, certificate) = launch(PLUGIN_UNIX_SOCKET_DIR="", TMPDIR=str(long_folder))
    assert certificate == ""
    assert await resource_types(socket) == ["toy_thing"]

    await call(socket, None, "/plugin.GRPCController/Shutdown", wire.Empty)
    assert process.wait(60) == 0
    assert not Path(socket).parent.exists()


async def test_a_method_that_is_not_served_is_unimplemented(launch):
    _, (*_, socket, _, _) = launch()
    with pytest.raises(GRPCError) as caught:
        await call(socket, None, "/tfplugin6.Provider/MoveResourceState", wire.Empty)
    assert caught.value.status is Status.UNIMPLEMENTED
    assert await resource_types(socket) == ["toy_thing"]


def test_a_terraform_without_protocol_6_is_told_so(launch):
    _, (line,) = launch(PLUGIN_PROTOCOL_VERSIONS="4,5")
    assert "Terraform 1.0 or later" in line


def test_run_by_hand(toy_program, toy_env, tmp_path):
    assert "This program is a plugin" in run([toy_program], tmp_path, toy_env, ok=False)
