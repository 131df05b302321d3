"""How to reach the platform: provider arguments first, then NUBES_<NAME> variables, then defaults."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from nubes.api.errors import SettingsError
from nubes.common.durations import parse_duration
from nubes.common.files import FileError, UnreadableError, read_text
from nubes.common.limits import CA_FILE, TOKEN_FILE
from nubes.common.paths import is_surely_a_path

DEFAULT_ENDPOINT = "https://lk-api-gateway.ngcloud.ru/api/v1/svc"
# Under five seconds, so that the end of a job is noticed within five with the request counted in.
DEFAULT_POLL_INTERVAL = "4.8s"
DEFAULT_REQUEST_TIMEOUT = "60s"

_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
# No bearer token holds any of these. Shells, env files and chats leave them around one.
_QUOTES = "\"'`‘’“”„«»"
_INVISIBLE = "\u200b\ufeff"
_NAME_BEFORE_TOKEN = re.compile(r"""(token|authorization)["']?\s*(:|=[^=])""", re.IGNORECASE)


class Arguments:
    """The provider block over the environment."""

    def __init__(self, given: Mapping[str, Any] | None = None, environ: Mapping[str, str] = os.environ) -> None:
        self.given = {name: value for name, value in (given or {}).items() if value not in (None, "")}
        self._environ = environ

    def text(self, name: str) -> str | None:
        return str(self.given.get(name, self._environ.get(f"NUBES_{name.upper()}", ""))).strip() or None

    def flag(self, name: str, default: bool) -> bool:
        text = self.text(name)
        if text is not None and text.lower() not in _BOOLEANS:
            raise SettingsError(name, f'NUBES_{name.upper()} is "{text}". Set it to true or false.')
        return default if text is None else _BOOLEANS[text.lower()]

    def choice(self, name: str, choices: tuple[str, ...], default: str) -> str:
        text = (self.text(name) or default).lower()
        if text not in choices:
            raise SettingsError(name, f'"{text}" is not one of {", ".join(choices)}.')
        return text

    def seconds(self, name: str, default: str) -> float:
        try:
            return parse_duration(self.text(name) or default)
        except ValueError as error:
            raise SettingsError(name, str(error)) from None

    def path(self, name: str) -> Path | None:
        text = self.text(name)
        return Path(os.path.expanduser(text)) if text else None  # noqa: PTH111 - Path's form raises on "~nobody"


@dataclass(frozen=True)
class Connection:
    endpoint: str = DEFAULT_ENDPOINT
    token: str | None = field(default=None, repr=False)
    token_file: Path | None = field(default=None, repr=False)  # it may be the token, by mistake
    insecure: bool = False
    ca_file: Path | None = None
    referer: str | None = None
    poll_interval: float = parse_duration(DEFAULT_POLL_INTERVAL)
    request_timeout: float = parse_duration(DEFAULT_REQUEST_TIMEOUT)

    @classmethod
    def from_arguments(cls, arguments: Arguments | None = None) -> "Connection":
        """Raises SettingsError. With no arguments it reads the environment alone."""
        arguments = arguments or Arguments()
        insecure = arguments.flag("insecure", default=False)
        referer = arguments.text("referer")
        if referer and not _fits_header(referer):
            raise SettingsError("referer", "It must be a URL in ASCII, with no spaces.")
        # A token written in the provider block beats a file that only the environment names.
        block_has_token = "api_token" in arguments.given and "api_token_file" not in arguments.given
        return cls(
            endpoint=_checked_endpoint(arguments.text("api_endpoint") or DEFAULT_ENDPOINT, insecure),
            token=arguments.text("api_token"),
            token_file=None if block_has_token else arguments.path("api_token_file"),
            insecure=insecure,
            ca_file=arguments.path("ca_file"),
            referer=referer,
            poll_interval=arguments.seconds("poll_interval", DEFAULT_POLL_INTERVAL),
            request_timeout=arguments.seconds("request_timeout", DEFAULT_REQUEST_TIMEOUT),
        )

    def read_token(self) -> str:
        """The token as it is now: a file is read each time, since it may have been renewed."""
        if self.token_file:
            return _bare_token("api_token_file", _read_token_file(self.token_file))
        token = _bare_token("api_token", self.token or "")
        if os.sep in token and os.path.isfile(os.path.expanduser(token)):  # noqa: PTH111, PTH113 - Path's forms raise
            raise SettingsError(
                "api_token", "It is the path of a file. Give it as api_token_file or NUBES_API_TOKEN_FILE."
            )
        return token


def read_ca_file(ca_file: Path) -> str:
    """The text of the CA file. Raises SettingsError."""
    try:
        return read_text(ca_file, CA_FILE)
    except FileError as error:
        raise SettingsError("ca_file", f"{error} Point it at the CA's certificate in PEM form.") from None


def _read_token_file(file: Path) -> str:
    try:
        return read_text(file, TOKEN_FILE)
    except FileError as error:
        detail = f"{error} Point it at a text file that holds only the token."
        if isinstance(error, UnreadableError) and not is_surely_a_path(file):
            detail = (
                "The value names no file, and is not shown because it may be the token itself. If it is, "
                "give it as api_token or NUBES_API_TOKEN. If not, check the path of the file that holds the token."
            )
        raise SettingsError("api_token_file", detail) from None


def _bare_token(argument: str, pasted: str) -> str:
    """The token without the quotes and the word Bearer that may have been copied with it."""
    if _NAME_BEFORE_TOKEN.search(pasted):
        raise SettingsError(argument, "The token has a name before it, as in a header or an env file. Give it alone.")
    words = [bare for word in pasted.split() if (bare := word.strip(_QUOTES + _INVISIBLE))]
    if words and words[0].lower() == "bearer":
        del words[0]
    if not words:
        raise SettingsError(
            argument,
            "There is no API token. Issue one in the Nubes personal cabinet, and set NUBES_API_TOKEN, "
            "or api_token or api_token_file in the provider block.",
        )
    if len(words) > 1 or not _fits_header(words[0]):
        raise SettingsError(argument, "The token has spaces or non-ASCII characters inside it. Copy it again.")
    if any(quote in words[0] for quote in _QUOTES):
        raise SettingsError(argument, "The token has quotes inside it. Copy it again, with nothing around it.")
    return words[0]


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _fits_header(text: str) -> bool:
    return text.isascii() and text.isprintable() and " " not in text


def _checked_endpoint(endpoint: str, insecure: bool) -> str:
    remedy = f"Give the API's base URL, with no user name and no query, as in {DEFAULT_ENDPOINT}"
    try:
        url = urlsplit(endpoint)
        usable = url.scheme in ("http", "https") and url.port != 0 and not (url.username or url.query or url.fragment)
    except ValueError:
        raise SettingsError("api_endpoint", f"It is not a URL. {remedy}") from None
    if not usable or not url.hostname or not _fits_header(endpoint):
        raise SettingsError("api_endpoint", f"It is not an http or https base URL. {remedy}")
    if url.scheme == "http" and not insecure and not is_loopback(url.hostname):
        raise SettingsError(
            "api_endpoint",
            f"The token would travel to {url.hostname} in plain text. Use https, or accept that with insecure = true.",
        )
    return endpoint.rstrip("/?")
