"""The `terraform-provider-nubes` program."""

import sys

from nubes.plugin.server import serve

# Not from `typing`, whose import would delay the start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from nubes.plugin.contract import Provider

_DEFAULT_ADDRESS = "terraform.local/nubes/nubes"


def main() -> None:
    # Terraform passes no arguments, so its launches skip the imports that only debug mode needs.
    if len(sys.argv) == 1:
        serve(_make_provider, _stored_replies)
    else:
        _run_with_arguments()


def _run_with_arguments() -> None:
    import argparse

    parser = argparse.ArgumentParser(
        allow_abbrev=False, description="The Nubes provider. Terraform or OpenTofu starts this program."
    )
    parser.add_argument(
        "-debug", "--debug", action="store_true", help="keep running, and print TF_REATTACH_PROVIDERS for Terraform"
    )
    parser.add_argument(
        "-address",
        "--address",
        default=_DEFAULT_ADDRESS,
        help="the provider's source in required_providers, for -debug (default: %(default)s)",
    )
    # Like any other launch by hand, one with unknown arguments is told that this is a plugin.
    arguments, _unknown = parser.parse_known_args()
    if arguments.debug:
        from nubes.plugin.debug import serve_debug

        serve_debug(_make_provider, arguments.address)
    else:
        serve(_make_provider, _stored_replies)


async def _stored_replies() -> dict[str, bytes]:
    from nubes.provider.compiled_schemas import stored_replies

    return await stored_replies()


def _make_provider() -> "Provider":
    """Imports the provider only now, so that the handshake does not wait for it."""
    from nubes.catalog.catalog import load_catalog
    from nubes.catalog.model import CatalogError
    from nubes.common.messages import tr
    from nubes.plugin.contract import ProviderError
    from nubes.provider.controlling_terminal import write_to_terminal
    from nubes.provider.provider import NubesProvider

    # httpx would load its own command line, with click and rich, at each launch that makes a request.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    try:
        return NubesProvider(load_catalog(), terminal=write_to_terminal)
    except CatalogError as error:
        raise ProviderError(tr("The Nubes catalogue cannot be used"), error.message) from None
