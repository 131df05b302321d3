"""Checks that the user's Terraform CLI configuration lets `init` see a mirror, and says what to add if not."""

import json
import os
import re
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nubes.common.files import FileError, read_text
from nubes.common.limits import CLI_CONFIG
from nubes.common.messages import Message, tr
from nubes.tools.install.mirror import Address, default_folder

# These files are HCL 1 or JSON, which HCL 2 parsers refuse. The few flat blocks that matter read alike in both.
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_STRING_OR_COMMENT = re.compile(rf"({_STRING})|#[^\n]*|//[^\n]*|/\*.*?\*/", re.DOTALL)
_METHOD = re.compile(
    r"\b(filesystem_mirror|network_mirror|oci_mirror|direct|dev_overrides)\"?[\s:=\[]*"
    rf"\{{((?:{_STRING}|[^{{}}\"])*)\}}"
)


@dataclass(frozen=True)
class _Method:
    """One block inside `provider_installation`."""

    type: str
    body: str

    def strings(self, key: str) -> list[str]:
        found = re.search(rf'\b{key}"?\s*[:=]\s*(\[[^\]]*\]|{_STRING})', self.body)
        return [text[1:-1] for text in re.findall(_STRING, found[1])] if found else []

    def covers(self, address: Address) -> bool:
        included = any(_matches(pattern, address) for pattern in self.strings("include") or ["*/*/*"])
        return included and not any(_matches(pattern, address) for pattern in self.strings("exclude"))

    def serves(self, mirror: Path) -> bool:
        return self.type == "filesystem_mirror" and mirror.resolve() in [
            Path(path).resolve() for path in self.strings("path")
        ]


def config_files() -> list[Path]:
    """The files that Terraform or OpenTofu would read now."""
    if chosen := os.environ.get("TF_CLI_CONFIG_FILE") or os.environ.get("TERRAFORM_CONFIG"):
        candidates = [Path(chosen)]
    else:
        home = Path.home()
        candidates = [home / ".terraformrc", home / ".tofurc"]
        candidates += sorted((home / ".terraform.d").glob("*.tfrc"))
        candidates += sorted((home / ".terraform.d").glob("*.tfrc.json"))
        if xdg := os.environ.get("XDG_CONFIG_HOME"):
            candidates.append(Path(xdg) / "opentofu" / "tofurc")
    return [path for path in candidates if path.is_file() and os.access(path, os.R_OK)]


def mirror_folders() -> list[Path]:
    """Every folder that may hold a mirror for `init`: the usual ones, and those that the configuration names."""
    methods: list[_Method] = []
    for path in config_files():
        # `obstacles` reports a file that cannot be used.
        with suppress(FileError):
            methods += _methods(_without_comments(path))
    named = [Path(path) for method in methods if method.type == "filesystem_mirror" for path in method.strings("path")]
    return list(dict.fromkeys(folder.resolve() for folder in (*named, *_implied_folders())))


def obstacles(mirror: Path, address: Address) -> list[Message]:
    """Lists what keeps a plain `init` from taking `address` from `mirror`, each with its remedy."""
    try:
        texts = {path: _without_comments(path) for path in config_files()}
    except FileError as error:
        return [Message(tr("Whether `init` will see {mirror} was not checked.", mirror=mirror), error.message)]
    explicit = {path: text for path, text in texts.items() if "provider_installation" in text}
    if explicit:
        return [found for path, text in explicit.items() for found in _in_file(path, text, mirror, address)]
    if mirror.resolve() in [folder.resolve() for folder in _implied_folders()]:
        return []
    return [
        Message(
            tr("Terraform does not look in {mirror} by default.", mirror=mirror),
            tr("Give that folder to `terraform init -plugin-dir`, or add this to ~/.terraformrc:"),
            config_text(mirror, address),
        )
    ]


def config_text(mirror: Path, address: Address) -> str:
    """Writes a whole CLI configuration: this provider from `mirror`, and all others as usual."""
    direct = f"  direct {{\n    exclude = {_patterns(address)}\n  }}"
    return f"provider_installation {{\n{_mirror_block(mirror, address)}\n{direct}\n}}\n"


def _implied_folders() -> list[Path]:
    """The folders that `init` searches if there is no provider_installation block."""
    if sys.platform == "darwin":
        shared = [root / "Library/Application Support/io.terraform/plugins" for root in (Path.home(), Path("/"))]
    else:
        own = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
        others = (os.environ.get("XDG_DATA_DIRS") or "/usr/local/share:/usr/share").split(os.pathsep)
        shared = [Path(root) / "terraform/plugins" for root in (own, *others)]
    return [default_folder(), Path("terraform.d/plugins"), *shared]


def _in_file(path: Path, text: str, mirror: Path, address: Address) -> list[Message]:
    methods = _methods(text)
    found = []
    if not any(method.serves(mirror) and method.covers(address) for method in methods):
        found.append(
            Message(
                tr("{path} has a provider_installation block, which hides {mirror}.", path=path, mirror=mirror),
                tr("Add this inside that block:"),
                _mirror_block(mirror, address),
            )
        )
    for method in methods:
        if method.type == "dev_overrides":
            if any(_matches(text[1:-1], address) for text in re.findall(_STRING, method.body)):
                found.append(
                    Message(
                        tr(
                            "{path} names {address} under dev_overrides, which wins over a mirror.",
                            path=path,
                            address=address,
                        ),
                        remedies=[tr("Remove that line.")],
                    )
                )
        elif method.type != "filesystem_mirror" and method.covers(address):
            found.append(
                Message(
                    tr(
                        "The {block} block of {path} makes `init` ask the network for {address}.",
                        block=method.type,
                        path=path,
                        address=address,
                    ),
                    tr("Add this to that block, or to the list that it has:"),
                    f"    exclude = {_patterns(address)}",
                )
            )
    return found


def _methods(text: str) -> list[_Method]:
    return [_Method(*found) for found in _METHOD.findall(text)]


def _without_comments(path: Path) -> str:
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or "", read_text(path, CLI_CONFIG))


def _matches(pattern: str, address: Address) -> bool:
    parts = pattern.lower().split("/")
    if len(parts) == 2:
        parts.insert(0, "registry.terraform.io")
    address_parts = str(address).split("/")
    return len(parts) == 3 and all(part in ("*", name) for part, name in zip(parts, address_parts, strict=True))


def _mirror_block(mirror: Path, address: Address) -> str:
    path = json.dumps(str(mirror.absolute()), ensure_ascii=False)
    return f"  filesystem_mirror {{\n    path    = {path}\n    include = {_patterns(address)}\n  }}"


def _patterns(address: Address) -> str:
    return json.dumps([str(spelling) for spelling in address.spellings()])
