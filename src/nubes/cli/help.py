"""The texts of `--help`, which are translated when the command starts."""

from collections.abc import Iterator
from typing import Any

from nubes.common.translation import translated

# typer's command and parameter classes are private in its later versions.
_Holder = Any


def help_texts(command: _Holder) -> Iterator[tuple[_Holder, str]]:
    """Each command or parameter that has a text, with the name of the attribute that holds it."""
    for holder in (command, *command.params):
        for name in ("help", "show_default"):
            if isinstance(text := getattr(holder, name, None), str) and text:
                yield holder, name
    for subcommand in getattr(command, "commands", {}).values():
        yield from help_texts(subcommand)


def translate_help(command: _Holder) -> None:
    for holder, name in help_texts(command):
        setattr(holder, name, translated(getattr(holder, name)))
