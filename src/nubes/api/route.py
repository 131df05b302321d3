"""The way to a host: the proxy, and how the certificates of both are checked."""

import ssl
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx

from nubes.api.errors import UnreachableError
from nubes.api.trust import unverified_context, verifying_context
from nubes.common.messages import tr
from nubes.common.network import is_loopback


@dataclass(frozen=True)
class Route:
    """What httpx takes as `verify` and `proxy`."""

    tls: ssl.SSLContext
    proxy: httpx.Proxy | None


def route_to(url: str, ca_file: Path | None = None, *, insecure: bool = False) -> Route:
    """The route that the settings and the proxy variables give. Raises SettingsError and UnreachableError."""
    proxy = _proxy_for(url)
    is_tls_proxy = proxy is not None and proxy.url.scheme == "https"
    # Loading the trusted CAs is slow, and plain HTTP has no use for them.
    has_tls = is_tls_proxy or urlsplit(url).scheme == "https"
    tls = verifying_context(ca_file) if has_tls and not insecure else unverified_context()
    if proxy and is_tls_proxy:
        proxy.ssl_context = tls
    return Route(tls, proxy)


def unusable_proxy(error: Exception) -> UnreachableError:
    """Words the refusal of a proxy's URL by httpx, which leaves out its password."""
    remedy = tr("Set HTTPS_PROXY to an http:// or https:// proxy, or unset it.")
    return UnreachableError(tr("the proxy settings are not usable"), str(error), remedies=[remedy])


def _proxy_for(endpoint: str) -> httpx.Proxy | None:
    """The proxy to use. httpx's own reading of NO_PROXY fails on common entries, such as an IPv6 range."""
    url, proxies = urlsplit(endpoint), getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    # A proxy would see the token that we allow in plain text only because it stays on this machine.
    if not proxy or proxy_bypass(url.netloc) or (url.scheme == "http" and is_loopback(url.hostname or "")):
        return None
    try:
        return httpx.Proxy(proxy if "://" in proxy else f"http://{proxy}")
    except (ValueError, httpx.InvalidURL) as error:
        raise unusable_proxy(error) from None
