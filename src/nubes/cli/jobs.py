"""`nubes jobs`"""

from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from nubes.cli.cloud import catalog_in_force, with_client
from nubes.cli.console import progress, say, warn
from nubes.common.messages import Text, tr

if TYPE_CHECKING:
    from nubes.api.client import Client
    from nubes.api.errors import RequestError
    from nubes.tools.jobs.document import Jobs


def jobs(
    instances: Annotated[
        list[str] | None,
        typer.Argument(metavar="[INSTANCE]...", help="Names or UUIDs. Default: all.", show_default=False),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the versioned document.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Go on printing each change, until Ctrl-C.")] = False,
) -> None:
    """Show the running jobs and each instance's latest one: who started it, its stages, its duration and its error."""
    from nubes.tools.jobs import views
    from nubes.tools.jobs.reader import JobReader

    catalog = catalog_in_force()

    def show(document: "Jobs", lines: Iterable[Text | str]) -> None:
        if as_json:
            _print_json(document, on_one_line=watch)
        else:
            say("\n".join(map(str, lines)))

    async def run(client: "Client") -> None:
        reader = JobReader(client, catalog, instances or ())
        with progress(tr("Reading the jobs")) as report:
            document = await reader.read(report)
        show(document, views.report(document))
        if watch:
            async for document, changed in reader.changes(_warn_of_trouble):
                show(document, (line for job in changed for line in views.job_lines(job)))

    if not watch:
        with_client(run)
        return
    # Ctrl-C is how a watch is meant to end.
    with suppress(KeyboardInterrupt):
        with_client(run)


def _print_json(document: "Jobs", *, on_one_line: bool) -> None:
    import msgspec

    from nubes.common.json_text import json_text

    text = json_text(document)
    print(msgspec.json.format(text, indent=0) if on_one_line else text, flush=True)


def _warn_of_trouble(error: "RequestError") -> None:
    warn(tr("The account cannot be read: {error}. Still watching.", error=error.message.headline))
