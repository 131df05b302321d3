"""Runs `terraform plan` or `tofu plan`, and reads its log."""

import os
import signal
import subprocess
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from nubes.advisor.plan_file.document import SAVED_PLAN_STARTS
from nubes.common.messages import MessageError, tr
from nubes.hcl import syntax
from nubes.hcl.sources import Sources
from nubes.tools.plan.arguments import Arguments
from nubes.tools.plan.diagnostics import Diagnostic
from nubes.tools.state.reader import programs_for

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)


class _Event(msgspec.Struct):
    type: str
    message: str = msgspec.field(name="@message", default="")
    diagnostic: Diagnostic | None = None


@dataclass
class Outcome:
    """How a plan has ended."""

    succeeded: bool = False
    interrupted: bool = False
    has_changes: bool = False  # also those that are only to the state
    diagnostics: list[Diagnostic] = field(default_factory=list)
    answers: dict[str, str] = field(default_factory=dict, repr=False)  # the TF_VAR_ values that the user has typed


def find_program(folder: Path) -> Path:
    """Returns Terraform or OpenTofu, whichever has initialised the folder. Raises MessageError."""
    if not os.path.isdir(folder):  # noqa: PTH112 - Path's form raises on a name that is too long
        raise MessageError(tr("-chdir: {folder} is not a folder.", folder=folder))
    if not (programs := programs_for(folder)):
        raise MessageError(tr("Neither terraform nor tofu is on PATH. Install one of them, then try again."))
    return programs[0]


def discard_plan(file: Path) -> None:
    """Removes a saved plan, so that nobody applies it. Any other file stays. Raises MessageError."""
    try:
        if file.is_file():
            with file.open("rb") as content:
                is_plan = content.read(32).startswith(SAVED_PLAN_STARTS)
            if is_plan:
                file.unlink()
    except OSError as error:
        raise MessageError(
            tr("The old plan {file} cannot be removed: {reason}. Do not apply it.", file=file, reason=error.strerror)
        ) from None


def is_plain_variable(folder: Path, name: str) -> bool:
    """Whether a variable is surely not secret, so that its value may be shown while it is typed."""
    declarations = Sources(folder).find_all((), ("variable", name))
    marks = (one.attributes[key] for one in declarations for key in ("sensitive", "ephemeral") if key in one.attributes)
    return bool(declarations) and all(syntax.constant(mark.value) is False for mark in marks)


def run_plan(
    program: Path,
    arguments: Arguments,
    variables: Mapping[str, str],
    on_refresh: Callable[[int], None],
    on_line: Callable[[str], None],
) -> Outcome:
    """Plans, and saves the plan. Raises MessageError if the program cannot be started.

    `on_refresh` gets the number of resources read so far, and `on_line` what Terraform says apart from diagnostics.
    """
    answers = {f"TF_VAR_{name}": value for name, value in variables.items()}
    environment = {"NUBES_CLOUD_SUMMARY": "false", **os.environ, **answers}
    try:
        # In a session of its own, Terraform hears of a Ctrl-C only from us. If it heard twice, it would exit at once,
        # and leave its lock on the state.
        process = subprocess.Popen(
            [*arguments.command(program), "-detailed-exitcode"],
            env=environment,
            # A -var-file may be a pipe: /dev/stdin, or the /dev/fd/63 of `<(sops -d secrets.tfvars)`.
            stdin=subprocess.DEVNULL if os.isatty(0) else None,
            close_fds=False,
            stdout=subprocess.PIPE,
            start_new_session=True,
        )
    except OSError as error:
        raise MessageError(
            tr("{program} cannot be started: {reason}.", program=program.name, reason=error.strerror)
        ) from None
    outcome, refreshed = Outcome(answers=answers), 0
    with _forwarding_signals(process, outcome), process:
        assert process.stdout
        for line in process.stdout:
            event = _event(line)
            if event.diagnostic:
                outcome.diagnostics.append(event.diagnostic)
            elif event.type == "refresh_complete":
                refreshed += 1
                on_refresh(refreshed)
            elif event.message and event.type in ("log", "state_lock_acquire"):
                with suppress(OSError):  # a terminal that has closed must not end the run early
                    on_line(event.message.strip())
    # 2 is a success with changes. A crash has the same code, but saves nothing.
    has_errors = any(one.severity == "error" for one in outcome.diagnostics)
    is_saved = arguments.plan_file.is_file()
    outcome.succeeded = process.returncode in (0, 2) and is_saved and not has_errors and not outcome.interrupted
    outcome.has_changes = outcome.succeeded and process.returncode == 2
    return outcome


def _event(line: bytes) -> _Event:
    try:
        return msgspec.json.decode(line, type=_Event)
    except (msgspec.DecodeError, UnicodeError):
        return _Event("log", line.decode(errors="replace").strip())


@contextmanager
def _forwarding_signals(process: "subprocess.Popen[bytes]", outcome: Outcome) -> Iterator[None]:
    """Turns each request to stop into one interrupt of Terraform, which then stops in good order."""

    def forward(*_: object) -> None:
        outcome.interrupted = True
        process.send_signal(signal.SIGINT)

    # One that is ignored, as under nohup, stays so.
    heeded = [number for number in _STOP_SIGNALS if signal.getsignal(number) is not signal.SIG_IGN]
    earlier = {number: signal.signal(number, forward) for number in heeded}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
