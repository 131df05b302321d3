"""Reads a file that a user brings, within the limits of its kind."""

import io
import json
import os
import select
import time
from pathlib import Path
from typing import IO

from nubes.common.limits import MIB, FileLimit
from nubes.common.messages import MessageError, Text, tr
from nubes.common.paths import NOT_A_PATH, may_be_secret


class FileError(MessageError):
    """A file that cannot be used. The text names the file and the cause."""


class UnreadableError(FileError):
    """The system refused to open or read the file. The remedy depends on the setting, so the caller adds it."""


class LimitError(FileError):
    """The file is over one of its limits."""


def read_bytes(path: Path, limit: FileLimit) -> bytes:
    """The content of a file or a pipe. Raises FileError."""
    try:
        with io.FileIO(path, opener=_open_without_waiting) as file:
            check_size(os.fstat(file.fileno()).st_size, str(path), limit)
            return _read_in_time(file, str(path), limit)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None


def read_text(path: Path, limit: FileLimit) -> str:
    """The text of a file or a pipe, with U+FFFD in place of what is no text. Raises FileError."""
    return decode(read_bytes(path, limit), errors="replace")


def read_stream(stream: IO[bytes], name: Text | str, limit: FileLimit) -> bytes:
    """The content of standard input or of a program's output, however long it takes. Raises LimitError."""
    content = io.BytesIO()
    while chunk := stream.read(MIB):
        content.write(chunk)
        check_size(content.tell(), name, limit)
    return content.getvalue()


def decode(content: bytes, errors: str = "strict") -> str:
    """Turns bytes into text. Windows tools save with a byte order mark, or as UTF-16."""
    return content.decode(json.detect_encoding(content), errors)


def check_size(size: int, name: Text | str, limit: FileLimit) -> None:
    """Raises LimitError if `size` bytes are over the limit."""
    if size > limit.size:
        raise LimitError(
            tr(
                "{name}: it is larger than {size}, the limit for {kind}. {remedy}",
                name=name,
                size=limit.size_text,
                kind=limit.kind,
                remedy=limit.remedy,
            )
        )


def unreadable(path: Path, error: OSError | ValueError) -> UnreadableError:
    """Words the system's refusal. It leaves out a path that may be a secret in the wrong setting."""
    if may_be_secret(path):
        return UnreadableError(NOT_A_PATH)
    reason = error.strerror if isinstance(error, OSError) else str(error)
    return UnreadableError(tr("{path}: cannot be read: {reason}.", path=path, reason=reason))


def _open_without_waiting(path: str, flags: int) -> int:
    # A plain open of a named pipe waits for a writer, which may never come.
    return os.open(path, flags | os.O_NONBLOCK)


def _read_in_time(file: io.FileIO, name: str, limit: FileLimit) -> bytes:
    deadline = time.monotonic() + limit.seconds
    content = io.BytesIO()
    is_pipe = not file.seekable()
    while not is_pipe or _has_input_before(deadline, file):
        chunk = file.read(MIB)
        if chunk == b"":
            return content.getvalue()
        content.write(chunk or b"")  # None: another reader of the pipe was quicker
        check_size(content.tell(), name, limit)
    raise LimitError(
        tr(
            "{name}: this pipe did not end within {seconds:g} seconds, the limit for {kind}. "
            "Save its content to a file, and give that.",
            name=name,
            seconds=limit.seconds,
            kind=limit.kind,
        )
    )


def _has_input_before(deadline: float, file: io.FileIO) -> bool:
    left = deadline - time.monotonic()
    return left > 0 and bool(select.select([file], [], [], left)[0])
