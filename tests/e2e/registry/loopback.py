"""A provider registry on loopback, which serves a folder of release files, and a throw-away key to sign them."""

import json
import os
import re
import shutil
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import SimpleHTTPRequestHandler
from pathlib import Path

import pytest
import trustme

from nubes.emulator.sample import seed_sample
from tests.faults.network import serve_http, server_context
from tests.support import Workspace, private_environment, run

ROOT = Path(__file__).parents[3]
PASSPHRASE = "of the $test 'key'"
_PROVIDER = "/v1/providers/acme/nubes"

needs_registry = pytest.mark.skipif(
    sys.platform == "darwin" or not shutil.which("gpg"),
    reason="needs gpg, and a Terraform that takes a CA from SSL_CERT_FILE, as on Linux",
)


class Keyring:
    """A GNUPGHOME of its own."""

    def __init__(self, home):
        self.home = home
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("GPG_")}
        self.env["GNUPGHOME"] = str(home)
        # Unlocking a key would otherwise be made to take a while.
        (home / "gpg-agent.conf").write_text("s2k-count 65536\ndefault-cache-ttl 0\n")

    def generate(self, name, algorithm="rsa2048"):
        unlock = ["--pinentry-mode", "loopback", "--passphrase", PASSPHRASE]
        self.gpg(*unlock, "--quick-generate-key", name, algorithm, "sign", "never")

    def public_key(self, name):
        """The key as a registry describes it."""
        key_id = re.search(r"^pub:(?:[^:]*:){3}(\w+):", self.gpg("--with-colons", "--list-keys", name).stdout, re.M)[1]
        return {"key_id": key_id, "ascii_armor": self.gpg("--armor", "--export", name).stdout}

    def index(self, dist, key="", passphrase=PASSPHRASE, ok=True):
        """Runs the last step of `make dist`."""
        env = self.env | {"GPG_FINGERPRINT": key, "GPG_PASSPHRASE": passphrase}
        return run([sys.executable, ROOT / "release/pack.py", "index", dist], self.home, env, ok)

    def gpg(self, *args):
        return run(["gpg", "--batch", *args], self.home, self.env)


@contextmanager
def new_keyring():
    # pytest's own temporary folders are too long for the agent's socket.
    with tempfile.TemporaryDirectory(dir="/tmp", ignore_cleanup_errors=True) as home:
        keyring = Keyring(Path(home))
        try:
            yield keyring
        finally:
            run(["gpgconf", "--kill", "gpg-agent"], home, keyring.env, ok=None)


@dataclass
class Registry:
    """Like the public ones, it knows a release only by the names and the content of its files."""

    folder: Path
    public_key: dict
    authority: trustme.CA
    url: str = ""

    @property
    def source(self):
        return f"{self.url.removeprefix('https://')}/acme/nubes"

    def file(self, pattern):
        (found,) = self.folder.glob(f"terraform-provider-nubes_{pattern}")
        return found

    def document(self, path):
        """The answer of the registry protocol at a path, if it has one."""
        if path == "/.well-known/terraform.json":
            return {"providers.v1": "/v1/providers/"}
        checksums = self.file("*_SHA256SUMS")
        version = checksums.name.split("_")[1]
        protocols = json.loads(self.file(f"{version}_manifest.json").read_text())["metadata"]["protocol_versions"]
        packages = {}
        for digest, name in map(str.split, checksums.read_text().splitlines()):
            if named := re.fullmatch(rf"terraform-provider-nubes_{version}_(?P<os>\w+)_(?P<arch>\w+)\.zip", name):
                packages[f"{_PROVIDER}/{version}/download/{named['os']}/{named['arch']}"] = named.groupdict() | {
                    "protocols": protocols,
                    "filename": name,
                    "shasum": digest,
                    "download_url": f"{self.url}/{name}",
                    "shasums_url": f"{self.url}/{checksums.name}",
                    "shasums_signature_url": f"{self.url}/{checksums.name}.sig",
                    "signing_keys": {"gpg_public_keys": [self.public_key]},
                }
        if path == f"{_PROVIDER}/versions":
            platforms = [{"os": package["os"], "arch": package["arch"]} for package in packages.values()]
            return {"versions": [{"version": version, "protocols": protocols, "platforms": platforms}]}
        return packages.get(path)

    def stand(self, binary, folder, cloud, path):
        """A workspace with examples/stand, whose provider comes from here. `path` is its whole PATH."""
        seed_sample(cloud.control)
        env = private_environment(folder / "home")
        (folder / "cli.tfrc").write_text("provider_installation {\n  direct {}\n}\n")
        self.authority.cert_pem.write_to_path(folder / "ca.pem")
        env |= {
            "PATH": str(path),
            "TF_CLI_CONFIG_FILE": str(folder / "cli.tfrc"),
            "SSL_CERT_FILE": str(folder / "ca.pem"),
            "NUBES_API_ENDPOINT": cloud.url,
            "NUBES_API_TOKEN": cloud.token,
            "NUBES_POLL_INTERVAL": "50ms",
        }
        workspace = Workspace(binary, folder / "work", env)
        for file in (ROOT / "examples/stand").glob("*.tf"):
            workspace.write(file.read_text().replace("terraform.local/nubes/nubes", self.source), file.name)
        assert self.source in (workspace.path / "versions.tf").read_text()
        return workspace


@contextmanager
def serve_registry(folder, public_key):
    registry = Registry(folder, public_key, trustme.CA())

    class Handler(SimpleHTTPRequestHandler):
        def __init__(self, *args):
            super().__init__(*args, directory=folder)

        def do_GET(self):
            if (document := registry.document(self.path)) is None:
                return super().do_GET()
            body = json.dumps(document).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            return self.wfile.write(body)

    with serve_http(Handler, server_context(registry.authority)) as server:
        registry.url = server.url
        yield registry


def assert_installs_and_applies(registry, workspace):
    installed = workspace.init()
    assert f"Installed {registry.source}" in installed
    assert f"key ID {registry.public_key['key_id']}" in installed
    lock = (workspace.path / ".terraform.lock.hcl").read_text()
    assert f"zh:{registry.file('*_SHA256SUMS').read_text().split()[0]}" in lock
    assert list(workspace.apply().changes.values()) == ["create"] * 5


def assert_tampering_is_refused(registry, workspace, keyring):
    """Changes the zip, then makes the checksums agree with it, and then signs those with the key `stranger`."""

    def assert_refused(*causes):
        refusal = workspace.init(ok=False)
        assert any(cause in refusal for cause in causes), refusal
        assert not list(workspace.path.glob(".terraform/**/terraform-provider-*"))

    with zipfile.ZipFile(registry.file("*.zip"), "a") as archive:
        archive.writestr("added", "after the release")
    assert_refused("archive has incorrect checksum")

    signature = registry.file("*_SHA256SUMS.sig")
    genuine = signature.read_bytes()
    keyring.index(registry.folder)
    signature.write_bytes(genuine)
    assert_refused("invalid signature")

    keyring.index(registry.folder, "stranger")
    assert_refused("signature from unknown issuer", "not signed with a valid signing key")
