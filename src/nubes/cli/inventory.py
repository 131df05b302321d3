"""`nubes inventory`"""

from pathlib import Path
from typing import Annotated

import typer

from nubes.cli.cloud import catalog_in_force, read_with_progress, with_client
from nubes.cli.console import exit_on_error, fail, progress, warn
from nubes.common.messages import tr


def inventory(
    as_json: Annotated[bool, typer.Option("--json", help="Print the versioned document.")] = False,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print a Mermaid diagram.")] = False,
    schema: Annotated[bool, typer.Option("--schema", help="Print the JSON Schema of the document.")] = False,
    unmanaged: Annotated[
        bool, typer.Option("--unmanaged", help="Show only the instances that are not in this folder's state.")
    ] = False,
    state_files: Annotated[
        list[Path] | None,
        typer.Option("--state", metavar="FILE", help="With --unmanaged: one more state file. May be repeated."),
    ] = None,
) -> None:
    """Show every instance of the account, and how they refer to each other. Reads no secret."""
    from nubes.common.json_text import json_text
    from nubes.tools.inventory import views as inventory_views
    from nubes.tools.inventory.document import build_inventory, json_schema
    from nubes.tools.inventory.unmanaged import build_unmanaged, read_states, state_warnings

    if as_json + mermaid + schema > 1:
        fail(tr("--json, --mermaid and --schema exclude each other. Give one of them."))
    if state_files and not unmanaged:
        fail(tr("--state needs --unmanaged. Add it, or leave --state out."))
    if schema:
        print(json_text(json_schema()))
        return
    catalog = catalog_in_force()
    if unmanaged:
        with exit_on_error(), progress(tr("Reading the states")):
            states = read_states(Path.cwd(), [file.expanduser() for file in state_files or ()])
        document = build_unmanaged(catalog, with_client(read_with_progress), states)
        for warning in state_warnings(document):
            warn(warning)
    else:
        document = build_inventory(catalog, with_client(read_with_progress))
    if as_json:
        print(json_text(document))
    else:
        lines = inventory_views.mermaid(document) if mermaid else inventory_views.tree(document)
        print("\n".join(map(str, lines)))
