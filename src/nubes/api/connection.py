"""The settings that say how to reach the platform, checked together."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self
from urllib.parse import urlsplit

from nubes.common.errors import SettingsError
from nubes.common.messages import tr
from nubes.common.network import is_loopback
from nubes.common.settings import Settings
from nubes.common.token import token_from_file, token_from_text

_DEFAULTS = Settings(environ={})


@dataclass(frozen=True)
class Connection:
    """Where the platform is, and how to talk to it."""

    endpoint: str = _DEFAULTS.api_endpoint
    token: str | None = field(default=None, repr=False)
    token_file: Path | None = field(default=None, repr=False)  # it may be the token, by mistake
    insecure: bool = False
    ca_file: Path | None = None
    referer: str | None = None
    poll_interval: float = _DEFAULTS.poll_interval
    request_timeout: float = _DEFAULTS.request_timeout

    @classmethod
    def from_settings(cls, settings: Settings | None = None) -> Self:
        """Reads the settings, or the environment alone if there are none. Raises SettingsError."""
        settings = settings or Settings()
        if not settings.insecure:
            _refuse_plain_text(settings.api_endpoint)
        # A token written in the provider block beats a file that only the environment names.
        block_has_token = "api_token" in settings.given and "api_token_file" not in settings.given
        return cls(
            endpoint=settings.api_endpoint,
            token=settings.api_token,
            token_file=None if block_has_token else settings.api_token_file,
            insecure=settings.insecure,
            ca_file=settings.ca_file,
            referer=settings.referer,
            poll_interval=settings.poll_interval,
            request_timeout=settings.request_timeout,
        )

    def read_token(self) -> str:
        """The token as it is now. A file is read each time, since it may have been renewed."""
        return token_from_file(self.token_file) if self.token_file else token_from_text(self.token or "")


def _refuse_plain_text(endpoint: str) -> None:
    url = urlsplit(endpoint)
    if url.scheme == "http" and not is_loopback(url.hostname or ""):
        detail = tr(
            "The token would travel to {host} in plain text. Use https, or accept that with insecure = true.",
            host=url.hostname,
        )
        raise SettingsError("api_endpoint", detail)
