"""The `nubes` command. Each subcommand is a module of this package."""

import os
import sys
from typing import Annotated

import typer

from nubes import __version__
from nubes.cli import catalog
from nubes.cli.advise import advise
from nubes.cli.console import report_error, warn
from nubes.cli.demo import demo
from nubes.cli.doctor import doctor
from nubes.cli.emulator import emulator
from nubes.cli.export import export
from nubes.cli.help import HELP_OPTIONS, prepare_help
from nubes.cli.install import install
from nubes.cli.inventory import inventory
from nubes.cli.jobs import jobs
from nubes.cli.mcp import mcp
from nubes.cli.plan import PlanCommand, plan
from nubes.common.messages import language_warning, tr

app = typer.Typer(
    help="Tools that come with the Terraform provider for the Nubes cloud.",
    no_args_is_help=True,
    # A pretty traceback prints local variables, and with them the token.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": HELP_OPTIONS},
)

app.command()(demo)
app.command()(install)
app.command()(doctor)
app.command()(inventory)
app.command()(jobs)
app.command()(export)
app.command(cls=PlanCommand)(plan)
app.command()(advise)
app.command()(mcp)
app.command()(emulator)
app.add_typer(catalog.app, name="catalog")


def _print_version(is_given: bool) -> None:
    if is_given:
        print(f"nubes {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version and exit.")
    ] = False,
) -> None:
    if message := language_warning():
        warn(message)


def main() -> None:
    # Names are often in Cyrillic, which the terminal's encoding may lack.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    command = typer.main.get_command(app)
    prepare_help(command, sys.argv[1:])
    try:
        try:
            command(prog_name="nubes")
        finally:
            sys.stdout.flush()
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            report_error(tr("The command has stopped, and its output is not complete: {reason}.", reason=error))
        # Python would try the failed write again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Not 2, which `nubes plan -- -detailed-exitcode` gives to a sound plan.
        sys.exit(1)
