"""`nubes mcp`"""

from importlib.util import find_spec

from nubes.cli.cloud import catalog_in_force
from nubes.cli.console import fail
from nubes.common.messages import tr


def mcp() -> None:
    """Serve read-only tools to an AI agent, with the Model Context Protocol on standard input and output."""
    if find_spec("mcp") is None:
        fail(
            tr(
                "nubes mcp needs the package's extra mcp. Install it with `pip install '.[mcp]'` in a clone of the "
                "provider. The self-contained zip does not have it."
            )
        )
    from nubes.cli.mcp_server import make_server

    make_server(catalog_in_force()).run("stdio")
