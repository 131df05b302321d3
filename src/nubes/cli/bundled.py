"""The `nubes` command as the self-contained zip runs it."""

import os
import sys

from nubes.cli import app
from nubes.cli.console import report_error
from nubes.common.messages import Message, tr

# Terraform hashes every file of a provider on each command, so the zip has no room for these.
LEFT_OUT = ("aiohttp", "mcp", "rattler")


def main() -> None:
    _restore_environment()
    try:
        app.main()
    except ModuleNotFoundError as error:
        if error.name not in LEFT_OUT:
            raise
        message = Message(
            tr("The zip does not have this command."),
            remedies=[tr("Install the Python package terraform-provider-nubes, and run its `nubes`.")],
        )
        report_error(message)
        sys.exit(2)


def _restore_environment() -> None:
    """Undoes what PyInstaller's loader has set, so that Terraform and its plugins do not load the zip's libraries."""
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
