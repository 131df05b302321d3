"""`nubes install`"""

from pathlib import Path
from typing import Annotated

import typer

from nubes import __version__
from nubes.cli.console import exit_on_error, out, say, warn
from nubes.common.messages import tr
from nubes.tools.install import cli_config, mirror

_REQUIREMENT = """
terraform {{
  required_providers {{
    nubes = {{
      source  = "{source}"
      version = "{version}"
    }}
  }}
}}
"""


def install(
    folder: Annotated[
        Path | None,
        typer.Option("--dir", help="The mirror folder to write.", show_default="~/.terraform.d/plugins"),
    ] = None,
    address: Annotated[
        str, typer.Option(help="The source address that your configurations name.")
    ] = mirror.DEFAULT_ADDRESS,
    version: Annotated[str, typer.Option(help="The version that your configurations ask for.")] = __version__,
) -> None:
    """Let `terraform init` and `tofu init` find this provider offline."""
    from nubes.common.settings import Settings
    from nubes.tools.install.lock_file import keep_installable, version_warning
    from nubes.tools.install.stands import wrong_stand_warning

    folder = (folder or mirror.default_folder()).expanduser().absolute()
    with exit_on_error():
        source = mirror.Address.parse(address)
        plugin = mirror.find_plugin()
        mirror.install(folder, source, version, plugin)
        outdated = keep_installable(Path.cwd(), folder, source, plugin)

    say(tr("Installed {source} {version} in {folder}", source=source, version=version, folder=folder), style="green")
    out.line()
    say(tr("Name it in your configuration, then run `terraform init`:"))
    say(_REQUIREMENT.format(source=source, version=version), indent=2)
    if address != mirror.DEFAULT_ADDRESS:
        say(
            tr(
                "If .terraform.lock.hcl holds the checksums of another provider at this address, "
                "delete that provider's block from it first."
            )
        )
    for obstacle in cli_config.obstacles(folder, source):
        warn(obstacle)
    for locked in outdated:
        warn(version_warning(locked))
    if version != __version__ and (warning := wrong_stand_warning(version, Settings().text("api_endpoint"))):
        warn(warning)
