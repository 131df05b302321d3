"""Lays out a release as the Terraform and OpenTofu registries want it, and as a mirror.

python release/pack.py zip BUILD DIST    packs PyInstaller's folder for this platform
python release/pack.py index DIST        describes every file in DIST, whichever machine built it

`index` signs the checksums if GPG_FINGERPRINT names a key. GPG_PASSPHRASE unlocks the key where nobody can be asked.
"""

import base64
import hashlib
import json
import os
import platform
import re
import shutil
import stat
import subprocess
import sys
import zipfile
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROVIDER = "terraform-provider-nubes"
MIRROR = Path("mirror/terraform.local/nubes/nubes")
ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64", "arm64": "arm64"}
# RSA and DSA, by their numbers in OpenPGP. The Terraform Registry takes no other key.
KEY_ALGORITHMS = ("1", "3", "17")


def pack(build: Path, dist: Path) -> None:
    (program,) = build.glob(f"{PROVIDER}_v*")
    version = program.name.removeprefix(f"{PROVIDER}_v")
    target = f"{platform.system().lower()}_{ARCHITECTURES[platform.machine()]}"
    command = zipfile.ZipInfo.from_file(program, "nubes")
    command.external_attr = (stat.S_IFREG | 0o755) << 16
    dist.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(dist / f"{PROVIDER}_{version}_{target}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.write(ROOT / "LICENSE", "LICENSE")
        archive.writestr(command, (ROOT / "release/nubes.sh").read_text().replace("@PROGRAM@", program.name))
        # Terraform does not restore links, so each is stored as the file that it names.
        for path in sorted(filter(Path.is_file, build.rglob("*"))):
            archive.write(path, path.relative_to(build))


def index(dist: Path, key: str | None = None, passphrase: str | None = None) -> None:
    zips = sorted(dist.glob(f"{PROVIDER}_*_*_*.zip"))
    if not zips:
        sys.exit(f"{dist} holds no zip of the provider. Run `make dist` first.")
    versions: defaultdict[str, dict[str, Path]] = defaultdict(dict)
    for path in zips:
        _, version, target = path.stem.split("_", 2)
        versions[version][target] = path
    _write_mirror(dist / MIRROR, versions)
    _write_checksums(dist / "SHA256SUMS", [*sorted(dist.glob("*.whl")), *sorted(dist.glob("*.tar.gz")), *zips])
    for version, targets in versions.items():
        manifest = dist / f"{PROVIDER}_{version}_manifest.json"
        shutil.copyfile(ROOT / "terraform-registry-manifest.json", manifest)
        # Terraform copies each line of this file into lock files, so the Python packages stay out of it.
        checksums = dist / f"{PROVIDER}_{version}_SHA256SUMS"
        _write_checksums(checksums, [*targets.values(), manifest])
        signature = checksums.with_name(f"{checksums.name}.sig")
        signature.unlink(missing_ok=True)
        if key:
            _sign(checksums, signature, key, passphrase)
        else:
            print(f"{checksums} is not signed. For the registries, run: make sign GPG_FINGERPRINT=<key>")


def _write_mirror(folder: Path, versions: dict[str, dict[str, Path]]) -> None:
    """The JSON files are those of the network mirror protocol, so the folder can also be served over HTTPS."""
    folder.mkdir(parents=True, exist_ok=True)
    for version, targets in versions.items():
        archives = {}
        for target, path in targets.items():
            shutil.copyfile(path, folder / path.name)
            archives[target] = {"url": path.name, "hashes": [_content_hash(path), f"zh:{_sha256(path)}"]}
        _write_json(folder / f"{version}.json", {"archives": archives})
    _write_json(folder / "index.json", {"versions": {version: {} for version in versions}})


def _sign(file: Path, signature: Path, key: str, passphrase: str | None) -> None:
    """Writes a detached signature, in binary form whatever gpg.conf says."""
    if not shutil.which("gpg"):
        sys.exit("gpg is not on PATH. Install GnuPG, or unset GPG_FINGERPRINT.")
    command = ["gpg", "--batch", "--no-armor", "--status-fd", "1", "--local-user", key, "--output", str(signature)]
    if passphrase:
        command += ["--pinentry-mode", "loopback", "--passphrase-fd", "0"]
    result = subprocess.run(
        [*command, "--detach-sign", str(file)], input=passphrase or "", stdout=subprocess.PIPE, text=True, check=False
    )
    created = re.search(r"SIG_CREATED D (\d+)", result.stdout)
    if result.returncode or not created:
        signature.unlink(missing_ok=True)
        sys.exit(f"gpg could not sign {file}. Check GPG_FINGERPRINT and GPG_PASSPHRASE.")
    if created[1] not in KEY_ALGORITHMS:
        signature.unlink()
        sys.exit("The Terraform Registry would refuse this key. Set GPG_FINGERPRINT to an RSA key.")


def _write_checksums(path: Path, files: list[Path]) -> None:
    path.write_text("".join(f"{_sha256(file)}  {file.name}\n" for file in files))


def _content_hash(path: Path) -> str:
    """The "h1:" hash of lock files, which is over the files inside."""
    with zipfile.ZipFile(path) as archive:
        lines = [f"{hashlib.sha256(archive.read(name)).hexdigest()}  {name}\n" for name in sorted(archive.namelist())]
    return "h1:" + base64.b64encode(hashlib.sha256("".join(lines).encode()).digest()).decode()


def _sha256(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2) + "\n")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["zip", build, dist]:
            pack(Path(build), Path(dist))
        case ["index", dist]:
            index(Path(dist), os.environ.get("GPG_FINGERPRINT"), os.environ.get("GPG_PASSPHRASE"))
        case _:
            sys.exit(__doc__)
