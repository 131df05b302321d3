"""Gets a plan's JSON from a file, from standard input, or from Terraform where the file is a saved plan."""

import io
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nubes.advisor.plan_file.document import HOW_TO_MAKE, SAVED_PLAN_STARTS, PlanDocument, PlanError, decode_plan
from nubes.common.files import LimitError, UnreadableError, check_size, read_bytes, read_stream
from nubes.common.limits import PLAN
from nubes.common.messages import tr
from nubes.common.terraform_environment import reading_environment

STDIN = Path("-")


class _Show(NamedTuple):
    """One way to run `show -json`."""

    program: Path
    options: Sequence[str] = ()
    environment: Mapping[str, str] = {}


def load_plan(file: Path, folder: Path) -> PlanDocument:
    """Reads a plan in any of its forms. `folder` holds the configuration. Raises PlanError."""
    try:
        if file == STDIN:
            name = tr("Standard input")
            return decode_plan(read_stream(sys.stdin.buffer, name, PLAN), name)
        content = read_bytes(file, PLAN)
        if content.startswith(SAVED_PLAN_STARTS) and file.is_file():
            _check_unpacked_size(content, file)
            # Terraform and OpenTofu each refuse the other's plans, so both are tried.
            shows = [_Show(Path(found)) for found in map(shutil.which, ("terraform", "tofu")) if found]
            content = _show_as_json(file, folder, shows)
    except UnreadableError as error:
        raise PlanError(error.message, remedies=[HOW_TO_MAKE]) from None
    except LimitError as error:
        raise PlanError(error.message) from None
    return decode_plan(content, str(file))


def show_plan(
    program: Path, file: Path, folder: Path, variables: Sequence[str], environment: Mapping[str, str]
) -> PlanDocument:
    """Reads a plan that `program` has saved, encrypted or not. Raises PlanError.

    A passphrase or a module's source may come from a variable. So it takes the plan's -var and -var-file options as
    `variables`, and the TF_VAR_ values that were added for it as `environment`.
    """
    shows = [_Show(program, (), environment)]
    if variables:
        # Only a second try, since older versions of `show` refuse these options.
        shows.append(_Show(program, variables, environment))
    try:
        return decode_plan(_show_as_json(file, folder, shows), str(file))
    except LimitError as error:
        raise PlanError(error.message) from None


def _check_unpacked_size(content: bytes, file: Path) -> None:
    # Terraform says what is wrong with a damaged archive.
    with suppress(zipfile.BadZipFile, NotImplementedError, ValueError), zipfile.ZipFile(io.BytesIO(content)) as archive:
        size = sum(member.file_size for member in archive.infolist())
        check_size(size, tr("{file}, unpacked", file=file), PLAN)


def _show_as_json(file: Path, folder: Path, shows: Sequence[_Show]) -> bytes:
    """Turns a saved plan into JSON, in the first way that works."""
    complaints = []
    for show in shows:
        done = _run_show(show, file, folder)
        if done.returncode == 0:
            return done.stdout
        output = done.stderr.decode(errors="replace").strip()
        complaints.append(tr("{program} said: {output}", program=show.program.name, output=output))
    raise PlanError(
        tr(
            "{file} looks like a saved plan, but could not be turned into JSON in the folder {folder}.",
            file=file,
            folder=folder,
        ),
        *(complaints or [tr("Neither terraform nor tofu is on PATH.")]),
        remedies=[
            tr("Name the initialised folder with --dir, or give the output of `terraform show -json` in its place.")
        ],
    )


def _run_show(show: _Show, file: Path, folder: Path) -> subprocess.CompletedProcess[bytes]:
    """Runs `show -json`, and stops it if the output passes the limit for a plan."""
    command = [str(show.program.absolute()), "show", "-json", "-no-color", *show.options, str(file.absolute())]
    environment = {**reading_environment(), **show.environment}
    with (
        tempfile.TemporaryFile() as errors,
        subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=errors
        ) as process,
    ):
        assert process.stdout
        # On a LimitError the pipe closes, which ends the program.
        output = read_stream(process.stdout, tr("{file}, as JSON", file=file), PLAN)
        code = process.wait()
        errors.seek(0)
        return subprocess.CompletedProcess(command, code, output, errors.read())
