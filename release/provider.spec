# PyInstaller's recipe for the zip. One folder, since a one-file build would unpack itself at every launch.
# Terraform hashes every file of a provider on each command, so one program is both the plugin and `nubes`.
import sys
from pathlib import Path, PurePath

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

from nubes import __version__
from nubes.cli.bundled import LEFT_OUT

# Libraries import these only for features that nothing here uses.
UNUSED = ["babel", "httpx._main", "setuptools", "tkinter"]


def is_needed_data(name):
    """botocore describes all of AWS."""
    parts = PurePath(name).parts
    return parts[:2] != ("botocore", "data") or len(parts) == 3 or parts[2] == "s3"


def is_needed_module(name):
    """Pygments knows 500 languages, and rich imports it for the help."""
    return not name.startswith("pygments.lexers.") or name.split(".")[2] in ("_mapping", "diff", "special")


analysis = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    # All that the wheel has, such as the compiled catalogue, the encoded schema and the translations.
    datas=collect_data_files("nubes", excludes=["tools/demo", "emulator", "**/*.po", "**/*.pot", "**/*.pyi"]),
    # Some modules, such as those of the rules, are found only at run time.
    hiddenimports=collect_submodules("nubes", on_error="raise"),
    excludes=[*LEFT_OUT, *UNUSED],
)
modules = PYZ([entry for entry in analysis.pure if is_needed_module(entry[0])])
program = EXE(modules, analysis.scripts, exclude_binaries=True, name=f"terraform-provider-nubes_v{__version__}")
data = [entry for entry in analysis.datas if is_needed_data(entry[0])]
# Debugging symbols can be half of the bytes. On macOS the libraries are signed, and are left as they are.
COLLECT(program, analysis.binaries, data, strip=sys.platform == "linux", name="provider")
