"""Reads the API token as users really paste and save it. Each function raises SettingsError, and never shows it."""

import os
import re
from pathlib import Path

from nubes.common.errors import SettingsError
from nubes.common.files import FileError, UnreadableError, read_text
from nubes.common.limits import TOKEN_FILE
from nubes.common.messages import tr
from nubes.common.network import fits_header
from nubes.common.paths import is_surely_a_path

# No bearer token holds any of these. Shells, env files and chats leave them around one.
_QUOTES = "\"'`‘’“”„«»"
_INVISIBLE = "\u200b\ufeff"
_NAME_BEFORE_TOKEN = re.compile(r"""(token|authorization)["']?\s*(:|=[^=])""", re.IGNORECASE)


def token_from_text(pasted: str) -> str:
    """The token in the value of api_token."""
    token = _bare_token("api_token", pasted)
    if os.sep in token and os.path.isfile(os.path.expanduser(token)):  # noqa: PTH111, PTH113 - Path's forms raise
        detail = tr("It is the path of a file. Give it as api_token_file or NUBES_API_TOKEN_FILE.")
        raise SettingsError("api_token", detail)
    return token


def token_from_file(file: Path) -> str:
    """The token in the file that api_token_file names."""
    try:
        text = read_text(file, TOKEN_FILE)
    except FileError as error:
        if isinstance(error, UnreadableError) and not is_surely_a_path(file):
            detail = tr(
                "The value names no file, and is not shown because it may be the token itself. If it is, "
                "give it as api_token or NUBES_API_TOKEN. If not, check the path of the file that holds the token."
            )
            raise SettingsError("api_token_file", detail) from None
        remedy = tr("Point it at a text file that holds only the token.")
        raise SettingsError("api_token_file", error.message, remedies=[remedy]) from None
    return _bare_token("api_token_file", text)


def _bare_token(argument: str, pasted: str) -> str:
    """The token without the quotes and the word Bearer that may have been copied with it."""
    if _NAME_BEFORE_TOKEN.search(pasted):
        detail = tr("The token has a name before it, as in a header or an env file. Give it alone.")
        raise SettingsError(argument, detail)
    stripped = (word.strip(_QUOTES + _INVISIBLE) for word in pasted.split())
    words = [word for word in stripped if word]
    if words and words[0].lower() == "bearer":
        del words[0]
    if not words:
        detail = tr(
            "There is no API token. Issue one in the Nubes personal cabinet, and set NUBES_API_TOKEN, "
            "or api_token or api_token_file in the provider block."
        )
        raise SettingsError(argument, detail)
    if len(words) > 1 or not fits_header(words[0]):
        raise SettingsError(argument, tr("The token has spaces or non-ASCII characters inside it. Copy it again."))
    if any(quote in words[0] for quote in _QUOTES):
        raise SettingsError(argument, tr("The token has quotes inside it. Copy it again, with nothing around it."))
    return words[0]
