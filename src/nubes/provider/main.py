"""The `terraform-provider-nubes` program."""

import sys

from nubes.plugin.contract import Provider, ProviderError
from nubes.plugin.server import serve

_DEFAULT_ADDRESS = "terraform.local/nubes/nubes"


def main() -> None:
    # Terraform passes no arguments, so its launches skip the imports that only debug mode needs.
    if len(sys.argv) == 1:
        serve(_make_provider)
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
        serve(_make_provider)


def _make_provider() -> Provider:
    """Imports the provider only now, so that the handshake does not wait for it."""
    from nubes.catalog.catalog import load_catalog
    from nubes.catalog.model import CatalogError
    from nubes.common.messages import tr
    from nubes.provider.controlling_terminal import write_to_terminal
    from nubes.provider.provider import NubesProvider

    # httpx would load its own command line, with click and rich, at each launch that makes a request.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    try:
        return NubesProvider(load_catalog(), terminal=write_to_terminal)
    except CatalogError as error:
        raise ProviderError(tr("The Nubes catalogue cannot be used"), error.message) from None
