"""Reads a saved state, or a folder's through Terraform or OpenTofu so that any backend works. It changes nothing."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import msgspec

from nubes.common import limits
from nubes.common.files import read_text
from nubes.common.messages import MessageError, Text, tr
from nubes.common.terraform_environment import data_dir, reading_environment
from nubes.hcl.addresses import Step, parse_address
from nubes.tools.state.addresses import Address

_TIMEOUT_SECONDS = 300
_LOCAL_STATE = ("terraform.tfstate", "terraform.tfstate.d")
_DEFAULT_PROVIDER = re.compile(r'provider\["[^"]*"\]')
_HOW_TO_SAVE = tr("Run `terraform state pull > FILE` in that configuration's folder, and give that file.")


class StateError(MessageError):
    """A state that cannot be read. The text never quotes it, since a state holds secrets."""


@dataclass(frozen=True)
class StateEntry:
    """One object of a managed resource."""

    address: Address
    attributes: dict[str, Any]
    is_tainted_or_deposed: bool = False  # if so, the next apply does not keep its id
    other_workspace: str | None = None  # None in the selected workspace
    provider_block: str | None = None  # the address of an alias, or of a block in a module; None for the default one

    @property
    def instance_uid(self) -> str:
        """The UUID of the instance or of the parent, with which every id starts, the Go provider's too."""
        return str(self.attributes.get("id")).split(":")[0].lower()


class _Instance(msgspec.Struct):
    attributes: dict[str, Any] = {}
    index_key: int | str | None = None
    status: str = ""
    deposed: str = ""
    provider: str = ""  # only where OpenTofu's provider block has for_each


class _Resource(msgspec.Struct):
    mode: Literal["managed", "data", "ephemeral"]
    type: str
    name: str
    module: str = ""
    provider: str = ""
    instances: list[_Instance] = []


class _State(msgspec.Struct):
    # Required, since a state that is still encrypted has none and must not pass for an empty one.
    resources: list[_Resource] | None


class _CommandError(MessageError):
    """Terraform or OpenTofu did not give the state. `stderr` is what it printed, if it ran."""

    def __init__(self, summary: Text, stderr: str = "") -> None:
        super().__init__(summary, stderr)
        self.stderr = stderr


def has_state(folder: Path) -> bool:
    """Whether the folder is initialised, or holds a local state."""
    names = (data_dir(), *_LOCAL_STATE)
    return folder.is_dir() and any((folder / name).exists() for name in names)


def read_state(folder: Path) -> list[StateEntry]:
    """Reads the entries of every workspace. Raises StateError if one cannot be read."""
    failures = []
    for program in programs_for(folder):
        try:
            return _read_workspaces(program, folder)
        except _CommandError as error:
            failures.append(error.message)
    if failures:
        remedy = tr("Run `terraform init` there, and check that `terraform state pull` works. Then try again.")
    else:
        remedy = tr("Neither terraform nor tofu is on PATH. Add the one that you use there, then try again.")
    summary = tr("The state of {folder} cannot be read, so it is not known what is already managed.", folder=folder)
    raise StateError(summary, *failures, remedies=[remedy])


def read_state_file(path: Path) -> list[StateEntry]:
    """Reads a terraform.tfstate, or the saved output of `state pull`. Raises StateError and FileError."""
    text = read_text(path, limits.STATE)
    try:
        cause = _why_not_a_state(text, path)
        if cause is None:
            return entries_of(text)
    except msgspec.DecodeError as error:
        cause = tr("{path} is not a state, or is damaged: {error}.", path=path, error=str(error))
    except RecursionError:
        cause = tr("{path} is nested too deeply to be a state.", path=path)
    raise StateError(cause, remedies=[_HOW_TO_SAVE])


def entries_of(state: bytes | str, other_workspace: str | None = None) -> list[StateEntry]:
    """Parses the output of `state pull`, which is empty before the first apply."""
    if not state.strip():
        return []
    resources = msgspec.json.decode(state, type=_State).resources
    return [
        StateEntry(
            (*parse_address(resource.module), Step(resource.type), Step(resource.name, each.index_key)),
            each.attributes,
            bool(each.status or each.deposed),
            other_workspace,
            _unless_default(each.provider or resource.provider),
        )
        for resource in resources or []
        if resource.mode == "managed"
        for each in resource.instances
    ]


def other_account_warning(path: Path | str) -> Text:
    """What to say of a state whose instances are all missing from the account."""
    return tr("No instance of the state {path} is in this account. Check the token and the endpoint.", path=path)


def _unless_default(provider: str) -> str | None:
    return None if not provider or _DEFAULT_PROVIDER.fullmatch(provider) else provider


def _why_not_a_state(text: str, path: Path) -> Text | None:
    """Recognises the files that are easily taken for a state. Raises msgspec.DecodeError if it is no JSON object."""
    if not text.strip():
        # A `state pull` that failed leaves such a file.
        return tr("{path} is empty.", path=path)
    keys = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
    if "encrypted_data" in keys:
        return tr("{path} is encrypted.", path=path)
    if "format_version" in keys:
        return tr("{path} is the output of `terraform show -json`, not a state file.", path=path)
    if "backend" in keys:
        return tr("{path} holds only the settings of a backend. The state is in that backend.", path=path)
    if "version" not in keys:
        return tr("{path} is JSON, but not a state.", path=path)
    return None


def programs_for(folder: Path) -> list[Path]:
    """Finds Terraform and OpenTofu. The one that wrote the lock file comes first."""
    lock = folder / ".terraform.lock.hcl"
    names = ("tofu", "terraform") if lock.is_file() and b"tofu init" in lock.read_bytes() else ("terraform", "tofu")
    return [Path(found).absolute() for found in map(shutil.which, names) if found]


def _read_workspaces(program: Path, folder: Path) -> list[StateEntry]:
    # Unlike `show -json`, this needs no schema, so it also reads a state that another provider version wrote.
    try:
        entries = entries_of(_run(program, folder, "state", "pull"))
        for name in _other_workspaces(program, folder):
            entries += entries_of(_run(program, folder, "state", "pull", workspace=name), name)
    except msgspec.DecodeError as error:
        raise _CommandError(
            tr("The output of {program} is not a state: {error}.", program=program.name, error=str(error))
        ) from None
    return entries


def _other_workspaces(program: Path, folder: Path) -> list[str]:
    try:
        lines = _run(program, folder, "workspace", "list").decode(errors="replace").splitlines()
    except _CommandError as error:
        if "not supported" in error.stderr:  # a backend with one state, such as http
            return []
        raise
    # The selected one is marked with a star in place of the indent.
    return [line.strip() for line in lines if line.startswith("  ") and line.strip()]


def _run(program: Path, folder: Path, *arguments: str, workspace: str | None = None) -> bytes:
    environment = reading_environment() | ({"TF_WORKSPACE": workspace} if workspace else {})
    try:
        done = subprocess.run(
            [program, *arguments, "-no-color"],
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise _CommandError(
            tr(
                "{program} did not answer within the limit of {seconds} seconds.",
                program=program.name,
                seconds=_TIMEOUT_SECONDS,
            )
        ) from None
    except OSError as error:
        raise _CommandError(
            tr("{program} cannot be started: {reason}.", program=program.name, reason=error.strerror)
        ) from None
    if done.returncode != 0:
        # Never stdout: that is the state, with its secrets.
        raise _CommandError(tr("{program} said:", program=program.name), done.stderr.decode(errors="replace").strip())
    return done.stdout
