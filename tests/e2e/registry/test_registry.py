"""The release files, with the launcher in place of the real program. `make dist-check` tries the real zip."""

import json
import shutil
import zipfile

import pytest

from nubes import __version__
from nubes.common.handshake import PROTOCOL_VERSION
from nubes.tools.install import mirror as mirrors
from release.pack import pack
from tests.e2e.registry.loopback import (
    assert_installs_and_applies,
    assert_tampering_is_refused,
    needs_registry,
    new_keyring,
    serve_registry,
)
from tests.support import run

PREFIX = f"terraform-provider-nubes_{__version__}"

pytestmark = needs_registry


@pytest.fixture(scope="module")
def keyring():
    with new_keyring() as keyring:
        keyring.generate("owner")
        keyring.generate("stranger")
        yield keyring


def packed(folder, program):
    (folder / "build").mkdir()
    file = folder / f"build/terraform-provider-nubes_v{__version__}"
    file.write_bytes(program)
    file.chmod(0o755)
    pack(folder / "build", folder / "dist")
    return folder / "dist"


@pytest.fixture
def dist(tmp_path):
    return packed(tmp_path, mirrors.LAUNCHER)


@pytest.fixture
def registry(dist, keyring):
    keyring.index(dist, "owner")
    with serve_registry(dist, keyring.public_key("owner")) as registry:
        yield registry


@pytest.fixture
def stand(registry, binary, tmp_path, cloud, mirror):
    # The launcher finds the plugin on PATH.
    workspace = registry.stand(binary, tmp_path, cloud, mirrors.installed(mirror)[0].plugin.parent)
    yield workspace
    workspace.close()


@pytest.mark.on("terraform", "opentofu")
def test_init_verifies_and_installs_a_release_that_runs_the_stand(registry, stand):
    assert_installs_and_applies(registry, stand)


@pytest.mark.on("terraform", "opentofu")
def test_init_refuses_a_release_that_was_tampered_with(registry, stand, keyring):
    assert_tampering_is_refused(registry, stand, keyring)


def test_the_files_are_those_that_the_registries_ask_for(dist, keyring):
    (own,) = dist.glob("*.zip")
    shutil.copy(own, dist / f"{PREFIX}_darwin_arm64.zip")
    (dist / "terraform_provider_nubes-py3-none-any.whl").touch()
    (keyring.home / "gpg.conf").write_text("armor\n")
    keyring.index(dist, "owner")

    checksums, signature = dist / f"{PREFIX}_SHA256SUMS", dist / f"{PREFIX}_SHA256SUMS.sig"
    checked = run(["sha256sum", "--check", "--strict", checksums], dist, keyring.env).stdout.splitlines()
    assert checked == [f"{name}: OK" for name in (f"{PREFIX}_darwin_arm64.zip", own.name, f"{PREFIX}_manifest.json")]
    assert b"BEGIN PGP" not in signature.read_bytes()
    keyring.gpg("--verify", signature, checksums)
    manifest = json.loads((dist / f"{PREFIX}_manifest.json").read_text())
    assert manifest == {"version": 1, "metadata": {"protocol_versions": [f"{PROTOCOL_VERSION}.0"]}}
    with zipfile.ZipFile(own) as archive:
        assert archive.namelist() == ["LICENSE", "nubes", f"terraform-provider-nubes_v{__version__}"]


def test_no_key_is_needed_and_no_stale_signature_is_left(dist, keyring):
    keyring.index(dist, "owner")
    assert "is not signed" in keyring.index(dist)
    assert not list(dist.glob("*.sig"))


def test_a_key_that_cannot_serve_stops_the_release(dist, keyring):
    keyring.generate("elliptic", "ed25519")
    assert "Set GPG_FINGERPRINT to an RSA key" in keyring.index(dist, "elliptic", ok=False)
    assert "could not sign" in keyring.index(dist, "nobody", ok=False)
    assert "could not sign" in keyring.index(dist, "owner", "a wrong passphrase", ok=False)
    assert not list(dist.glob("*.sig"))


def test_the_command_finds_its_program_through_links_and_a_copy_explains(tmp_path):
    (archive,) = packed(tmp_path, b'#!/bin/sh\nprintf "%s|" "$@"\n').glob("*.zip")
    with zipfile.ZipFile(archive) as files:
        for member in files.infolist():
            files.extract(member, tmp_path / "моя папка")
            (tmp_path / "моя папка" / member.filename).chmod(member.external_attr >> 16)
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/relative").symlink_to("../моя папка/nubes")
    (tmp_path / "absolute").symlink_to(tmp_path / "bin/relative")
    for command in ([tmp_path / "моя папка/nubes"], ["bin/relative"], ["./absolute"], ["/bin/sh", "absolute"]):
        assert run([*command, "plan", "a b"], tmp_path, {"PATH": "/nowhere"}).stdout == "nubes|plan|a b|"

    copy = shutil.copy(tmp_path / "моя папка/nubes", tmp_path / "bin")
    assert "Unpack the whole zip" in run([copy], tmp_path, {}, ok=False)
