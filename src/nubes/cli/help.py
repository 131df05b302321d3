"""The texts of `--help`, which are tidied and translated when the command starts."""

from collections.abc import Iterator, Sequence
from typing import Any

from nubes.common.messages import tr
from nubes.common.translation import language, translated

HELP_OPTIONS = ["-h", "--help"]

# typer's command and parameter classes are private in its later versions.
_Holder = Any


def help_texts(command: _Holder) -> Iterator[tuple[_Holder, str]]:
    """Each command or parameter that has a text, with the name of the attribute that holds it."""
    for holder in _holders(command):
        for name in ("help", "show_default"):
            if isinstance(text := getattr(holder, name, None), str) and text:
                yield holder, name


def prepare_help(command: _Holder, arguments: Sequence[str]) -> None:
    # typer's renderer is slow to import, so a command that shows no help leaves it alone.
    if not _shows_help(command, arguments):
        return
    for holder in _holders(command):
        if getattr(holder, "is_flag", False):
            # typer would show <bool>, as if the flag took a value.
            holder.metavar = ""
    if language() != "en":
        for holder, name in help_texts(command):
            setattr(holder, name, translated(getattr(holder, name)))
        _translate_frame()


def _holders(command: _Holder) -> Iterator[_Holder]:
    """The command, its parameters, and those of all its subcommands."""
    yield command
    # Unlike `params`, this has the help option too.
    yield from command.get_params(command.context_class(command, help_option_names=HELP_OPTIONS))
    for subcommand in getattr(command, "commands", {}).values():
        yield from _holders(subcommand)


def _shows_help(command: _Holder, arguments: Sequence[str]) -> bool:
    """Whether help is asked for, or a group of commands is named with nothing after it."""
    if not arguments:
        return hasattr(command, "commands")
    subcommand = getattr(command, "commands", {}).get(arguments[0])
    return _shows_help(subcommand, arguments[1:]) if subcommand else any(one in HELP_OPTIONS for one in arguments)


def _translate_frame() -> None:
    """Sets the words that typer puts around our texts. It has no setting for "Usage:", or for its own errors."""
    from typer import rich_utils

    rich_utils.ARGUMENTS_PANEL_TITLE = str(tr("Arguments"))
    rich_utils.OPTIONS_PANEL_TITLE = str(tr("Options"))
    rich_utils.COMMANDS_PANEL_TITLE = str(tr("Commands"))
    rich_utils.DEFAULT_STRING = str(tr("[default: {value}]", value="{}"))
    rich_utils.REQUIRED_LONG_STRING = str(tr("[required]"))
