"""Every provider argument and NUBES_* variable, with its default and its check. `Settings` is the table."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, Self, TypeVar, overload
from urllib.parse import urlsplit

from nubes.common.durations import DurationError, parse_duration
from nubes.common.errors import SettingsError
from nubes.common.messages import tr
from nubes.common.network import fits_header

DEFAULT_ENDPOINT = "https://lk-api-gateway.ngcloud.ru/api/v1/svc"

_T = TypeVar("_T")
_BOOLEANS = {"true": True, "1": True, "false": False, "0": False}


class Setting(Generic[_T]):
    """One row of the table. It is parsed when it is read, so a bad value stops only what needs it."""

    def __init__(self, parse: Callable[[str, str], _T], default: str = "") -> None:
        """`parse` takes the setting's name and its text, which is empty if there is neither a value nor a default."""
        self.parse = parse
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, settings: None, owner: type) -> Self: ...

    @overload
    def __get__(self, settings: "Settings", owner: type) -> _T: ...

    def __get__(self, settings: "Settings | None", owner: type) -> Self | _T:
        if settings is None:
            return self
        return self.parse(self.name, settings.text(self.name) or self.default)


def variable_of(name: str) -> str:
    """The environment variable of a setting."""
    return f"NUBES_{name.upper()}"


def _text(name: str, text: str) -> str | None:
    return text or None


def _comma_separated(name: str, text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


def _boolean(name: str, text: str) -> bool:
    if text.lower() not in _BOOLEANS:
        detail = tr('{variable} is "{text}". Set it to true or false.', variable=variable_of(name), text=text)
        raise SettingsError(name, detail)
    return _BOOLEANS[text.lower()]


def _one_of(*choices: str) -> Callable[[str, str], str]:
    def parse(name: str, text: str) -> str:
        choice = text.lower()
        if choice not in choices:
            raise SettingsError(name, tr('"{text}" is not one of {choices}.', text=choice, choices=", ".join(choices)))
        return choice

    return parse


def _seconds(name: str, text: str) -> float:
    try:
        return parse_duration(text)
    except DurationError as error:
        raise SettingsError(name, error.message) from None


def _path(name: str, text: str) -> Path | None:
    return _expanded(text) if text else None


def _paths(name: str, text: str) -> list[Path]:
    return [_expanded(place) for place in text.split(os.pathsep) if place]


def _expanded(text: str) -> Path:
    return Path(os.path.expanduser(text))  # noqa: PTH111 - Path's form raises on "~nobody"


def _referer(name: str, text: str) -> str | None:
    if not fits_header(text):
        raise SettingsError(name, tr("It must be a URL in ASCII, with no spaces."))
    return text or None


def _http_url(name: str, text: str) -> str | None:
    if text and not text.startswith(("http://", "https://")):
        raise SettingsError(name, tr("It must start with http:// or https://."))
    return text or None


def _endpoint(name: str, text: str) -> str:
    remedy = tr("Give the API's base URL, with no user name and no query, as in {example}", example=DEFAULT_ENDPOINT)
    try:
        url = urlsplit(text)
        has_host = bool(url.hostname) and url.port != 0
    except ValueError:
        raise SettingsError(name, tr("It is not a URL."), remedies=[remedy]) from None
    has_extras = url.username or url.query or url.fragment
    if url.scheme not in ("http", "https") or not has_host or has_extras or not fits_header(text):
        raise SettingsError(name, tr("It is not an http or https base URL."), remedies=[remedy])
    return text.rstrip("/?")


class Settings:
    """The provider block, then the NUBES_<NAME> variables, then the defaults. A bad value raises SettingsError."""

    api_endpoint = Setting(_endpoint, DEFAULT_ENDPOINT)
    api_token = Setting(_text)
    api_token_file = Setting(_path)
    insecure = Setting(_boolean, "false")
    ca_file = Setting(_path)
    referer = Setting(_referer)
    log_level = Setting(_one_of("none", "info", "debug"), "info")
    operation_timeout = Setting(_seconds, "60m")
    # Under five seconds, so that the end of a job is noticed within five with the request counted in.
    poll_interval = Setting(_seconds, "4.8s")
    request_timeout = Setting(_seconds, "60s")
    preflight = Setting(_one_of("warn", "strict", "off"), "warn")
    ignore_findings = Setting(_comma_separated)
    rules_path = Setting(_path)
    cloud_summary = Setting(_boolean, "true")
    secrets_in_state = Setting(_boolean, "true")
    s3_endpoint = Setting(_text)
    s3_access_key = Setting(_text)
    s3_secret_key = Setting(_text)

    # These are variables only. The provider block does not have them.
    catalog_path = Setting(_paths)
    ai_base_url = Setting(_http_url)
    ai_model = Setting(_text)
    ai_api_key = Setting(_text)
    ai_timeout = Setting(_seconds, "3m")

    def __init__(self, given: Mapping[str, Any] | None = None, environ: Mapping[str, str] = os.environ) -> None:
        """`given` holds the arguments of the provider block. A null or empty one counts as not set."""
        self.given = {name: value for name, value in (given or {}).items() if value not in (None, "")}
        self._environ = environ

    def text(self, name: str) -> str | None:
        """The setting as it was written, unchecked and with no default. A list is comma-separated."""
        value = self.given.get(name, self._environ.get(variable_of(name), ""))
        if isinstance(value, list | tuple):
            value = ",".join(item for item in value if isinstance(item, str))
        return str(value).strip() or None

    def check(self, *names: str) -> None:
        """Raises SettingsError if one of these settings is bad."""
        for name in names:
            getattr(self, name)

    def overridden(self, arguments: Mapping[str, Any]) -> "Settings":
        """The settings with a resource's own arguments on top."""
        return Settings(self.given | Settings(arguments).given, self._environ)
