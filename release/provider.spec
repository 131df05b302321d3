# PyInstaller's recipe for the plugin. One folder, since a one-file build would unpack itself at every launch.
import pkgutil
import shutil
import sysconfig
from pathlib import PurePath

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from nubes import __version__, tools

# Of the tools, the plugin needs only the inventory, which is also a data source.
TOOLS = [f"nubes.tools.{tool.name}" for tool in pkgutil.iter_modules(tools.__path__) if tool.name != "inventory"]


def is_needed(name):
    """botocore describes all of AWS, and Terraform hashes every file of a provider on each command."""
    parts = PurePath(name).parts
    return parts[:2] != ("botocore", "data") or len(parts) == 3 or parts[2] == "s3"


analysis = Analysis(
    [shutil.which("terraform-provider-nubes", path=sysconfig.get_path("scripts"))],
    datas=collect_data_files("nubes", excludes=["tools/demo", "emulator"]),
    hiddenimports=collect_submodules("nubes.advisor.rules"),
    # httpx and others import these only for command lines of their own.
    excludes=[*TOOLS, "nubes.cli", "nubes.emulator", "click", "openai", "pygments", "rich", "setuptools", "tkinter"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name=f"terraform-provider-nubes_v{__version__}")
COLLECT(program, analysis.binaries, [entry for entry in analysis.datas if is_needed(entry[0])], name="provider")
