"""Shows messages on the terminal. This is the one place where a command renders a message and masks its secrets."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

import typer
from rich.console import Console
from rich.text import Text as StyledText

from nubes.common.messages import MessageError, Paragraph, Text, tr

if TYPE_CHECKING:
    from nubes.common.secrets import Redactor

# Markup is off, so that a name such as "[prod]" stays text. Style with `style=` or rich.text.Text.
out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)

# Control characters other than tab and newline, the marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_redactors: "list[Redactor]" = []


def mask_with(redactor: "Redactor") -> None:
    """Masks the secrets that `redactor` knows, now or later, in all further messages."""
    _redactors.append(redactor)


def safe(text: str) -> str:
    """Escapes the characters in `text` that could control a terminal."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def render(message: "Paragraph | MessageError") -> str:
    """Turns a message into text that has no secret and is safe for a terminal."""
    from nubes.common.secrets import masked_text

    text = str(message)
    for redactor in _redactors:
        text = redactor.redact_message(text)
    return safe(masked_text(text))


def say(message: "Paragraph | MessageError", *, style: str | None = None, indent: int = 0, to: Console = out) -> None:
    """Prints a message, on stdout unless `to` is given."""
    lines = [" " * indent + line if line else line for line in render(message).split("\n")]
    to.print("\n".join(lines), style=style)


def warn(message: "Paragraph | MessageError") -> None:
    """Prints a warning on stderr."""
    _say_with_label(tr("Warning:"), "bold yellow", message)


def report_error(message: "Paragraph | MessageError") -> None:
    """Prints an error on stderr."""
    _say_with_label(tr("Error:"), "bold red", message)


def fail(message: "Paragraph | MessageError") -> NoReturn:
    """Prints an error on stderr, and ends the command with exit code 2."""
    report_error(message)
    raise typer.Exit(2)


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Passes any expected failure to `fail`."""
    try:
        yield
    except MessageError as error:
        fail(error)


@contextmanager
def progress(description: Text | str) -> Iterator[Callable[[int, int | None], None]]:
    """Shows a progress bar if stderr is a terminal. Yields `report(done, total)`; `total` is None while unknown."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    with Progress(*columns, console=err, transient=True, redirect_stdout=False, disable=not err.is_terminal) as bar:
        task = bar.add_task(render(description), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _say_with_label(label: Text, style: str, message: "Paragraph | MessageError") -> None:
    err.print(StyledText.assemble((render(label), style), " ", render(message)))
