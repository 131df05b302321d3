"""Tells a mistyped path, which an error should show, from a secret that was given in place of a path."""

import os
import re
from pathlib import Path

from nubes.common.messages import tr

NOT_A_PATH = tr(
    "The value names no file, and is not shown because it may be a secret. "
    "Give the path of a file here, not a token or the file's content."
)

_SIGNS_OF_A_SECRET = re.compile(
    r"""
    \n | -----BEGIN              # the content of a file
    | \beyJ | (?i:\bbearer\s)    # a JWT, or a header with a token
    | ^\W*\w+:/[^/]*@            # a URL with a password; a Path folds its two slashes into one
    | [0-9a-fA-F-]{32}           # a UUID or a hexadecimal key
    | (?=[A-Za-z+=]*\d)(?=[\d+=]*[A-Za-z])[A-Za-z\d+=]{16}  # random letters and digits
    """,
    re.VERBOSE,
)
_EXTENSION = re.compile(r"\.[a-z]{2,5}")
_SECRET_VARIABLE = re.compile(r"NUBES_\w*(TOKEN|KEY)")


def may_be_secret(path: Path) -> bool:
    """Whether the part of the path that does not exist looks like a token, a key or the content of a file."""
    missing = _missing_part(path)
    known = (value.strip() for name, value in os.environ.items() if _SECRET_VARIABLE.fullmatch(name))
    return bool(missing) and (bool(_SIGNS_OF_A_SECRET.search(missing)) or missing in known)


def is_surely_a_path(path: Path) -> bool:
    """Whether the value may be shown even in a setting where a token of any shape is the likely mistake."""
    if os.path.lexists(path):
        return True
    starts_in_a_folder = _missing_part(path) != str(path).lstrip("/")
    return not may_be_secret(path) and (starts_in_a_folder or bool(_EXTENSION.fullmatch(path.suffix)))


def _missing_part(path: Path) -> str:
    # Unlike Path.exists, lexists does not raise on a name that is too long, as a token is.
    existing = next((place for place in (path, *path.parents) if os.path.lexists(place)), Path(path.anchor))
    return "" if existing == path else str(path.relative_to(existing))
